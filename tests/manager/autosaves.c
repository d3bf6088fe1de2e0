#include "base/hash.h"
#include "fixture.h"

TestSuite(autosaves, .init = fixture_begin, .fini = fixture_end);

/* Returns the report of an operation that this tick began, or NULL. */
static const ks_manager_report *tick_at(double time)
{
    now = time;
    log_text[0] = '\0';
    ks_manager_tick(manager);
    const ks_manager_report *report = run_to_end();
    return log_text[0] ? report : NULL;
}

static bool is_in_combat;

static bool allow(void *context, ks_activity activity)
{
    (void)context, (void)activity;
    return !is_in_combat;
}

static void restart_with_interval(void)
{
    options.autosave_seconds = 300;
    options.allow = allow;
    restart_with_hero();
}

Test(autosaves, an_interval_needs_the_game_to_say_when_it_is_under_way)
{
    ks_world *other = ks_world_new(schema, NULL);
    cr_assert_null(ks_manager_new(other, slots, &(ks_manager_options){ .autosave_seconds = 300 }));
    cr_assert(strstr(ks_world_error(other)->message, "an autosave interval needs `allow`"));
    ks_world_free(other);
}

Test(autosaves, they_come_at_the_interval_and_rotate)
{
    restart_with_interval();
    for (int i = 1; i <= 5; i++) {
        hero->gold = i;
        cr_assert_null(tick_at(300 * i - 1));
        cr_assert(tick_at(300 * i)->is_autosave);
        cr_assert_eq(saved_gold(KS_LAST_SAVE), i);
    }
    cr_assert_eq(slot_count(), 3);
}

Test(autosaves, a_save_or_a_load_restarts_the_interval)
{
    restart_with_interval();
    now = 200;
    cr_assert_not(save("s")->is_autosave);
    cr_assert_null(tick_at(400));
    load("s");
    cr_assert_null(tick_at(699));
    cr_assert(tick_at(700));
}

Test(autosaves, one_that_fails_is_tried_again_after_an_interval)
{
    restart_with_interval();
    write_status = KS_ERROR_DISK_FULL;
    cr_assert_eq(tick_at(300)->error.status, KS_ERROR_DISK_FULL);
    write_status = KS_OK;
    cr_assert_null(tick_at(599));
    cr_assert_eq(tick_at(600)->error.status, KS_OK);
}

Test(autosaves, requests_make_one_as_soon_as_the_game_allows)
{
    options.allow = allow;
    restart_with_hero();
    cr_assert_null(tick_at(1e6));
    is_in_combat = true;
    ks_manager_autosave(manager);
    ks_manager_autosave(manager);
    cr_assert_null(tick_at(now));
    is_in_combat = false;
    cr_assert(tick_at(now));
    cr_assert_null(tick_at(now));
}

Test(autosaves, a_wait_tells_of_one_that_could_not_begin)
{
    options.allow = allow;
    restart_with_hero();
    is_in_combat = true;
    ks_manager_autosave(manager);
    cr_assert_eq(ks_manager_wait(manager), KS_ERROR_BUSY);
    cr_assert_str_eq(ks_world_error(world)->message,
                     "the autosave cannot begin: the game does not allow it just now");
    is_in_combat = false;
    cr_assert_eq(ks_manager_wait(manager), KS_OK);
    cr_assert_eq(saved_gold(KS_AUTOSAVE), 10);
}

Test(autosaves, a_request_lapses_only_with_the_game_that_it_was_for)
{
    save("s");
    ks_manager_autosave(manager);
    ks_manager_load(manager, "s", NULL);
    cr_assert(ks_manager_wait(manager) == KS_OK && slot_count() == 1);
    ks_manager_autosave(manager);
    ks_manager_load(manager, "absent", NULL);
    cr_assert(ks_manager_wait(manager) == KS_ERROR_NOT_FOUND && slot_count() == 2);
}

Test(autosaves, a_part_cannot_take_the_place_of_a_whole_game)
{
    save(KS_QUICK_SAVE);
    cr_assert_eq(ks_manager_save(manager, KS_QUICK_SAVE, &(ks_request){ .part = "Hero" }),
                 KS_ERROR_ARGUMENT);
    cr_assert_eq(ks_manager_save(manager, KS_AUTOSAVE, &(ks_request){ .part = "Hero" }),
                 KS_ERROR_ARGUMENT);
    cr_assert_eq(saved_gold(KS_LAST_SAVE), 10);
}

static void change_during_the_write(void *context, const ks_event *event)
{
    (void)context;
    if (event->kind == KS_EVENT_STAGE && event->stage == KS_STAGE_WRITING && hero->gold == 10) {
        hero->gold = 20;
        ks_manager_autosave(manager);
    }
}

Test(autosaves, a_request_during_one_makes_another_which_a_wait_includes)
{
    ks_manager_listen(manager, change_during_the_write, NULL);
    ks_manager_autosave(manager);
    cr_assert_eq(ks_manager_wait(manager), KS_OK);
    cr_assert(saved_gold(KS_AUTOSAVE) == 20 && slot_count() == 2);
}

Test(autosaves, a_half_loaded_game_gets_none)
{
    static actor broken = { .apply = KS_REPLY_FAIL };
    restart_with_interval();
    enrol(participant_of(&broken, "a"));
    save("s");
    ks_manager_load(manager, "s", NULL);
    cr_assert_eq(ks_manager_wait(manager), KS_ERROR_HOST);
    ks_manager_autosave(manager);
    cr_assert_null(tick_at(1000));
    broken.apply = KS_REPLY_READY;
    load("s");
    cr_assert(tick_at(1300));
}

