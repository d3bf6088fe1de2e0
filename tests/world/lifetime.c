/* Spawning and destroying. */
#include "fixture.h"

SUITE(lifetime);

static void (*on_construct)(Bomb *bomb);
static void (*on_destruct)(Bomb *bomb);
static size_t destruct_count;

void bomb_construct(ks_world *in, Bomb *bomb)
{
    cr_assert(in == world && ks_object_type(in, bomb) == KS_TYPE_OF(Bomb));
    cr_assert_str_eq(bomb->note, "tick");
    if (on_construct)
        on_construct(bomb);
}

void bomb_destruct(ks_world *in, Bomb *bomb)
{
    cr_assert(in == world && ks_object_type(in, bomb) == KS_TYPE_OF(Bomb));
    cr_assert_str_eq(bomb->note, "tick");
    destruct_count++;
    if (on_destruct)
        on_destruct(bomb);
}

Test(lifetime, a_new_object_is_zero_but_for_its_defaults_even_in_reused_memory)
{
    Unit *old = SPAWN(Unit, NULL, NULL);
    old->gold = 9;
    ks_destroy(world, old);
    const Unit *unit = SPAWN(Unit, NULL, NULL);
    cr_assert(unit == old && unit->gold == 0 && unit->level == 0);
    cr_assert_str_eq(unit->title, "Nobody");
}

Test(lifetime, objects_are_aligned_and_have_the_defaults_of_their_bases)
{
    for (size_t i = 0; i < 100; i++) {
        const Mark2 *object = SPAWN(Mark2, NULL, NULL);
        cr_assert((uintptr_t)object % 64 == 0 && object->base.weight == 3);
    }
}

Test(lifetime, a_flexible_member_gets_no_more_elements_than_it_can_count)
{
    Line *line = ks_spawn_flexible(world, KS_TYPE_OF(Line), NULL, NULL, 255);
    cr_assert(line->size == 255 && line->letters[254] == 0);
    cr_assert_null(ks_spawn_flexible(world, KS_TYPE_OF(Line), NULL, NULL, 256));
    ASSERT_ERROR(KS_ERROR_ARGUMENT,
                 "Line has no flexible array member that can count 256 elements");
    cr_assert_null(ks_spawn_flexible(world, KS_TYPE_OF(Item), NULL, NULL, 1));
}

Test(lifetime, only_object_types_of_the_world_can_be_spawned)
{
    cr_assert_null(ks_spawn(world, &ks_type_i32, NULL, NULL));
    ASSERT_ERROR(KS_ERROR_SCHEMA,
                 "int32_t is not an object type of this world: mark it KS_TYPE and add its schema");
    cr_assert_null(ks_spawn(world, NULL, NULL, NULL));
}

Test(lifetime, destroying_takes_all_that_is_inside)
{
    Bomb *outer = SPAWN(Bomb, NULL, "A");
    SPAWN(Bomb, SPAWN(Unit, outer, NULL), NULL);
    const Item *bystander = SPAWN(Item, NULL, NULL);
    cr_assert_eq(ks_destroy(world, outer), KS_OK);
    cr_assert(destruct_count == 2 && ks_world_object_count(world) == 1);
    cr_assert(ks_next(world, NULL, NULL) == bystander && !ks_find(world, "A"));
    cr_assert_eq(ks_destroy(world, outer), KS_ERROR_NOT_FOUND);
}

static void destroy_neighbour(Bomb *bomb)
{
    const size_t before = ks_world_object_count(world);
    if (ks_object_type(world, bomb->neighbour))
        cr_assert_eq(ks_destroy(world, bomb->neighbour), KS_OK);
    cr_assert_eq(ks_world_object_count(world), before);
}

Test(lifetime, a_chain_reaction_runs_each_hook_once_and_needs_no_stack)
{
    Bomb *first = SPAWN(Bomb, NULL, NULL);
    Bomb *last = first;
    for (size_t i = 1; i < 20000; i++)
        last = last->neighbour = SPAWN(Bomb, NULL, NULL);
    last->neighbour = first;
    on_destruct = destroy_neighbour;
    ks_destroy(world, first);
    cr_assert(destruct_count == 20000 && ks_world_object_count(world) == 0);
}

