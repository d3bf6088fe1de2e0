#include "profiles/fixture.h"

TestSuite(joining, .init = fixture_begin, .fini = fixture_end);

Test(joining, a_new_player_gets_each_component_of_the_scope)
{
    ks_player *ada = enter(&a, "1", "ada", NULL);
    assert_text(take_events(&a), "created account:1; created character:ada; before; after");
    cr_assert_eq(wallet_of(ada), ks_find(a.world, "character:ada.Wallet"));
    assert_text(stored_keys("profiles/"),
                "account/1/lease account/1/record character/ada/lease character/ada/record "
                "character/ada/record.Stats character/ada/record.Wallet");
}

Test(joining, a_component_that_a_patch_adds_reaches_old_profiles)
{
    leave(&a, enter(&a, "1", "ada", NULL));
    assert_ok(ks_store_remove(store, "profiles/character/ada/record.Stats", NULL));
    enter(&a, "1", "ada", NULL);
    cr_assert_eq(a.event_counts[KS_PROFILE_CREATED], 2);
    assert_text(stored_keys("profiles/character/ada/"), "lease record record.Stats record.Wallet");
}

Test(joining, records_are_applied_in_the_declared_order_and_outers_first)
{
    ks_player *player = enter(&a, "1", "c", NULL);
    Character *root = character_of(player);
    add(&a, KS_TYPE_OF(Buff), root, "A");
    Sword *sword = add(&a, KS_TYPE_OF(Sword), root, "B");
    add(&a, KS_TYPE_OF(Bag), sword, "Sheath");
    add(&a, KS_TYPE_OF(Item), add(&a, KS_TYPE_OF(Bag), root, "Zip"), "C");
    leave(&a, player);
    take_events(&a);

    enter(&a, "1", "c", NULL);
#define IN_ORDER(word)                                                                             \
    word " account:1; " word " character:c; " word " character:c.Stats; " word                     \
         " character:c.Wallet; " word " character:c.Zip; " word " character:c.B; " word            \
         " character:c.Zip.C; " word " character:c.B.Sheath; " word " character:c.A; "
    assert_text(take_events(&a), IN_ORDER("loaded") IN_ORDER("post") "before; after");
}

Test(joining, a_tick_applies_32_records_at_most)
{
    const char *const names[] = { "ada", "bob" };
    for (int i = 0; i < 2; i++) {
        ks_player *player = enter(&a, names[i], names[i], NULL);
        for (int j = 0; j < 46; j++)
            add(&a, KS_TYPE_OF(Item), character_of(player), NULL);
        leave(&a, player);
    }
    game_join(a.profiles, "ada", "ada", NULL);
    ks_player *bob = game_join(a.profiles, "bob", "bob", NULL);
    assert_ok(ks_profiles_tick(a.profiles));
    while (ks_profiles_work(a.profiles)) {
    }
    const size_t expected[] = { 32, 63, 95, 100 };
    for (size_t i = 0; i < 4; i++) {
        cr_assert_not(ks_player_is_loaded(bob));
        assert_ok(ks_profiles_tick(a.profiles));
        cr_assert_eq(a.event_counts[KS_PROFILE_RECORD_LOADED], expected[i]);
    }
    cr_assert(ks_player_is_loaded(bob));
}

Test(joining, references_resolve_across_records_and_scopes_on_another_server)
{
    ks_player *player = enter(&a, "1", "ada", NULL);
    Character *root = character_of(player);
    root->account = account_of(player);
    root->equipped = add(&a, KS_TYPE_OF(Item), account_of(player), "Ring");
    account_of(player)->heirloom = add(&a, KS_TYPE_OF(Sword), root, "Blade");
    assert_ok(ks_record_mark(a.profiles, root, KS_CAPTURE_QUEUED));
    assert_ok(ks_record_mark(a.profiles, account_of(player), KS_CAPTURE_QUEUED));
    leave(&a, player);
    cr_assert_eq(ks_world_object_count(a.world), 0);

    start(&b, game_rules());
    player = enter(&b, "1", "ada", NULL);
    cr_assert_eq(character_of(player)->account, account_of(player));
    cr_assert(ks_find(b.world, "account:1.Ring") && ks_find(b.world, "character:ada.Blade"));
    cr_assert_eq(character_of(player)->equipped, ks_find(b.world, "account:1.Ring"));
    cr_assert_eq(account_of(player)->heirloom, ks_find(b.world, "character:ada.Blade"));
}

