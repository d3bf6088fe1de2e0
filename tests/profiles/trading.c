#include "profiles/fixture.h"

static ks_player *ada, *bob;
static outcome ada_left, bob_left, committed;

static void begin(void)
{
    fixture_begin();
    start(&b, game_rules());
    ada = enter(&a, "1", "ada", &ada_left);
    bob = enter(&a, "2", "bob", &bob_left);
}

TestSuite(trading, .init = begin, .fini = fixture_end);

static void commit(ks_player *player)
{
    assert_ok(ks_player_commit(player, note_outcome, &committed));
    run(&a);
}

static void pay(ks_player *from, ks_player *to, int64_t gold)
{
    assert_ok(ks_player_tie(from, to));
    assert_ok(earn(a.profiles, from, -gold));
    assert_ok(earn(a.profiles, to, gold));
}

static void lose_to_b(const char *account, const char *character)
{
    store_clock += 30000;
    enter(&b, account, character, NULL);
}

Test(trading, ties_chain_and_end_with_their_batch)
{
    ks_player *cid = enter(&a, "3", "cid", NULL);
    pay(ada, bob, 5);
    pay(bob, ada, 1);
    pay(bob, cid, 3);
    a.wire.write_count = 0;
    leave(&a, cid);
    cr_assert(stored_gold("ada") == -4 && stored_gold("bob") == 1 && stored_gold("cid") == 3);
    cr_assert_eq(a.wire.write_count, 2); /* the batch, and the release */
    assert_ok(earn(a.profiles, bob, 100));
    commit(ada);
    cr_assert_eq(stored_gold("bob"), 1);
}

Test(trading, a_trade_with_a_replaced_player_is_written_for_neither)
{
    lose_to_b("1", "ada");
    pay(ada, bob, 5);
    commit(bob);
    cr_assert(committed.error.status == KS_ERROR_CONFLICT && stored_gold("bob") == 0);
    cr_assert(ada_left.error.status == KS_ERROR_CONFLICT &&
              bob_left.error.status == KS_ERROR_CONFLICT);
    enter(&b, "2", "bob", NULL);
}

Test(trading, gold_from_a_refused_batch_cannot_be_passed_on)
{
    outcome cid_left = { 0 };
    ks_player *cid = enter(&a, "3", "cid", &cid_left);
    lose_to_b("1", "ada");
    pay(ada, bob, 5);
    assert_ok(ks_player_commit(bob, NULL, NULL));
    assert_ok(ks_profiles_tick(a.profiles));
    pay(bob, cid, 5);
    commit(cid);
    cr_assert(committed.error.status == KS_ERROR_CONFLICT && cid_left.count == 1);
    cr_assert(stored_gold("bob") == 0 && stored_gold("cid") == 0);
}

Test(trading, one_who_leaves_with_a_lost_partner_learns_of_its_own_refusal)
{
    lose_to_b("1", "ada");
    lose_to_b("2", "bob");
    a.wire.fault = WIRE_DOWN;
    assert_ok(earn(a.profiles, bob, 5));
    commit(bob);
    assert_ok(earn(a.profiles, ada, 5));
    commit(ada);
    a.wire.fault = WIRE_SOUND;
    a.clock += 1;
    assert_ok(ks_profiles_tick(a.profiles));
    cr_assert(ks_profiles_work(a.profiles)); /* Bob's batch alone */
    assert_ok(ks_player_tie(ada, bob));
    ks_player_leave(ada);
    run(&a);
    cr_assert(ada_left.count == 1 && ada_left.error.status == KS_ERROR_CONFLICT);
}

Test(trading, a_party_that_waited_out_an_outage_is_written_as_one)
{
    ks_player *cid = enter(&a, "3", "cid", NULL);
    a.wire.fault = WIRE_DOWN;
    pay(ada, bob, 5);
    commit(ada);
    pay(bob, cid, 3);
    commit(bob);
    take_events(&a);
    ks_player_leave(cid);
    run_for(&a, 20);
    assert_text(take_events(&a), "leaving");
    a.wire.fault = WIRE_SOUND;
    run_for(&a, 4);
    cr_assert(committed.count == 2 && ks_profiles_player_count(a.profiles) == 2);
    cr_assert(stored_gold("ada") == -5 && stored_gold("bob") == 2 && stored_gold("cid") == 3);
}

static void bequeath(server *s, const ks_profile_event *event)
{
    if (event->kind != KS_PROFILE_LEAVING || event->player != ada)
        return;
    cr_assert_eq(ks_player_tie(ada, bob), KS_ERROR_CONFLICT);
    cr_assert_eq(earn(s->profiles, ada, -5), KS_ERROR_CONFLICT);
    assert_ok(earn(s->profiles, bob, 5));
}

Test(trading, a_tie_protects_a_game_that_ignores_its_failure)
{
    lose_to_b("1", "ada");
    a.on_event = bequeath;
    run_for(&a, 20);
    cr_assert(bob_left.error.status == KS_ERROR_CONFLICT && stored_gold("bob") == 0);
}

Test(trading, a_shared_account_brings_all_its_characters_into_the_batch)
{
    ks_player *alt = enter(&a, "1", "alt", NULL);
    account_of(alt)->vault += 5;
    assert_ok(ks_record_mark(a.profiles, account_of(alt), KS_CAPTURE_QUEUED));
    assert_ok(earn(a.profiles, alt, -5));
    commit(ada);
    cr_assert(stored_number("profiles/account/1/record", "vault") == 5 && stored_gold("alt") == -5);
}

