/* Each kind of save, as one platform writes it and as another reads it. */
#include "cross/cases.h"

#include "cross/scene.h"

#include <limits.h>

#define SAVE NON_ASCII ".ks"
#define WORLD_OK(call) CHECK_OK(call, ks_world_error(world))

static const ks_encoding *const decoders[] = { &ks_encoding_text, &ks_encoding_messagepack, NULL };

static ks_world *scene_played(void)
{
    ks_world *world = scene_new();
    scene_play(world);
    return world;
}

/* Frees both. */
static void expect_same(ks_world *actual, ks_world *expected)
{
    scene_expect_same(actual, expected);
    ks_world_free(actual);
    ks_world_free(expected);
}

static ks_world *load(const char *folder, const char *name)
{
    const check_path path = check_join(folder, name);
    const ks_load_options options = { .decoders = decoders, .jobs.thread_count = 3 };
    ks_world *world = scene_world();
    WORLD_OK(ks_load_file(world, path.text, &options, NULL));
    return world;
}

static void save(ks_world *world, const char *folder, const char *name, ks_baseline *baseline)
{
    const check_path path = check_join(folder, name);
    const ks_save_options options = { .baseline = baseline, .jobs.thread_count = 3 };
    WORLD_OK(ks_save_file(world, path.text, &options, NULL));
}

static void write_archive(const char *folder)
{
    ks_world *world = scene_new();
    save(world, folder, SAVE, NULL);
    ks_world_free(world);
}

static void read_archive(const char *folder)
{
    expect_same(load(folder, SAVE), scene_new());

    /* Objects that are found take another road than those that are spawned. */
    const check_path path = check_join(folder, SAVE);
    ks_world *world = scene_played();
    WORLD_OK(ks_load_file(world, path.text, NULL, NULL));
    expect_same(world, scene_new());
}

static void write_encodings(const char *folder)
{
    ks_world *world = scene_new();
    ks_document *document = ks_save_document(world, NULL, NULL);
    CHECK(document);
    const check_path text = check_join(folder, "save.txt");
    const check_path pack = check_join(folder, "save.msgpack");
    ks_document_write_file(document, text.text, &ks_encoding_text, NULL);
    CHECK_OK(ks_document_write_file(document, pack.text, &ks_encoding_messagepack, NULL),
             ks_document_error(document));
    ks_document_free(document);
    ks_world_free(world);
}

static void read_encodings(const char *folder)
{
    expect_same(load(folder, "save.txt"), scene_new());
    expect_same(load(folder, "save.msgpack"), scene_new());
}

static void write_delta(const char *folder)
{
    ks_world *world = scene_new();
    ks_baseline *baseline = ks_baseline_new(world);
    save(world, folder, "base.ks", baseline);
    scene_play(world);
    CHECK(ks_baseline_identity(baseline) != 0);
    save(world, folder, "delta.ks", baseline);
    ks_world_free(world);
}

static void read_delta(const char *folder)
{
    const check_path base = check_join(folder, "base.ks");
    const check_path delta = check_join(folder, "delta.ks");
    const ks_source links[] = { { .path = base.text }, { .path = delta.text } };
    ks_world *world = scene_world();
    CHECK_STATUS(ks_load_file(world, delta.text, NULL, NULL), KS_ERROR_CHAIN, ks_world_error(world),
                 "");
    WORLD_OK(ks_load_chain(world, links, 2, NULL, NULL));
    expect_same(world, scene_played());
}

/* The player carries on here, with a chain that began elsewhere. The next save is a delta, or is
 * whole if this platform's types differ from the chain's. */
static void extend_chain(const char *folder)
{
    const check_path base = check_join(folder, "base.ks");
    ks_world *world = scene_world();
    ks_baseline *baseline = ks_baseline_new(world);
    ks_buffer next = { 0 };
    WORLD_OK(ks_load_file(world, base.text, &(ks_load_options){ .baseline = baseline }, NULL));
    scene_play(world);
    WORLD_OK(ks_save_memory(world, &next, &(ks_save_options){ .baseline = baseline }, NULL));
    ks_world_free(world);

    const ks_source links[] = { { .path = base.text }, { .data = next.data, .size = next.size } };
    world = scene_world();
    if (ks_load_memory(world, next.data, next.size, NULL, NULL) == KS_ERROR_CHAIN)
        WORLD_OK(ks_load_chain(world, links, 2, NULL, NULL));
    expect_same(world, scene_played());
    ks_buffer_free(&next);
}

static void read_chains(const char *folder)
{
    read_delta(folder);
    extend_chain(folder);
}

static void write_partition(const char *folder)
{
    ks_world *world = scene_new();
    WORLD_OK(ks_partition_unload(world, ks_find(world, "Far"), NULL, NULL));
    save(world, folder, SAVE, NULL);
    ks_world_free(world);
}

static void read_partition(const char *folder)
{
    ks_world *world = load(folder, SAVE);
    const Hero *hero = ks_find(world, "Near." NON_ASCII);
    CHECK(hero && !hero->scout);
    CHECK(ks_partition_state_of(world, "Far") == KS_PARTITION_STORED);
    WORLD_OK(ks_partition_load(world, "Far", NULL, NULL));
    expect_same(world, scene_new());
}

