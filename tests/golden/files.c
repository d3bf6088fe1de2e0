/* Reads the golden files that lie in the working folder. Opening a store may write to it, so that
 * folder must be a copy. */
#include "golden.ks.h"
#include "values.h"

#include <keepsake/json.h>
#include <keepsake/sqlite.h>

#include <criterion/criterion.h>

static ks_world *world;

static void start(void)
{
    world = game_start();
    cr_assert_not_null(world);
}

static void stop(void)
{
    ks_world_free(world);
}

TestSuite(golden, .init = start, .fini = stop);

static void expect_metadata(const ks_metadata *metadata)
{
    cr_assert_eq(metadata->count, 4);
    cr_assert_str_eq(ks_metadata_find(metadata, "chapter")->as.string.data, "The Vale");
    cr_assert_eq(ks_metadata_find(metadata, "deaths")->as.integer, -1);
    cr_assert_eq(ks_metadata_find(metadata, "hours")->as.real, 1.5);
    cr_assert(ks_metadata_find(metadata, "ironman")->as.boolean);
}

static void expect_file(const char *path, const ks_encoding *encoding)
{
    const ks_encoding *const decoders[] = { encoding, NULL };
    ks_status status = ks_load_file(world, path, &(ks_load_options){ .decoders = decoders }, NULL);
    cr_assert_eq(status, KS_OK, "%s", ks_world_error(world)->message);
    expect_whole_save(world);

    ks_document *save = ks_document_open_file(path, &(ks_document_options){ .decoders = decoders });
    cr_assert_not_null(save);
    expect_metadata(ks_document_metadata(save));
    cr_assert(ks_document_version(save, NULL) == 7 && ks_document_version(save, "Hero") == 2);
    cr_assert_eq(ks_document_get(save, ks_document_find(save, "Vale.Ada"), "i16").as.integer,
                 -12345);
    ks_document_free(save);
}

Test(golden, the_archive_has_its_values)
{
    expect_file("whole.ks", NULL);
}

Test(golden, the_text_has_its_values)
{
    expect_file("whole.txt", &ks_encoding_text);
}

Test(golden, the_json_has_its_values)
{
    expect_file("whole.json", &ks_encoding_json);
}

Test(golden, the_messagepack_has_its_values)
{
    expect_file("whole.msgpack", &ks_encoding_messagepack);
}

Test(golden, the_delta_has_its_values)
{
    const ks_source links[] = { { .path = "whole.ks" }, { .path = "delta.ks" } };
    cr_assert_eq(ks_load_chain(world, links, 2, NULL, NULL), KS_OK);
    expect_save_with_delta(world);
}

static void expect_listing(ks_slots *slots)
{
    ks_slot_listing listing;
    cr_assert_eq(ks_slots_list(slots, &listing, NULL), KS_OK);
    cr_assert_eq(listing.count, 1);
    const ks_slot_info *info = listing.items[0];
    cr_assert_str_eq(info->name, "Ada's Game");
    cr_assert(info->status == KS_OK && info->kind == KS_SLOT_NAMED && info->game_version == 7);
    cr_assert_eq(info->created, 1700000000000);
    cr_assert_str_eq(info->details.title, "Before the cave");
    cr_assert_str_eq(info->details.level, "Vale");
    cr_assert(info->details.play_seconds == 5400.5 && info->details.metadata_count == 1);
    cr_assert_str_eq(info->details.metadata[0].key, "difficulty");
    cr_assert_eq(info->details.metadata[0].value.as.integer, 2);
    cr_assert(info->entry_count == 1 && info->entries[0].delta_count == 1);
    ks_slot_listing_free(&listing);
}

/* A load that fell back would find the values from before the delta. */
static void expect_slot(ks_slots *slots)
{
    expect_listing(slots);
    ks_buffer thumbnail = { 0 };
    cr_assert_eq(ks_slot_thumbnail(slots, "Ada's Game", &thumbnail, NULL), KS_OK);
    cr_assert_eq(thumbnail.size, 7);
    cr_assert_arr_eq(thumbnail.data, "picture", 7);
    ks_buffer_free(&thumbnail);

    cr_assert_eq(ks_slot_load(slots, KS_LAST_SAVE, world, NULL, NULL), KS_OK);
    expect_save_with_delta(world);
}

static void expect_slot_and_backup(ks_store *store)
{
    cr_assert_not_null(store);
    ks_slots *slots = ks_slots_new(store, NULL, NULL);
    expect_slot(slots);
    const ks_slot_load_options backup = { .generation = 1 };
    ks_world *earlier = game_start();
    cr_assert_eq(ks_slot_load(slots, "Ada's Game", earlier, &backup, NULL), KS_OK);
    expect_whole_save(earlier);
    ks_world_free(earlier);
    ks_slots_free(slots);
    ks_store_close(store);
}

Test(golden, the_slot_in_the_folder_has_its_values)
{
    expect_slot_and_backup(ks_store_open_folder("folder", NULL, NULL));
}

Test(golden, the_slot_in_the_database_has_its_values)
{
    expect_slot_and_backup(ks_store_open_sqlite("store.db", NULL, NULL));
}

Test(golden, the_exported_slot_has_its_values)
{
    ks_store *store = ks_store_open_memory(NULL, NULL);
    ks_slots *slots = ks_slots_new(store, NULL, NULL);
    cr_assert_eq(ks_slot_import(slots, "exported.slot", NULL, NULL, NULL), KS_OK);
    expect_slot(slots);
    ks_slots_free(slots);
    ks_store_close(store);
}

Test(golden, the_profile_in_the_database_has_its_values)
{
    ks_store *store = ks_store_open_sqlite("store.db", NULL, NULL);
    cr_assert_not_null(store);
    ks_profiles *profiles = NULL;
    const Chest *root = game_join(world, store, &profiles);
    const Chest *pouch = ks_find(world, "character:42.Pouch");
    cr_assert(root && root->gold == 42 && pouch && pouch->gold == 4);
    cr_assert_eq(ks_profiles_close(profiles, 30), KS_OK);
    ks_store_close(store);
}
