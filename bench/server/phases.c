#include "phases.h"

#include "base/clock.h"
#include "base/threads.h"
#include "meter.h"
#include "shard.h"
#include "store/store.h"

#include "shard.ks.h"

#include <keepsake/profiles.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    TICKS_A_SECOND = 60,
    TRADES_A_TICK = 2,
    TICKS_A_LOGOUT = 12,
    CREATED_AT_ONCE = 64
};

typedef struct shard {
    const settings *chosen;
    ks_store_driver inner;
    uint64_t written_count; /* by the workers */
    ks_world *world;
    ks_profiles *profiles;
    ks_player **players;
    uint64_t event_count, loaded_count, joined_count;
    uint64_t random;
    bool creates;
    bool failed;
} shard;

/* The store's driver is given no context of ours. */
static shard the;

static ks_status count_writes(void *context, const ks_store_batch *batch, ks_store_outcome *outcome,
                              ks_error *error)
{
    ks_status status = the.inner.write(context, batch, outcome, error);
    uint64_t count = 0;
    for (size_t i = 0; status == KS_OK && i < batch->count; i++)
        count += strstr(batch->changes[i].key, "/record") != NULL;
    ksi_atomic_add(&the.written_count, count);
    return status;
}

static uint32_t below(uint32_t bound)
{
    the.random = the.random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((the.random >> 32) * bound >> 32);
}

static void fail(const ks_error *error)
{
    if (!the.failed)
        fprintf(stderr, "bench-server: %s\n", error->message);
    the.failed = true;
}

static void check(bool succeeded)
{
    if (!succeeded)
        fail(ks_world_error(the.world));
}

static Character *character_of(ks_player *player)
{
    return ks_player_find(player, KS_TYPE_OF(Character));
}

static void equip(ks_player *player)
{
    Character *character = character_of(player);
    character->account = ks_player_find(player, KS_TYPE_OF(Account));
    for (uint32_t i = 0; i < the.chosen->item_count && !the.failed; i++) {
        Item *item = character->equipped = ks_spawn(the.world, KS_TYPE_OF(Item), character, NULL);
        check(item);
        if (item)
            *item = (Item){ below(200), 1 + below(20), (float)below(1000) / 1000, character };
    }
}

static void on_event(void *context, const ks_profile_event *event)
{
    (void)context;
    the.event_count++;
    the.loaded_count += event->kind == KS_PROFILE_RECORD_LOADED;
    the.joined_count += event->kind == KS_PROFILE_AFTER_ALL_LOADED;
    if (event->error)
        fail(event->error);
    if (event->kind == KS_PROFILE_CREATED && event->object == character_of(event->player))
        equip(event->player);
    else if (event->kind == KS_PROFILE_AFTER_ALL_LOADED && the.creates)
        ks_player_leave(event->player);
}

static void join(uint32_t number)
{
    char id[16];
    snprintf(id, sizeof id, "%u", (unsigned)number);
    const ks_profile_id ids[] = { { "account", id }, { "character", id } };
    the.players[number] = ks_player_join(the.profiles, ids, 2, NULL);
    check(the.players[number]);
}

/* Ticks follow each other at once. Those that only wait for the store would flatter the
 * percentiles, so they are not counted. */
static void tick_at_once(meter *m)
{
    uint64_t event_count = the.event_count;
    meter_begin_tick(m);
    check(ks_profiles_tick(the.profiles) == KS_OK);
    if (the.event_count != event_count)
        meter_end_tick(m);
    else
        ksi_clock_sleep(0.001);
}

/* A new player arrives with each tick that has room for one. */
static void create(meter *m)
{
    the.creates = true;
    for (uint32_t next = 0; !the.failed; tick_at_once(m)) {
        size_t count = ks_profiles_player_count(the.profiles);
        if (next == the.chosen->player_count && count == 0)
            break;
        if (next < the.chosen->player_count && count < CREATED_AT_ONCE &&
            the.joined_count + 2 > next)
            join(next++);
    }
    the.creates = false;
}

static void join_all(meter *m)
{
    for (uint32_t i = 0; i < the.chosen->player_count; i++)
        join(i);
    while (!the.failed && the.joined_count < the.chosen->player_count)
        tick_at_once(m);
    if (!the.failed && the.loaded_count != the.joined_count * (the.chosen->item_count + 2))
        fail(&(ks_error){ .message = "not all that was written came back: use an empty store" });
}

