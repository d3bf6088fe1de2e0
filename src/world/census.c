#include "world/census.h"

#include "world/changes.h"
#include "world/graves.h"
#include "world/objects.h"
#include "world/pools.h"

#include <stdlib.h>

/* One object that the host has listed. */
typedef struct record {
    void *address;
    void *outer;
    const ksi_shape *shape;
    uint64_t id;
    ksi_name name; /* its base is KSI_NONE if it was given none */
    uint32_t flags;
    uint32_t node;    /* 0 until it is settled */
    uint32_t waiting; /* the record inside it that is settled next, plus one */
} record;

typedef struct ksi_census {
    ks_world *world;
    KSI_ARRAY(record) records;
    record **by_address;
    KSI_ARRAY(uint32_t) settled; /* their nodes, outers first; each is marked meanwhile */
    ks_error *error;
} ksi_census;

ks_status ks_list(ks_world *world, const ks_object *object)
{
    ksi_census *census = world->census;
    if (!census)
        return ksi_world_fail(world, KS_ERROR_ARGUMENT,
                              "ks_list is for the host's enumerate: use ks_adopt");
    if (!object || !object->address || !object->type ||
        (object->flags & ~(unsigned)KSI_NODE_PUBLIC))
        return ksi_fail(census->error, KS_ERROR_ARGUMENT,
                        "ks_list: it needs an address, a type and valid flags");
    record listed = { object->address,
                      object->outer,
                      ksi_object_real_shape(world, object->address, object->type, census->error),
                      object->id,
                      { KSI_NONE, 0 },
                      .flags = object->flags };
    if (object->name && ksi_tree_intern(world, object->name, &listed.name) != KS_OK)
        ksi_fail(census->error, world->error.status, "%s", world->error.message);
    if (ksi_ok(census->error) && !KSI_PUSH(&world->allocator, &census->records, listed))
        ksi_fail_memory(census->error);
    return census->error->status;
}

static int compare_records(const void *a, const void *b)
{
    const record *first = *(record *const *)a;
    const record *second = *(record *const *)b;
    if (first->address != second->address)
        return (uintptr_t)first->address < (uintptr_t)second->address ? -1 : 1;
    return (first > second) - (first < second);
}

/* The first record at `address` but for `except`: an inner may be its outer's first member. */
static record *find_record(const ksi_census *census, const void *address, const record *except)
{
    size_t low = 0;
    for (size_t high = census->records.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if ((uintptr_t)census->by_address[middle]->address < (uintptr_t)address)
            low = middle + 1;
        else
            high = middle;
    }
    low += low < census->records.count && census->by_address[low] == except;
    return low < census->records.count && census->by_address[low]->address == address
               ? census->by_address[low]
               : NULL;
}

static bool is_unclaimed(const ks_world *world, uint32_t node)
{
    return (ksi_node_at(world, node)->flags & KSI_NODE_LISTED) && !world->marks[node];
}

/* The node that stood for this object until now, or 0 with the name for a new one. */
static uint32_t find_node(ksi_census *census, record *listed, uint32_t outer)
{
    ks_world *world = census->world;
    if (listed->name.base != KSI_NONE)
        return ksi_tree_find(world, outer, listed->name);
    ksi_addresses_update(world);
    uint32_t node = ksi_addresses_find(world, listed->address, listed->shape);
    if (node && is_unclaimed(world, node) && ksi_node_at(world, node)->outer == outer)
        return node;
    if (node && !is_unclaimed(world, node))
        return node;
    if (ksi_tree_make_name(world, listed->shape->number, outer, &listed->name) != KS_OK)
        ksi_fail_memory(census->error);
    return 0;
}

static void fail_duplicate(const ksi_census *census, const record *listed, uint32_t node)
{
    const ks_world *world = census->world;
    const ksi_node *twin = ksi_node_at(world, node);
    char path[256];
    ksi_tree_describe_in(world, twin->outer, twin->name, path);
    if (twin->address == listed->address) {
        ksi_fail(census->error, KS_ERROR_DUPLICATE,
                 "%s: the host lists an object that is in the world already", path);
    } else {
        ksi_fail(census->error, KS_ERROR_DUPLICATE,
                 "%s: two objects have this path, the %s at %p and the %s at %p: rename one", path,
                 ksi_node_shape(world, node)->type->name, (void *)twin->address,
                 listed->shape->type->name, listed->address);
    }
}

static void settle(ksi_census *census, record *listed, uint32_t outer)
{
    ks_world *world = census->world;
    uint32_t node = find_node(census, listed, outer);
    if (node && !is_unclaimed(world, node))
        fail_duplicate(census, listed, node);
    if (!ksi_ok(census->error))
        return;
    if (!node)
        node = ksi_tree_add(world, outer, listed->name, listed->shape->number, KSI_NODE_LISTED,
                            listed->address);

    unsigned flags = ksi_node_at(world, node)->flags & ~(unsigned)KSI_NODE_PUBLIC;
    ksi_changes_recast(world, node, flags | listed->flags, listed->shape->number);
    if (ksi_node_at(world, node)->address != listed->address)
        ksi_journals_touch(world, node);
    ksi_addresses_move(world, node, listed->address);
    ksi_node_stamp(listed->shape, listed->address, node);
    if (world->ids)
        world->ids[node] = listed->id;
    world->marks[node] = 1;
    listed->node = census->settled.items[census->settled.count++] = node;
}

