/* Reads the slots of a device, and of the cloud that it has synced with. */
#include "blob_folder.h"
#include "camp.h"
#include "camp.ks.h"

#include <criterion/criterion.h>

typedef struct side {
    fake_blobs blobs;
    ks_store *store;
    ks_slots *slots;
} side;

static side device, cloud;
static ks_slot_listing listing;

static void open_side(side *self, const char *folder)
{
    cr_assert(blob_folder_read(folder, &self->blobs), "%s", folder);
    self->store = fake_blobs_open(&self->blobs, NULL);
    self->slots = ks_slots_new(self->store, NULL, NULL);
    cr_assert_not_null(self->slots);
}

static void close_side(side *self)
{
    ks_slots_free(self->slots);
    ks_store_close(self->store);
    fake_blobs_free(&self->blobs);
}

static void start(void)
{
    open_side(&device, "menu-device");
    open_side(&cloud, "menu-cloud");
}

static void stop(void)
{
    ks_slot_listing_free(&listing);
    close_side(&cloud);
    close_side(&device);
}

TestSuite(menu, .init = start, .fini = stop);

/* Each save holds the minute at which it was made. */
static uint32_t minute_in(ks_slots *slots, const char *slot, uint64_t generation)
{
    ks_world *world = ks_world_new(&camp_schema, NULL);
    const ks_slot_load_options options = { .generation = generation };
    const ks_status status = ks_slot_load(slots, slot, world, &options, NULL);
    cr_assert_eq(status, KS_OK, "%s", ks_world_error(world)->message);
    const Post *post = ks_find(world, "Minute");
    cr_assert_not_null(post);
    const uint32_t minute = post->number;
    ks_world_free(world);
    return minute;
}

static void expect_row(size_t index, const char *name, ks_slot_kind kind, int64_t minute)
{
    const ks_slot_info *info = listing.items[index];
    cr_assert_str_eq(info->name, name);
    cr_assert(info->status == KS_OK && info->kind == kind, "%s", name);
    cr_assert_eq(info->updated, 1700000000000 + 60000 * minute, "%s", name);
}

Test(menu, each_slot_is_listed_with_its_kind)
{
    cr_assert_eq(ks_slots_list(device.slots, &listing, NULL), KS_OK);
    cr_assert_eq(listing.count, 5);
    expect_row(0, "Settings", KS_SLOT_DATA, 9);
    expect_row(1, "quicksave", KS_SLOT_QUICK_SAVE, 8);
    expect_row(2, "autosave-2", KS_SLOT_AUTOSAVE, 7);
    expect_row(3, "autosave-1", KS_SLOT_AUTOSAVE, 6);
    expect_row(4, "Journey", KS_SLOT_NAMED, 5);
}

Test(menu, each_constant_finds_its_save)
{
    cr_assert_eq(minute_in(device.slots, KS_AUTOSAVE, 0), 7);
    cr_assert_eq(minute_in(device.slots, KS_QUICK_SAVE, 0), 8);
    cr_assert_eq(minute_in(device.slots, KS_LAST_SAVE, 0), 8);
}

Test(menu, the_data_has_its_bytes)
{
    const ks_slot_load_options options = { .entry = "volume" };
    ks_slot_content content;
    cr_assert_eq(ks_slot_read(device.slots, "Settings", &content, &options, NULL), KS_OK);
    cr_assert(content.count == 1 && content.links[0].size == 4);
    cr_assert_arr_eq(content.links[0].data, "loud", 4);
    ks_slot_content_free(&content);
}

static void expect_generation(size_t index, uint64_t number, bool kept, uint32_t minute)
{
    const ks_slot_info *info = listing.items[index];
    cr_assert(info->generation == number && info->kept == kept, "row %zu", index);
    cr_assert_eq(info->created, 1700000120000, "row %zu", index);
    cr_assert_eq(minute_in(device.slots, "Journey", number), minute, "row %zu", index);
}

Test(menu, the_kept_generation_is_there_beside_the_backup)
{
    cr_assert_eq(ks_slot_history(device.slots, "Journey", &listing, NULL), KS_OK);
    cr_assert_eq(listing.count, 3);
    expect_generation(0, 4, false, 5);
    expect_generation(1, 3, false, 4);
    expect_generation(2, 1, true, 2);
}

static ks_sync_result sync_slot(const char *slot)
{
    ks_sync_result result;
    ks_error error;
    cr_assert_eq(ks_slot_sync(device.slots, cloud.slots, slot, KS_SYNC_REFUSE, &result, &error),
                 KS_OK, "%s", error.message);
    return result;
}

/* Without the ids in the device's history, this would be a conflict. */
Test(menu, the_history_tells_that_the_cloud_is_behind)
{
    cr_assert_eq(minute_in(cloud.slots, "Journey", 0), 3);
    cr_assert_eq(sync_slot("Journey"), KS_SYNC_UPLOADED);
    cr_assert_eq(minute_in(cloud.slots, "Journey", 0), 5);
}

/* Without the ids in the deletion record, the slot would come back. */
Test(menu, the_deletion_is_passed_on)
{
    cr_assert_eq(minute_in(cloud.slots, "Abandoned", 0), 1);
    cr_assert_eq(sync_slot("Abandoned"), KS_SYNC_DELETED_REMOTE);
    cr_assert_eq(ks_slot_history(cloud.slots, "Abandoned", &listing, NULL), KS_ERROR_NOT_FOUND);
}