Test(joining, a_reference_to_a_character_who_is_away_is_kept)
{
    ks_player *player = enter(&a, "1", "ada", NULL);
    account_of(player)->heirloom = add(&a, KS_TYPE_OF(Item), character_of(player), "Ring");
    assert_ok(ks_record_mark(a.profiles, account_of(player), KS_CAPTURE_QUEUED));
    leave(&a, player);
    player = enter(&a, "1", "bob", NULL);
    cr_assert_null(account_of(player)->heirloom);
    assert_ok(ks_record_mark(a.profiles, account_of(player), KS_CAPTURE_QUEUED));
    leave(&a, player);
    player = enter(&a, "1", "ada", NULL);
    cr_assert(account_of(player)->heirloom);
    cr_assert_eq(account_of(player)->heirloom, ks_find(a.world, "character:ada.Ring"));
}

Test(joining, when_loaded_calls_now_or_later_and_once)
{
    outcome early = { 0 };
    outcome late = { 0 };
    ks_player *player = game_join(a.profiles, "1", "ada", NULL);
    assert_ok(ks_player_when_loaded(player, note_outcome, &early));
    cr_assert_eq(early.count, 0);
    cr_assert_eq(ks_player_commit(player, NULL, NULL), KS_ERROR_BUSY);
    run(&a);
    assert_ok(ks_player_when_loaded(player, note_outcome, &late));
    cr_assert_eq(late.count, 1);
    leave(&a, player);
    cr_assert(early.count == 1 && early.error.status == KS_OK && late.count == 1);
}

Test(joining, it_waits_for_the_store)
{
    a.wire.fault = WIRE_DOWN;
    ks_player *player = game_join(a.profiles, "1", "ada", NULL);
    run_for(&a, 20);
    assert_text(take_events(&a), "down");
    a.wire.fault = WIRE_SOUND;
    run_for(&a, 4);
    cr_assert(ks_player_is_loaded(player));
    cr_assert_eq(a.event_counts[KS_PROFILE_STORE_UP], 1);
}

Test(joining, it_gives_up_on_a_store_that_stays_down)
{
    outcome left = { 0 };
    outcome loaded = { 0 };
    a.wire.fault = WIRE_DOWN;
    assert_ok(
        ks_player_when_loaded(game_join(a.profiles, "1", "ada", &left), note_outcome, &loaded));
    run_for(&a, 59);
    cr_assert_eq(left.count, 0);
    run_for(&a, 5);
    cr_assert(left.count == 1 && loaded.count == 1);
    cr_assert_eq(loaded.error.status, KS_ERROR_UNAVAILABLE);
    assert_text(left.error.message, "the wire is cut");
}

Test(joining, a_lagging_replica_is_not_taken_for_a_new_player)
{
    ks_player *player = enter(&a, "1", "ada", NULL);
    assert_ok(earn(a.profiles, player, 5));
    leave(&a, player);
    a.wire.fault = WIRE_LAGS;
    player = game_join(a.profiles, "1", "ada", NULL);
    run_for(&a, 2);
    cr_assert_not(ks_player_is_loaded(player));
    a.wire.fault = WIRE_SOUND;
    run_for(&a, 1);
    cr_assert_eq(wallet_of(player)->gold, 5);
}

Test(joining, leaving_at_any_step_of_it_changes_nothing_and_frees_the_leases)
{
    ks_player *player = enter(&a, "1", "ada", NULL);
    assert_ok(earn(a.profiles, player, 5));
    leave(&a, player);
    ks_profiles_options slow = game_rules();
    slow.apply_count = 1;
    start(&a, slow);
    start(&b, game_rules());
    for (int step_count = 0; step_count < 12; step_count++) {
        outcome left = { 0 };
        player = game_join(a.profiles, "1", "ada", &left);
        for (int step = 0; step < step_count; step++)
            (void)(step % 2 ? ks_profiles_work(a.profiles) : ks_profiles_tick(a.profiles));
        leave(&a, player);
        cr_assert(left.count == 1 && left.error.status == KS_OK);
        cr_assert(ks_world_object_count(a.world) == 0 && a.wire.record_count == 0);
        player = enter(&b, "1", "ada", NULL);
        cr_assert_eq(wallet_of(player)->gold, 5);
        leave(&b, player);
    }
    cr_assert_eq(a.event_counts[KS_PROFILE_LEAVING], 12);
}

Test(joining, a_quick_return_waits_for_the_last_batch_of_the_visit_before)
{
    ks_player *first = enter(&a, "1", "ada", NULL);
    assert_ok(earn(a.profiles, first, 5));
    ks_player_leave(first);
    ks_player *second = game_join(a.profiles, "1", "ada", NULL);
    a.wire.fault = WIRE_LOSES_WRITES;
    run_for(&a, 2);
    cr_assert_not(ks_player_is_loaded(second));
    a.wire.fault = WIRE_SOUND;
    run_for(&a, 4);
    cr_assert_eq(wallet_of(second)->gold, 5);
}

