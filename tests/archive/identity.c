/* Which object is which after a load. */
#include "fixture.h"

SUITE(identity);

Test(identity, cycles_and_shared_targets_are_kept)
{
    Level *level = SPAWN(world, Level, NULL, "Map");
    Character *hero = SPAWN(world, Character, level, "Hero");
    Character *foe = SPAWN(world, Character, level, "Foe");
    Weapon *sword = SPAWN(world, Weapon, foe, "Sword");
    *hero = (Character){ .rival = foe, .anything = hero };
    *foe = (Character){ .rival = hero, .anything = level };
    give_weapons(hero, sword, sword);
    sword->wielder = hero;

    hero = carry_over("Map.Hero");
    foe = find(other, "Map.Foe");
    sword = find(other, "Map.Foe.Sword");
    cr_assert(hero->rival == foe && foe->rival == hero && sword->wielder == hero);
    cr_assert(hero->anything == hero && foe->anything == find(other, "Map"));
    cr_assert(hero->bag_count == 2 && hero->bag[0] == sword && hero->bag[1] == sword);
    cr_assert(report.object_count == 4 && report.spawned_count == 4 && report.size == saved.size);
}

Test(identity, a_found_object_keeps_its_address_and_unsaved_fields)
{
    Character *hero = SPAWN(world, Character, NULL, "Hero");
    Weapon *sword = SPAWN(world, Weapon, hero, "Sword");
    hero->title = shapes_text("Knight");
    sword->ammo = 7;
    save(NULL);
    hero->title[0] = 'F';
    hero->mesh = &counts;
    give_weapons(hero, sword, NULL);
    *sword = (Weapon){ 1, 2, hero, hero };
    load(world);
    cr_assert(find(world, "Hero") == hero && find(world, "Hero.Sword") == sword);
    cr_assert_str_eq(hero->title, "Knight");
    cr_assert(hero->mesh == &counts && !hero->bag && hero->bag_count == 0);
    cr_assert(sword->ammo == 7 && sword->heat == 2 && !sword->wielder && sword->watcher == hero);
    cr_assert(report.object_count == 2 && !report.spawned_count && !report.destroyed_count);
}

Test(identity, objects_spawned_since_are_destroyed_and_references_to_them_nulled)
{
    Weapon *sword = SPAWN(world, Weapon, NULL, "Sword");
    save(NULL);
    Character *late = SPAWN(world, Character, NULL, "Late");
    Spark *spark = SPAWN(world, Spark, NULL, "Spark");
    spark->target = SPAWN(world, Character, late, "Inner");
    sword->wielder = sword->watcher = late;
    load(world);
    cr_assert_str_eq(paths_of(world), "Sword Spark ");
    cr_assert(!sword->wielder && !sword->watcher && !spark->target);
    cr_assert_eq(report.destroyed_count, 2);
}

Test(identity, a_placed_object_that_the_save_lacks_stays_but_loses_what_was_spawned_in_it)
{
    save(NULL);
    Character *guard = SPAWN(world, Character, NULL, "Guard");
    ks_object_set_flags(world, guard, KS_OBJECT_PLACED);
    give_weapons(guard, SPAWN(world, Weapon, guard, "Pike"), NULL);
    load(world);
    cr_assert_str_eq(paths_of(world), "Guard ");
    cr_assert(guard->bag_count == 2 && !guard->bag[0]);
}

Test(identity, a_placed_object_is_never_spawned)
{
    ks_object_set_flags(world, SPAWN(world, Lamp, NULL, "Lamp"), KS_OBJECT_PLACED);
    save(NULL);
    load(other);
    cr_assert_str_eq(paths_of(other), "");
    cr_assert_str_eq(
        notes(),
        "carried: Lamp: it was placed and is not in this world, so it is kept for the next save");
}