static void start_with_deltas(void)
{
    options.autosave_slot = "auto";
    options.autosave_deltas = true;
    restart_with_hero();
    for (int i = 0; i < 2000; i++)
        ((Hero *)ks_spawn(world, KS_TYPE_OF(Hero), NULL, NULL))->gold =
            (int32_t)(ksi_hash_number((uint64_t)i) >> 40) * (i % 7);
}

static const ks_manager_report *autosave_with(int32_t gold)
{
    hero->gold = gold;
    ks_manager_autosave(manager);
    return tick_at(now);
}

Test(autosaves, deltas_extend_one_chain_across_a_restart)
{
    static actor a = { .coins = 1 };
    start_with_deltas();
    enrol(participant_of(&a, "a"));
    const ks_manager_report *report = autosave_with(1);
    uint64_t whole_size = report->archive.size;
    cr_assert(!report->is_delta && report->archive.object_count == 2003);
    cr_assert_not(save("by hand")->is_delta);
    a.coins = 2;
    report = autosave_with(2);
    cr_assert(report->is_delta);
    cr_assert_lt(report->archive.size, whole_size / 4);

    restart();
    a.coins = 0;
    enrol(participant_of(&a, "a"));
    load(KS_LAST_SAVE);
    cr_assert(hero->gold == 2 && a.coins == 2);
    cr_assert(autosave_with(3)->is_delta);
    cr_assert_eq(saved_gold("auto"), 3);
}

Test(autosaves, the_one_after_a_failure_or_a_strangers_write_is_whole)
{
    start_with_deltas();
    autosave_with(1);
    write_status = KS_ERROR_IO;
    cr_assert_eq(autosave_with(2)->error.status, KS_ERROR_IO);
    write_status = KS_OK;
    cr_assert_not(autosave_with(2)->is_delta);
    cr_assert_eq(saved_gold("auto"), 2);
    ks_slot_delete(slots, "auto", NULL);
    cr_assert_not(autosave_with(3)->is_delta);
    cr_assert_eq(saved_gold("auto"), 3);
}

static void delete_before_the_write(void *context, const ks_event *event)
{
    if (event->kind == KS_EVENT_STAGE && event->stage == KS_STAGE_WRITING) {
        ks_slot_delete(slots, "auto", NULL);
        ks_manager_unlisten(manager, delete_before_the_write, context);
    }
}

Test(autosaves, a_delta_whose_base_goes_meanwhile_is_made_again_whole)
{
    start_with_deltas();
    autosave_with(1);
    ks_manager_listen(manager, delete_before_the_write, NULL);
    cr_assert_eq(autosave_with(2)->error.status, KS_ERROR_CHAIN);
    cr_assert_eq(tick_at(now)->error.status, KS_OK);
    cr_assert_eq(saved_gold("auto"), 2);
}

Test(autosaves, a_chain_of_another_filter_is_begun_anew)
{
    start_with_deltas();
    autosave_with(1);
    options.save.filter = KS_FILTER_ALL;
    restart();
    load("auto");
    autosave_with(2);
    cr_assert_eq(ks_manager_wait(manager), KS_OK);
    cr_assert_eq(saved_gold("auto"), 2);
}

Test(autosaves, a_sliced_one_holds_the_tick_in_which_it_began)
{
    static actor a = { .coins = 1 };
    world_options.tracking = KS_TRACK_TOUCH;
    options.tick_seconds = 1e-9;
    start_with_deltas();
    enrol(participant_of(&a, "a"));
    ks_manager_autosave(manager);
    tick_until(KS_STAGE_CAPTURING);
    while (ks_manager_activity(manager) != KS_ACTIVITY_IDLE) {
        ks_touch(world, hero);
        hero->gold++;
        a.coins++;
        cr_assert_eq(ks_manager_fill(manager, "a"), KS_OK);
        ks_manager_tick(manager);
    }
    cr_assert_gt(hero->gold, 10);
    load("auto");
    cr_assert(hero->gold == 10 && a.coins == 1);
}

static void restart_with_data(uint32_t game_version)
{
    options.data = true;
    options.autosave_slot = "profile";
    world_options.game_version = game_version;
    restart_with_hero();
}

static ks_status load_profile_and_autosave(int32_t gold)
{
    ks_manager_load(manager, "profile", NULL);
    ks_status status = ks_manager_wait(manager);
    hero = ks_find(world, "Hero");
    hero->gold = gold;
    ks_manager_autosave(manager);
    cr_assert_eq(ks_manager_wait(manager), status == KS_ERROR_TOO_NEW ? KS_ERROR_BUSY : KS_OK);
    return status;
}

Test(autosaves, none_replaces_data_that_did_not_load)
{
    restart_with_data(2);
    cr_assert_eq(load_profile_and_autosave(500), KS_ERROR_NOT_FOUND);
    restart_with_data(1);
    size_t count = write_count;
    cr_assert_eq(load_profile_and_autosave(0), KS_ERROR_TOO_NEW);
    cr_assert_eq(write_count, count);
    restart_with_data(2);
    cr_assert(strstr(log_text, "the autosave that was asked for never began"), "%s", log_text);
    load("profile");
    cr_assert_eq(hero->gold, 500);
}

Test(autosaves, data_that_is_beyond_repair_is_begun_anew)
{
    restart_with_data(0);
    cr_assert_eq(ks_store_put(store, "slots/0/profile/history", "junk", 4, NULL), KS_OK);
    cr_assert_eq(load_profile_and_autosave(7), KS_ERROR_CORRUPT);
    cr_assert_eq(saved_gold("profile"), 7);
}
