/* Two servers on threads of their own, each with workers, contend for players over a store that
 * stalls and fails. A plain program, because Criterion cannot run under ThreadSanitizer. */
#include "base/clock.h"
#include "base/threads.h"
#include "profiles/rules.h"
#include "store/store.h"

#include <stdio.h>

enum {
    CHARACTER_COUNT = 4,
    COMMITS_EACH = 100
};

typedef struct server {
    ks_store *store;
    ks_profiles *profiles;
    ks_player *online[CHARACTER_COUNT];
    int64_t sent_count;
    int64_t acknowledged_count;
    ks_status closing;
} server;

static uint64_t write_count;
static ks_store_driver inner;

/* Stalls now and then, and loses every seventh answer. */
static ks_status write_badly(void *context, const ks_store_batch *batch, ks_store_outcome *outcome,
                             ks_error *error)
{
    uint64_t number = ksi_atomic_add(&write_count, 1);
    if (number % 5 == 0)
        ksi_clock_sleep(0.002);
    ks_status status = inner.write(context, batch, outcome, error);
    return number % 7 == 0 ? KS_ERROR_UNAVAILABLE : status;
}

/* So that back-off and retries take no time to speak of. */
static double hurried_clock(void *context)
{
    (void)context;
    return ksi_clock_steady() * 100;
}

static void forget_player(void *context, const ks_profile_event *event)
{
    server *s = context;
    for (int i = 0; event->kind == KS_PROFILE_LEAVING && i < CHARACTER_COUNT; i++) {
        if (s->online[i] == event->player)
            s->online[i] = NULL;
    }
}

static void count_answer(void *context, ks_player *player, const ks_error *error)
{
    server *s = context;
    s->acknowledged_count += !error;
    ks_player_leave(player);
}

static ks_player *join(const server *s, int character)
{
    const char account_id[] = { (char)('0' + character / 2), 0 };
    const char character_id[] = { (char)('0' + character), 0 };
    return game_join(s->profiles, account_id, character_id, NULL);
}

static void play(server *s, int character)
{
    ks_player *player = s->online[character];
    if (!player) {
        s->online[character] = join(s, character);
    } else if (ks_player_is_loaded(player)) {
        earn(s->profiles, player, 1);
        s->sent_count += ks_player_commit(player, count_answer, s) == KS_OK;
    }
}

static ks_world *start(server *s)
{
    ks_world *world = ks_world_new(&game_schema, NULL);
    ks_profiles_options options = game_rules();
    options.listener = forget_player;
    options.clock = hurried_clock;
    options.context = s;
    options.lease_seconds = 300;
    s->profiles = ks_profiles_open(world, s->store, &options);
    return world;
}

static void serve(void *data, uint32_t index)
{
    server *s = (server *)data + index;
    ks_world *world = start(s);
    for (int turn = 0; s->acknowledged_count < COMMITS_EACH; turn++) {
        play(s, turn % CHARACTER_COUNT);
        ks_profiles_tick(s->profiles);
        if (turn % 3 == 0)
            ks_profiles_work(s->profiles);
        ksi_clock_sleep(0.0002);
    }
    s->closing = ks_profiles_close(s->profiles, 60);
    ks_world_free(world);
}

static int64_t later_clock(void *context)
{
    return ksi_clock_calendar() + (int64_t)ksi_atomic_add(context, 0);
}

static int64_t count_gold(ks_store *store)
{
    server s = { .store = store };
    ks_world *world = start(&s);
    int64_t gold = 0;
    for (int i = 0; i < CHARACTER_COUNT; i++) {
        s.online[i] = join(&s, i);
        while (s.online[i] && !ks_player_is_loaded(s.online[i]))
            ks_profiles_tick(s.profiles);
        gold += s.online[i] ? wallet_of(s.online[i])->gold : 0;
    }
    ks_profiles_close(s.profiles, 60);
    ks_world_free(world);
    return gold;
}

int main(void)
{
    uint64_t skipped = 0;
    ks_store *memory =
        ks_store_open_memory(&(ks_store_options){ .now = later_clock, .context = &skipped }, NULL);
    inner = memory->driver;
    ks_store_driver driver = inner;
    driver.write = write_badly;
    driver.close = NULL;
    ks_store *store = ks_store_open(&driver, NULL, NULL);

    server servers[2] = { { .store = store }, { .store = store } };
    ksi_threads_run(serve, servers, 2);
    /* A join that was cancelled after its grant went astray has left its lease to run out. */
    skipped = 300000;
    int64_t gold = count_gold(memory);
    ks_store_close(store);
    ks_store_close(memory);

    int64_t sent = servers[0].sent_count + servers[1].sent_count;
    int64_t acknowledged = servers[0].acknowledged_count + servers[1].acknowledged_count;
    printf("%lld sent, %lld acknowledged, %lld stored\n", (long long)sent, (long long)acknowledged,
           (long long)gold);
    return gold != sent || acknowledged != sent || servers[0].closing || servers[1].closing;
}
