#include "fixture.h"

#include <stdlib.h>

TestSuite(pools, .fini = fixture_close);

enum {
    SLOT_COUNT = 4
};

static Crate before[SLOT_COUNT], after[SLOT_COUNT];

static bool has_weight(void *context, const void *slot)
{
    (void)context;
    return ((const Crate *)slot)->weight != 0;
}

static ks_pool crate_pool(Crate *slots)
{
    return (ks_pool){ .name = "crates",
                      .type = KS_TYPE_OF(Crate),
                      .slots = slots,
                      .count = SLOT_COUNT,
                      .in_use = has_weight };
}

static ks_world *world_with(ks_pool pool)
{
    ks_world *world = open_world();
    assert_ok(world, ks_world_add_pool(world, &pool));
    return world;
}

Test(pools, slot_numbers_survive)
{
    before[1] = (Crate){ .weight = 11, .next = &before[3] };
    before[3].weight = 33;
    save(world_with(crate_pool(before)));
    cr_assert_eq(report.object_count, 1 + 2, "the pool counts too");
    ks_world *world = world_with(crate_pool(after));
    load(world);
    assert_objects(world, "crates crates.1 crates.3");
    cr_assert_eq(after[0].weight, 0);
    cr_assert_eq(after[1].weight, 11);
    cr_assert_eq(after[1].next, &after[3]);
    cr_assert_eq(find(world, "crates.3"), &after[3]);
}

Test(pools, the_pool_is_an_object_apart_from_its_first_slot)
{
    before[0].weight = 1;
    ks_world *world = world_with(crate_pool(before));
    assert_objects(world, "crates crates.0");
    cr_assert_eq(ks_next_in(world, find(world, "crates"), NULL), &before[0]);
}

Test(pools, a_reference_to_a_dead_slot_survives)
{
    before[0] = (Crate){ .weight = 1, .next = &before[2] };
    save(world_with(crate_pool(before)));
    load(world_with(crate_pool(after)));
    cr_assert_eq(after[0].next, &after[2]);
    cr_assert_eq(after[2].weight, 0);
}

Test(pools, a_reference_to_a_slot_that_the_load_frees_survives)
{
    before[0] = (Crate){ .weight = 1, .next = &before[2] };
    ks_world *world = world_with(crate_pool(before));
    save(world);
    before[2].weight = 2;
    load(world);
    cr_assert_eq(before[0].next, &before[2]);
    cr_assert_eq(before[2].weight, 0);
}

Test(pools, a_load_zeroes_a_slot_that_was_taken_since_and_frees_what_it_owns)
{
    ks_world *world = world_with(crate_pool(before));
    save(world);
    before[2] = (Crate){ .weight = 2, .label = copy_of("new"), .drawn_at = 9 };
    load(world);
    cr_assert_eq(report.destroyed_count, 1);
    cr_assert_eq(before[2].weight, 0);
    cr_assert_null(before[2].label);
    cr_assert_eq(before[2].drawn_at, 0);
}

Test(pools, a_load_revives_a_slot_without_trusting_what_was_left_in_it)
{
    before[2] = (Crate){ .weight = 2, .label = copy_of("old"), .drawn_at = 9 };
    ks_world *world = world_with(crate_pool(before));
    save(world);
    free(before[2].label);
    before[2].weight = 0;
    load(world);
    cr_assert_eq(report.spawned_count, 1);
    cr_assert_eq(before[2].weight, 2);
    cr_assert_str_eq(before[2].label, "old");
    cr_assert_eq(before[2].drawn_at, 0);
    free(before[2].label);
}

Test(pools, a_slot_that_stays_in_use_keeps_its_unsaved_fields)
{
    before[2].weight = 2;
    ks_world *world = world_with(crate_pool(before));
    save(world);
    before[2] = (Crate){ .weight = 5, .drawn_at = 9 };
    load(world);
    cr_assert_eq(before[2].weight, 2);
    cr_assert_eq(before[2].drawn_at, 9);
}

Test(pools, without_an_in_use_test_every_slot_is_saved)
{
    ks_pool pool = crate_pool(before);
    pool.in_use = NULL;
    save(world_with(pool));
    cr_assert_eq(report.object_count, 1 + SLOT_COUNT);
}

static bool is_flagged(void *flags, const void *slot)
{
    return ((const bool *)flags)[(const Crate *)slot - before];
}

static void set_flagged(void *flags, void *slot, bool in_use)
{
    ((bool *)flags)[(Crate *)slot - before] = in_use;
}

Test(pools, set_in_use_keeps_flags_that_lie_outside_the_slots)
{
    static bool flags[SLOT_COUNT] = { true, true, false, false };
    ks_pool pool = crate_pool(before);
    pool.context = flags;
    pool.in_use = is_flagged;
    pool.set_in_use = set_flagged;
    ks_world *world = world_with(pool);
    save(world);
    flags[1] = false;
    flags[2] = true;
    load(world);
    cr_assert_arr_eq(flags, ((bool[]){ true, true, false, false }), sizeof flags);
}

