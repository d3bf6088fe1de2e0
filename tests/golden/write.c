/* Writes the golden files into the working folder, which should be empty.
 *
 * Those of a release are never written again: a new format gets a folder beside them. */
#include "exports.h"
#include "game.h"
#include "golden.ks.h"
#include "writing.h"

#include <keepsake/json.h>
#include <keepsake/sqlite.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void *owned(const void *value, size_t size)
{
    void *copy = malloc(size);
    require(copy, "malloc");
    return memcpy(copy, value, size);
}

static void give_values(Hero *hero)
{
    static const char title[] = "\xC3\x85sa \"the Bold\";\n";
    static const Point path[] = { { 1, 2 }, { 3, 4 } };
    Bead *last = owned(&(Bead){ NULL, 9 }, sizeof(Bead));
    *hero = (Hero){ .alive = true,
                    .i8 = INT8_MIN,
                    .i16 = -12345,
                    .i32 = -1234567890,
                    .i64 = INT64_MIN + 1,
                    .u8 = UINT8_MAX,
                    .u16 = 54321,
                    .u32 = 4000000000,
                    .u64 = UINT64_MAX - 1,
                    .f32 = 0.1F,
                    .f64 = 1e-300,
                    .oddities = { -0.0, -INFINITY, NAN },
                    .lean = -5,
                    .mood = ANGRY,
                    .status = BURNING | TIRED,
                    .code = { 'F', 'U', 'L', 'L' },
                    .title = owned(title, sizeof title),
                    .raw = { 1, 0, '\xFF' },
                    .at = { 1.5F, -2.25F },
                    .slots = { 5, -4, 3, -2, 1 },
                    .path = owned(path, sizeof path),
                    .path_count = 2,
                    .beads = owned(&(Bead){ last, 8 }, sizeof(Bead)),
                    .prices = { 2, { 3, 11 }, { 30, 110 } },
                    .home = owned(&(Point){ 6, 7 }, sizeof(Point)),
                    .share = 0.75,
                    .voice = shout,
                    .think = think_twice,
                    .pose = &poses[1] };
    memset(hero->chant, 'o', sizeof hero->chant - 1);
}

static void populate(ks_world *world)
{
    Place *vale = ks_find(world, "Vale");
    vale->visit_count = 3;
    MUST(ks_destroy(world, ks_find(world, "Vale.Door")));
    Hero *hero = spawn(world, KS_TYPE_OF(Hero), vale, "Ada");
    Chest *chest = spawn(world, KS_TYPE_OF(Chest), hero, "St. Olaf's");
    Place *cave = spawn(world, KS_TYPE_OF(Place), vale, "Cave");
    Chest *hoard = spawn(world, KS_TYPE_OF(Chest), cave, "Hoard");
    *chest = (Chest){ 100, hero };
    *hoard = (Chest){ 5000, hero };

    give_values(hero);
    hero->stance = LOOTING;
    hero->ticket.object = hero->stash = hero->order.target = chest;
    hero->purse = &chest->gold;
    hero->quarry = hoard;
    MUST(ks_soft_set(world, &hero->rumour, hoard));
    MUST(ks_partition_unload(world, cave, NULL, NULL));

    for (uint32_t i = 0; i < PEBBLE_COUNT; i++) {
        Pebble *pebble = spawn(world, KS_TYPE_OF(Pebble), vale, NULL);
        *pebble = (Pebble){ .constant = 77,
                            .packed = 1000 + i * i % 61,
                            .full_width = i * i * i * 2654435761U,
                            .dictionary = i * i % 7 * 1000003,
                            .mask = i % 5 == 0 ? i * i * 7919 : 0,
                            .delta = 50000 + 1000 * i };
    }
}

