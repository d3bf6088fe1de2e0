/* Renaming, copying, exporting and importing. */
#include "slots/fixture.h"

static void put_game(const char *slot)
{
    ks_metadata_entry key = { "deaths", ks_integer(4) };
    put(slot, "early");
    PUT(slot, "map", .entry = "map", .flush = KS_FLUSH_NONE);
    PUT(slot, "late",
        .details = &(ks_slot_details){ .title = "Title",
                                       .level = "Reef",
                                       .play_seconds = 9,
                                       .thumbnail = "face",
                                       .thumbnail_size = 4,
                                       .metadata = &key,
                                       .metadata_count = 1 });
}

static void check_game(const char *slot)
{
    MUST(ks_slot_verify(slots, slot, 0, &failure));
    MUST_READ(get(slot), "late");
    MUST_READ(GET(slot, .entry = "map"), "map");
    const ks_slot_info *info = info_of(slot);
    MUST_READ(info->details.title, "Title");
    cr_assert(info->details.thumbnail_size == 4 && info->details.metadata_count == 1);
    cr_assert(info->created == 1001000 && info->updated == 1003000);
}

TEST_ON_EACH_STORE(transfer, a_rename_takes_the_backups_along)
{
    put_game("Save");
    size_t count = key_count();
    MUST(ks_slot_rename(slots, "Save", "save", &failure));
    MUST(ks_slot_rename(slots, "save", "save", &failure));
    MUST_READ(names(), "save");
    check_game("save");
    MUST_READ(GET("save", .generation = 1), "early");
    cr_assert_eq(key_count(), count);
}

TEST_IN_MEMORY(transfer, a_damaged_slot_can_be_renamed_but_not_copied)
{
    put_game("S");
    spoil("S", "late");
    MUST_BE(ks_slot_copy(slots, "S", 0, "Copy", &failure), KS_ERROR_CORRUPT);
    MUST_BE(ks_slot_export(slots, "S", 0, "file", &failure), KS_ERROR_CORRUPT);
    MUST(ks_slot_copy(slots, "S", 1, "Copy", &failure));
    MUST_READ(get("Copy"), "early");
    MUST(ks_slot_rename(slots, "S", "T", &failure));
    MUST_READ(get("T"), "early");
}

TEST_ON_EACH_STORE(transfer, a_copy_is_independent)
{
    put_game("S");
    MUST(ks_slot_copy(slots, "S", 0, "Copy", &failure));
    MUST(ks_slot_delete(slots, "S", &failure));
    check_game("Copy");
    MUST_READ(generations("Copy"), "1");
}

TEST_IN_MEMORY(transfer, a_name_that_is_taken_is_never_overwritten)
{
    put("A", "a");
    put("B", "b");
    MUST(ks_slot_export(slots, "A", 0, "file", &failure));
    MUST_BE(ks_slot_rename(slots, "A", "B", &failure), KS_ERROR_DUPLICATE);
    MUST_BE(ks_slot_copy(slots, "A", 0, "B", &failure), KS_ERROR_DUPLICATE);
    MUST_BE(ks_slot_import(slots, "file", "B", NULL, &failure), KS_ERROR_DUPLICATE);
    cr_assert(strstr(failure.message, "slot \"B\": there is one of that name already"));
    MUST_BE(ks_slot_import(slots, "file", NULL, NULL, &failure), KS_ERROR_DUPLICATE);
    MUST_BE(ks_slot_rename(slots, "A", KS_AUTOSAVE, &failure), KS_ERROR_ARGUMENT);
    MUST_READ(get("B"), "b");
}

TEST_IN_MEMORY(transfer, staged_changes_stop_a_rename_and_go_with_a_deletion)
{
    put("A", "a");
    PUT("A", "staged", .flush = KS_FLUSH_NONE);
    PUT("New", "staged", .flush = KS_FLUSH_NONE);
    MUST_BE(ks_slot_rename(slots, "A", "B", &failure), KS_ERROR_BUSY);
    MUST(ks_slot_delete(slots, "A", &failure));
    MUST(ks_slot_delete(slots, "New", &failure));
    MUST_READ(get("A"), "(not found)");
    MUST_READ(get("New"), "(not found)");
}

TEST_ON_EACH_STORE(transfer, an_exported_slot_comes_back_whole)
{
    put_game("a/Štěpán");
    MUST(ks_slot_export(slots, "a/Štěpán", 0, "file", &failure));
    RESTART(.user = 2);
    MUST(ks_slot_import(slots, "file", NULL, &seen, &failure));
    MUST_READ(seen.slot, "a/Štěpán");
    check_game("a/Štěpán");
    MUST(ks_slot_import(slots, "file", "Again", NULL, &failure));
    check_game("Again");
}

