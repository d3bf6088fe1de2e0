/* A server's players come, play, trade and go, under faults. */
#define _XOPEN_SOURCE 700

#include "profiles/fixture.h"

#include "base/hash.h"
#include "must.h"
#include "save/profiles/state.h"
#include "sqlite_calls.h"
#include "support/scratch_folder.h"
#include "trials.h"

#include <keepsake/check.h>
#include <keepsake/sqlite.h>

enum {
    /* A fault that lasts outlasts a join's patience, and several tries of a batch. */
    JOIN_SECONDS = 2,
    WRITE_SECONDS = 2,
    FAULT_SECONDS = 5,
    RECOVERY_SECONDS = 4, /* past the longest back-off */
    LEASE_SECONDS = 300,
    CLOSING_SECONDS = 1,
    FIRST_GOLD = 100,
    PRICE = 30
};

#define SESSION "0123456789abcdef"

typedef struct story {
    void (*prepare)(void); /* with the server running, and nobody on it */
    /* What the game does between two ticks. A failure must leave the game as it was. */
    ks_status (*act)(void);
    void (*check)(void); /* of what comes of it, with no fault */
    bool is_join;        /* the one thing that may fail after it has been accepted */
} story;

typedef struct state {
    uint64_t world;
    uint64_t records;
    size_t lease_count; /* that the server holds */
} state;

/* The story that is swept, and how it goes with no fault. */
static struct {
    story story;
    ks_store_listing seed; /* what the store holds at first */
    state before;
    state idle; /* when time has passed without the act */
    state after;
} script;

/* What the game knows in one trial. */
static struct game {
    ks_player *ada, *bob, *joiner;
    outcome answer;   /* to the act */
    int answer_count; /* that it is owed */
    ks_error error;   /* the latest that it was told */
    bool is_closing;
} game;

static void enter_folder(void)
{
    scratch_enter();
    sqlite_calls_intercept();
}

TestSuite(profiles, .init = enter_folder, .fini = scratch_leave);

static void expect(bool condition, const char *complaint)
{
    trial_expect(condition, complaint, &game.error);
}

static ks_store_listing list_profiles(void)
{
    const ks_store_query query = { .prefix = "profiles/", .values = true };
    ks_store_listing listing = { 0 };
    fault_pause(true);
    expect(ks_store_list(store, &query, &listing, NULL) == KS_OK, "the store cannot be read");
    fault_pause(false);
    return listing;
}

static uint64_t digest_records(void)
{
    ks_store_listing listing = list_profiles();
    uint64_t digest = 0;
    for (size_t i = 0; i < listing.count; i++) {
        const ks_store_record *record = &listing.records[i];
        if (strstr(record->key, "/record")) {
            digest = ksi_hash(record->key, strlen(record->key), digest);
            digest = ksi_hash(record->data, record->size, digest);
        }
    }
    ks_store_listing_free(&listing);
    return digest;
}

static bool names_session(const ks_store_record *record)
{
    for (size_t at = 0; at + strlen(SESSION) <= record->size; at++) {
        if (memcmp((const char *)record->data + at, SESSION, strlen(SESSION)) == 0)
            return true;
    }
    return false;
}

static size_t held_lease_count(void)
{
    ks_store_listing listing = list_profiles();
    size_t count = 0;
    for (size_t i = 0; i < listing.count; i++)
        count += strstr(listing.records[i].key, "/lease") && names_session(&listing.records[i]);
    ks_store_listing_free(&listing);
    return count;
}

static uint64_t digest_world(void)
{
    uint64_t digest;
    expect(ks_world_hash(a.world, NULL, &digest) == KS_OK, "the world cannot be read");
    return digest;
}

static state observe(void)
{
    return (state){ digest_world(), digest_records(), held_lease_count() };
}

static void expect_state(state expected)
{
    expect(digest_world() == expected.world, "the world is wrong");
    expect(digest_records() == expected.records, "what is stored is wrong");
}

static void expect_whole_records(void)
{
    const uint64_t found = digest_records();
    expect(found == script.before.records || found == script.idle.records ||
               found == script.after.records,
           "what is stored is neither old nor new");
}

static void hear(server *s, const ks_profile_event *event)
{
    (void)s;
    if (event->error) {
        game.error = *event->error;
        expect(trial_explains(game.error.status) ||
                   (game.is_closing && game.error.status == KS_ERROR_TIMEOUT),
               "an event has the wrong status");
    }
    if (event->kind == KS_PROFILE_LEAVING && event->error)
        expect(event->player == game.joiner, "a player is thrown out");
    if (event->kind == KS_PROFILE_CREATED &&
        ks_object_type(a.world, event->object) == KS_TYPE_OF(Character))
        wallet_of(event->player)->gold = FIRST_GOLD;
}

