/* The store where partitions rest. */
#define _XOPEN_SOURCE 700
#include "fixture.h"
#include "support/flaky_store.h"
#include "support/scratch_folder.h"

static flaky_store flaky;

static void begin(void)
{
    scratch_enter();
    flaky.inner = ks_store_open_folder("cells", NULL, NULL);
    world_options.store = flaky_store_open(&flaky);
    fixture_begin();
}

static void end(void)
{
    fixture_end();
    ks_store_close(world_options.store);
    ks_store_close(flaky.inner);
    scratch_leave();
}

TestSuite(stores, .init = begin, .fini = end);

static size_t key_count(void)
{
    ks_store_listing found = { 0 };
    cr_assert_eq(ks_store_list(flaky.inner, &(ks_store_query){ 0 }, &found, NULL), KS_OK);
    const size_t count = found.count;
    ks_store_listing_free(&found);
    return count;
}

/* Each block begins with its size. */
enum {
    PREFIX_SIZE = 64
};
static size_t live_size;
static size_t peak_size;

static void *allocate_measured(void *context, size_t size, size_t alignment)
{
    (void)context, (void)alignment;
    size_t *block = ksi_allocator_resolve(NULL).allocate(NULL, size + PREFIX_SIZE, PREFIX_SIZE);
    *block = size;
    live_size += size;
    peak_size = live_size > peak_size ? live_size : peak_size;
    return (char *)block + PREFIX_SIZE;
}

static void release_measured(void *context, void *memory)
{
    (void)context;
    size_t *block = (void *)((char *)memory - PREFIX_SIZE);
    live_size -= *block;
    ksi_allocator_resolve(NULL).release(NULL, block);
}

/* Each holds text that does not compress. */
enum {
    CELL_SIZE = 8000
};

static void visit_cells(int first, int end)
{
    char text[CELL_SIZE] = { 0 };
    char name[16];
    for (int cell = first; cell < end; cell++) {
        uint32_t noise = (uint32_t)cell;
        for (size_t i = 0; i + 1 < sizeof text; i++)
            text[i] = (char)('!' + ((noise = noise * 1664525 + 1013904223) >> 24) % 90);
        snprintf(name, sizeof name, "Cell%d", cell);
        set_label(spawn(enter(name), NULL), text);
        leave(name);
    }
}

static size_t peak_of_saving_and_loading(void)
{
    peak_size = 0;
    MUST(ks_save_file(world, "slot.ks", NULL, NULL));
    MUST(ks_load_file(world, "slot.ks", NULL, NULL));
    return peak_size;
}

Test(stores, memory_does_not_grow_with_the_cells_visited)
{
    enum {
        FEW = 20,
        MANY = 300
    };
    world_options.allocator = (ks_allocator){ allocate_measured, .release = release_measured };
    new_world();
    visit_cells(0, FEW);
    const size_t early_peak = peak_of_saving_and_loading();
    const size_t early_size = live_size;
    visit_cells(FEW, MANY);
    /* A load lists the file's sections, which is all that a cell costs it. */
    cr_assert_leq(peak_of_saving_and_loading(), early_peak + (MANY - FEW) * 200);
    cr_assert_eq(live_size, early_size);
    cr_assert_eq(key_count(), MANY);
    enter("Cell299");
    cr_assert_eq(strlen(((Thing *)ks_next_in(world, at("Cell299"), at("Cell299.Cart")))->label),
                 CELL_SIZE - 1);
}

Test(stores, a_world_takes_only_its_own_keys_and_leaves_none)
{
    cr_assert_eq(ks_store_put(flaky.inner, "partitions/world/0/A", "stale", 5, NULL), KS_OK);
    cr_assert_eq(ks_store_put(flaky.inner, "settings", "mine", 4, NULL), KS_OK);
    enter("B");
    leave("B");
    cr_assert_str_eq(stored_listing(), "B");
    new_world();
    cr_assert_eq(key_count(), 1);
}

static ks_status unload_in_another_world(const char *store_name)
{
    const ks_world_options options = { .store = world_options.store, .store_name = store_name };
    ks_world *other = ks_world_new(&land_schema, &options);
    const ks_status status =
        ks_partition_unload(other, ks_spawn(other, KS_TYPE_OF(Thing), NULL, "A"), NULL, NULL);
    ks_world_free(other);
    return status;
}

Test(stores, worlds_share_one_only_under_different_names)
{
    enter("A")->value = 1;
    leave("A");
    cr_assert_eq(unload_in_another_world(NULL), KS_ERROR_LOCKED);
    cr_assert_eq(unload_in_another_world("w"), KS_OK);
    cr_assert_eq(enter("A")->value, 1);
    cr_assert_null(ks_world_new(NULL, &(ks_world_options){ .store_name = "" }));
    cr_assert_null(ks_world_new(NULL, &(ks_world_options){ .store_name = "world/0" }));
}

