/* An ECS whose storage moves at every spawn and destroy, so that any address that Keepsake held on
 * to is a use after free. An entity is an Actor and its component a Crate. */
#include "fixture.h"

#include <stdlib.h>

typedef struct row {
    union {
        Actor actor;
        Crate crate;
    } as;
    const ks_type *type;
    uint64_t id;
    uint64_t outer; /* 0 for none */
    char name[8];
} row;

static row *rows;
static size_t row_count;
static uint64_t last_id;
static size_t spawns_until_failure;

static void close_rows(void)
{
    fixture_close();
    for (size_t i = 0; i < row_count; i++) {
        if (rows[i].type == KS_TYPE_OF(Crate))
            free(rows[i].as.crate.label);
    }
    free(rows);
}

TestSuite(moving, .fini = close_rows);

static void move_rows(void)
{
    row *moved = calloc(row_count + 1, sizeof *moved);
    for (size_t i = 0; moved && i < row_count; i++)
        moved[i] = rows[i];
    free(rows);
    rows = moved;
}

static void *locate(void *context, uint64_t id, const ks_type *type)
{
    (void)context, (void)type;
    for (size_t i = 0; i < row_count; i++) {
        if (rows[i].id == id)
            return &rows[i];
    }
    return NULL;
}

static void enumerate(void *context, ks_world *world)
{
    for (row *each = rows; each < rows + row_count; each++)
        ks_list(world, &(ks_object){ each, each->type, locate(context, each->outer, NULL),
                                     each->name, 0, each->id });
}

static void *spawn_row(void *context, ks_spawn_request *request)
{
    (void)context;
    if (spawns_until_failure && --spawns_until_failure == 0)
        return NULL;
    row added = { .type = request->type,
                  .id = request->id = ++last_id,
                  .outer = request->outer ? ((row *)request->outer)->id : 0 };
    ks_name_text(request->name, added.name, sizeof added.name);
    move_rows();
    rows[row_count] = added;
    return &rows[row_count++];
}

static void swap_and_pop(void *context, void *object, const ks_type *type)
{
    (void)context, (void)type;
    *(row *)object = rows[--row_count];
    move_rows();
}

static void arrange(void *context, void *object, const ks_type *type)
{
    (void)context, (void)type;
    row moved = *(row *)object;
    for (row *each = object; each + 1 < rows + row_count; each++)
        each[0] = each[1];
    rows[row_count - 1] = moved;
}

static ks_world *open_ecs(void)
{
    move_rows();
    return open_host((ks_host){ .enumerate = enumerate,
                                .spawn = spawn_row,
                                .destroy = swap_and_pop,
                                .arrange = arrange,
                                .locate = locate });
}

/* An entity for each letter, whose crate weighs as much as the letter. */
static ks_world *populate(ks_world *world, const char *names)
{
    for (; *names; names++) {
        Actor *entity = spawn(world, KS_TYPE_OF(Actor), NULL, (char[]){ *names, '\0' });
        Crate *crate = spawn(world, KS_TYPE_OF(Crate), entity, "Crate");
        crate->weight = (unsigned char)*names;
        crate->label = copy_of(names);
    }
    return world;
}

static void assert_rows(const char *names)
{
    char actual[16] = "";
    for (size_t i = 0; i < row_count; i += 2) {
        actual[i / 2] = rows[i].name[0];
        cr_assert_eq(rows[i + 1].outer, rows[i].id);
        cr_assert_eq(rows[i + 1].as.crate.weight, rows[i].name[0]);
    }
    cr_assert_str_eq(actual, names);
}

Test(moving, values_reach_components_that_moved_while_others_were_spawned)
{
    save(populate(open_world(), "abc"));
    load(open_ecs());
    assert_rows("abc");
    cr_assert_str_eq(rows[1].as.crate.label, "abc");
}

Test(moving, pointers_resolve_to_where_their_targets_are_after_the_last_spawn)
{
    ks_world *world = populate(open_world(), "abc");
    ((Actor *)find(world, "c"))->target = find(world, "a");
    save(world);
    load(open_ecs());
    cr_assert_eq(rows[4].as.actor.target, &rows[0].as.actor);
}