Test(trading, a_move_takes_the_records_along_in_one_batch)
{
    Bag *bag = add(&a, KS_TYPE_OF(Bag), character_of(ada), "Bag");
    Item *gem = add(&a, KS_TYPE_OF(Item), bag, "Gem");
    gem->serial = 77;
    commit(ada);
    assert_ok(ks_record_move(a.profiles, bag, character_of(bob), "Box"));
    a.wire.write_count = 0;
    commit(bob);
    cr_assert_eq(a.wire.write_count, 1);
    assert_text(stored_keys("profiles/character/ada/record.B"), "");
    assert_text(stored_keys("profiles/character/bob/record.B"), "ox ox.Gem");
    cr_assert_eq(stored_number("profiles/character/bob/record.Box.Gem", "serial"), 77);
}

Test(trading, stored_references_follow_a_move)
{
    Bag *bag = add(&a, KS_TYPE_OF(Bag), character_of(ada), "Bag");
    Item *gem = add(&a, KS_TYPE_OF(Item), bag, "Gem");
    character_of(ada)->equipped = account_of(ada)->heirloom = gem;
    assert_ok(ks_record_mark(a.profiles, character_of(ada), KS_CAPTURE_QUEUED));
    assert_ok(ks_record_mark(a.profiles, account_of(ada), KS_CAPTURE_QUEUED));
    leave(&a, ada);
    ada = enter(&a, "1", "ada", NULL);
    bag = ks_find(a.world, "character:ada.Bag");
    assert_ok(ks_record_move(a.profiles, bag, character_of(ada), "Box"));
    a.wire.record_count = 0;
    leave(&a, ada);
    cr_assert_eq(a.wire.record_count, 6);

    ada = enter(&b, "1", "ada", NULL);
    gem = ks_find(b.world, "character:ada.Box.Gem");
    cr_assert(gem && character_of(ada)->equipped == gem && account_of(ada)->heirloom == gem);
}

Test(trading, a_soft_reference_follows_a_move_and_outlasts_its_target)
{
    ks_player *alt = enter(&a, "1", "alt", NULL);
    Item *gem = add(&a, KS_TYPE_OF(Item), character_of(ada), "Gem");
    assert_ok(ks_soft_set(a.world, &account_of(ada)->favourite, gem));
    assert_ok(ks_record_mark(a.profiles, account_of(ada), KS_CAPTURE_QUEUED));
    commit(ada);
    assert_ok(ks_record_move(a.profiles, gem, character_of(ada), "Jewel"));
    leave(&a, ada);
    leave(&a, alt);

    alt = enter(&b, "1", "alt", NULL);
    assert_ok(ks_record_mark(b.profiles, account_of(alt), KS_CAPTURE_NOW));
    leave(&b, alt);
    ada = enter(&b, "1", "ada", NULL);
    gem = ks_find(b.world, "character:ada.Jewel");
    cr_assert(gem && ks_soft_get(b.world, &account_of(ada)->favourite, NULL) == gem);
}

Test(trading, an_item_that_meets_its_namesake_gets_a_new_name)
{
    Item *first = add(&a, KS_TYPE_OF(Item), character_of(ada), "Item1");
    Item *second = add(&a, KS_TYPE_OF(Item), character_of(bob), "Item1");
    first->serial = 1;
    second->serial = 2;
    cr_assert_eq(ks_record_move(a.profiles, first, character_of(bob), "Item1"), KS_ERROR_DUPLICATE);
    assert_ok(ks_record_move(a.profiles, first, character_of(bob), NULL));
    commit(ada);
    cr_assert_eq(stored_number("profiles/character/bob/record.Item1", "serial"), 2);
    cr_assert_eq(stored_number("profiles/character/bob/record.Item2", "serial"), 1);
}

Test(trading, items_are_picked_up_from_the_world_and_dropped_into_it)
{
    Item *gem = ks_spawn(a.world, KS_TYPE_OF(Item), NULL, "Gem");
    assert_ok(ks_record_move(a.profiles, gem, character_of(ada), NULL));
    commit(ada);
    assert_text(stored_keys("profiles/character/ada/record.G"), "em");
    assert_ok(ks_record_move(a.profiles, gem, NULL, NULL));
    leave(&a, ada);
    assert_text(stored_keys("profiles/character/ada/record.G"), "");
    cr_assert_eq(ks_find(a.world, "Gem"), gem);
    cr_assert_eq(ks_record_move(a.profiles, character_of(bob), gem, NULL), KS_ERROR_ARGUMENT);
}

Test(trading, a_moved_effect_keeps_the_time_that_it_has_left)
{
    leave(&a, bob);
    store_clock += 20000;
    bob = enter(&a, "2", "bob", NULL);
    Buff *buff = add(&a, KS_TYPE_OF(Buff), character_of(ada), "Curse");
    assert_ok(ks_lifespan_start(a.profiles, buff, 60, true));
    assert_ok(ks_record_move(a.profiles, buff, character_of(bob), NULL));
    cr_assert_float_eq(ks_lifespan_left(a.profiles, buff), 60, 0.01);
}

Test(trading, a_player_who_could_not_be_captured_leaves_with_the_batch_of_another)
{
    pay(ada, bob, 5);
    character_of(ada)->score_count = 5;
    assert_ok(ks_record_mark(a.profiles, character_of(ada), KS_CAPTURE_QUEUED));
    ks_player_leave(ada);
    run(&a);
    cr_assert(a.event_counts[KS_PROFILE_SAVE_FAILED] == 1 && ada_left.count == 0);
    character_of(ada)->score_count = 4;
    commit(bob);
    cr_assert(ada_left.count == 1 && ada_left.error.status == KS_OK);
    cr_assert(stored_gold("ada") == -5 && stored_gold("bob") == 5);
}
