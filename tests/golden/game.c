#include "game.h"
#include "golden.ks.h"

#include <string.h>

struct Sound {
    const char *path;
};

const Sound *const shout = &(const Sound){ "sounds/shout.ogg" };
const Pose poses[2] = { { "standing" }, { "kneeling" } };

int think_twice(int tick)
{
    return 2 * tick;
}

/* The library takes one pointer type for what it reads and what it writes. */
static void *writable(const void *pointer)
{
    void *copy;
    memcpy(&copy, &pointer, sizeof copy);
    return copy;
}

static bool next_price(const ks_type *type, const void *self, ks_cursor *cursor, void **key,
                       void **value)
{
    (void)type;
    Prices *prices = writable(self);
    if (cursor->index == prices->count)
        return false;
    *key = &prices->wares[cursor->index];
    *value = &prices->costs[cursor->index++];
    return true;
}

static bool insert_price(const ks_type *type, void *self, void *key, void *value)
{
    (void)type;
    Prices *prices = self;
    if (prices->count == PRICE_CAPACITY)
        return false;
    prices->wares[prices->count] = *(const int32_t *)key;
    prices->costs[prices->count++] = *(const int32_t *)value;
    return true;
}

const ks_container prices_functions = { .next = next_price, .insert = insert_price };

static bool encode_percent(ks_world *world, const void *value, void *stand_in)
{
    (void)world;
    *(int32_t *)stand_in = (int32_t)(*(const double *)value * 100);
    return true;
}

static bool decode_percent(ks_world *world, void *value, const void *stand_in)
{
    (void)world;
    *(double *)value = *(const int32_t *)stand_in / 100.0;
    return true;
}

const ks_codec percent_codec = { "percent", encode_percent, decode_percent, NULL };

static void *get_ticket(ks_world *world, const void *handle)
{
    (void)world;
    return ((const Ticket *)handle)->object;
}

static void set_ticket(ks_world *world, void *handle, void *object)
{
    (void)world;
    ((Ticket *)handle)->object = object;
}

const ks_handle ticket_handle = { get_ticket, set_ticket };

static const char *identify(void *context, const void *address, const ks_type *type)
{
    (void)context, (void)type;
    return address == shout ? shout->path : NULL;
}

static void *find(void *context, const char *name, const ks_type *type)
{
    (void)context, (void)type;
    return strcmp(name, shout->path) == 0 ? writable(shout) : NULL;
}

ks_world *game_start(void)
{
    const ks_world_options options = { .host = { .identify = identify, .find = find },
                                       .game_version = GAME_VERSION };
    ks_world *world = ks_world_new(&golden_schema, &options);
    Place *vale = world ? ks_spawn(world, KS_TYPE_OF(Place), NULL, "Vale") : NULL;
    Place *door = vale ? ks_spawn(world, KS_TYPE_OF(Place), vale, "Door") : NULL;
    if (door && ks_object_set_flags(world, vale, KS_OBJECT_PLACED) == KS_OK &&
        ks_object_set_flags(world, door, KS_OBJECT_PLACED) == KS_OK)
        return world;
    ks_world_free(world);
    return NULL;
}

Chest *game_join(ks_world *world, ks_store *store, ks_profiles **profiles)
{
    static const ks_scope scope = { .name = "character", .root = KS_TYPE_OF(Chest) };
    const ks_profiles_options options = { .scopes = &scope, .scope_count = 1, .no_threads = true };
    *profiles = ks_profiles_open(world, store, &options);
    const ks_profile_id id = { "character", "42" };
    ks_player *player = *profiles ? ks_player_join(*profiles, &id, 1, NULL) : NULL;
    for (int tick = 0; player && tick < 100 && ks_profiles_player_count(*profiles) == 1; tick++) {
        if (ks_player_is_loaded(player))
            return ks_player_find(player, KS_TYPE_OF(Chest));
        ks_profiles_work(*profiles);
        ks_profiles_tick(*profiles);
    }
    return NULL;
}