/* Windows folds the first two together, and takes the third for a device. */
static const char *const slot_names[] = { "save", "SAVE", "con", NON_ASCII ": <1/2>?" };

enum {
    SLOT_COUNT = sizeof slot_names / sizeof slot_names[0]
};

static int64_t fixed_time(void *context)
{
    (void)context;
    return INT64_C(4102444800123); /* past what 32 bits of seconds hold */
}

static ks_slots *open_slots(const char *folder, ks_store **store)
{
    const check_path path = check_join(folder, NON_ASCII);
    *store = ks_store_open_folder(path.text, NULL, NULL);
    ks_slots *slots = ks_slots_new(*store, &(ks_slots_options){ .now = fixed_time }, NULL);
    CHECK(slots);
    return slots;
}

static void write_slots(const char *folder)
{
    ks_store *store;
    ks_slots *slots = open_slots(folder, &store);
    ks_error error;
    for (size_t i = 0; i + 1 < SLOT_COUNT; i++)
        CHECK_OK(
            ks_slot_write(slots, slot_names[i], slot_names[i], strlen(slot_names[i]), NULL, &error),
            &error);

    ks_world *world = scene_new();
    const ks_slot_details details = { .title = NON_ASCII };
    const ks_slot_save_options options = { .details = &details,
                                           .save.baseline = ks_baseline_new(world) };
    WORLD_OK(ks_slot_save(slots, slot_names[SLOT_COUNT - 1], world, &options, NULL));
    scene_play(world);
    WORLD_OK(ks_slot_save(slots, slot_names[SLOT_COUNT - 1], world, &options, NULL));
    ks_world_free(world);
    ks_slots_free(slots);
    ks_store_close(store);
}

static void expect_own_name(ks_slots *slots, const char *name)
{
    ks_slot_content content;
    ks_error error;
    CHECK_OK(ks_slot_read(slots, name, &content, NULL, &error), &error);
    CHECK(content.count == 1 && content.links[0].size == strlen(name));
    CHECK(memcmp(content.links[0].data, name, strlen(name)) == 0);
    ks_slot_content_free(&content);
}

static void expect_listed(ks_slots *slots)
{
    ks_slot_listing list;
    ks_error error;
    CHECK_OK(ks_slots_list(slots, &list, &error), &error);
    CHECK(list.count == SLOT_COUNT);
    const ks_slot_info *newest = list.items[0];
    CHECK_TEXT(newest->name, slot_names[SLOT_COUNT - 1]);
    CHECK_TEXT(newest->details.title, NON_ASCII);
    CHECK(newest->generation == 2 && newest->updated == fixed_time(NULL));
    CHECK(newest->entry_count == 1 && newest->entries[0].delta_count == 1);
    ks_slot_listing_free(&list);
}

static void read_slots(const char *folder)
{
    ks_store *store;
    ks_slots *slots = open_slots(folder, &store);
    expect_listed(slots);
    for (size_t i = 0; i + 1 < SLOT_COUNT; i++)
        expect_own_name(slots, slot_names[i]);
    ks_world *world = scene_world();
    WORLD_OK(ks_slot_load(slots, KS_LAST_SAVE, world, NULL, NULL));
    expect_same(world, scene_played());
    ks_slots_free(slots);
    ks_store_close(store);
}

static void write_largest_long(const char *folder)
{
    ks_world *world = scene_world();
    Hoard *hoard = ks_spawn(world, KS_TYPE_OF(Hoard), NULL, "Hoard");
    CHECK(hoard);
    hoard->coins = LONG_MAX;
    save(world, folder, SAVE, NULL);
    ks_world_free(world);
}

static void read_largest_long(const char *folder)
{
    const check_path path = check_join(folder, SAVE);
    ks_document *document = ks_document_open_file(path.text, NULL);
    CHECK(document);
    int64_t coins =
        ks_document_get(document, ks_document_find(document, "Hoard"), "coins").as.integer;
    CHECK(coins == INT32_MAX || coins == INT64_MAX);
    ks_document_free(document);

    ks_world *world = scene_world();
    ks_status status = ks_load_file(world, path.text, NULL, NULL);
    const Hoard *hoard = ks_find(world, "Hoard");
    if (coins == (long)coins) {
        WORLD_OK(status);
        CHECK(hoard && hoard->coins == coins);
    } else {
        CHECK_STATUS(status, KS_ERROR_LOSS, ks_world_error(world), "Hoard.coins");
        CHECK(!hoard);
    }
    ks_world_free(world);
}

const check_case writing_cases[] = {
    { "archive", write_archive },
    { "encodings", write_encodings },
    { "delta", write_delta },
    { "partition", write_partition },
    { "slots", write_slots },
    { "largest_long", write_largest_long },
    { 0 },
};

const check_case reading_cases[] = {
    { "archive", read_archive },
    { "encodings", read_encodings },
    { "delta", read_chains },
    { "partition", read_partition },
    { "slots", read_slots },
    { "largest_long", read_largest_long },
    { 0 },
};
