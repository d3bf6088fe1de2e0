/* Reads the archives that each show one feature of the format. */
#include "camp.h"
#include "camp.ks.h"

#include <criterion/criterion.h>

#include <stdio.h>
#include <string.h>

static ks_world *world;
static ks_report report;

static void start(void)
{
    world = ks_world_new(&camp_schema, NULL);
    cr_assert_not_null(world);
}

static void stop(void)
{
    ks_report_free(&report);
    ks_world_free(world);
}

TestSuite(features, .init = start, .fini = stop);

static void load(const char *path)
{
    cr_assert_eq(ks_load_file(world, path, NULL, &report), KS_OK, "%s", report.error.message);
}

static void load_cells_with_delta(void)
{
    const ks_source links[] = { { .path = "cells.ks" }, { .path = "cells-delta.ks" } };
    cr_assert_eq(ks_load_chain(world, links, 2, NULL, &report), KS_OK, "%s", report.error.message);
}

static const void *object_at(const char *path)
{
    const void *object = ks_find(world, path);
    cr_assert_not_null(object, "%s", path);
    return object;
}

static void expect_lantern(const char *path, Lantern expected)
{
    const Lantern *lantern = object_at(path);
    cr_assert_eq(lantern->fuel, expected.fuel, "%s", path);
    cr_assert_eq(lantern->wick, expected.wick, "%s", path);
    cr_assert_str_eq(lantern->maker, expected.maker, "%s", path);
    cr_assert_arr_eq(lantern->dents, expected.dents, sizeof expected.dents, "%s", path);
}

Test(features, an_optional_field_has_its_value_or_else_its_default)
{
    load("optional.ks");
    expect_lantern("Bare", (Lantern){ 30, 5, "nobody", { 0 } });
    expect_lantern("Fine", (Lantern){ 30, 2, "Ada", { 1, -2, 3, -4, 5 } });
}

/* The file also has a `fuel` of 30, which would beat the old name `oil` if it were not carried. */
Test(features, a_carried_field_has_its_value_unless_another_matches)
{
    load("carried.ks");
    expect_lantern("Fine", (Lantern){ 12, 2, "Ada", { 1, -2, 3, -4, 5 } });
    expect_lantern("Bare", (Lantern){ 99, 5, "nobody", { 0 } });
}

static void expect_lost(const ks_note *note, const char *path)
{
    cr_assert(note->kind == KS_NOTE_UNRESOLVED && note->count == 1);
    cr_assert_str_eq(note->paths[0], path);
}

Test(features, a_lost_reference_is_null_and_reported)
{
    load("lost.ks");
    const Post *null = object_at("Null");
    const Post *lost = object_at("Lost");
    const Post *sound = object_at("Sound");
    cr_assert(!null->next && !null->mark && !lost->next && !lost->mark);
    cr_assert(sound->next == null && sound->mark == &null->number);
    cr_assert_eq(report.note_count, 2);
    expect_lost(&report.notes[0], "Lost.next");
    expect_lost(&report.notes[1], "Lost.mark");
}

Test(features, entries_go_on_in_a_second_section)
{
    load("pages.ks");
    cr_assert_eq(ks_world_object_count(world), POST_COUNT + 1);
    const Post *fence = object_at("Fence");
    const Post *post = fence->next;
    for (uint32_t i = 1; i < POST_COUNT; i++, post = post->next) {
        char path[32];
        snprintf(path, sizeof path, "Fence.Post%u", (unsigned)i);
        cr_assert(post == object_at(path) && post->number == 7 * i, "%s", path);
    }
    cr_assert_eq(post, fence);
}

static const Trail *load_trail(void)
{
    load("pages.ks");
    return object_at("Fence.Post4099.Trail");
}

Test(features, a_run_goes_on_in_a_second_page)
{
    const Step *steps = load_trail()->steps;
    for (uint32_t i = 0; i < STEP_COUNT; i++) {
        const char *sign = i == 0 ? "start" : i == STEP_COUNT - 1 ? "end" : "";
        cr_assert(steps[i].number == 3 * i && strcmp(steps[i].sign, sign) == 0, "step %u", i);
    }
}

Test(features, a_wide_table_has_shorter_pages)
{
    const Tile *tiles = load_trail()->tiles;
    for (uint32_t i = 0; i < TILE_COUNT; i++) {
        const uint8_t heights[4][4] = { [3][3] = i == TILE_COUNT - 1 ? 9 : 0 };
        cr_assert_eq(tiles[i].number, 5 * i, "tile %u", i);
        cr_assert_arr_eq(tiles[i].heights, heights, sizeof heights, "tile %u", i);
    }
}

/* Streams it in if it is stored. */
static void expect_cell(const char *path, ks_partition_state state, uint32_t number)
{
    cr_assert_eq(ks_partition_state_of(world, path), state, "%s", path);
    if (state == KS_PARTITION_STORED)
        cr_assert_eq(ks_partition_load(world, path, NULL, NULL), KS_OK, "%s", path);
    const Post *cell = object_at(path);
    cr_assert_eq(cell->number, number, "%s", path);
}

Test(features, the_manifest_tells_which_objects_are_loaded_partitions)
{
    load("cells.ks");
    expect_cell("Plain", KS_PARTITION_NONE, 1);
    expect_cell("Staying", KS_PARTITION_LOADED, 3);
    expect_cell("Leaving", KS_PARTITION_LOADED, 4);
    expect_cell("Returning", KS_PARTITION_STORED, 5);
    expect_cell("Dropped", KS_PARTITION_STORED, 6);
}

Test(features, a_delta_changes_which_partitions_are_loaded)
{
    load_cells_with_delta();
    expect_cell("Staying", KS_PARTITION_LOADED, 3);
    expect_cell("Leaving", KS_PARTITION_STORED, 4);
    expect_cell("Returning", KS_PARTITION_LOADED, 5);
}

Test(features, a_delta_forgets_a_stored_partition)
{
    load_cells_with_delta();
    cr_assert_eq(ks_partition_state_of(world, "Dropped"), KS_PARTITION_NONE);
    cr_assert_null(ks_find(world, "Dropped"));
}

Test(features, a_delta_puts_an_object_before_another)
{
    static const char *const order[] = { "Plain", "Shy", "Staying", "Returning" };
    load_cells_with_delta();
    const void *object = NULL;
    for (size_t i = 0; i < sizeof order / sizeof *order; i++) {
        object = ks_next(world, object, NULL);
        cr_assert_eq(object, object_at(order[i]), "%s", order[i]);
    }
    cr_assert_null(ks_next(world, object, NULL));
}
