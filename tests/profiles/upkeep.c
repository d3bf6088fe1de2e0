#include "profiles/fixture.h"

#include "support/counting_allocator.h"
#include "world/world.h"

TestSuite(upkeep, .init = fixture_begin, .fini = fixture_end);

Test(upkeep, a_world_with_room_for_its_players_allocates_nothing_large_as_they_come)
{
    static allocation_counts counts;
    leave(&a, enter(&a, "2", "bob", NULL));
    ks_profiles_options options = game_rules();
    options.object_count = 20000;
    world_options.allocator = counting_allocator(&counts);
    start(&b, options);
    Character *ada = character_of(enter(&b, "1", "ada", NULL));
    counts.largest_size = 0;
    for (int i = 0; i < 20000 - 8; i++) {
        cr_assert(ks_spawn(b.world, KS_TYPE_OF(Bag), ada, NULL));
        cr_assert(ks_find_in(b.world, ada, "Bag1"));
    }
    enter(&b, "2", "bob", NULL);
    cr_assert_eq(ks_world_object_count(b.world), 20000);
    cr_assert_lt(counts.largest_size, 200000); /* a slab; the nodes take 640,000 */
}

static void shuffle(ks_player *player, void *item, int count)
{
    for (int i = 0; i < count; i++) {
        void *place = i % 2 ? (void *)character_of(player) : (void *)account_of(player);
        assert_ok(ks_record_move(a.profiles, item, place, NULL));
        assert_ok(ks_profiles_tick(a.profiles));
    }
}

Test(upkeep, the_log_of_moves_stays_short_and_soft_references_still_follow)
{
    ks_player *ada = enter(&a, "1", "ada", NULL);
    Item *gem = add(&a, KS_TYPE_OF(Item), character_of(ada), "Gem");
    assert_ok(ks_soft_set(a.world, &account_of(ada)->favourite, gem));
    assert_ok(ks_record_move(a.profiles, gem, character_of(ada), "Jewel"));
    shuffle(ada, gem, 2501);
    cr_assert_eq(a.world->forwards.moves.count, 2502 % 1024);
    cr_assert_eq(ks_soft_get(a.world, &account_of(ada)->favourite, NULL), gem);
}

static void add_rune(ks_document *record, ks_item object)
{
    ks_document_add_field(record, "Bag", "rune", "i32");
    ks_document_set(record, object, "rune", ks_integer(9));
}

Test(upkeep, it_keeps_the_moves_that_carried_data_has_not_seen)
{
    ks_player *bob = enter(&a, "2", "bob", NULL);
    add(&a, KS_TYPE_OF(Bag), character_of(bob), "Bag");
    leave(&a, bob);
    edit_record("profiles/character/bob/record.Bag", add_rune);
    ks_player *ada = enter(&a, "1", "ada", NULL);
    Item *gem = add(&a, KS_TYPE_OF(Item), character_of(ada), "Gem");
    shuffle(ada, gem, 1000);
    enter(&a, "2", "bob", NULL);
    shuffle(ada, gem, 100);
    cr_assert_eq(a.world->forwards.moves.count, 100);
}