Test(stores, one_that_is_down_fails_each_call_and_loses_nothing)
{
    enter("A")->value = 1;
    leave("A");
    Thing *cell = enter("B");
    save_to(&save, NULL);
    cell->value = 2;
    build_cell("A");
    const uint64_t before = identity_now();

    flaky.down = 1;
    cr_assert_eq(ks_load_memory(world, save.data, save.size, NULL, NULL), KS_ERROR_UNAVAILABLE);
    cr_assert_eq(ks_save_file(world, "slot.ks", NULL, NULL), KS_ERROR_UNAVAILABLE);
    cr_assert_eq(ks_partition_load(world, "A", NULL, NULL), KS_ERROR_UNAVAILABLE);
    cr_assert_eq(ks_partition_unload(world, cell, NULL, NULL), KS_ERROR_UNAVAILABLE);
    cr_assert_eq(ks_partition_drop(world, "A"), KS_ERROR_UNAVAILABLE);
    cr_assert_eq(ks_partition_state_of(world, "A"), KS_PARTITION_UNKNOWN);
    flaky.down = 0;
    cr_assert_eq(identity_now(), before);
    MUST(ks_partition_load(world, "A", NULL, NULL));
    cr_assert_eq(at("A")->value, 1);
}

Test(stores, a_lost_answer_neither_loses_nor_doubles_a_partition)
{
    enter("Other");
    leave("Other");
    enter("A")->value = 1;
    flaky.lost_answer_count = 1;
    cr_assert_eq(ks_partition_unload(world, at("A"), NULL, NULL), KS_ERROR_UNAVAILABLE);
    cr_assert_str_eq(stored_listing(), "Other");
    leave("A");

    flaky.lost_answer_count = 1;
    cr_assert_eq(enter("A")->value, 1);
    cr_assert_str_eq(stored_listing(), "Other");
}

Test(stores, a_damaged_partition_is_reported_and_can_be_dropped)
{
    enter("A");
    leave("A");
    cr_assert_eq(ks_store_put(flaky.inner, "partitions/world/0/A", "rubbish", 7, NULL), KS_OK);
    build_cell("A");
    MUST_FAIL(ks_partition_load(world, "A", NULL, NULL), KS_ERROR_FOREIGN, "A: ");
    MUST(ks_partition_drop(world, "A"));
    MUST(ks_partition_load(world, "A", NULL, NULL));
}

Test(stores, a_save_fails_once_the_folder_is_gone_until_a_load)
{
    Thing *region = spawn(NULL, "Region");
    enter("Region.A")->value = 1;
    leave("Region.A");
    MUST(ks_save_file(world, "slot.ks", NULL, NULL));
    const ks_save_options delta = { .baseline = ks_baseline_new(world) };
    save_to(&save, delta.baseline);
    enter("B");
    leave("B");
    cr_assert_eq(nftw("cells", scratch_remove, 16, FTW_DEPTH | FTW_PHYS), 0);

    MUST_FAIL(ks_save_memory(world, &save, &delta, NULL), KS_ERROR_NOT_FOUND, "lost 1 of 1");
    MUST_FAIL(ks_save_memory(world, &save, &(ks_save_options){ .root = region }, NULL),
              KS_ERROR_NOT_FOUND, "lost 1 of 1");
    MUST_FAIL(ks_save_file(world, "slot.ks", NULL, NULL), KS_ERROR_NOT_FOUND, "lost 2 of 2");
    MUST_FAIL(ks_task_end(ks_save_file_begin(world, "slot.ks", NULL), NULL), KS_ERROR_NOT_FOUND,
              "load a save");
    MUST(ks_load_file(world, "slot.ks", NULL, NULL));
    save_to(&save, NULL);
    cr_assert_eq(enter("Region.A")->value, 1);
}

Test(stores, a_save_fails_if_another_copy_of_the_game_has_taken_the_name)
{
    enter("A");
    leave("A");
    ks_store *same_folder = ks_store_open_folder("cells", NULL, NULL);
    ks_world *other = ks_world_new(&land_schema, &(ks_world_options){ .store = same_folder });
    MUST(ks_partition_unload(other, ks_spawn(other, KS_TYPE_OF(Thing), NULL, "B"), NULL, NULL));
    MUST_FAIL(ks_save_memory(world, &save, NULL, NULL), KS_ERROR_NOT_FOUND,
              "not those that this world unloaded");
    ks_world_free(other);
    ks_store_close(same_folder);
}
