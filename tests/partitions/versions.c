/* Partitions that were stored by an earlier version of the game. */
#include "fixture.h"
#include "older.h"
#include "older.ks.h"

TestSuite(versions, .init = fixture_begin, .fini = fixture_end);

static void multiply_values(void *context, ks_document *document)
{
    (void)context;
    ks_item cell = ks_document_find(document, "A");
    cell = cell == KS_NO_ITEM ? ks_document_find(document, "B") : cell;
    if (cell != KS_NO_ITEM)
        ks_document_set(document, cell, "amount",
                        ks_integer(100 * ks_document_get(document, cell, "amount").as.integer));
}

Test(versions, each_partition_keeps_its_schema_and_is_migrated_once)
{
    ks_world_free(world);
    world = ks_world_new(&older_schema, &world_options);
    for (short i = 1; i <= 2; i++) {
        Relic *cell = ks_spawn(world, KS_TYPE_OF(Relic), NULL, i == 1 ? "A" : "B");
        cell->amount = i;
        MUST(ks_partition_unload(world, cell, NULL, NULL));
    }
    save_to(&save, NULL);

    const ks_migration migration = { NULL, 1, multiply_values };
    world_options.evolution = (ks_evolution){ &migration, .migration_count = 1 };
    world_options.game_version = 1;
    for (int i = 0; i < 3; i++) {
        new_world();
        load_from(&save);
        MUST(ks_partition_load(world, "A", NULL, NULL));
        cr_assert_eq(at("A")->value, 100);
        leave("A");
        save_to(&save, NULL);
    }
    MUST(ks_partition_load(world, "B", NULL, NULL));
    cr_assert_eq(at("B")->value, 200);
}

/* The cell Old is to be renamed. A loaded object, and one in a stored cell, point into it. */
static void save_with_old_cell(bool is_stored)
{
    enter("Old");
    at("Old.Cart")->value = 6;
    MUST(ks_destroy(world, at("Old.Coin")));
    Thing *npc = spawn(at("Old"), "Npc");
    spawn(NULL, "Quest")->target = npc;
    enter("Other")->target = npc;
    leave("Other");
    if (is_stored)
        leave("Old");
    save_to(&save, NULL);
    new_world();
}

Test(versions, a_renamed_cell_keeps_its_state_with_a_redirect)
{
    const ks_redirect redirect = { "Old", .to = "New" };
    const ks_load_options options = { .evolution = { .redirects = &redirect,
                                                     .redirect_count = 1 } };
    for (int way = 0; way < 3; way++) {
        new_world();
        save_with_old_cell(way == 0);
        if (way == 1)
            build_cell("New");
        MUST(ks_load_memory(world, save.data, save.size, &options, NULL));
        if (way != 1)
            build_cell("New");
        MUST(ks_partition_load(world, "New", &options, NULL));
        build_cell("Other");
        MUST(ks_partition_load(world, "Other", &options, NULL));
        cr_assert_eq(at("New.Cart")->value, 6);
        cr_assert_null(ks_find(world, "New.Coin"));
        cr_assert_eq(at("Quest")->target, at("New.Npc"));
        cr_assert_eq(at("Other")->target, at("New.Npc"));
    }
}

Test(versions, without_one_the_report_lists_every_orphan)
{
    save_with_old_cell(false);
    build_cell("New");
    load_from(&save);
    const ks_note *note = &report.notes[0];
    cr_assert(note->kind == KS_NOTE_CARRIED && note->path_count == 3);
    cr_assert_str_eq(note->paths[0], "Old");
    cr_assert_str_eq(note->paths[1], "Old.Cart");
    cr_assert_str_eq(note->paths[2], "Old.Npc");
    cr_assert_str_eq(stored_listing(), "Old Other");
}

/* The placed Chest and the stored cells A and B, and then a patch with these rules. */
static void save_and_patch(ks_evolution evolution)
{
    place(NULL, "Chest")->value = 44;
    enter("A");
    at("A.Cart")->value = 6;
    leave("A");
    enter("B");
    leave("B");
    save_to(&save, NULL);
    world_options.game_version = 1;
    world_options.evolution = evolution;
    new_world();
}

static int64_t value_in(ks_document *document, const char *path)
{
    const int64_t value =
        ks_document_get(document, ks_document_find(document, path), "value").as.integer;
    cr_assert_eq(ks_document_error(document)->status, KS_OK, "%s", path);
    return value;
}

