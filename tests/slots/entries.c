/* Saving, loading, staging and flushing. */
#include "slots/fixture.h"

#include "support/flaky_store.h"

TEST_ON_EACH_STORE(entries, a_world_is_saved_and_loaded_with_one_call_each)
{
    ks_world *world = new_world(3);
    *gold_of(world, "Hold2") = 250;
    MUST(ks_slot_save(slots, "Harbour", world, NULL, NULL));
    ks_world_free(world);

    RESTART(0);
    world = new_world(0);
    ks_report report;
    MUST(ks_slot_load(slots, "Harbour", world, NULL, &report));
    cr_assert_eq(report.spawned_count, 3);
    cr_assert_eq(*gold_of(world, "Hold2"), 250);
    cr_assert_eq(info_of("Harbour")->game_version, 7);
    cr_assert_eq(info_of("Harbour")->size, report.size);
    ks_report_free(&report);
    ks_world_free(world);
}

TEST_IN_MEMORY(entries, a_failed_load_names_the_slot_and_leaves_the_world_alone)
{
    ks_world *world = new_world(1);
    MUST_BE(ks_slot_load(slots, "Nowhere", world, NULL, NULL), KS_ERROR_NOT_FOUND);
    MUST_READ(ks_world_error(world)->message, "slot \"Nowhere\": there is no such slot");
    PUT("Notes", "\1\2\3", .entry = "diary");
    MUST_BE(ks_slot_load(slots, "Notes", world, NULL, NULL), KS_ERROR_NOT_FOUND);
    MUST_READ(ks_world_error(world)->message, "slot \"Notes\": it has no entry \"world\"");
    MUST_BE(ks_slot_load(slots, "Notes", world, &(ks_slot_load_options){ .entry = "diary" }, NULL),
            KS_ERROR_FOREIGN);
    cr_assert(strstr(ks_world_error(world)->message, "slot \"Notes\": "));
    cr_assert_eq(*gold_of(world, "Hold1"), 1);
    ks_world_free(world);
}

TEST_ON_EACH_STORE(entries, a_flush_keeps_the_entries_that_it_does_not_name)
{
    PUT("S", "chest", .entry = "map");
    PUT("S", "bag", .entry = "player");
    PUT("S", "", .entry = "empty");
    PUT("S", "open chest", .entry = "map");
    RESTART(0);
    MUST_READ(GET("S", .entry = "map"), "open chest");
    MUST_READ(GET("S", .entry = "player"), "bag");
    MUST_READ(GET("S", .entry = "empty"), "");
    const ks_slot_info *info = info_of("S");
    cr_assert_eq(info->entry_count, 3);
    MUST_READ(info->entries[1].name, "map");
    cr_assert_eq(info->entries[1].size, 10);
    cr_assert_eq(info->size, 13);
}

TEST_IN_MEMORY(entries, a_read_sees_what_is_staged_and_the_store_does_not)
{
    put("S", "old");
    PUT("S", "newer", .flush = KS_FLUSH_NONE, .details = &(ks_slot_details){ .level = "Reef" });
    PUT("S", "newest", .flush = KS_FLUSH_NONE);
    MUST_READ(get("S"), "newest");
    cr_assert_eq(seen.generation, 0);
    MUST_READ(GET("S", .generation = 1), "old");
    MUST_READ(generations("S"), "1");

    ks_slot_content content;
    MUST(ks_slot_read(slots, "S", &content, NULL, &failure));
    ks_slot_discard(slots, "S");
    MUST_READ(get("S"), "old");
    RESTART(0);
    cr_assert_arr_eq(content.links[0].data, "newest", 6);
    MUST_READ(content.info->details.level, "Reef");
    ks_slot_content_free(&content);
}

TEST_ON_EACH_STORE(entries, all_that_is_staged_goes_out_as_one_generation)
{
    PUT("S", "a", .entry = "a", .flush = KS_FLUSH_NONE,
        .details = &(ks_slot_details){ .title = "Staged" });
    PUT("Other", "x", .flush = KS_FLUSH_NONE);
    MUST_READ(names(), "");
    PUT("S", "b", .entry = "b");
    RESTART(0);
    MUST_READ(names(), "S");
    MUST_READ(generations("S"), "1");
    MUST_READ(GET("S", .entry = "a"), "a");
    MUST_READ(info_of("S")->details.title, "Staged");
}