Test(joining, characters_on_one_server_share_an_account_but_not_a_character)
{
    outcome twin = { 0 };
    ks_player *ada = enter(&a, "1", "ada", NULL);
    ks_player *bob = enter(&a, "1", "bob", NULL);
    cr_assert_eq(account_of(ada), account_of(bob));
    game_join(a.profiles, "1", "bob", &twin);
    run_for(&a, 61);
    assert_text(twin.error.message, "character:bob is in use on this server");
    leave(&a, ada);
    cr_assert(account_of(bob) && !ks_find(a.world, "character:ada"));
}

Test(joining, ids_stay_text_and_never_reach_another_profile)
{
    const char *const ids[] = { "a",  "a/record", "a%2Frecord", "a.Wallet", "a\\", "A",
                                "07", "7",        "$where",     "Štěpán",   "a/",  "../a" };
    const size_t count = sizeof ids / sizeof *ids;
    for (size_t i = 0; i < count; i++)
        assert_ok(earn(a.profiles, enter(&a, ids[i], ids[i], NULL), (int64_t)i + 1));
    assert_ok(stop(&a, 10));
    start(&b, game_rules());
    for (size_t i = 0; i < count; i++)
        cr_assert_eq(wallet_of(enter(&b, ids[i], ids[i], NULL))->gold, (int64_t)i + 1);
    cr_assert_eq(ks_world_object_count(b.world), 4 * count);
}

Test(joining, bad_ids_are_refused)
{
    char long_id[KS_MAX_PROFILE_ID_SIZE + 2] = { 0 };
    memset(long_id, 'x', sizeof long_id - 1);
    const char *const ids[] = { NULL, "", "caf\xE9", long_id };
    for (size_t i = 0; i < 4; i++) {
        cr_assert_null(game_join(a.profiles, "1", ids[i], NULL));
        assert_text(ks_world_error(a.world)->message,
                    "ks_player_join: the character's id must be 1 to 256 bytes of UTF-8");
    }
    cr_assert_null(ks_player_join(a.profiles, &(ks_profile_id){ "guild", "1" }, 1, NULL));
    assert_text(ks_world_error(a.world)->message,
                "ks_player_join: the options have no scope \"guild\"");
    const ks_profile_id twice[] = { { "account", "1" }, { "account", "1" } };
    cr_assert_null(ks_player_join(a.profiles, twice, 2, NULL));
    assert_text(ks_world_error(a.world)->message, "ks_player_join: account:1 is given twice");
    enter(&a, "1", long_id + 1, NULL);
}

Test(joining, an_object_of_the_game_with_the_name_of_the_root_is_left_alone)
{
    outcome left = { 0 };
    void *stranger = ks_spawn(a.world, KS_TYPE_OF(Bag), NULL, "character:ada");
    game_join(a.profiles, "1", "ada", &left);
    run(&a);
    cr_assert_eq(left.error.status, KS_ERROR_DUPLICATE);
    cr_assert_eq(ks_find(a.world, "character:ada"), stranger);
    cr_assert_eq(ks_world_object_count(a.world), 1);
}

static const char *refusal_of(ks_profiles_options options)
{
    cr_assert_null(ks_profiles_open(a.world, store, &options));
    return ks_world_error(a.world)->message;
}

Test(joining, bad_options_are_refused)
{
    ks_profiles_options options = game_rules();
    options.write_seconds = -1;
    cr_assert(strstr(refusal_of(options), "an interval must be"));
    options = game_rules();
    options.scope_count = 1;
    options.scopes = &(ks_scope){ .name = "a/b", .root = KS_TYPE_OF(Account) };
    assert_text(refusal_of(options), "the name of scope 0 must be 1 to 64 letters, digits or '_'");
    options.scopes = &(ks_scope){ .name = "line", .root = KS_TYPE_OF(Connection) };
    assert_text(refusal_of(options),
                "the root of the scope line must be a saved object type of this world");
    options = game_rules();
    options.allocator = ksi_allocator_resolve(NULL);
    options.allocator.thread_safe = false;
    cr_assert(strstr(refusal_of(options), "its allocator must be thread_safe"));
}

Test(joining, a_component_that_cannot_be_made_costs_other_players_nothing)
{
    ks_player *ada = enter(&a, "1", "ada", NULL);
    assert_ok(ks_record_destroy(a.profiles, ks_player_find(ada, KS_TYPE_OF(Stats))));
    add(&a, KS_TYPE_OF(Item), character_of(ada), "Stats");
    leave(&a, ada);

    ks_player *eve = enter(&a, "1", "eve", NULL);
    account_of(eve)->vault = 7;
    assert_ok(ks_record_mark(a.profiles, account_of(eve), KS_CAPTURE_QUEUED));
    outcome left = { 0 };
    game_join(a.profiles, "1", "ada", &left);
    run(&a);
    cr_assert(left.count == 1 && left.error.status == KS_ERROR_DUPLICATE);
    cr_assert_eq(ks_profiles_player_count(a.profiles), 1);
    leave(&a, eve);
    cr_assert_eq(stored_number("profiles/account/1/record", "vault"), 7);
}