Test(identity, nothing_inside_a_transient_object_is_saved_or_destroyed)
{
    Level *effects = SPAWN(world, Level, NULL, "Effects");
    ks_object_set_flags(world, effects, KS_OBJECT_TRANSIENT);
    SPAWN(world, Lamp, effects, "Glow");
    save(NULL);
    cr_assert_eq(report.object_count, 0);
    load(world);
    cr_assert_str_eq(paths_of(world), "Effects Effects.Glow ");
}

Test(identity, an_object_of_another_type_is_replaced)
{
    SPAWN(world, Lamp, SPAWN(world, Lamp, NULL, "Thing"), "Inner")->fuel = 4;
    Character *stranger = SPAWN(other, Character, NULL, "Thing");
    stranger->title = shapes_text("in the way");
    SPAWN(other, Lamp, stranger, "Inner");
    Spark *spark = SPAWN(other, Spark, NULL, "Spark");
    spark->target = stranger;
    cr_assert_eq(((Lamp *)carry_over("Thing.Inner"))->fuel, 4);
    cr_assert_eq(ks_object_type(other, find(other, "Thing")), KS_TYPE_OF(Lamp));
    cr_assert(!spark->target && report.destroyed_count == 2 && ks_world_object_count(other) == 3);
}

Test(identity, a_placed_object_of_another_type_is_not_replaced)
{
    SPAWN(world, Lamp, NULL, "Thing");
    save(NULL);
    Level *level = SPAWN(other, Level, NULL, "Thing");
    ks_object_set_flags(other, level, KS_OBJECT_PLACED);
    ASSERT_FAILS(other, try_load(other, NULL), KS_ERROR_LOSS,
                 "Thing: its place is taken by an object of another type or size, which a load may "
                 "not replace: add a migration, or set allow_loss");
    cr_assert_eq(try_load(other, &(ks_load_options){ .allow_loss = true }), KS_OK);
    cr_assert(find(other, "Thing") == level && report.notes[0].kind == KS_NOTE_LOST);
}

Test(identity, survivors_keep_their_numbers_and_new_names_never_clash)
{
    Weapon *weapons[40];
    for (size_t i = 0; i < 40; i++)
        weapons[i] = SPAWN(world, Weapon, NULL, NULL);
    for (size_t i = 0; i < 35; i++)
        ks_destroy(world, weapons[i]);
    give_weapons(SPAWN(world, Character, NULL, "Hero"), weapons[35], weapons[39]);
    const Character *hero = carry_over("Hero");
    cr_assert_str_eq(paths_of(other), "Weapon36 Weapon37 Weapon38 Weapon39 Weapon40 Hero ");
    cr_assert(hero->bag[0] == find(other, "Weapon36") && hero->bag[1] == find(other, "Weapon40"));
    for (int number = 41; number <= 80; number++) {
        char name[32];
        snprintf(name, sizeof name, "Weapon%d", number);
        const Weapon *weapon = SPAWN(other, Weapon, NULL, NULL);
        cr_assert_eq(find(other, name), weapon);
    }
}

Test(identity, the_number_of_a_destroyed_object_is_not_reused_after_a_load)
{
    ks_destroy(world, SPAWN(world, Weapon, NULL, NULL));
    save(NULL);
    load(other);
    SPAWN(other, Weapon, NULL, NULL);
    cr_assert_str_eq(paths_of(other), "Weapon2 ");
}

Test(identity, awkward_names_survive)
{
    static const char *const names[] = { "Item7", "Item007", "Item",  "a.b",          "\\",
                                         "0",     "Štěpán",  "a\nb ", "n12345678901", "n000" };
    for (int i = 0; i < 10; i++)
        SPAWN(world, Lamp, NULL, names[i])->fuel = i;
    carry_over("a\\.b");
    for (int i = 0; i < 10; i++)
        cr_assert_eq(((Lamp *)ks_find_in(other, NULL, names[i]))->fuel, i);
}

