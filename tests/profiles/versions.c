/* Records that another build of the game wrote. */
#include "profiles/fixture.h"

#include "support/counting_allocator.h"

#define WALLET "profiles/character/ada/record.Wallet"
#define GEM "profiles/character/ada/record.Bag.Gem"

static outcome left;

static void begin(void)
{
    fixture_begin();
    ks_player *ada = enter(&a, "1", "ada", NULL);
    Item *gem =
        add(&a, KS_TYPE_OF(Item), add(&a, KS_TYPE_OF(Bag), character_of(ada), "Bag"), "Gem");
    gem->serial = 77;
    add(&a, KS_TYPE_OF(Sword), gem, "Shard");
    assert_ok(earn(a.profiles, ada, 5));
    leave(&a, ada);
}

TestSuite(versions, .init = begin, .fini = fixture_end);

static void start_with(void (*migrate)(void *context, ks_document *record))
{
    static ks_migration migration;
    migration = (ks_migration){ .type = "Wallet", .version = 2, .run = migrate };
    world_options.evolution = (ks_evolution){ .migrations = &migration, .migration_count = 1 };
    start(&b, game_rules());
}

static void make_older(ks_document *record, ks_item object)
{
    (void)object;
    ks_document_set_version(record, "Wallet", 1);
}

static void gold_to_copper(void *context, ks_document *record)
{
    (void)context;
    ks_item wallet = ks_document_next(record, KS_NO_ITEM, "Wallet");
    ks_document_set(record, wallet, "gold",
                    ks_integer(100 * ks_document_get(record, wallet, "gold").as.integer));
}

static void compensate(server *s, const ks_profile_event *event)
{
    (void)s;
    if (event->kind == KS_PROFILE_VERSION_CHANGED)
        ((Wallet *)event->object)->gold += event->old_version;
}

Test(versions, a_migration_and_the_hook_run_once)
{
    edit_record(WALLET, make_older);
    start_with(gold_to_copper);
    b.on_event = compensate;
    for (int visit = 0; visit < 2; visit++) {
        ks_player *ada = enter(&b, "1", "ada", NULL);
        cr_assert_eq(wallet_of(ada)->gold, 501);
        leave(&b, ada);
    }
    cr_assert(b.event_counts[KS_PROFILE_VERSION_CHANGED] == 1 && b.wire.record_count == 1);
}

static void split_off_coin(void *context, ks_document *record)
{
    (void)context;
    ks_item wallet = ks_document_next(record, KS_NO_ITEM, "Wallet");
    ks_document_add_type(record, KS_KIND_STRUCT, "Item");
    ks_document_add_field(record, "Item", "serial", "i32");
    ks_document_copy(record, ks_document_add(record, "Item", wallet, "Coin"), "serial", wallet,
                     "gold");
}

Test(versions, an_object_that_a_migration_adds_gets_a_record)
{
    edit_record(WALLET, make_older);
    start_with(split_off_coin);
    enter(&b, "1", "ada", NULL);
    cr_assert_eq(stored_number(WALLET ".Coin", "serial"), 5);
}

static void make_newer(ks_document *record, ks_item object)
{
    (void)object;
    ks_document_set_version(record, "Wallet", 3);
}

Test(versions, a_newer_record_fails_the_join_and_frees_the_leases)
{
    edit_record(WALLET, make_newer);
    a.wire.record_count = 0;
    game_join(a.profiles, "1", "ada", &left);
    run(&a);
    cr_assert_eq(left.error.status, KS_ERROR_TOO_NEW);
    cr_assert(strstr(left.error.message, "character:ada.Wallet: "));
    cr_assert(ks_world_object_count(a.world) == 0 && a.wire.record_count == 0);
    world_options.evolution.accept_newer = true;
    start(&b, game_rules());
    cr_assert_eq(wallet_of(enter(&b, "1", "ada", NULL))->gold, 5);
    cr_assert_eq(b.event_counts[KS_PROFILE_VERSION_CHANGED], 0);
}

static void add_field(ks_document *record, ks_item object)
{
    ks_document_add_field(record, "Wallet", "gems", "i32");
    ks_document_set(record, object, "gems", ks_integer(9));
}

Test(versions, an_unknown_field_survives_a_visit_to_an_older_server)
{
    edit_record(WALLET, add_field);
    ks_player *ada = enter(&a, "1", "ada", NULL);
    assert_ok(earn(a.profiles, ada, 1));
    leave(&a, ada);
    cr_assert(stored_gold("ada") == 6 && stored_number(WALLET, "gems") == 9);
}

static void add_rune(ks_document *record, ks_item object)
{
    ks_document_add_field(record, "Item", "rune", "i32");
    ks_document_set(record, object, "rune", ks_integer(9));
}

Test(versions, an_unknown_field_goes_with_a_traded_item)
{
    edit_record(GEM, add_rune);
    enter(&a, "1", "ada", NULL);
    ks_player *bob = enter(&a, "2", "bob", NULL);
    assert_ok(ks_record_move(a.profiles, ks_find(a.world, "character:ada.Bag.Gem"),
                             character_of(bob), NULL));
    leave(&a, bob);
    cr_assert_eq(stored_number("profiles/character/bob/record.Gem", "rune"), 9);
}

