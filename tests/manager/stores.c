/* Frees a manager in mid-save, with its worker running, on each kind of store. */
#define _XOPEN_SOURCE 700

#include "game.h"
#include "game.ks.h"
#include "support/fake_blobs.h"
#include "support/scratch_folder.h"

#include <keepsake/keepsake.h>
#include <keepsake/manager.h>
#include <keepsake/store.h>
#ifdef HAS_MONGODB
#include <keepsake/mongodb.h>
#endif
#ifdef HAS_SQLITE
#include <keepsake/sqlite.h>
#endif

TestSuite(stores, .init = scratch_enter, .fini = scratch_leave);

enum {
    HERO_COUNT = 3000
};

typedef struct game {
    ks_world *world;
    ks_slots *slots;
    ks_manager *manager;
    int32_t page;
    ks_stage stage;
    size_t done_count;
    ks_status status;
} game;

static ks_reply wait_a_tick(ks_turn *turn)
{
    (void)turn;
    return KS_REPLY_WAIT;
}

static ks_reply be_ready(ks_turn *turn)
{
    (void)turn;
    return KS_REPLY_READY;
}

static ks_reply fill(ks_turn *turn)
{
    ((Diary *)turn->record)->page = ((game *)turn->context)->page;
    return KS_REPLY_READY;
}

static ks_reply apply(ks_turn *turn)
{
    ((game *)turn->context)->page = ((Diary *)turn->record)->page;
    return KS_REPLY_READY;
}

static void note_stage(void *context, const ks_event *event)
{
    ((game *)context)->stage = event->stage;
}

static void note_end(void *context, const ks_manager_report *report)
{
    game *g = context;
    g->done_count++;
    g->status = report->error.status;
}

static void start(game *g, ks_store *store)
{
    *g = (game){ .world =
                     ks_world_new(&game_schema, &(ks_world_options){ .tracking = KS_TRACK_TOUCH }),
                 .slots = ks_slots_new(store, NULL, NULL) };
    g->manager = ks_manager_new(g->world, g->slots, &(ks_manager_options){ .tick_seconds = 1e-9 });
    ks_manager_listen(g->manager, note_stage, g);
    ks_manager_register(g->manager, &(ks_participant){ .name = "diary",
                                                       .model = KS_TYPE_OF(Diary),
                                                       .context = g,
                                                       .prepare = wait_a_tick,
                                                       .poll = be_ready,
                                                       .fill = fill,
                                                       .apply = apply });
}

static void stop(game *g)
{
    ks_manager_free(g->manager);
    ks_slots_free(g->slots);
    ks_world_free(g->world);
}

static void begin_save(game *g, ks_store *store, int32_t value)
{
    start(g, store);
    g->page = value;
    for (int i = 0; i < HERO_COUNT; i++)
        ((Hero *)ks_spawn(g->world, KS_TYPE_OF(Hero), NULL, NULL))->gold = value;
    cr_assert_eq(ks_manager_save(g->manager, "s", &(ks_request){ .done = note_end, .context = g }),
                 KS_OK);
}

static void expect_slot(ks_store *store, int32_t value)
{
    game g;
    start(&g, store);
    ks_manager_load(g.manager, "s", NULL);
    cr_assert_eq(ks_manager_wait(g.manager), KS_OK, "%s", ks_world_error(g.world)->message);
    int count = 0;
    for (const Hero *hero = NULL; (hero = ks_next(g.world, hero, KS_TYPE_OF(Hero)));)
        count += hero->gold == value;
    cr_assert(count == HERO_COUNT && g.page == value);
    cr_assert_not(ks_manager_last_report(g.manager)->outcome.fell_back);
    stop(&g);
}

static void free_at_each_stage(ks_store *store)
{
    static const struct {
        ks_stage stage;
        ks_status status;
        int32_t value;
    } cases[] = { { KS_STAGE_PREPARING, KS_ERROR_CANCELLED, 1 },
                  { KS_STAGE_CAPTURING, KS_OK, 3 },
                  { KS_STAGE_WRITING, KS_OK, 4 } };
    game g;
    cr_assert(store);
    begin_save(&g, store, 1);
    cr_assert_eq(ks_manager_wait(g.manager), KS_OK);
    stop(&g);
    for (int32_t i = 0; i < 3; i++) {
        begin_save(&g, store, 2 + i);
        do
            ks_manager_tick(g.manager);
        while (g.stage != cases[i].stage && g.done_count == 0);
        stop(&g);
        cr_assert(g.done_count == 1 && g.status == cases[i].status);
        expect_slot(store, cases[i].value);
    }
    ks_store_close(store);
}

Test(stores, a_manager_freed_in_mid_save_leaves_a_whole_slot_in_memory)
{
    free_at_each_stage(ks_store_open_memory(NULL, NULL));
}

Test(stores, a_manager_freed_in_mid_save_leaves_a_whole_slot_in_a_folder)
{
    free_at_each_stage(ks_store_open_folder("saves", NULL, NULL));
}

#ifdef HAS_SQLITE
Test(stores, a_manager_freed_in_mid_save_leaves_a_whole_slot_in_sqlite)
{
    free_at_each_stage(ks_store_open_sqlite("saves.db", NULL, NULL));
}
#endif

Test(stores, a_manager_freed_in_mid_save_leaves_a_whole_slot_in_blobs)
{
    fake_blobs platform = { 0 };
    free_at_each_stage(fake_blobs_open(&platform, NULL));
    fake_blobs_free(&platform);
}

#ifdef HAS_MONGODB
Test(stores, a_manager_freed_in_mid_save_leaves_a_whole_slot_in_mongodb)
{
    free_at_each_stage(ks_store_open_mongodb(getenv("KEEPSAKE_MONGODB_URI"), NULL, NULL));
}
#endif