static wire_fault wire_fault_of(fault_kind kind)
{
    return kind == FAULT_STORE_CALL    ? WIRE_DOWN
           : kind == FAULT_LOST_ANSWER ? WIRE_LOSES_ANSWERS
           : kind == FAULT_LATE_WRITE  ? WIRE_DELAYS_WRITES
                                       : WIRE_SOUND;
}

static bool strikes_wire(void)
{
    return fault_strikes(trial.kind);
}

/* The store in memory is quicker, but makes no system calls. */
static bool is_on_sqlite(void)
{
    return trial.kind == FAULT_IO;
}

static void open_store(void)
{
    const ks_store_options options = { .allocator = fault_allocator(FAULT_STORE_ALLOCATION),
                                       .now = read_store_clock };
    store = is_on_sqlite() ? ks_store_open_sqlite("profiles.db", &options, NULL)
                           : ks_store_open_memory(&options, NULL);
    MUST(store);
}

static void start_server(void)
{
    ks_profiles_options options = game_rules();
    options.pass_seconds = WRITE_SECONDS / 2.0;
    options.write_seconds = WRITE_SECONDS;
    options.join_seconds = JOIN_SECONDS;
    options.lease_seconds = LEASE_SECONDS;
    options.allocator = world_options.allocator = fault_allocator(FAULT_ALLOCATION);
    game = (struct game){ 0 };
    start(&a, options);
    /* The session decides the back-offs, and which batches clear old receipts away. */
    memcpy(a.profiles->backend.session, SESSION, sizeof SESSION);
    a.on_event = hear;
    a.wire.fault = wire_fault_of(trial.kind);
    a.wire.strikes = strikes_wire;
}

static void tear_down(void)
{
    a.on_event = NULL;
    crash(&a);
    ks_store_close(store);
    MUST(!is_on_sqlite() || remove("profiles.db") == 0);
}

/* Ada has a gem, and refers to it. Bob has only his gold. */
static void make_seed(void)
{
    open_store();
    start_server();
    Character *ada = character_of(enter(&a, "smith", "ada", NULL));
    enter(&a, "jones", "bob", NULL);
    ada->equipped = add(&a, KS_TYPE_OF(Item), ada, "Gem");
    assert_ok(ks_record_mark(a.profiles, ada, KS_CAPTURE_QUEUED));
    assert_ok(stop(&a, CLOSING_SECONDS));
    script.seed = list_profiles();
    tear_down();
}

static void set_up(void)
{
    ks_store_change changes[16];
    MUST(script.seed.count <= KSI_COUNT_OF(changes));
    for (size_t i = 0; i < script.seed.count; i++) {
        const ks_store_record *record = &script.seed.records[i];
        changes[i] =
            (ks_store_change){ .key = record->key, .data = record->data, .size = record->size };
    }
    const ks_store_batch batch = { .changes = changes, .count = script.seed.count };
    open_store();
    MUST(ks_store_write(store, &batch, NULL, NULL) == KS_OK);
    start_server();
    if (script.story.prepare)
        script.story.prepare();
}

static void note_answer(void *context, ks_player *player, const ks_error *error)
{
    note_outcome(context, player, error);
    if (!error && !script.story.is_join && trial.kind != FAULT_NONE)
        expect(digest_records() == script.after.records, "a commit is answered too soon");
}

/* Returns the status of the act, or else of its answer. */
static ks_status conclude(ks_status status)
{
    run_for(&a, RECOVERY_SECONDS);
    expect(game.answer.count == game.answer_count, "an answer does not come just once");
    return status != KS_OK ? status : game.answer.error.status;
}

static ks_status act(void)
{
    game.answer = (outcome){ 0 };
    game.answer_count = 0;
    const ks_status status = script.story.act();
    if (status != KS_OK)
        game.error = *ks_world_error(a.world);
    run_for(&a, FAULT_SECONDS);
    return status;
}

/* Trouble in the store fails nothing but a join, and that only if it lasts. */
static void check_failure(ks_status status, size_t call_count)
{
    expect(call_count >= trial.number, "it fails for no reason");
    expect(trial_explains(status), "the status is wrong");
    expect(trial.kind == FAULT_ALLOCATION || (script.story.is_join && trial.lasts),
           "it gives up too soon");
    expect(game.answer.error.status == KS_OK || script.story.is_join, "the answer is a failure");
    expect_state(script.idle);
    /* A join that never learns that it has its leases leaves them to run out. */
    expect(held_lease_count() == script.idle.lease_count || trial.kind == FAULT_LOST_ANSWER,
           "a join that fails keeps its leases");
}

