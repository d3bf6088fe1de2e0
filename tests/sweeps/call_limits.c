/* Arguments and files that are past each limit of worlds, slots and stores. */
#define _XOPEN_SOURCE 700

#include "base/bytes.h"
#include "cap.h"
#include "samples.h"

#include <unistd.h>

static void set_up(void)
{
    stage_enter();
    samples_make();
    MUST(stage_open_store() == KS_OK);
    stage_build_map();
}

TestSuite(call_limits, .init = set_up, .fini = stage_leave);

#define REFUSE(call, status, cause) cap_expect(#call, call, status, cause)

/* For a child, which never frees it. */
static const char *long_text(size_t size)
{
    static char *text;
    MUST(text = calloc(size + 1, 1));
    return memset(text, 'n', size);
}

static void spawn_with_a_long_name(void)
{
    ks_spawn(stage.world, ks_world_type(stage.world, "Spot"), NULL,
             long_text(KS_MAX_NAME_SIZE + 1));
    stage.report.error = *ks_world_error(stage.world);
}

static void save_with_many_entries_of_metadata(void)
{
    static char keys[KS_MAX_METADATA_COUNT + 1][8];
    static ks_metadata_entry entries[KSI_COUNT_OF(keys)];
    for (unsigned i = 0; i < KSI_COUNT_OF(keys); i++) {
        snprintf(keys[i], sizeof keys[i], "%u", i);
        entries[i] = (ks_metadata_entry){ .key = keys[i], .value = ks_boolean(true) };
    }
    const ks_save_options options = { .metadata = entries, .metadata_count = KSI_COUNT_OF(keys) };
    ks_save_memory(stage.world, &stage.output, &options, &stage.report);
}

static void save_with_large_metadata(void)
{
    const ks_metadata_entry entry = { .key = "k",
                                      .value = ks_string(long_text(KS_MAX_METADATA_SIZE)) };
    const ks_save_options options = { .metadata = &entry, .metadata_count = 1 };
    ks_save_memory(stage.world, &stage.output, &options, &stage.report);
}

/* 256 Mi bytes are stored as as many words. They are not there to be read. */
static void save_an_object_past_a_gibibyte(void)
{
    town_play(stage.world, 1);
    ((Mayor *)ks_find(stage.world, "Town.Ada"))->key_count = 1 << 28;
    ks_save_memory(stage.world, &stage.output, NULL, &stage.report);
}

static void resize_a_list_to(size_t count)
{
    const ks_buffer *save = &samples[SAMPLE_WHOLE];
    stage.document = ks_document_open_memory(save->data, save->size, NULL);
    ks_document_resize(stage.document, ks_document_find(stage.document, "Town.Ada"), "keys", count);
    stage.report.error = *ks_document_error(stage.document);
}

static void resize_a_list_past_a_gibibyte(void)
{
    resize_a_list_to((1 << 28) + 1);
}

static void resize_a_list_past_all_memory(void)
{
    resize_a_list_to(SIZE_MAX);
}

Test(call_limits, of_worlds_and_documents)
{
    REFUSE(spawn_with_a_long_name, KS_ERROR_ARGUMENT, "4096");
    REFUSE(save_with_many_entries_of_metadata, KS_ERROR_LIMIT, "1024");
    REFUSE(save_with_large_metadata, KS_ERROR_LIMIT, "16777216");
    REFUSE(save_an_object_past_a_gibibyte, KS_ERROR_LIMIT, "1 GiB");
    REFUSE(resize_a_list_past_a_gibibyte, KS_ERROR_LIMIT, "1 GiB");
    REFUSE(resize_a_list_past_all_memory, KS_ERROR_LIMIT, "1 GiB");
    cap_report(6);
}

static void write_slot(const char *slot, size_t size, ks_slot_save_options options)
{
    ks_slot_write(stage.slots, slot, "bytes", size, &options, &stage.report.error);
}

static void name_a_slot_at_length(void)
{
    write_slot(long_text(KS_MAX_SLOT_NAME_SIZE + 1), 5, (ks_slot_save_options){ 0 });
}

static void name_an_entry_at_length(void)
{
    write_slot("Slot", 5, (ks_slot_save_options){ .entry = long_text(KS_MAX_SLOT_NAME_SIZE + 1) });
}

static void give_a_long_title(void)
{
    const ks_slot_details details = { .title = long_text(KS_MAX_NAME_SIZE + 1) };
    write_slot("Slot", 5, (ks_slot_save_options){ .details = &details });
}

