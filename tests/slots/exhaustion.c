/* Each allocation of each call fails in turn, those of the store too. */
#include "slots/faults.h"

#include "support/counting_allocator.h"

#include <keepsake/delta.h>

static allocation_counts counts;
static ks_world *world;
static ks_baseline *baseline;
static ks_slots *remote;

static ks_metadata_entry key = { "deaths", { .kind = KS_KIND_INT } };
static const ks_slot_details details = { .title = "Title",
                                         .level = "Reef",
                                         .play_seconds = 9,
                                         .thumbnail = "face",
                                         .thumbnail_size = 4,
                                         .metadata = &key,
                                         .metadata_count = 1 };

static ks_status save(void)
{
    ++*gold_of(world, "Hold1");
    ks_slot_save_options options = { .details = &details, .save.baseline = baseline };
    return ks_slot_save(slots, "S", world, &options, NULL);
}

static ks_status load(void)
{
    return ks_slot_load(slots, KS_LAST_SAVE, world, NULL, NULL);
}

static ks_status stage(void)
{
    ks_slot_save_options options = { "map", KS_FLUSH_NONE, .details = &details };
    return ks_slot_write(slots, "S", "map", 3, &options, NULL);
}

static ks_status flush(void)
{
    return ks_slot_flush(slots, "S", NULL, NULL);
}

static ks_status autosave(void)
{
    return ks_slot_save(slots, KS_AUTOSAVE, world, NULL, NULL);
}

static ks_status list(void)
{
    ks_slot_listing found;
    ks_status status = ks_slots_list(slots, &found, NULL);
    cr_assert_eq(found.count > 0, status == KS_OK);
    ks_slot_listing_free(&found);
    if (status == KS_OK)
        status = ks_slot_history(slots, "S", &found, NULL);
    ks_slot_listing_free(&found);
    return status;
}

static ks_status thumbnail(void)
{
    ks_buffer picture = { 0 };
    ks_status status = ks_slot_thumbnail(slots, "S", &picture, NULL);
    cr_assert_eq(picture.size, status == KS_OK ? 4 : 0);
    ks_buffer_free(&picture);
    return status;
}

static ks_status verify(void)
{
    return ks_slot_verify(slots, "S", 0, NULL);
}

static ks_status keep(void)
{
    return ks_slot_keep(slots, "S", 0, true, NULL);
}

static ks_status copy(void)
{
    return ks_slot_copy(slots, "S", 0, "Copy", NULL);
}

static ks_status rename_copy(void)
{
    return ks_slot_rename(slots, "Copy", "Renamed", NULL);
}

static ks_status delete_copy(void)
{
    return ks_slot_delete(slots, "Renamed", NULL);
}

static ks_status export_slot(void)
{
    return ks_slot_export(slots, "S", 0, "file", NULL);
}

static ks_status import_slot(void)
{
    return ks_slot_import(slots, "file", "Imported", NULL, NULL);
}

static ks_status compact(void)
{
    return ks_slot_compact(slots, "S", NULL);
}

static ks_status upload(void)
{
    return ks_slot_sync(slots, remote, "S", KS_SYNC_REFUSE, NULL, NULL);
}

/* Changes with any write. */
static uint64_t version_sum(void)
{
    ks_store_listing listing = { 0 };
    MUST(ks_store_list(store, &(ks_store_query){ .prefix = "slots/" }, &listing, &failure));
    uint64_t sum = 0;
    for (size_t i = 0; i < listing.count; i++)
        sum += listing.records[i].version;
    ks_store_listing_free(&listing);
    return sum;
}

static void sweep(ks_status (*call)(void), const char *name)
{
    for (size_t step = 1;; step++) {
        uint64_t before = version_sum();
        counts.failing_call = counts.call_count + step;
        ks_status status = call();
        bool has_failed = counts.call_count >= counts.failing_call;
        counts.failing_call = 0;
        cr_assert_eq(status, has_failed ? KS_ERROR_MEMORY : KS_OK, "%s, step %zu: %s", name, step,
                     ks_status_text(status));
        if (!has_failed)
            return;
        /* A sync marks the generation as shared before it sends it. */
        cr_assert(version_sum() == before || call == upload, "%s, step %zu", name, step);
    }
}

#define SWEEP(call) sweep(call, #call)

TEST_IN_MEMORY(exhaustion, each_call_fails_cleanly_and_then_works)
{
    ks_allocator allocator = counting_allocator(&counts);
    use_store(ks_store_open_memory(&(ks_store_options){ .allocator = allocator }, NULL));
    RESTART(.allocator = allocator, .delta_percent = 10000);
    remote = new_slots(store, (ks_slots_options){ .user = 1 });
    world = new_world(3);
    baseline = ks_baseline_new(world);
    SWEEP(save);
    SWEEP(save);
    MUST(save());
    cr_assert_gt(info_of("S")->entries[0].delta_count, 0);
    SWEEP(stage);
    SWEEP(load);
    SWEEP(flush);
    SWEEP(autosave);
    SWEEP(list);
    SWEEP(thumbnail);
    SWEEP(verify);
    SWEEP(keep);
    SWEEP(copy);
    SWEEP(rename_copy);
    SWEEP(delete_copy);
    SWEEP(export_slot);
    SWEEP(import_slot);
    SWEEP(compact);
    SWEEP(upload);
    MUST_READ(names(), "autosave-1|Imported|S");
    MUST_READ(GET("Imported", .entry = "map"), "map");
    MUST(ks_slot_verify(remote, "S", 0, &failure));

    ks_world_free(world);
    ks_slots_free(remote);
    use_store(open_store());
    put("S", "frees the fixture's last list");
    info_of("S");
    cr_assert_eq(counts.live_count, 0);
}

TEST_IN_MEMORY(exhaustion, making_the_slots_fails_cleanly)
{
    ks_slots_options options = { .allocator = counting_allocator(&counts) };
    ks_slots *made = NULL;
    for (size_t step = 1; !made; step++) {
        counts = (allocation_counts){ .failing_call = step };
        made = ks_slots_new(store, &options, &failure);
        cr_assert_eq(failure.status, made ? KS_OK : KS_ERROR_MEMORY);
        ks_slots_free(made);
        cr_assert_eq(counts.live_count, 0);
    }
}
