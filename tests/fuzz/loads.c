/* What a load into a live world promises. */
#include "trial.h"

#include "base/bytes.h"
#include "validity.h"
#include "venue.h"
#include "verdict.h"
#include "world/world.h"

enum {
    MOST_VISITS = 3,
    /* The game's table takes longer for each entry, so it refuses them after a while. */
    MOST_GAME_CALLS = 2000
};

#define REQUIRE_OK(world, call) REQUIRE((call) == KS_OK, ks_world_error(world)->message)

/* All that can be seen of a world. */
typedef struct picture {
    ks_buffer save;
    uintptr_t address_sum;
} picture;

static picture take_picture(ks_world *world)
{
    picture p = { 0 };
    const ks_save_options options = { .filter = KS_FILTER_ALL };
    REQUIRE_OK(world, ks_save_memory(world, &p.save, &options, NULL));
    for (void *object = NULL; (object = ks_next(world, object, NULL));)
        p.address_sum = p.address_sum * 31 + (uintptr_t)object;
    return p;
}

static void require_valid(ks_world *world)
{
    const char *fault = validity_fault(world);
    REQUIRE(!*fault, fault);
}

static void require_unchanged(ks_world *world, const picture *before)
{
    const ks_error error = *ks_world_error(world);
    trial_check_error(&error);
    require_valid(world);
    picture after = take_picture(world);
    REQUIRE(after.address_sum == before->address_sum && after.save.size == before->save.size &&
                memcmp(after.save.data, before->save.data, after.save.size) == 0,
            error.message);
    ks_buffer_free(&after.save);
}

static uint64_t hash_after_reloading(ks_world *world)
{
    ks_buffer save = { 0 };
    uint64_t hash;
    const ks_load_options options = { .evolution.accept_newer = true };
    REQUIRE_OK(world, ks_save_memory(world, &save, NULL, NULL));
    REQUIRE_OK(world, ks_load_memory(world, save.data, save.size, &options, NULL));
    require_valid(world);
    REQUIRE_OK(world, ks_world_hash(world, NULL, &hash));
    ks_buffer_free(&save);
    return hash;
}

void trial_check_world(ks_world *world)
{
    require_valid(world);
    uint64_t hash;
    REQUIRE_OK(world, ks_world_hash(world, NULL, &hash));
    /* Objects that were carried for want of an outer may find one in the world's own save. */
    if (world->carries_objects)
        hash = hash_after_reloading(world);
    REQUIRE(hash_after_reloading(world) == hash, "loading its own save changed the world");
}

/* Loads the trial's save, or else the stored `partition`. */
static bool try_loading(ks_world *world, const trial *t, const char *partition)
{
    static const ks_redirect redirect = { "Old", "Root", 0 };
    ks_load_options options = { .allow_loss = (t->mode & TRIAL_STRICT) != TRIAL_STRICT,
                                .decoders = trial_decoders,
                                .limits = TRIAL_LIMITS };
    if (t->mode & TRIAL_RESET)
        options.evolution = (ks_evolution){ .redirects = &redirect,
                                            .redirect_count = 1,
                                            .fallback = KS_FALLBACK_RESET,
                                            .accept_newer = true };
    picture before = take_picture(world);
    ks_report report;
    shapes_calls = (game_calls){ .failing = MOST_GAME_CALLS };
    ks_status status = partition ? ks_partition_load(world, partition, &options, &report)
                                 : ks_load_chain(world, t->links, t->link_count, &options, &report);
    bool game_refused = shapes_calls.fallible_count >= MOST_GAME_CALLS;
    shapes_calls = (game_calls){ 0 };
    ks_report_free(&report);
    if (status == KS_OK)
        trial_check_world(world);
    else if (!game_refused)
        require_unchanged(world, &before);
    ks_buffer_free(&before.save);
    return status == KS_OK;
}

typedef struct visits {
    char paths[MOST_VISITS][256];
    size_t count;
} visits;

static bool plan_visit(void *context, const char *path)
{
    visits *v = context;
    snprintf(v->paths[v->count], sizeof v->paths[0], "%s", path);
    return ++v->count < MOST_VISITS;
}

bool trial_load(const trial *t)
{
    venue v;
    venue_open(&v, t->mode & TRIAL_OWN_OBJECTS);
    if (t->mode & TRIAL_USED_WORLD)
        venue_populate(&v, "Root", 2);
    bool is_loaded = try_loading(v.world, t, NULL);
    visits stored = { .count = 0 };
    REQUIRE_OK(v.world, ks_partition_each(v.world, plan_visit, &stored));
    for (size_t i = 0; i < stored.count; i++)
        is_loaded &= try_loading(v.world, t, stored.paths[i]);
    venue_close(&v);
    return is_loaded;
}
