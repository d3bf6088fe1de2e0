/* Writes slots of every kind to the blobs of a device, and syncs two of them with a cloud. */
#include "blob_folder.h"
#include "camp.h"
#include "camp.ks.h"
#include "writing.h"

typedef struct side {
    fake_blobs blobs;
    ks_store *store;
    ks_slots *slots;
    int64_t now;
} side;

static int64_t time_of(void *context)
{
    return ((const side *)context)->now;
}

static void open_side(side *self)
{
    const ks_slots_options options = { .backup_count = 1, .now = time_of, .context = self };
    self->store = fake_blobs_open(&self->blobs, &(ks_store_options){ .now = fixed_time });
    require(self->store, "fake_blobs_open");
    self->slots = ks_slots_new(self->store, &options, NULL);
    require(self->slots, "ks_slots_new");
}

static void write_side(side *self, const char *folder)
{
    ks_slots_free(self->slots);
    ks_store_close(self->store);
    require(blob_folder_write(folder, &self->blobs), folder);
    fake_blobs_free(&self->blobs);
}

/* The save holds its minute, so that a test can tell which one it has loaded. */
static void save_at(side *self, uint32_t minute, const char *slot)
{
    ks_world *world = new_world(&camp_schema);
    Post *post = spawn(world, KS_TYPE_OF(Post), NULL, "Minute");
    post->number = minute;
    self->now = fixed_time(NULL) + 60000 * (int64_t)minute;
    MUST(ks_slot_save(self->slots, slot, world, NULL, NULL));
    ks_world_free(world);
}

static void write_settings(side *self)
{
    const ks_slot_save_options options = { .entry = "volume", .data = true };
    self->now += 60000;
    MUST(ks_slot_write(self->slots, "Settings", "loud", 4, &options, NULL));
}

void write_menu(void)
{
    side device = { 0 };
    side cloud = { 0 };
    open_side(&device);
    open_side(&cloud);

    save_at(&device, 1, "Abandoned");
    MUST(ks_slot_sync(device.slots, cloud.slots, "Abandoned", KS_SYNC_REFUSE, NULL, NULL));
    MUST(ks_slot_delete(device.slots, "Abandoned", NULL));

    save_at(&device, 2, "Journey");
    MUST(ks_slot_keep(device.slots, "Journey", 1, true, NULL));
    save_at(&device, 3, "Journey");
    MUST(ks_slot_sync(device.slots, cloud.slots, "Journey", KS_SYNC_REFUSE, NULL, NULL));
    save_at(&device, 4, "Journey");
    save_at(&device, 5, "Journey");

    save_at(&device, 6, KS_AUTOSAVE);
    save_at(&device, 7, KS_AUTOSAVE);
    save_at(&device, 8, KS_QUICK_SAVE);
    write_settings(&device);

    write_side(&device, "menu-device");
    write_side(&cloud, "menu-cloud");
}
