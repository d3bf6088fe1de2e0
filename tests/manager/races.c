/* The manager's threads. A plain program, since Criterion does not run under ThreadSanitizer. */
#include "game.h"
#include "game.ks.h"
#include "watched_store.h"

#include "base/clock.h"
#include "base/compiler.h"

#include <keepsake/keepsake.h>
#include <keepsake/manager.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __LINE__)

static void check(bool holds, const char *text, int line)
{
    if (!holds) {
        fprintf(stderr, "races.c:%d: %s\n", line, text);
        abort();
    }
}

enum {
    HERO_COUNT = 500,
    CONFIRMER_COUNT = 4
};

static pthread_t game_thread;
static atomic_int game_thread_use_count, worker_use_count;
static atomic_bool is_stalled, is_waiting;
static ks_slots *slots;

static bool is_game_thread(void)
{
    return pthread_equal(pthread_self(), game_thread);
}

static ks_status watch(bool is_write)
{
    (void)is_write;
    ++*(is_game_thread() ? &game_thread_use_count : &worker_use_count);
    while (is_stalled) {
        is_waiting = true;
        ksi_clock_sleep(0.0002);
    }
    return KS_OK;
}

typedef struct game {
    ks_world *world;
    ks_manager *manager;
    int32_t bank; /* with the heroes' gold, always 0 */
    int end_count;
} game;

static ks_reply fill(ks_turn *turn)
{
    ((Purse *)turn->record)->coins = ((game *)turn->context)->bank;
    return KS_REPLY_READY;
}

static ks_reply apply(ks_turn *turn)
{
    ((game *)turn->context)->bank = ((Purse *)turn->record)->coins;
    return KS_REPLY_READY;
}

static void hear(void *context, const ks_event *event)
{
    CHECK(is_game_thread());
    ((game *)context)->end_count += event->kind == KS_EVENT_END;
}

static void start(game *g, ks_manager_options options)
{
    *g = (game){ .world = ks_world_new(&game_schema,
                                       &(ks_world_options){ .tracking = KS_TRACK_TOUCH }) };
    g->manager = ks_manager_new(g->world, slots, &options);
    CHECK(g->manager && ks_manager_listen(g->manager, hear, g) == KS_OK);
    const ks_participant bank = {
        .name = "bank", .model = KS_TYPE_OF(Purse), .context = g, .fill = fill, .apply = apply
    };
    CHECK(ks_manager_register(g->manager, &bank) == KS_OK);
    for (int i = 0; i < HERO_COUNT; i++)
        CHECK(ks_spawn(g->world, KS_TYPE_OF(Hero), NULL, NULL));
}

static void stop(game *g)
{
    ks_manager_free(g->manager);
    ks_world_free(g->world);
}

static void play_a_tick(game *g)
{
    Hero *hero = ks_next(g->world, NULL, KS_TYPE_OF(Hero));
    for (int i = 0; i < 3; i++, hero = ks_next(g->world, hero, KS_TYPE_OF(Hero))) {
        ks_touch(g->world, hero);
        hero->gold++;
        g->bank--;
    }
    ks_manager_tick(g->manager);
}

static ks_status play_until_idle(game *g)
{
    do
        play_a_tick(g);
    while (ks_manager_activity(g->manager) != KS_ACTIVITY_IDLE);
    return ks_manager_last_report(g->manager)->error.status;
}

static void check_slot(const char *slot)
{
    game g;
    start(&g, (ks_manager_options){ 0 });
    CHECK(ks_manager_load(g.manager, slot, NULL) == KS_OK && ks_manager_wait(g.manager) == KS_OK);
    int32_t total = g.bank;
    for (const Hero *hero = NULL; (hero = ks_next(g.world, hero, KS_TYPE_OF(Hero)));)
        total += hero->gold;
    CHECK(g.bank < 0 && total == 0);
    stop(&g);
}

/* A tick that waited for the store would never return. */
static ks_status cancel_on_a_stalled_store(game *g)
{
    is_waiting = false;
    is_stalled = true;
    while (!is_waiting)
        play_a_tick(g);
    ks_manager_cancel(g->manager);
    for (int i = 0; i < 100; i++)
        play_a_tick(g);
    CHECK(ks_manager_activity(g->manager) != KS_ACTIVITY_IDLE);
    is_stalled = false;
    return play_until_idle(g);
}

static void the_game_plays_on_while_the_store_stalls(void)
{
    game g;
    start(&g, (ks_manager_options){ .autosave_slot = "auto", .autosave_deltas = true });
    ks_manager_autosave(g.manager);
    CHECK(cancel_on_a_stalled_store(&g) == KS_OK); /* too late */
    ks_manager_autosave(g.manager);
    CHECK(cancel_on_a_stalled_store(&g) == KS_ERROR_CANCELLED);
    ks_manager_load(g.manager, "auto", NULL);
    CHECK(cancel_on_a_stalled_store(&g) == KS_ERROR_CANCELLED);
    ks_manager_load(g.manager, KS_LAST_SAVE, NULL);
    CHECK(play_until_idle(&g) == KS_OK);
    CHECK(g.end_count == 4 && game_thread_use_count == 0);
    stop(&g);
    check_slot("auto");
}