/* The node of an outer that the host did not list. */
static uint32_t find_other_outer(ksi_census *census, const record *listed)
{
    ks_world *world = census->world;
    ksi_addresses_update(world);
    uint32_t node = listed->outer ? ksi_addresses_find(world, listed->outer, NULL) : KSI_TOP;
    bool usable =
        node && !ksi_pool_at(world, node) && !(ksi_node_at(world, node)->flags & KSI_NODE_LISTED);
    if (listed->outer && !usable) {
        ksi_fail(census->error, KS_ERROR_NOT_FOUND,
                 "the outer of the %s at %p is not an object: list it too",
                 listed->shape->type->name, listed->address);
    }
    return node;
}

/* Climbs to the first outer that is settled, leaving a trail, and settles on the way back down. */
static void settle_with_outers(ksi_census *census, record *first)
{
    record *listed = first;
    record *outer = find_record(census, listed->outer, listed);
    for (; outer && !outer->node; outer = find_record(census, listed->outer, listed)) {
        if (outer->waiting || outer == first) {
            ksi_fail(census->error, KS_ERROR_ARGUMENT, "the %s at %p is inside itself",
                     outer->shape->type->name, outer->address);
            return;
        }
        outer->waiting = (uint32_t)(listed - census->records.items) + 1;
        listed = outer;
    }
    settle(census, listed, outer ? outer->node : find_other_outer(census, listed));
    while (listed->waiting && ksi_ok(census->error)) {
        outer = listed;
        listed = &census->records.items[listed->waiting - 1];
        settle(census, listed, outer->node);
    }
}

static void settle_all(ksi_census *census)
{
    ks_world *world = census->world;
    size_t count = census->records.count;
    census->by_address = ksi_allocate(&world->allocator, count, sizeof(void *));
    if (!census->by_address || !KSI_RESERVE(&world->allocator, &census->settled, count) ||
        !ksi_tree_reserve(world, count)) {
        ksi_fail_memory(census->error);
        return;
    }
    for (size_t i = 0; i < count; i++)
        census->by_address[i] = &census->records.items[i];
    qsort(census->by_address, count, sizeof(void *), compare_records);
    for (size_t i = 0; i < count && ksi_ok(census->error); i++) {
        if (!census->records.items[i].node)
            settle_with_outers(census, &census->records.items[i]);
    }
    size_t ordered_count =
        ksi_tree_ordered_count(world, census->settled.items, census->settled.count);
    if (!ksi_ok(census->error) || ordered_count == count)
        return;
    if (ksi_tree_reserve_moves(world))
        ksi_tree_arrange(world, census->settled.items + ordered_count, count - ordered_count);
    else
        ksi_fail_memory(census->error);
}

/* All are disowned before any hook runs, since the engine may have freed them. */
static void forget_unlisted(ks_world *world, ks_error *error)
{
    size_t end = world->order.count;
    for (size_t i = 0; i < end; i++) {
        uint32_t node = world->order.items[i];
        if (is_unclaimed(world, node) && !is_unclaimed(world, ksi_node_at(world, node)->outer) &&
            !ksi_graves_dig(world, node)) {
            ksi_fail_memory(error);
            return;
        }
    }
    for (size_t i = 0; i < end; i++) {
        uint32_t node = world->order.items[i];
        if (is_unclaimed(world, node) && !(ksi_node_at(world, node)->flags & KSI_NODE_FORGOTTEN))
            ksi_objects_disown(world, node);
    }
    for (size_t i = 0; i < end; i++) {
        uint32_t node = world->order.items[i];
        if (ksi_node_at(world, node)->flags & KSI_NODE_FORGOTTEN)
            ksi_objects_destroy(world, node);
    }
}

static void look_for_shared_addresses(const ksi_census *census)
{
    ks_world *world = census->world;
    for (size_t i = 1; i < census->records.count; i++)
        world->shares_addresses |=
            census->by_address[i - 1]->address == census->by_address[i]->address;
    for (size_t i = 0; i < world->order.count && !world->shares_addresses; i++) {
        const uint32_t node = world->order.items[i];
        const ksi_node *self = ksi_node_at(world, node);
        world->shares_addresses =
            node && !(self->flags & KSI_NODE_LISTED) && find_record(census, self->address, NULL);
    }
}

static void take_census(ks_world *world, ks_error *error)
{
    ksi_census census = { .world = world, .error = error };
    world->census = &census;
    world->phase = KSI_PHASE_LISTING;
    world->host.enumerate(world->host.context, world);
    world->census = NULL;
    world->phase = KSI_PHASE_IDLE;
    if (ksi_ok(error))
        settle_all(&census);
    if (ksi_ok(error))
        look_for_shared_addresses(&census);
    world->phase = KSI_PHASE_HOOKS;
    if (ksi_ok(error))
        forget_unlisted(world, error);
    world->phase = KSI_PHASE_IDLE;

    for (size_t i = 0; i < census.settled.count; i++)
        world->marks[census.settled.items[i]] = 0;
    ksi_release(&world->allocator, census.records.items);
    ksi_release(&world->allocator, census.by_address);
    ksi_release(&world->allocator, census.settled.items);
}

void ksi_world_refresh(ks_world *world, ks_error *error)
{
    ksi_pools_refresh(world, error);
    if (world->host.enumerate && ksi_ok(error))
        take_census(world, error);
    ksi_world_locate_all(world);
}

ks_status ks_world_refresh(ks_world *world)
{
    ks_error error;
    ksi_error_clear(&error);
    if (ksi_world_allow(world, KSI_PHASE_IDLE, "ks_world_refresh") != KS_OK)
        return KS_ERROR_BUSY;
    ksi_world_refresh(world, &error);
    return ksi_world_keep_error(world, &error);
}