static void write_a_large_entry(void)
{
    write_slot("Slot", KS_MAX_VALUE_SIZE + 1, (ks_slot_save_options){ 0 });
}

static void give_a_large_thumbnail(void)
{
    const ks_slot_details details = { .thumbnail = "", .thumbnail_size = KS_MAX_VALUE_SIZE + 1 };
    write_slot("Slot", 5, (ks_slot_save_options){ .details = &details });
}

static void write_many_entries(void)
{
    char name[16];
    for (int i = 0; i <= KS_MAX_SLOT_ENTRY_COUNT && stage.report.error.status == KS_OK; i++) {
        snprintf(name, sizeof name, "%04d", i);
        write_slot("Slot", 5, (ks_slot_save_options){ .entry = name, .flush = KS_FLUSH_NONE });
    }
    if (stage.report.error.status == KS_OK)
        ks_slot_flush(stage.slots, "Slot", NULL, &stage.report.error);
}

static void ask_for_many_backups(void)
{
    const ks_slots_options options = { .backup_count = 101 };
    ks_slots_free(ks_slots_new(stage.store, &options, &stage.report.error));
}

static void ask_for_many_deltas(void)
{
    const ks_slots_options options = { .delta_count = 1001 };
    ks_slots_free(ks_slots_new(stage.store, &options, &stage.report.error));
}

static void import_grown_file(void)
{
    MUST(truncate("file", (off_t)KS_MAX_VALUE_SIZE + 1) == 0);
    ks_slot_import(stage.slots, "file", "Imported", NULL, &stage.report.error);
}

static void import_a_large_save(void)
{
    file_write("file", samples[SAMPLE_WHOLE].data, samples[SAMPLE_WHOLE].size);
    import_grown_file();
}

static void export_slot(void)
{
    write_slot("Slot", 5, (ks_slot_save_options){ 0 });
    MUST(ks_slot_export(stage.slots, "Slot", 0, "file", NULL) == KS_OK);
}

static void import_an_export_that_goes_on(void)
{
    export_slot();
    import_grown_file();
}

static void import_an_export_that_claims_a_large_record(void)
{
    export_slot();
    const ks_buffer file = file_read("file");
    ksi_store_u32(file.data + 12, (256 << 20) + 1);
    file_write("file", file.data, file.size);
    import_grown_file();
}

Test(call_limits, of_slots)
{
    REFUSE(name_a_slot_at_length, KS_ERROR_LIMIT, "255");
    REFUSE(name_an_entry_at_length, KS_ERROR_LIMIT, "255");
    REFUSE(give_a_long_title, KS_ERROR_LIMIT, "4096");
    REFUSE(write_a_large_entry, KS_ERROR_LIMIT, "943718400");
    REFUSE(give_a_large_thumbnail, KS_ERROR_LIMIT, "943718400");
    REFUSE(write_many_entries, KS_ERROR_LIMIT, "4096");
    REFUSE(ask_for_many_backups, KS_ERROR_LIMIT, "100");
    REFUSE(ask_for_many_deltas, KS_ERROR_LIMIT, "1000");
    REFUSE(import_a_large_save, KS_ERROR_LIMIT, "943718400");
    REFUSE(import_an_export_that_goes_on, KS_ERROR_CORRUPT, "other bytes follow");
    REFUSE(import_an_export_that_claims_a_large_record, KS_ERROR_CORRUPT, "268435456");
    cap_report(11);
}

static void put_a_long_key(void)
{
    ks_store_put(stage.store, long_text(KS_MAX_KEY_SIZE + 1), "", 0, &stage.report.error);
}

static void put_a_large_value(void)
{
    ks_store_put(stage.store, "key", "", KS_MAX_VALUE_SIZE + 1, &stage.report.error);
}

static void get_a_record_whose_file_has_grown(void)
{
    settings.store = STORE_FOLDER;
    MUST(stage_open_store() == KS_OK && ks_store_put(stage.store, "key", "", 0, NULL) == KS_OK);
    MUST(truncate("saves/key.ksr", (off_t)5 << 30) == 0);
    ks_store_get(stage.store, "key", &stage.output, NULL, &stage.report.error);
}

Test(call_limits, of_stores)
{
    REFUSE(put_a_long_key, KS_ERROR_LIMIT, "65535");
    REFUSE(put_a_large_value, KS_ERROR_LIMIT, "900 MiB");
    REFUSE(get_a_record_whose_file_has_grown, KS_ERROR_CORRUPT, "key");
    cap_report(3);
}
