/* Writes a small archive for each feature of the format that whole.ks and delta.ks lack. */
#include "camp.h"
#include "camp.ks.h"
#include "old_camp.h"
#include "old_camp.ks.h"
#include "writing.h"

#include <string.h>

static const Lantern fine_lantern = { 30, 2, "Ada", { 1, -2, 3, -4, 5 } };

static Lantern *spawn_lantern(ks_world *world, const char *name)
{
    Lantern *lantern = spawn(world, KS_TYPE_OF(Lantern), NULL, name);
    *lantern = fine_lantern;
    return lantern;
}

static Post *spawn_post(ks_world *world, void *outer, const char *name, uint32_t number)
{
    Post *post = spawn(world, KS_TYPE_OF(Post), outer, name);
    post->number = number;
    return post;
}

/* The absent values come first, so that their rows lie before those of the present ones. */
static void write_optional_fields(void)
{
    ks_world *world = new_world(&camp_schema);
    spawn_lantern(world, "Bare");
    spawn_lantern(world, "Fine");
    ks_document *save = ks_save_document(world, NULL, NULL);
    require(save, "ks_save_document");
    const ks_item bare = ks_document_find(save, "Bare");
    ks_document_unset(save, bare, "wick");
    ks_document_unset(save, bare, "maker");
    ks_document_unset(save, bare, "dents");
    MUST(ks_document_write_file(save, "optional.ks", NULL, NULL));
    ks_document_free(save);
    ks_world_free(world);
}

/* The earlier release plays on from a save of the later one. */
static void write_carried_fields(void)
{
    ks_world *later = new_world(&camp_schema);
    ks_buffer save = { 0 };
    spawn_lantern(later, "Fine");
    MUST(ks_save_memory(later, &save, NULL, NULL));

    ks_world *earlier = new_world(&old_camp_schema);
    MUST(ks_load_memory(earlier, save.data, save.size, NULL, NULL));
    OldLantern *fine = ks_find(earlier, "Fine");
    OldLantern *bare = spawn(earlier, KS_TYPE_OF(OldLantern), NULL, "Bare");
    fine->oil = 12;
    bare->oil = 99;
    MUST(ks_save_file(earlier, "carried.ks", NULL, NULL));
    ks_world_free(earlier);
    ks_buffer_free(&save);
    ks_world_free(later);
}

static void write_lost_references(void)
{
    ks_world *world = new_world(&camp_schema);
    Post stranger = { 0 };
    Post *null = spawn_post(world, NULL, "Null", 1);
    Post *lost = spawn_post(world, NULL, "Lost", 2);
    Post *sound = spawn_post(world, NULL, "Sound", 3);
    lost->next = &stranger;
    lost->mark = &stranger.number;
    sound->next = null;
    sound->mark = &null->number;
    MUST(ks_save_file(world, "lost.ks", NULL, NULL));
    ks_world_free(world);
}

static void lay_trail(Trail *trail)
{
    for (uint32_t i = 0; i < STEP_COUNT; i++)
        trail->steps[i].number = 3 * i;
    memcpy(trail->steps[0].sign, "start", sizeof "start");
    memcpy(trail->steps[STEP_COUNT - 1].sign, "end", sizeof "end");
    for (uint32_t i = 0; i < TILE_COUNT; i++)
        trail->tiles[i].number = 5 * i;
    trail->tiles[TILE_COUNT - 1].heights[3][3] = 9;
}

/* Values that rise evenly take a few bytes a lane. The trail brings a new base name and a new type
 * to the second section of entries. */
static void write_pages(void)
{
    ks_world *world = new_world(&camp_schema);
    Post *fence = spawn_post(world, NULL, "Fence", 0);
    Post *last = fence;
    for (uint32_t i = 1; i < POST_COUNT; i++) {
        last->next = spawn_post(world, fence, NULL, 7 * i);
        last = last->next;
    }
    last->next = fence;
    lay_trail(spawn(world, KS_TYPE_OF(Trail), last, "Trail"));
    MUST(ks_save_file(world, "pages.ks", NULL, NULL));
    ks_world_free(world);
}

static Post *spawn_cell(ks_world *world, const char *name, uint32_t number)
{
    Post *cell = spawn_post(world, NULL, name, number);
    MUST(ks_partition_load(world, name, NULL, NULL));
    return cell;
}

/* An object that ceases to be transient keeps its place in the order, which takes a precede. */
static void write_cells(void)
{
    ks_world *world = new_world(&camp_schema);
    spawn_post(world, NULL, "Plain", 1);
    Post *shy = spawn_post(world, NULL, "Shy", 2);
    MUST(ks_object_set_flags(world, shy, KS_OBJECT_TRANSIENT));
    spawn_cell(world, "Staying", 3);
    Post *leaving = spawn_cell(world, "Leaving", 4);
    MUST(ks_partition_unload(world, spawn_cell(world, "Returning", 5), NULL, NULL));
    MUST(ks_partition_unload(world, spawn_cell(world, "Dropped", 6), NULL, NULL));
    const ks_save_options options = { .baseline = ks_baseline_new(world) };
    MUST(ks_save_file(world, "cells.ks", &options, NULL));

    MUST(ks_object_set_flags(world, shy, 0));
    MUST(ks_partition_unload(world, leaving, NULL, NULL));
    MUST(ks_partition_load(world, "Returning", NULL, NULL));
    MUST(ks_partition_drop(world, "Dropped"));
    MUST(ks_save_file(world, "cells-delta.ks", &options, NULL));
    ks_world_free(world);
}

void write_features(void)
{
    write_optional_fields();
    write_carried_fields();
    write_lost_references();
    write_pages();
    write_cells();
}