TEST_IN_MEMORY(entries, flushing_one_entry_leaves_the_others_staged)
{
    PUT("S", "a", .entry = "a", .flush = KS_FLUSH_NONE);
    PUT("S", "c", .entry = "c", .flush = KS_FLUSH_NONE);
    PUT("S", "b", .entry = "b", .flush = KS_FLUSH_ENTRY);
    cr_assert_eq(info_of("S")->entry_count, 1);
    MUST(ks_slot_flush(slots, "S", &(ks_slot_save_options){ "c", .flush = KS_FLUSH_ENTRY },
                       &failure));
    cr_assert_eq(info_of("S")->entry_count, 2);
    MUST(ks_slot_flush(slots, "S", NULL, &failure));
    cr_assert_eq(info_of("S")->entry_count, 3);
    MUST(ks_slot_flush(slots, "S", NULL, &failure));
    MUST_READ(generations("S"), "3 2 1");
}

TEST_IN_MEMORY(entries, an_erasure_is_staged_and_flushed_like_a_write)
{
    PUT("S", "a", .entry = "a");
    PUT("S", "b", .entry = "b");
    MUST(ks_slot_erase_entry(slots, "S", &(ks_slot_save_options){ "a", .flush = KS_FLUSH_NONE },
                             &failure));
    MUST_READ(GET("S", .entry = "a"), "(not found)");
    cr_assert_eq(info_of("S")->entry_count, 2);
    MUST(ks_slot_flush(slots, "S", NULL, &failure));
    cr_assert_eq(info_of("S")->entry_count, 1);
    MUST_READ(GET("S", .entry = "b"), "b");
    MUST_BE(ks_slot_erase_entry(slots, "Absent", NULL, &failure), KS_ERROR_NOT_FOUND);
    MUST_READ(names(), "S");
}

TEST_IN_MEMORY(entries, a_new_game_replaces_all_that_the_slot_held)
{
    PUT("S", "late map", .entry = "map", .details = &(ks_slot_details){ .title = "Old game" });
    PUT("S", "first quest", .entry = "quests", .flush = KS_FLUSH_NONE, .replace = true);
    MUST_READ(GET("S", .entry = "map"), "(not found)");
    PUT("S", "start", 0);
    const ks_slot_info *info = info_of("S");
    cr_assert_eq(info->entry_count, 2);
    cr_assert_eq(info->created, clock_now);
    MUST_READ(info->details.title, "");
    MUST_READ(GET("S", .entry = "map", .generation = 1), "late map");
}

TEST_IN_MEMORY(entries, a_failed_flush_leaves_staging_as_it_was)
{
    flaky_store flaky = { .inner = store };
    ks_store *unsteady = flaky_store_open(&flaky);
    ks_slots_free(slots);
    slots = new_slots(unsteady, (ks_slots_options){ 0 });
    put("S", "old");
    PUT("S", "a", .entry = "a", .flush = KS_FLUSH_NONE);
    flaky.down = 1;
    MUST_BE(put_with("S", "new", (ks_slot_save_options){ 0 }), KS_ERROR_UNAVAILABLE);
    cr_assert_eq(seen.generation, 0);
    flaky.down = 0;
    MUST_READ(get("S"), "old");
    MUST(ks_slot_flush(slots, "S", NULL, &failure));
    RESTART(0);
    MUST_READ(GET("S", .entry = "a"), "a");
    MUST_READ(get("S"), "old");
    ks_store_close(unsteady);
}

TEST_IN_MEMORY(entries, a_save_that_is_already_damaged_is_refused)
{
    ks_world *world = new_world(50);
    ks_buffer save = { 0 };
    MUST(ks_save_memory(world, &save, NULL, NULL));
    MUST_BE(ks_slot_write(slots, "S", save.data, save.size - 1, NULL, &failure),
            KS_ERROR_TRUNCATED);
    save.data[save.size - 49] ^= 1;
    MUST_BE(ks_slot_write(slots, "S", save.data, save.size, NULL, &failure), KS_ERROR_CORRUPT);
    MUST_READ(names(), "");
    ks_buffer_free(&save);
    ks_world_free(world);
}

TEST_IN_MEMORY(entries, the_outcome_may_supply_the_name_of_the_next_call)
{
    put(KS_AUTOSAVE, "one");
    MUST_READ(get(seen.slot), "one");
    put(seen.slot, "two");
    MUST_READ(seen.slot, "autosave-1");
    cr_assert_eq(seen.generation, 2);
    cr_assert_eq(seen.updated, clock_now);
}