Test(pools, a_pointer_one_past_the_end_and_one_into_a_slot_survive)
{
    before[1].weight = 1;
    ks_world *world = world_with(crate_pool(before));
    *(Cursor *)spawn(world, KS_TYPE_OF(Cursor), NULL, "cursor") =
        (Cursor){ before + SLOT_COUNT, &before[1].weight, NULL };
    save(world);
    world = world_with(crate_pool(after));
    load(world);
    const Cursor *cursor = find(world, "cursor");
    cr_assert_eq(cursor->end, after + SLOT_COUNT);
    cr_assert_eq(cursor->weight, &after[1].weight);
}

Test(pools, pointers_at_and_into_a_dead_slot_survive)
{
    ks_world *world = world_with(crate_pool(before));
    *(Cursor *)spawn(world, KS_TYPE_OF(Cursor), NULL, "cursor") =
        (Cursor){ &before[2], &before[1].weight, NULL };
    save(world);
    world = world_with(crate_pool(after));
    load(world);
    const Cursor *cursor = find(world, "cursor");
    cr_assert_eq(cursor->end, &after[2]);
    cr_assert_eq(cursor->weight, &after[1].weight);
}

Test(pools, a_smaller_pool_refuses_the_load_and_stays_as_it_was)
{
    before[0].weight = before[3].weight = 1;
    save(world_with(crate_pool(before)));
    after[1].weight = 7;
    ks_pool pool = crate_pool(after);
    pool.count = 2;
    ks_world *world = world_with(pool);
    cr_assert_eq(try_load(world, NULL), KS_ERROR_LOSS);
    assert_error(world, KS_ERROR_LOSS, "crates.3: its pool has no such slot");
    cr_assert_eq(after[0].weight, 0);
    cr_assert_eq(after[1].weight, 7);
    assert_objects(world, "crates crates.1");
}

Test(pools, a_pool_may_be_inside_an_object_and_a_slot_may_be_an_outer)
{
    ks_world *world = open_world();
    ks_pool pool = crate_pool(before);
    pool.outer = spawn(world, KS_TYPE_OF(Actor), NULL, "map");
    before[1].weight = 1;
    assert_ok(world, ks_world_add_pool(world, &pool));
    spawn(world, KS_TYPE_OF(Actor), &before[1], "mouse");
    save(world);
    before[1].weight = 0;
    load(world);
    assert_objects(world, "map map.crates map.crates.1 map.crates.1.mouse");
}

Test(pools, what_was_inside_a_freed_slot_is_not_saved)
{
    before[1].weight = 1;
    ks_world *world = world_with(crate_pool(before));
    spawn(world, KS_TYPE_OF(Actor), &before[1], "mouse");
    before[1].weight = 0;
    assert_ok(world, try_save(world, NULL));
    world = world_with(crate_pool(after));
    load(world);
    assert_objects(world, "crates");
}

Test(pools, a_pool_inside_a_global_is_saved_slot_by_slot)
{
    static Yard yard;
    ks_world *world = open_world();
    assert_ok(world, ks_world_add_global(world, KS_TYPE_OF(Yard), "yard", &yard));
    ks_pool pool = crate_pool(yard.crates);
    pool.outer = &yard;
    assert_ok(world, ks_world_add_pool(world, &pool));
    yard.crates[0] = (Crate){ .weight = 1, .next = &yard.crates[3] };
    yard.first = &yard.crates[0];
    save(world);
    yard = (Yard){ 0 };
    load(world);
    cr_assert_eq(yard.first, &yard.crates[0]);
    cr_assert_eq(yard.crates[0].next, &yard.crates[3]);
}

Test(pools, a_stride_below_the_size_of_the_type_is_refused)
{
    ks_pool pool = crate_pool(before);
    pool.stride = sizeof(Crate) - 1;
    ks_world *world = open_world();
    cr_assert_eq(ks_world_add_pool(world, &pool), KS_ERROR_ARGUMENT);
    assert_error(world, KS_ERROR_ARGUMENT, "stride");
}

typedef union any_token {
    Token token;
    Coin coin;
    Note note;
} any_token;

static bool is_token(void *context, const void *slot)
{
    (void)context;
    return ((const Token *)slot)->kind != TOKEN_FREE;
}

static ks_pool token_pool(any_token *slots)
{
    return (ks_pool){ .name = "tokens",
                      .type = KS_TYPE_OF(Token),
                      .slots = slots,
                      .count = 2,
                      .stride = sizeof *slots,
                      .in_use = is_token };
}