static void make_unknown(ks_document *record, ks_item object)
{
    (void)object;
    ks_document_rename_type(record, "Item", "Relic");
}

Test(versions, a_record_of_an_unknown_type_stays_where_it_is)
{
    edit_record(GEM, make_unknown);
    ks_player *ada = enter(&a, "1", "ada", NULL);
    Bag *bag = ks_find(a.world, "character:ada.Bag");
    cr_assert_null(ks_next_in(a.world, bag, NULL));
    cr_assert_eq(ks_record_move(a.profiles, bag, account_of(ada), NULL), KS_ERROR_LOSS);
    assert_ok(ks_record_mark(a.profiles, bag, KS_CAPTURE_NOW));
    leave(&a, ada);
    assert_text(stored_keys("profiles/character/ada/record.B"), "ag ag.Gem ag.Gem.Shard");
    cr_assert_eq(stored_number(GEM, "serial"), 77);
}

Test(versions, nothing_takes_the_place_of_a_record_of_an_unknown_type)
{
    edit_record(GEM, make_unknown);
    ks_player *ada = enter(&a, "1", "ada", NULL);
    Bag *bag = ks_find(a.world, "character:ada.Bag");
    Item *namesake = add(&a, KS_TYPE_OF(Item), character_of(ada), "Gem");
    cr_assert_eq(ks_record_move(a.profiles, namesake, bag, "Gem"), KS_ERROR_DUPLICATE);
    assert_ok(ks_record_move(a.profiles, namesake, bag, NULL));

    namesake = ks_spawn(a.world, KS_TYPE_OF(Item), bag, "Gem");
    cr_assert_eq(ks_record_mark(a.profiles, namesake, KS_CAPTURE_NOW), KS_ERROR_DUPLICATE);
    assert_text(ks_world_error(a.world)->message,
                "character:ada.Bag.Gem is the path of a record that this program cannot load: use "
                "another name");
    assert_ok(ks_record_destroy(a.profiles, namesake));
    leave(&a, ada);
    assert_text(stored_keys("profiles/character/ada/record.Bag."), "Gem Gem.Shard Item1");
    cr_assert_eq(stored_number(GEM, "serial"), 77);
}

Test(versions, a_move_that_lacks_memory_is_not_taken_for_a_clash_with_such_a_record)
{
    static allocation_counts counts;
    edit_record(GEM, make_unknown);
    ks_profiles_options options = game_rules();
    options.allocator = counting_allocator(&counts);
    start(&a, options);
    ks_player *ada = enter(&a, "1", "ada", NULL);
    Item *namesake = add(&a, KS_TYPE_OF(Item), character_of(ada), "Gem");
    counts.failing_call = counts.call_count + 1;
    cr_assert_eq(ks_record_move(a.profiles, namesake, ks_find(a.world, "character:ada.Bag"), NULL),
                 KS_ERROR_MEMORY);
}

static void give_present(server *s, const ks_profile_event *event)
{
    if (event->kind == KS_PROFILE_VERSION_CHANGED)
        ((Item *)ks_spawn(s->world, KS_TYPE_OF(Item), character_of(event->player), NULL))->serial =
            2;
}

Test(versions, what_the_hook_spawns_is_not_replaced_by_a_later_record)
{
    ks_player *ada = enter(&a, "1", "ada", NULL);
    ((Item *)add(&a, KS_TYPE_OF(Item), character_of(ada), NULL))->serial = 1;
    leave(&a, ada);
    edit_record(WALLET, make_older);
    start_with(gold_to_copper);
    b.on_event = give_present;
    enter(&b, "1", "ada", NULL);
    cr_assert_eq(stored_number("profiles/character/ada/record.Item1", "serial"), 1);
    cr_assert_eq(stored_number("profiles/character/ada/record.Item2", "serial"), 2);
}

static void make_retired(ks_document *record, ks_item object)
{
    (void)object;
    ks_document_rename_type(record, "Item", "Ghost");
}

Test(versions, a_record_of_a_retired_type_is_deleted_with_all_inside)
{
    edit_record(GEM, make_retired);
    enter(&a, "1", "ada", NULL);
    assert_text(stored_keys("profiles/character/ada/record.B"), "ag");
}

Test(versions, a_record_that_was_copied_to_another_player_is_refused)
{
    ks_buffer value = { 0 };
    assert_ok(ks_store_get(store, WALLET, &value, NULL, NULL));
    assert_ok(
        ks_store_put(store, "profiles/character/bob/record.Wallet", value.data, value.size, NULL));
    ks_buffer_free(&value);
    game_join(a.profiles, "2", "bob", &left);
    run(&a);
    assert_text(left.error.message, "profiles/character/bob/record.Wallet: it must be a save of "
                                    "the one object character:bob.Wallet");
}