TEST_IN_MEMORY(transfer, an_import_from_the_future_does_not_stay_the_last_save)
{
    clock_now = INT64_MAX - 1000;
    put("Future", "future");
    MUST(ks_slot_export(slots, "Future", 0, "file", &failure));
    RESTART(.user = 2);
    clock_now = 1000;
    MUST(ks_slot_import(slots, "file", NULL, NULL, &failure));
    put("Now", "now");
    MUST_READ(names(), "Now|Future");
}

TEST_IN_MEMORY(transfer, a_plain_save_is_imported_under_the_name_given)
{
    ks_world *world = new_world(2);
    MUST(ks_save_file(world, "old.ks", NULL, NULL));
    MUST_BE(ks_slot_import(slots, "old.ks", NULL, NULL, &failure), KS_ERROR_ARGUMENT);
    MUST_READ(failure.message, "old.ks: it is a plain save, so its slot needs a name");
    MUST(ks_slot_import(slots, "old.ks", "Old", NULL, &failure));
    *gold_of(world, "Hold2") = 0;
    MUST(ks_slot_load(slots, KS_LAST_SAVE, world, NULL, NULL));
    cr_assert_eq(*gold_of(world, "Hold2"), 2);
    cr_assert_eq(info_of("Old")->game_version, 7);
    ks_world_free(world);
}

TEST_IN_MEMORY(transfer, a_save_in_another_encoding_must_be_converted_first)
{
    static const struct {
        const char *start;
        const char *encoding;
    } files[] = {
        { "keepsake=1\n", "Name=Value text" },
        { "{\"keepsake\": 1}", "JSON" },
        { "\x81\xA8keepsake\x01", "MessagePack" },
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        char expected[sizeof failure.message];
        snprintf(expected, sizeof expected,
                 "file: it is %s, and a save must be an archive to be imported: convert it with "
                 "keepsake convert, or ks_document_write_file",
                 files[i].encoding);
        write_file("file", files[i].start, strlen(files[i].start));
        MUST_BE(ks_slot_import(slots, "file", "T", NULL, &failure), KS_ERROR_ENCODING);
        MUST_READ(failure.message, expected);
    }
    MUST_READ(names(), "");
}

TEST_IN_MEMORY(transfer, an_export_that_is_read_as_a_save_is_named)
{
    static const char expected[] = "x.slot: it is an exported slot, not a save: open it with "
                                   "keepsake slots STORE import FILE, or ks_slot_import";
    ks_world *world = new_world(2);
    ks_report report = { 0 };
    ks_metadata metadata;
    MUST(ks_slot_save(slots, "S", world, NULL, NULL));
    MUST(ks_slot_export(slots, "S", 0, "x.slot", &failure));
    MUST_BE(ks_load_file(world, "x.slot", NULL, &report), KS_ERROR_FOREIGN);
    MUST_READ(report.error.message, expected);
    MUST_BE(ks_metadata_read_file(&metadata, "x.slot", NULL, &failure), KS_ERROR_FOREIGN);
    MUST_READ(failure.message, expected);
    ks_report_free(&report);
    ks_world_free(world);
}

TEST_IN_MEMORY(transfer, every_cut_and_every_changed_byte_of_a_file_is_refused)
{
    unsigned char bytes[1024];
    put_game("S");
    MUST(ks_slot_export(slots, "S", 0, "file", &failure));
    size_t size = read_file("file", bytes, sizeof bytes);
    for (size_t i = 0; i < size; i++) {
        write_file("bad", bytes, i);
        MUST_BE(ks_slot_import(slots, "bad", "T", NULL, &failure), KS_ERROR_TRUNCATED);
        bytes[i] ^= 0x10;
        write_file("bad", bytes, size);
        ks_status status = ks_slot_import(slots, "bad", "T", NULL, &failure);
        cr_assert(i < 5 ? status == KS_ERROR_FOREIGN
                        : status == KS_ERROR_CORRUPT || status == KS_ERROR_TRUNCATED,
                  "byte %zu: %s", i, failure.message);
        bytes[i] ^= 0x10;
    }
    write_file("bad", bytes, size + 1);
    MUST_BE(ks_slot_import(slots, "bad", "T", NULL, &failure), KS_ERROR_CORRUPT);
    MUST_BE(ks_slot_import(slots, "absent", "T", NULL, &failure), KS_ERROR_NOT_FOUND);
    MUST_READ(names(), "S");
}