static void close_server(void)
{
    const size_t *counts = a.event_counts;
    expect(counts[KS_PROFILE_STORE_DOWN] == counts[KS_PROFILE_STORE_UP],
           "the store is thought to be down");
    expect(counts[KS_PROFILE_LEAVING] == counts[KS_PROFILE_LEFT], "a player never leaves");
    expect(stop(&a, CLOSING_SECONDS) == KS_OK, "the server does not close");
    expect(held_lease_count() == 0, "a lease is not freed");
    while (a.wire.delayed.count > 0)
        expect(wire_deliver(&a.wire, 0) == KS_ERROR_CONFLICT, "a late write is not refused");
    expect(digest_records() == script.after.records, "what is stored changes at the end");
}

static void arm(void)
{
    set_up();
    a.wire.on_write = expect_whole_records;
    fault_arm(trial.kind, trial.number, trial.lasts);
}

static size_t try_story(void)
{
    const size_t block_count = fault_live_block_count();
    arm();
    ks_status status = act();
    const size_t call_count = fault_disarm();
    expect_whole_records();
    status = conclude(status);
    if (status != KS_OK) {
        check_failure(status, call_count);
        expect(conclude(act()) == KS_OK, "the next try fails");
    }
    expect_state(script.after);
    expect(held_lease_count() == script.after.lease_count, "the wrong leases are held");
    close_server();
    tear_down();
    expect(fault_live_block_count() == block_count, "memory leaks");
    return call_count;
}

static void rehearse(story told)
{
    script.story = told;
    make_seed();
    set_up();
    script.before = observe();
    run_for(&a, FAULT_SECONDS + RECOVERY_SECONDS);
    script.idle = observe();
    tear_down();

    set_up();
    expect(conclude(act()) == KS_OK, "it fails");
    script.after = observe();
    told.check();
    tear_down();
}

/* Every story writes at least once, so only the allocations have a least count of their own. */
static void sweep(story told, size_t (*try_one)(void), size_t least_allocation_count)
{
    rehearse(told);
    trials_run(FAULT_ALLOCATION, try_one, least_allocation_count);
    trials_run(FAULT_STORE_ALLOCATION, try_one, 10);
    trials_run(FAULT_STORE_CALL, try_one, 4);
    trials_run(FAULT_LOST_ANSWER, try_one, 2);
    trials_run(FAULT_LATE_WRITE, try_one, 2);
    trials_run(FAULT_IO, try_one, 8);
    ks_store_listing_free(&script.seed);
}

static ks_status join(const char *character)
{
    game.joiner = game_join(a.profiles, "smith", character, NULL);
    if (!game.joiner)
        return ks_world_error(a.world)->status;
    const ks_status status = ks_player_when_loaded(game.joiner, note_answer, &game.answer);
    if (status == KS_OK)
        game.answer_count++;
    else
        ks_player_leave(game.joiner);
    return status;
}

static ks_status join_ada(void)
{
    return join("ada");
}

static void check_ada(void)
{
    const Character *ada = character_of(game.joiner);
    cr_assert(ada->equipped && ada->equipped == ks_find_in(a.world, ada, "Gem"));
    cr_assert_eq(wallet_of(game.joiner)->gold, FIRST_GOLD);
    cr_assert_eq(held_lease_count(), 2);
}

Test(profiles, a_join)
{
    sweep((story){ .act = join_ada, .check = check_ada, .is_join = true }, try_story, 500);
}

static void admit_ada(void)
{
    game.ada = enter(&a, "smith", "ada", &game.answer);
}

/* Its long name takes memory to mark. The hook's own memory is not on trial. */
static void give_heirloom(server *s, const ks_profile_event *event)
{
    hear(s, event);
    if (event->kind != KS_PROFILE_CREATED)
        return;
    char name[KS_MAX_NAME_SIZE + 1] = { 0 };
    memset(name, 'x', KS_MAX_NAME_SIZE);
    fault_pause(true);
    MUST(ks_spawn(a.world, KS_TYPE_OF(Item), event->object, name));
    fault_pause(false);
}

/* Ada holds only the account, which Eve will share. */
static void fill_vault(void)
{
    game.ada = ks_player_join(a.profiles, &(ks_profile_id){ "account", "smith" }, 1, NULL);
    run(&a);
    a.on_event = give_heirloom;
    account_of(game.ada)->vault = 7;
    assert_ok(ks_record_mark(a.profiles, account_of(game.ada), KS_CAPTURE_NOW));
}

static ks_status join_eve(void)
{
    return join("eve");
}

static void check_eve(void)
{
    cr_assert_eq(strlen(stored_keys("profiles/character/eve/record.x")), KS_MAX_NAME_SIZE - 1);
    cr_assert_eq(stored_gold("eve"), FIRST_GOLD);
    cr_assert_eq(stored_number("profiles/account/smith/record", "vault"), 7);
}

