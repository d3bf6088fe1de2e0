/* A game server that does as its standard input says, and answers each line with one. Between
 * lines it does not tick, so it is stalled. demonstrate.py gives the orders. */
#include "base/clock.h"
#include "profiles/rules.h"

#include <keepsake/sqlite.h>
#ifdef CLERK_HAS_MONGODB
#include <keepsake/mongodb.h>
#endif

#include <stdio.h>
#include <string.h>

typedef struct answer {
    bool has_come;
    ks_error error;
} answer;

static ks_store *store;
static ks_profiles *profiles;

static void tick(void)
{
    ks_profiles_tick(profiles);
    ksi_clock_sleep(0.005);
}

static void note_answer(void *context, ks_player *player, const ks_error *error)
{
    (void)player;
    *(answer *)context = (answer){ true, error ? *error : (ks_error){ 0 } };
}

/* After a failure the player leaves, and this waits for that too. */
static bool await(const answer *awaited)
{
    while (!awaited->has_come || (awaited->error.status && ks_profiles_player_count(profiles) > 0))
        tick();
    if (awaited->error.status)
        printf("failed: %s\n", awaited->error.message);
    return awaited->error.status == KS_OK;
}

static ks_player *join(const char *id)
{
    answer loaded = { 0 };
    ks_player *player = game_join(profiles, id, id, NULL);
    ks_player_when_loaded(player, note_answer, &loaded);
    return await(&loaded) ? player : NULL;
}

static bool buy(ks_player *player)
{
    answer committed = { 0 };
    earn(profiles, player, 1);
    return ks_player_commit(player, note_answer, &committed) == KS_OK && await(&committed);
}

/* The buyer commits each coin. The idler's gold is the time in milliseconds, and is only marked. */
static void toil(void)
{
    ks_player *buyer = join("buyer");
    ks_player *idler = buyer ? join("idler") : NULL;
    answer committed = { .has_come = true };
    for (double began = ksi_clock_steady(); idler && !committed.error.status; tick()) {
        earn(profiles, idler,
             (int64_t)((ksi_clock_steady() - began) * 1000) - wallet_of(idler)->gold);
        printf("marked %lld\n", (long long)wallet_of(idler)->gold);
        if (committed.has_come) {
            printf("acknowledged %lld\n", (long long)wallet_of(buyer)->gold);
            committed.has_come = false;
            earn(profiles, buyer, 1);
            ks_player_commit(buyer, note_answer, &committed);
        }
        fflush(stdout);
    }
}

static ks_player *obey(const char *verb, const char *word, ks_player *player)
{
    if (strcmp(verb, "join") == 0)
        return join(word);
    if (strcmp(verb, "buy") == 0)
        return player && buy(player) ? player : NULL;
    if (strcmp(verb, "toil") == 0)
        toil();
    else if (strcmp(verb, "spoil") == 0)
        puts(ks_status_text(ks_store_put(store, word, "nonsense", 8, NULL)));
    else if (strcmp(verb, "remove") == 0)
        puts(ks_status_text(ks_store_remove(store, word, NULL)));
    return NULL;
}

static ks_store *open_store(const char *place, ks_error *error)
{
    const ks_store_options patient = { .wait_seconds = 60 };
#ifdef CLERK_HAS_MONGODB
    if (strncmp(place, "mongodb://", 10) == 0)
        return ks_store_open_mongodb(place, &patient, error);
#endif
    return ks_store_open_sqlite(place, &patient, error);
}

/* clerk STORE short|long, which is how long its leases are. */
int main(int argc, char **argv)
{
    ks_error error = { .message = "usage: clerk STORE short|long" };
    store = argc == 3 ? open_store(argv[1], &error) : NULL;
    if (!store) {
        puts(error.message);
        return 1;
    }
    ks_world *world = ks_world_new(&game_schema, NULL);
    ks_profiles_options options = game_rules();
    options.write_seconds = 2;
    options.thread_count = 1; /* so that the buyer's waits show how long the idler's writes take */
    options.lease_seconds = strcmp(argv[2], "short") == 0 ? 2 : 3600;
    profiles = ks_profiles_open(world, store, &options);

    ks_player *player = NULL;
    for (char verb[16], word[128]; scanf("%15s %127s", verb, word) == 2; fflush(stdout)) {
        player = obey(verb, word, player);
        if (player)
            printf("gold %lld\n", (long long)wallet_of(player)->gold);
    }
    ks_status status = ks_profiles_close(profiles, 60);
    ks_world_free(world);
    ks_store_close(store);
    return status != KS_OK;
}