Test(pools, a_polymorphic_slot_gets_its_derived_type_back)
{
    static any_token first[2] = { [1].coin = { { TOKEN_COIN }, 50 } }, second[2];
    ks_world *world = world_with(token_pool(first));
    ((Cursor *)spawn(world, KS_TYPE_OF(Cursor), NULL, "cursor"))->token = &first[1].token;
    save(world);
    world = world_with(token_pool(second));
    load(world);
    cr_assert_eq(ks_object_type(world, &second[1]), KS_TYPE_OF(Coin));
    cr_assert_eq(second[1].coin.value, 50);
    cr_assert_eq(((Cursor *)find(world, "cursor"))->token, &second[1].token);
}

Test(pools, slots_that_have_changed_type_change_back)
{
    static any_token slots[2] = { { .coin = { { TOKEN_COIN }, 50 } } };
    slots[1].note = (Note){ { TOKEN_NOTE }, copy_of("IOU") };
    ks_world *world = world_with(token_pool(slots));
    save(world);
    any_token held = slots[0];
    slots[0] = slots[1];
    slots[1] = held;
    load(world);
    cr_assert_eq(slots[0].token.kind, TOKEN_COIN);
    cr_assert_eq(slots[0].coin.value, 50);
    cr_assert_str_eq(slots[1].note.text, "IOU");
    free(slots[1].note.text);
}

Test(pools, a_derived_type_that_overflows_its_slot_fails_the_save)
{
    static any_token slots[2];
    ks_pool pool = token_pool(slots);
    pool.stride = 0;
    ks_world *world = world_with(pool);
    slots[0].token.kind = TOKEN_COIN;
    cr_assert_eq(try_save(world, NULL), KS_ERROR_SCHEMA);
    assert_error(world, KS_ERROR_SCHEMA, "set the pool's stride");
}

static Yard yards[2];

static ks_world *world_with_yard(Yard *yard)
{
    ks_world *world =
        open_schema(&things_schema, &(ks_world_options){ .tracking = KS_TRACK_TOUCH });
    const ks_pool pool = crate_pool(yard->crates);
    assert_ok(world, ks_adopt(world, &(ks_object){ yard, KS_TYPE_OF(Yard), .name = "yard" }));
    assert_ok(world, ks_world_add_pool(world, &pool));
    yard->crates[0].weight = 1;
    return world;
}

static void change_yard(ks_world *world)
{
    ks_touch(world, &yards[0]);
    yards[0].first = &yards[0].crates[2];
    yards[0].crates[0].weight = 5;
}

Test(pools, a_touch_means_both_the_first_slot_and_the_struct_that_it_begins)
{
    carry_change(world_with_yard(&yards[0]), change_yard, world_with_yard(&yards[1]));
    cr_assert(yards[1].first == &yards[1].crates[2] && yards[1].crates[0].weight == 5);
}

Test(pools, a_call_that_needs_one_object_refuses_an_address_of_two)
{
    ks_world *world = world_with_yard(&yards[0]);
    cr_assert_eq(ks_partition_unload(world, &yards[0], NULL, NULL), KS_ERROR_ARGUMENT);
    assert_error(world, KS_ERROR_ARGUMENT, "both a slot and another object begin at");
    size_t count = 0;
    for (void *object = NULL; count < 9 && (object = ks_next(world, object, NULL)); count++)
        ks_next_in(world, object, NULL);
    cr_assert_eq(count, 3, "the yard, the pool and its slot");
    assert_ok(world, ks_forget(world, &yards[0]));
    assert_objects(world, "crates crates.0");
}

Test(pools, the_address_of_a_vacant_slot_means_the_struct_that_it_begins)
{
    ks_world *world = world_with_yard(&yards[0]);
    yards[0].crates[0].weight = 0;
    spawn(world, KS_TYPE_OF(Thinker), &yards[0], "inner");
    cr_assert(ks_find(world, "yard.inner"));
}

static void list_first_crate(void *yard, ks_world *world)
{
    ks_list(world, &(ks_object){ ((Yard *)yard)->crates, KS_TYPE_OF(Crate), .name = "crate" });
}

static ks_world *world_with_global(Yard *yard)
{
    const ks_world_options options = { .host = { .context = yard, .enumerate = list_first_crate },
                                       .tracking = KS_TRACK_TOUCH };
    ks_world *world = open_schema(&things_schema, &options);
    assert_ok(world, ks_world_add_global(world, KS_TYPE_OF(Yard), "yard", yard));
    return world;
}

static void change_global(ks_world *world)
{
    ks_touch(world, &yards[0]);
    yards[0].first = yards[0].crates;
    yards[0].crates[0].weight = 8;
}

Test(pools, a_touch_means_both_a_global_and_a_listed_object_that_begins_it)
{
    carry_change(world_with_global(&yards[0]), change_global, world_with_global(&yards[1]));
    cr_assert(yards[1].first == yards[1].crates && yards[1].crates[0].weight == 8);
}