/* A change, a move, a removal and a new object. */
static void play(ks_world *world)
{
    Place *vale = ks_find(world, "Vale");
    Hero *hero = ks_find(world, "Vale.Ada");
    hero->stash->gold = 250;
    MUST(ks_move(world, hero->stash, vale, "Dropped"));
    MUST(ks_destroy(world, ks_find(world, "Vale.Pebble64")));
    Chest *gift = spawn(world, KS_TYPE_OF(Chest), hero, "Gift");
    gift->gold = 1;
}

static ks_world *start(void)
{
    ks_world *world = game_start();
    require(world, "game_start");
    populate(world);
    return world;
}

static void write_archives(void)
{
    ks_world *world = start();
    const ks_metadata_entry metadata[] = { { "chapter", ks_string("The Vale") },
                                           { "deaths", ks_integer(-1) },
                                           { "hours", ks_real(1.5) },
                                           { "ironman", ks_boolean(true) } };
    const ks_save_options options = { .baseline = ks_baseline_new(world),
                                      .metadata = metadata,
                                      .metadata_count = 4 };
    MUST(ks_save_file(world, "whole.ks", &options, NULL));
    play(world);
    MUST(ks_save_file(world, "delta.ks", &options, NULL));
    ks_world_free(world);
}

static void write_exports(const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "%s.ks", name);
    ks_document *document = ks_document_open_file(path, NULL);
    require(document, path);
    for (size_t i = 0; golden_encodings[i]; i++) {
        snprintf(path, sizeof path, "%s.%s", name, golden_suffixes[i]);
        MUST(ks_document_write_file(document, path, golden_encodings[i], NULL));
    }
    ks_document_free(document);
}

/* Two generations: a whole save, and that with a delta. */
static void write_slot(ks_store *store, const char *export_path)
{
    ks_world *world = start();
    ks_slots *slots = ks_slots_new(store, &(ks_slots_options){ .now = fixed_time }, NULL);
    require(slots, "ks_slots_new");
    const ks_metadata_entry difficulty = { "difficulty", ks_integer(2) };
    const ks_slot_details details = { .title = "Before the cave",
                                      .level = "Vale",
                                      .play_seconds = 5400.5,
                                      .thumbnail = "picture",
                                      .thumbnail_size = 7,
                                      .metadata = &difficulty,
                                      .metadata_count = 1 };
    const ks_slot_save_options options = { .details = &details,
                                           .save.baseline = ks_baseline_new(world) };
    MUST(ks_slot_save(slots, "Ada's Game", world, &options, NULL));
    play(world);
    MUST(ks_slot_save(slots, "Ada's Game", world, &options, NULL));
    if (export_path)
        MUST(ks_slot_export(slots, "Ada's Game", 0, export_path, NULL));
    ks_slots_free(slots);
    ks_world_free(world);
}

static void write_profile(ks_store *store)
{
    ks_world *world = game_start();
    require(world, "game_start");
    ks_profiles *profiles = NULL;
    Chest *root = game_join(world, store, &profiles);
    require(root, "game_join");
    Chest *pouch = spawn(world, KS_TYPE_OF(Chest), root, "Pouch");
    root->gold = 42;
    pouch->gold = 4;
    MUST(ks_record_mark(profiles, root, KS_CAPTURE_QUEUED));
    MUST(ks_record_mark(profiles, pouch, KS_CAPTURE_QUEUED));
    MUST(ks_profiles_close(profiles, 30));
    ks_world_free(world);
}

int main(void)
{
    write_archives();
    write_features();
    for (size_t i = 0; golden_exported[i]; i++)
        write_exports(golden_exported[i]);
    write_menu();
    write_stores();

    const ks_store_options options = { .now = fixed_time };
    ks_store *folder = ks_store_open_folder("folder", &options, NULL);
    ks_store *database = ks_store_open_sqlite("store.db", &options, NULL);
    require(folder && database, "opening the stores");
    write_slot(folder, "exported.slot");
    write_slot(database, NULL);
    write_profile(database);
    ks_store_close(database);
    ks_store_close(folder);
    return EXIT_SUCCESS;
}
