/* Fails each allocation of a visit in turn. */
#include "profiles/fixture.h"

#include "support/counting_allocator.h"

TestSuite(exhaustion, .init = fixture_begin, .fini = fixture_end);

static ks_player *visitor;

static void forget_visitor(server *s, const ks_profile_event *event)
{
    (void)s;
    if (event->kind == KS_PROFILE_LEAVING)
        visitor = NULL;
}

/* A careful game makes a change only once it is marked. */
static bool bank(outcome *committed)
{
    Item *gem = ks_player_find(visitor, KS_TYPE_OF(Item));
    bool is_banked = ks_object_outer(b.world, gem) == account_of(visitor);
    void *place = is_banked ? (void *)character_of(visitor) : (void *)account_of(visitor);
    if (ks_record_mark(b.profiles, wallet_of(visitor), KS_CAPTURE_NOW) != KS_OK ||
        ks_record_mark(b.profiles, wallet_of(visitor), KS_CAPTURE_QUEUED) != KS_OK ||
        ks_record_move(b.profiles, gem, place, NULL) != KS_OK)
        return false;
    wallet_of(visitor)->gold++;
    (void)ks_player_commit(visitor, note_outcome, committed);
    return true;
}

static void wait_for(bool (*is_over)(void))
{
    run(&b);
    for (int second = 0; second < 15 && !is_over(); second++)
        run_for(&b, 1);
    cr_assert(is_over());
}

static bool has_joined(void)
{
    return !visitor || ks_player_is_loaded(visitor);
}

static bool has_left(void)
{
    return ks_profiles_player_count(b.profiles) == 0;
}

/* Returns whether it has moved the gem. */
static bool visit(void)
{
    outcome left = { 0 };
    outcome committed = { 0 };
    visitor = game_join(b.profiles, "1", "ada", &left);
    wait_for(has_joined);
    bool has_moved = visitor && bank(&committed);
    if (visitor)
        ks_player_leave(visitor);
    wait_for(has_left);
    cr_assert(left.error.status == KS_OK || (!has_moved && left.error.status == KS_ERROR_MEMORY),
              "%s", left.error.message);
    cr_assert_eq(committed.error.status, KS_OK);
    return has_moved;
}

Test(exhaustion, a_visit_is_written_whole_or_not_at_all_and_nothing_leaks)
{
    ks_player *ada = enter(&a, "1", "ada", NULL);
    add(&a, KS_TYPE_OF(Item), character_of(ada), "Gem");
    leave(&a, ada);

    allocation_counts counts = { 0 };
    ks_profiles_options options = game_rules();
    options.allocator = counting_allocator(&counts);
    int64_t move_count = 0;
    size_t call = 0;
    do {
        counts = (allocation_counts){ 0 };
        start(&b, options);
        b.on_event = forget_visitor;
        counts.failing_call = counts.call_count + ++call;
        move_count += visit();
        crash(&b);
        cr_assert_eq(counts.live_count, 0);
        cr_assert_eq(stored_gold("ada"), move_count);
        assert_text(stored_keys("profiles/account/1/record.G"), move_count % 2 ? "em" : "");
        assert_text(stored_keys("profiles/character/ada/record.G"), move_count % 2 ? "" : "em");
    } while (counts.call_count >= counts.failing_call);
    cr_assert_gt(call, 100);
}

Test(exhaustion, a_beginning_that_fails_leaks_nothing)
{
    ks_profiles_options options = game_rules();
    options.no_threads = true;
    for (size_t call = 1; call <= 2; call++) {
        allocation_counts counts = { .failing_call = call };
        options.allocator = counting_allocator(&counts);
        cr_assert_null(ks_profiles_open(a.world, store, &options));
        cr_assert(ks_world_error(a.world)->status == KS_ERROR_MEMORY && counts.live_count == 0);
    }
}

Test(exhaustion, the_time_that_is_left_takes_no_memory)
{
    static allocation_counts counts;
    ks_profiles_options options = game_rules();
    options.allocator = counting_allocator(&counts);
    start(&b, options);
    Buff *buff = ks_spawn(b.world, KS_TYPE_OF(Buff), NULL, "Buff");
    buff->lifespan.end = 1;
    counts.failing_call = counts.call_count + 1;
    cr_assert_eq(ks_lifespan_left(b.profiles, buff), 0);
}