TEST_IN_MEMORY(entries, a_slot_takes_entries_up_to_the_limit)
{
    char entry[16];
    for (int i = 0; i < KS_MAX_SLOT_ENTRY_COUNT; i++) {
        snprintf(entry, sizeof entry, "%d", i);
        cr_assert_eq(put_with("S", "x", (ks_slot_save_options){ entry, .flush = KS_FLUSH_NONE }),
                     KS_OK);
    }
    MUST(ks_slot_flush(slots, "S", NULL, &failure));
    MUST_READ(GET("S", .entry = "4095"), "x");
    MUST_BE(put_with("S", "x", (ks_slot_save_options){ 0 }), KS_ERROR_LIMIT);
    MUST_READ(failure.message, "slot \"S\": it would have 4097 entries, and the limit is 4096");
}

TEST_IN_MEMORY(entries, missing_and_senseless_arguments_are_refused)
{
    ks_world *world = new_world(0);
    MUST_BE(ks_slot_save(NULL, "S", world, NULL, NULL), KS_ERROR_ARGUMENT);
    MUST_BE(ks_slot_save(slots, NULL, world, NULL, NULL), KS_ERROR_ARGUMENT);
    MUST_BE(ks_slot_load(slots, "S", NULL, NULL, NULL), KS_ERROR_ARGUMENT);
    MUST_BE(ks_slot_save(slots, KS_LAST_SAVE, world, NULL, NULL), KS_ERROR_ARGUMENT);
    MUST_BE(ks_slot_write(slots, "S", NULL, 1, NULL, NULL), KS_ERROR_ARGUMENT);
    MUST_BE(ks_slot_write(slots, "S", "", (size_t)KS_MAX_VALUE_SIZE + 1, NULL, NULL),
            KS_ERROR_LIMIT);
    MUST_BE(put_with("S", "x", (ks_slot_save_options){ .flush = (ks_flush)3 }), KS_ERROR_ARGUMENT);
    MUST_BE(put_with(KS_AUTOSAVE, "x", (ks_slot_save_options){ .data = true }), KS_ERROR_ARGUMENT);
    MUST_BE(ks_slot_read(slots, "S", NULL, NULL, NULL), KS_ERROR_ARGUMENT);
    MUST_BE(ks_slots_list(slots, NULL, NULL), KS_ERROR_ARGUMENT);
    MUST_BE(ks_slot_keep(NULL, "S", 1, true, NULL), KS_ERROR_ARGUMENT);
    MUST_BE(ks_slot_rename(slots, "S", NULL, NULL), KS_ERROR_ARGUMENT);
    MUST_BE(ks_slot_sync(slots, NULL, "S", KS_SYNC_REFUSE, NULL, NULL), KS_ERROR_ARGUMENT);
    cr_assert_null(ks_slots_new(NULL, NULL, NULL));
    cr_assert_null(ks_slots_new(store, &(ks_slots_options){ .backup_count = 101 }, &failure));
    MUST_READ(failure.message, "backup_count is 101, and the limit is 100");
    cr_assert_eq(key_count(), 0);
    ks_world_free(world);
}

TEST_IN_MEMORY(entries, a_flush_writes_even_with_the_options_that_staged)
{
    const ks_slot_save_options staging = { .flush = KS_FLUSH_NONE };
    MUST(put_with("S", "one", staging));
    MUST(ks_slot_flush(slots, "S", &staging, &failure));
    RESTART(0);
    MUST_READ(get("S"), "one");
}

TEST_IN_MEMORY(entries, a_slot_is_never_left_with_nothing_to_load)
{
    const ks_slot_save_options anew = { .details = &(ks_slot_details){ .title = "New game" },
                                        .replace = true };
    MUST(put_with("S", "one", anew));
    MUST_BE(ks_slot_flush(slots, "S", &anew, &failure), KS_ERROR_ARGUMENT);
    MUST_BE(ks_slot_erase_entry(slots, "S", NULL, &failure), KS_ERROR_ARGUMENT);
    MUST_READ(failure.message,
              "slot \"S\": this would leave it with no entry: use ks_slot_delete for that");
    MUST_BE(ks_slot_write(slots, "S", NULL, 0, NULL, &failure), KS_ERROR_ARGUMENT);
    MUST_READ(failure.message, "slot \"S\": the save is empty: did making it fail?");
    MUST_READ(generations("S"), "1");
}