Test(lifetime, an_inner_may_destroy_its_outer_as_it_goes)
{
    Bomb *outer = SPAWN(Bomb, NULL, NULL);
    Bomb *inner = SPAWN(Bomb, outer, NULL);
    inner->neighbour = outer;
    on_destruct = destroy_neighbour;
    ks_destroy(world, inner);
    cr_assert(destruct_count == 2 && ks_world_object_count(world) == 0);
}

static void leave_debris(Bomb *bomb)
{
    cr_assert_null(SPAWN(Unit, bomb, NULL));
    for (size_t i = 0; i < 100; i++)
        cr_assert(SPAWN(Unit, NULL, NULL));
}

Test(lifetime, a_destruct_hook_may_spawn_outside_its_object_even_as_the_world_ends)
{
    on_destruct = leave_debris;
    ks_destroy(world, SPAWN(Bomb, NULL, NULL));
    cr_assert_eq(ks_world_object_count(world), 100);
    SPAWN(Bomb, NULL, NULL);
    ks_world_free(world);
    world = NULL;
    cr_assert_eq(destruct_count, 2);
}

static void destroy_self(Bomb *bomb)
{
    ks_destroy(world, bomb);
}

Test(lifetime, a_construct_hook_that_destroys_its_object_fails_the_spawn)
{
    on_construct = destroy_self;
    cr_assert_null(SPAWN(Bomb, NULL, NULL));
    ASSERT_ERROR(KS_ERROR_HOST, "a construct hook destroyed the new Bomb");
    cr_assert(destruct_count == 1 && ks_world_object_count(world) == 0);
}

Test(lifetime, flags_can_be_set_if_they_are_known)
{
    Item *item = SPAWN(Item, NULL, NULL);
    cr_assert_eq(ks_object_set_flags(world, item, KS_OBJECT_PLACED), KS_OK);
    cr_assert_eq(ks_object_set_flags(world, item, 4), KS_ERROR_ARGUMENT);
    cr_assert_eq(ks_object_flags(world, item), KS_OBJECT_PLACED);
}

Test(lifetime, the_checking_mode_reports_a_stale_pointer_that_reuse_would_hide)
{
    ks_world_free(world);
    world = ks_world_new(&things_schema, &(ks_world_options){ .hold_freed_addresses = true });
    Unit *unit = SPAWN(Unit, NULL, "A");
    ks_destroy(world, unit->held = SPAWN(Item, NULL, NULL));
    cr_assert_neq(SPAWN(Item, NULL, NULL), unit->held);
    ks_buffer bytes = { 0 };
    ks_report report;
    ks_save_memory(world, &bytes, &(ks_save_options){ .filter = KS_FILTER_ALL }, &report);
    cr_assert_eq(report.note_count, 1);
    cr_assert_str_eq(report.notes[0].subject, "Unit.held");
    ks_report_free(&report);
    ks_buffer_free(&bytes);
}

Test(lifetime, an_allocator_that_can_only_release_is_refused)
{
    ks_error error;
    const ks_world_options options = { .allocator.release = counting_release, .error = &error };
    cr_assert_null(ks_world_new(NULL, &options));
    cr_assert_str_eq(error.message, "the allocator has a release, but no allocate");
}

static void *allocate_in_line(void *context, size_t size, size_t alignment)
{
    static _Alignas(64) char memory[1 << 16];
    size_t *used_size = context;
    const size_t start = (*used_size + alignment - 1) / alignment * alignment;
    *used_size = start + size;
    return *used_size <= sizeof memory ? memory + start : NULL;
}

Test(lifetime, an_arena_needs_no_release)
{
    size_t used_size = 0;
    const ks_allocator arena = { .allocate = allocate_in_line, .context = &used_size };
    ks_world *small = ks_world_new(NULL, &(ks_world_options){ .allocator = arena });
    ks_store *store = ks_store_open_memory(&(ks_store_options){ .allocator = arena }, NULL);
    cr_assert(small && store && used_size > 0);
    ks_store_close(store);
    ks_world_free(small);
}