static void mark(const void *object)
{
    check(ks_record_mark(the.profiles, object, KS_CAPTURE_QUEUED) == KS_OK);
}

static void wander(ks_player *player)
{
    if (!ks_player_is_loaded(player))
        return;
    Character *character = character_of(player);
    character->x += 1;
    mark(character);
    if (below(5) == 0) {
        character->equipped->durability *= 0.99F;
        mark(character->equipped);
    }
}

static void trade(ks_player *seller, ks_player *buyer)
{
    if (seller == buyer || !ks_player_is_loaded(seller) || !ks_player_is_loaded(buyer))
        return;
    Item *item = ks_next_in(the.world, character_of(seller), NULL);
    if (item == character_of(seller)->equipped)
        return;
    character_of(seller)->gold += 5;
    character_of(buyer)->gold -= 5;
    item->owner = character_of(buyer);
    mark(character_of(seller));
    mark(character_of(buyer));
    check(ks_record_move(the.profiles, item, character_of(buyer), NULL) == KS_OK);
    check(ks_player_commit(buyer, NULL, NULL) == KS_OK);
}

/* In real time. The marks, moves and commits count as part of the tick. */
static void play(meter *m)
{
    const uint32_t count = the.chosen->player_count;
    for (uint32_t tick = 0; tick < the.chosen->play_seconds * TICKS_A_SECOND && !the.failed;
         tick++) {
        meter_begin_tick(m);
        for (uint32_t i = tick % TICKS_A_SECOND; i < count; i += TICKS_A_SECOND)
            wander(the.players[i]);
        for (int i = 0; i < TRADES_A_TICK; i++) {
            ks_player *seller = the.players[below(count)];
            trade(seller, the.players[below(count)]);
        }
        uint32_t leaver = below(count);
        if (tick % TICKS_A_LOGOUT == 0 && ks_player_is_loaded(the.players[leaver])) {
            ks_player_leave(the.players[leaver]);
            join(leaver);
        }
        check(ks_profiles_tick(the.profiles) == KS_OK);
        meter_end_tick(m);
        double spare = m->began + (double)(tick + 1) / TICKS_A_SECOND - ksi_clock_steady();
        if (spare > 0)
            ksi_clock_sleep(spare);
    }
}

static void leave_all(meter *m)
{
    for (uint32_t i = 0; i < the.chosen->player_count; i++)
        ks_player_leave(the.players[i]);
    while (!the.failed && ks_profiles_player_count(the.profiles) > 0)
        tick_at_once(m);
}

static void run_phase(const char *name, void (*phase)(meter *m))
{
    if (the.failed)
        return;
    meter m = meter_begin(name);
    uint64_t written_before = ksi_atomic_add(&the.written_count, 0);
    the.loaded_count = the.joined_count = 0;
    phase(&m);
    meter_end(&m, the.joined_count,
              the.loaded_count + ksi_atomic_add(&the.written_count, 0) - written_before);
}

static void start(ks_store *store)
{
    static const ks_scope scopes[] = {
        { .name = "account", .root = KS_TYPE_OF(Account), .shared = true },
        { .name = "character", .root = KS_TYPE_OF(Character) },
    };
    static const ks_type *const groups[] = { KS_TYPE_OF(Item), NULL };
    const ks_profiles_options options = { .scopes = scopes,
                                          .scope_count = 2,
                                          .groups = groups,
                                          .listener = on_event,
                                          .object_count = (size_t)the.chosen->player_count *
                                                          (the.chosen->item_count + 2),
                                          .thread_count = the.chosen->thread_count };
    the.world = ks_world_new(&shard_schema, NULL);
    if (!the.world)
        abort();
    the.profiles = ks_profiles_open(the.world, store, &options);
    check(the.profiles);
}

static void stop(void)
{
    check(ks_profiles_close(the.profiles, 60) == KS_OK);
    ks_world_free(the.world);
}

bool run_phases(ks_store *store, const settings *chosen)
{
    the = (shard){ .chosen = chosen,
                   .inner = store->driver,
                   .players = calloc(chosen->player_count, sizeof *the.players) };
    if (!the.players)
        abort();
    store->driver.write = count_writes;
    meter_print_heading();
    start(store);
    run_phase("create", create);
    stop();
    start(store);
    run_phase("join", join_all);
    run_phase("play", play);
    run_phase("leave", leave_all);
    stop();
    free(the.players);
    return !the.failed;
}