Test(profiles, a_first_join_beside_unwritten_changes)
{
    sweep((story){ fill_vault, join_eve, check_eve, .is_join = true }, try_story, 400);
}

static ks_status mark(const void *object)
{
    return ks_record_mark(a.profiles, object, KS_CAPTURE_QUEUED);
}

static ks_status sell_gem(void)
{
    Character *ada = character_of(game.ada);
    if (ks_record_mark(a.profiles, ada, KS_CAPTURE_NOW) != KS_OK || mark(ada) != KS_OK ||
        mark(wallet_of(game.ada)) != KS_OK || ks_record_destroy(a.profiles, ada->equipped) != KS_OK)
        return ks_world_error(a.world)->status;
    ada->equipped = NULL;
    wallet_of(game.ada)->gold += PRICE;
    return KS_OK;
}

static void check_sale(void)
{
    assert_text(stored_keys("profiles/character/ada/"), "lease record record.Stats record.Wallet");
    cr_assert_eq(stored_gold("ada"), FIRST_GOLD + PRICE);
}

Test(profiles, a_write_behind)
{
    sweep((story){ .prepare = admit_ada, .act = sell_gem, .check = check_sale }, try_story, 200);
}

static void admit_both(void)
{
    admit_ada();
    game.bob = enter(&a, "jones", "bob", NULL);
}

/* The move marks Ada, whose reference then leads into Bob's profile. */
static ks_status trade(void)
{
    Item *gem = character_of(game.ada)->equipped;
    if (ks_player_tie(game.ada, game.bob) != KS_OK || mark(wallet_of(game.ada)) != KS_OK ||
        mark(wallet_of(game.bob)) != KS_OK ||
        ks_record_move(a.profiles, gem, character_of(game.bob), NULL) != KS_OK)
        return ks_world_error(a.world)->status;
    wallet_of(game.bob)->gold -= PRICE;
    wallet_of(game.ada)->gold += PRICE;
    game.answer_count += ks_player_commit(game.bob, note_answer, &game.answer) == KS_OK;
    return KS_OK;
}

static void check_trade(void)
{
    assert_text(stored_keys("profiles/character/ada/record.G"), "");
    assert_text(stored_keys("profiles/character/bob/record.G"), "em");
    cr_assert(stored_gold("ada") == FIRST_GOLD + PRICE && stored_gold("bob") == FIRST_GOLD - PRICE);
    cr_assert_eq(game.answer.count, 1);
}

Test(profiles, a_trade)
{
    sweep((story){ .prepare = admit_both, .act = trade, .check = check_trade }, try_story, 350);
}

static void admit_ada_and_earn(void)
{
    admit_ada();
    assert_ok(earn(a.profiles, game.ada, PRICE));
}

static ks_status log_out(void)
{
    ks_player_leave(game.ada);
    game.answer_count++;
    return KS_OK;
}

static void check_logout(void)
{
    cr_assert_eq(stored_gold("ada"), FIRST_GOLD + PRICE);
    cr_assert_null(ks_next(a.world, NULL, NULL));
    cr_assert_eq(held_lease_count(), 0);
}

static const story logout = { .prepare = admit_ada_and_earn,
                              .act = log_out,
                              .check = check_logout };

Test(profiles, a_logout)
{
    sweep(logout, try_story, 100);
}

static size_t try_shutdown(void)
{
    const size_t block_count = fault_live_block_count();
    arm();
    game.is_closing = true;
    const ks_status status = stop(&a, CLOSING_SECONDS);
    const size_t call_count = fault_disarm();
    expect(game.answer.count == 1 && game.answer.error.status == status, "the player is misled");
    if (status == KS_OK) {
        expect_state(script.after);
        expect(trial.lasts || held_lease_count() == 0, "a lease is not freed");
    } else {
        expect(status == KS_ERROR_TIMEOUT, "the status is wrong");
        expect(trial.lasts, "it gives up too soon");
        expect_whole_records();
    }
    tear_down();
    expect(fault_live_block_count() == block_count, "memory leaks");
    return call_count;
}

Test(profiles, a_shutdown)
{
    sweep(logout, try_shutdown, 100);
}

static void await_renewal(void)
{
    admit_ada();
    a.clock += LEASE_SECONDS;
    store_clock += 1000 * LEASE_SECONDS;
}

static ks_status stand_by(void)
{
    return KS_OK;
}

/* The join wrote once. Both leases are renewed together. */
static void check_renewal(void)
{
    cr_assert_eq(a.wire.write_count, 2);
}

Test(profiles, a_renewal)
{
    sweep((story){ .prepare = await_renewal, .act = stand_by, .check = check_renewal }, try_story,
          25);
}