Test(identity, a_reference_to_an_unsaved_object_loads_as_null_and_never_as_a_stranger)
{
    Character *ghost = SPAWN(world, Character, NULL, "Ghost");
    ks_object_set_flags(world, ghost, KS_OBJECT_TRANSIENT);
    SPAWN(world, Weapon, NULL, "Sword")->wielder = ghost;
    save(NULL);
    cr_assert_str_eq(notes(), "unresolved: Sword.wielder: it points to an object that is not "
                              "saved, and will load as null");
    ks_object_set_flags(other, SPAWN(other, Character, NULL, "Ghost"), KS_OBJECT_TRANSIENT);
    load(other);
    cr_assert_null(((Weapon *)find(other, "Sword"))->wielder);
    cr_assert_str_eq(
        notes(),
        "unresolved: Sword.wielder: it pointed to something that was not saved, and is null");
    cr_assert_str_eq(report.notes[0].subject, "Weapon.wielder");
}

Test(identity, a_reference_into_a_transient_object_is_null_whatever_was_saved_before_it)
{
    Level *effects = SPAWN(world, Level, NULL, "Effects");
    ks_object_set_flags(world, effects, KS_OBJECT_PLACED | KS_OBJECT_TRANSIENT);
    SPAWN(world, Character, NULL, "First")->anything = effects;
    Character *second = SPAWN(world, Character, NULL, "Second");
    second->anything = SPAWN(world, Lamp, effects, "Glow");
    save(NULL);
    load(world);
    cr_assert_eq(((Character *)find(world, "First"))->anything, effects);
    cr_assert_null(second->anything);
}

Test(identity, dangling_and_foreign_pointers_are_reported_and_never_followed)
{
    Character *hero = SPAWN(world, Character, NULL, "Hero");
    Weapon *gone = SPAWN(world, Weapon, NULL, NULL);
    ks_destroy(world, gone);
    give_weapons(hero, gone, (Weapon *)(void *)hero);
    memset(&hero->rival, 0x10, sizeof(void *));
    save(NULL);
    cr_assert_str_eq(
        notes(),
        "unresolved: Hero.rival: it points to no Character of this world, and will load as null\n"
        "unresolved: Hero.bag[0]: it points to no Weapon of this world, and will load as null");
    cr_assert(report.notes[1].count == 2 && report.notes[1].path_count == 2);
    cr_assert_str_eq(report.notes[1].paths[1], "Hero.bag[1]");
    load(other);
    hero = find(other, "Hero");
    cr_assert(!hero->rival && !hero->bag[0] && !hero->bag[1]);
}

Test(identity, the_order_of_objects_comes_back)
{
    Level *b = SPAWN(world, Level, NULL, "B");
    SPAWN(world, Lamp, b, "Z");
    SPAWN(world, Weapon, NULL, "A");
    SPAWN(world, Weapon, b, "Y");
    SPAWN(other, Weapon, NULL, "A");
    b = SPAWN(other, Level, NULL, "B");
    Weapon *y = SPAWN(other, Weapon, b, "Y");
    SPAWN(other, Spark, y, "Spark");
    carry_over("B");
    cr_assert_str_eq(paths_of(other), "B B.Z A B.Y B.Y.Spark ");
    cr_assert_eq(ks_next_in(other, b, find(other, "B.Z")), y);
}

Test(identity, equal_worlds_give_equal_bytes_whatever_their_past)
{
    ks_destroy(other, shapes_populate(other, "Gone", 7));
    SPAWN(other, Spark, NULL, NULL);
    shapes_populate(world, "Root", 1);
    Mark *root = shapes_populate(other, "Root", 1);
    cr_assert_eq(fingerprint(world), fingerprint(other));
    root->id++;
    cr_assert_neq(fingerprint(world), fingerprint(other));
}

Test(identity, saves_that_differ_only_in_a_count_have_different_identities)
{
    Weapon *weapons[40];
    for (size_t i = 0; i < 40; i++)
        weapons[i] = SPAWN(world, Weapon, NULL, NULL);
    save(NULL);
    for (size_t i = 40; i-- > 0;) {
        const uint64_t with_one_more = report.identity;
        cr_assert_eq(ks_destroy(world, weapons[i]), KS_OK);
        save(NULL);
        cr_assert_neq(report.identity, with_one_more, "with %zu", i);
    }
}