Test(versions, a_redirect_takes_no_object_into_a_stored_cell)
{
    const ks_redirect redirect = { "Chest", "B.Chest", 1 };
    save_and_patch((ks_evolution){ .redirects = &redirect, .redirect_count = 1 });
    load_from(&save);
    cr_assert(note_count(KS_NOTE_UNRESOLVED) == 1 && note_count(KS_NOTE_CARRIED) == 1);
    ks_document *document = ks_save_document(world, NULL, NULL);
    cr_assert_eq(value_in(document, "Chest"), 44);
    ks_document_free(document);
}

Test(versions, a_redirect_takes_no_object_out_of_a_stored_cell)
{
    const ks_redirect redirect = { "A.Cart", "B.Cart", 1 };
    save_and_patch((ks_evolution){ .redirects = &redirect, .redirect_count = 1 });
    load_from(&save);
    enter("B");
    at("B.Cart")->value = 1000;
    place(NULL, "A");
    MUST(ks_partition_load(world, "A", NULL, NULL));
    cr_assert_eq(at("B.Cart")->value, 1000);
    ks_document *document = ks_save_document(world, NULL, NULL);
    cr_assert_eq(value_in(document, "A.Cart"), 6);
    ks_document_free(document);
}

/* The context is the path of an object to put in B. */
static void move_to_b(void *context, ks_document *document)
{
    const ks_item object = ks_document_find(document, context);
    if (object != KS_NO_ITEM)
        ks_document_move(document, object, ks_document_add(document, NULL, KS_NO_ITEM, "B"), NULL);
}

Test(versions, a_migration_takes_no_object_into_or_out_of_a_stored_cell)
{
    const ks_migration migration = { NULL, 1, move_to_b };
    save_and_patch(
        (ks_evolution){ &migration, .migration_count = 1, .context = (char[]){ "A.Cart" } });
    const ks_load_options chest = { .evolution.context = (char[]){ "Chest" } };
    MUST_FAIL(ks_load_memory(world, save.data, save.size, &chest, NULL), KS_ERROR_MIGRATION,
              "an object cannot move into a stored partition");
    load_from(&save);
    build_cell("A");
    MUST_FAIL(ks_partition_load(world, "A", NULL, NULL), KS_ERROR_MIGRATION,
              "B.Cart: a migration has put it outside the part of the world");
    cr_assert_eq(ks_partition_state_of(world, "A"), KS_PARTITION_STORED);
}

Test(versions, a_redirect_takes_no_object_into_a_stored_cell_inside_its_own)
{
    enter("R");
    at("R.Cart")->value = 44;
    enter("R.A");
    leave("R.A");
    leave("R");
    const ks_redirect redirect = { "R.Cart", "R.A.Wagon", 1 };
    save_and_patch((ks_evolution){ .redirects = &redirect, .redirect_count = 1 });
    load_from(&save);
    enter("R");
    cr_assert_eq(at("R.Cart")->value, 44);
}

/* The context is the name of an outer. */
static void add_chest(void *context, ks_document *document)
{
    ks_document_add(document, "Thing", ks_document_add(document, NULL, KS_NO_ITEM, context),
                    "Chest");
}

Test(versions, a_migration_adds_no_object_where_its_save_has_no_say)
{
    const ks_migration migration = { NULL, 1, add_chest };
    ks_buffer part = { 0 };
    const ks_save_options subtree = { .root = spawn(NULL, "Hero") };
    MUST(ks_save_memory(world, &part, &subtree, NULL));
    save_and_patch((ks_evolution){ &migration, .migration_count = 1, .context = (char[]){ "B" } });
    MUST_FAIL(ks_load_memory(world, save.data, save.size, NULL, NULL), KS_ERROR_MIGRATION,
              "an object cannot be added to a stored partition");
    MUST_FAIL(ks_load_memory(world, part.data, part.size, NULL, NULL), KS_ERROR_MIGRATION,
              "B.Chest: a migration has put it outside");
    ks_buffer_free(&part);
}

static void give_wallet(void *context, ks_document *document, ks_item item)
{
    (void)context;
    ks_document_add(document, "Thing", item, "Wallet");
}

static void give_wallets(void *context, ks_document *document)
{
    ks_document_each(document, "Thing", give_wallet, context);
}

Test(versions, a_migration_may_split_the_objects_of_a_cell_that_is_built_but_still_stored)
{
    enter("A")->value = 5;
    leave("A");
    build_cell("A");
    save_to(&save, NULL);
    const ks_migration migration = { NULL, 1, give_wallets };
    world_options.game_version = 1;
    world_options.evolution = (ks_evolution){ &migration, .migration_count = 1 };
    new_world();
    load_from(&save);
    cr_assert_eq(enter("A")->value, 5);
    cr_assert(ks_find(world, "A.Cart.Wallet"));
}
