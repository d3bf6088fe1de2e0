/* Objects that come with the map. */
#include "fixture.h"

TestSuite(placed, .init = fixture_begin, .fini = fixture_end);

static void load_and_free(ks_buffer *bytes)
{
    load_from(bytes);
    ks_buffer_free(bytes);
}

Test(placed, a_collected_coin_stays_gone_until_an_earlier_save_is_loaded)
{
    ks_buffer earlier = { 0 };
    enter("A");
    at("A.Coin")->value = 5;
    save_to(&earlier, NULL);
    MUST(ks_destroy(world, at("A.Coin")));
    leave("A");
    restart();
    enter("A");
    cr_assert_str_eq(listing(), "A A.Cart");

    load_and_free(&earlier);
    cr_assert_str_eq(listing(), "A A.Coin A.Cart");
    cr_assert_eq(at("A.Coin")->value, 5);
    cr_assert_eq(ks_object_flags(world, at("A.Coin")), KS_OBJECT_PLACED);
}

Test(placed, a_patch_adds_one_chest_and_removes_another)
{
    place(place(NULL, "Map"), "R")->value = 9;
    save_to(&save, NULL);
    new_world();
    place(place(NULL, "Map"), "N")->value = 3;
    load_from(&save);
    cr_assert_str_eq(listing(), "Map Map.N");
    cr_assert_eq(at("Map.N")->value, 3);
    cr_assert_eq(note_count(KS_NOTE_CARRIED), 1);
    cr_assert_str_eq(report.notes[0].paths[0], "Map.R");
}

Test(placed, so_does_a_patch_to_a_cell_that_was_unloaded)
{
    enter("A");
    leave("A");
    restart();
    Thing *cell = place(NULL, "A");
    place(cell, "Cart");
    place(cell, "N");
    ks_report_free(&report);
    MUST(ks_partition_load(world, "A", NULL, &report));
    cr_assert_str_eq(listing(), "A A.Cart A.N");
    cr_assert_str_eq(report.notes[0].paths[0], "A.Coin");
}

Test(placed, one_that_a_patch_removed_is_not_revived_by_its_grave)
{
    ks_buffer earlier = { 0 };
    Thing *coin = place(place(NULL, "Map"), "Coin");
    save_to(&earlier, NULL);
    MUST(ks_destroy(world, coin));
    save_to(&save, NULL);
    new_world();
    place(NULL, "Map");
    load_from(&save);
    load_and_free(&earlier);
    cr_assert_str_eq(listing(), "Map");
}

Test(placed, a_coin_returns_to_a_chest_that_has_returned)
{
    ks_buffer earliest = { 0 };
    Thing *chest = place(NULL, "Chest");
    place(chest, "Coin");
    save_to(&earliest, NULL);
    MUST(ks_destroy(world, at("Chest.Coin")));
    save_to(&save, NULL);
    MUST(ks_destroy(world, chest));
    load_from(&save);
    cr_assert_str_eq(listing(), "Chest");
    load_and_free(&earliest);
    cr_assert_str_eq(listing(), "Chest Chest.Coin");
}

Test(placed, one_that_moved_away_and_back_is_placed_again_by_an_earlier_save)
{
    Thing *cell = build_cell("A");
    Thing *cart = at("A.Cart");
    place(cart, "Wheel");
    save_to(&save, NULL);
    MUST(ks_move(world, cart, NULL, NULL));
    MUST(ks_move(world, cart, cell, NULL));
    load_from(&save);
    cr_assert_eq(ks_object_flags(world, at("A.Cart")), KS_OBJECT_PLACED);
    cr_assert_eq(ks_object_flags(world, at("A.Cart.Wheel")), KS_OBJECT_PLACED);

    MUST(ks_destroy(world, at("A.Cart")));
    save_to(&save, NULL);
    new_world();
    build_cell("A");
    load_from(&save);
    cr_assert_str_eq(listing(), "A A.Coin");
}

Test(placed, an_object_that_the_save_holds_stops_being_transient)
{
    Thing *guard = spawn(NULL, "Guard");
    guard->value = 500;
    save_to(&save, NULL);
    guard->value = 0;
    spawn(guard, "Flies");
    MUST(ks_object_set_flags(world, guard, KS_OBJECT_TRANSIENT));
    load_from(&save);
    cr_assert_eq(note_count(KS_NOTE_CONVERTED), 1);
    cr_assert_str_eq(listing(), "Guard");
    restart();
    cr_assert_eq(at("Guard")->value, 500);
}

Test(placed, the_root_of_a_stored_partition_stops_being_transient)
{
    spawn(enter("A"), "Loot");
    leave("A");
    MUST(ks_object_set_flags(world, build_cell("A"), KS_OBJECT_PLACED | KS_OBJECT_TRANSIENT));
    MUST(ks_partition_load(world, "A", NULL, NULL));
    cr_assert_eq(ks_object_flags(world, at("A")), KS_OBJECT_PLACED);
}