Test(moving, lookups_follow_the_storage)
{
    ks_world *world = populate(open_ecs(), "ab");
    cr_assert_eq(find(world, "a.Crate"), &rows[1]);
    cr_assert_eq(ks_object_outer(world, &rows[1]), &rows[0]);
    assert_ok(world, ks_destroy(world, &rows[0]));
    assert_objects(world, "b b.Crate");
}

Test(moving, order_survives_in_a_used_world)
{
    save(populate(open_world(), "abc"));
    load(populate(open_ecs(), "xcya"));
    assert_rows("abc");
}

Test(moving, order_survives_when_destroying_a_leftover_reorders_the_storage)
{
    save(populate(open_world(), "abc"));
    load(populate(open_ecs(), "axbc"));
    assert_rows("abc");
}

Test(moving, a_refused_spawn_leaves_the_storage_as_it_was)
{
    save(populate(open_world(), "abc"));
    ks_world *world = populate(open_ecs(), "bx");
    spawns_until_failure = 4;
    cr_assert_eq(try_load(world, NULL), KS_ERROR_HOST);
    assert_rows("bx");
    cr_assert_str_eq(rows[1].as.crate.label, "bx");
    assert_objects(world, "b b.Crate x x.Crate");
}

Test(moving, objects_that_were_adopted_with_an_id_need_no_enumerate)
{
    save(populate(open_world(), "ab"));
    ks_world *world = open_host((ks_host){
        .spawn = spawn_row, .destroy = swap_and_pop, .arrange = arrange, .locate = locate });
    ks_spawn_request request = { .type = KS_TYPE_OF(Actor), .name = { "b", -1 } };
    void *entity = spawn_row(NULL, &request);
    assert_ok(world,
              ks_adopt(world, &(ks_object){ entity, request.type, NULL, "b", 0, request.id }));
    load(world);
    assert_rows("ab");
    cr_assert_eq(rows[2].id, request.id);
}

Test(moving, a_save_follows_pointers_to_where_the_engine_has_moved_their_targets)
{
    ks_world *world = populate(open_ecs(), "abc");
    save(world);
    move_rows();
    rows[0].as.actor.target = &rows[4].as.actor;
    save(world);
    world = open_world();
    load(world);
    cr_assert_eq(((Actor *)find(world, "a"))->target, find(world, "c"));
}

Test(moving, a_copy_can_be_loaded_into_an_outer_that_moves)
{
    ks_world *world = populate(open_ecs(), "ab");
    assert_ok(world, try_save(world, &(ks_save_options){ .root = find(world, "a") }));
    assert_ok(world, try_load(world, &(ks_load_options){ .outer = find(world, "b") }));
    assert_objects(world, "a a.Crate b b.Crate b.a b.a.Crate");
    cr_assert_eq(rows[4].outer, rows[2].id);
    cr_assert_eq(rows[5].as.crate.weight, 'a');
}

Test(moving, a_baseline_hashes_objects_where_a_load_has_left_them)
{
    save(populate(open_world(), "a"));
    ks_world *world = populate(open_ecs(), "z");
    ks_baseline *baseline = ks_baseline_new(world);
    assert_ok(world, try_load(world, &(ks_load_options){ .baseline = baseline }));
    ((Crate *)find(world, "a.Crate"))->weight = 0;
    assert_ok(world, try_save(world, &(ks_save_options){ .baseline = baseline }));
    cr_assert_eq(report.object_count, 1);
}

Test(moving, storage_may_move_between_the_steps_of_a_load)
{
    save(populate(open_world(), "abc"));
    ks_world *world = open_ecs();
    const ks_source source = { NULL, saved.data, saved.size };
    ks_task *task = ks_load_chain_begin(world, &source, 1, NULL);
    while (!ks_task_step(task, 0))
        move_rows();
    assert_ok(world, ks_task_end(task, NULL));
    assert_rows("abc");
}