static void the_worker_can_be_turned_off(void)
{
    game g;
    start(&g, (ks_manager_options){ .slots_in_tick = true });
    ks_manager_save(g.manager, "s", NULL);
    CHECK(play_until_idle(&g) == KS_OK);
    CHECK(game_thread_use_count > 0 && worker_use_count == 0);
    stop(&g);
}

static void managers_and_a_menu_share_the_slots(void)
{
    game games[2];
    start(&games[0], (ks_manager_options){ .tick_seconds = 1e-6 });
    start(&games[1], (ks_manager_options){ .autosave_slot = "auto", .autosave_deltas = true });
    while (games[0].end_count < 10 || games[1].end_count < 10) {
        for (int i = 0; i < 2; i++) {
            ks_manager_autosave(games[i].manager);
            play_a_tick(&games[i]);
            const ks_manager_report *report = ks_manager_last_report(games[i].manager);
            CHECK(!report || report->error.status == KS_OK);
        }
        ks_slot_listing list;
        CHECK(ks_slots_list(slots, &list, NULL) == KS_OK && list.count <= 4);
        ks_slot_listing_free(&list);
    }
    stop(&games[0]);
    stop(&games[1]);
    check_slot(KS_AUTOSAVE);
    check_slot("auto");
}

typedef struct confirmer {
    pthread_t thread;
    ks_manager *manager;
    uint64_t ticket;
    bool was_awaited;
} confirmer;

static void *confirm(void *context)
{
    confirmer *self = context;
    self->was_awaited = ks_manager_confirm(self->manager, self->ticket, NULL);
    return NULL;
}

static ks_reply hand_over(ks_turn *turn)
{
    confirmer *self = turn->context;
    *self = (confirmer){ .manager = turn->manager, .ticket = turn->ticket };
    CHECK(pthread_create(&self->thread, NULL, confirm, self) == 0);
    return KS_REPLY_WAIT;
}

static void other_threads_confirm(void)
{
    game g;
    confirmer confirmers[CONFIRMER_COUNT];
    start(&g, (ks_manager_options){ 0 });
    for (int i = 0; i < CONFIRMER_COUNT; i++) {
        const char name[] = { (char)('a' + i), '\0' };
        ks_manager_register(
            g.manager,
            &(ks_participant){ .name = name, .context = &confirmers[i], .prepare = hand_over });
    }
    for (int round = 0; round < 20; round++) {
        bool cancels = round % 2;
        ks_manager_save(g.manager, "s", NULL);
        play_a_tick(&g);
        if (cancels)
            ks_manager_cancel(g.manager);
        ks_status status = ks_manager_wait(g.manager);
        CHECK(status == KS_OK || (cancels && status == KS_ERROR_CANCELLED));
        for (int i = 0; i < CONFIRMER_COUNT; i++) {
            CHECK(pthread_join(confirmers[i].thread, NULL) == 0);
            CHECK(confirmers[i].was_awaited || status != KS_OK);
        }
    }
    CHECK(g.end_count == 20);
    stop(&g);
}

static void *end_the_stall(void *context)
{
    (void)context;
    ksi_clock_sleep(0.02);
    is_stalled = false;
    return NULL;
}

static void a_free_waits_for_the_write(void)
{
    game g;
    pthread_t thread;
    start(&g, (ks_manager_options){ 0 });
    ks_manager_save(g.manager, "s", NULL);
    is_stalled = true;
    while (!is_waiting)
        play_a_tick(&g);
    CHECK(g.end_count == 0 && pthread_create(&thread, NULL, end_the_stall, NULL) == 0);
    stop(&g);
    CHECK(g.end_count == 1 && pthread_join(thread, NULL) == 0);
    check_slot("s");
}

int main(int argument_count, char **arguments)
{
#define NAMED(test)                                                                                \
    {                                                                                              \
#test, test                                                                                \
    }
    static const struct {
        const char *name;
        void (*run)(void);
    } tests[] = { NAMED(the_game_plays_on_while_the_store_stalls),
                  NAMED(the_worker_can_be_turned_off), NAMED(managers_and_a_menu_share_the_slots),
                  NAMED(other_threads_confirm), NAMED(a_free_waits_for_the_write) };
    game_thread = pthread_self();
    for (size_t i = 0; argument_count == 2 && i < KSI_COUNT_OF(tests); i++) {
        if (strcmp(arguments[1], tests[i].name) == 0) {
            ks_store *store = watched_store_open(watch);
            slots = ks_slots_new(store, NULL, NULL);
            tests[i].run();
            ks_slots_free(slots);
            ks_store_close(store);
            return EXIT_SUCCESS;
        }
    }
    fprintf(stderr, "usage: test-manager-races TEST\n");
    return EXIT_FAILURE;
}
