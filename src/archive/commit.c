/* The two ends of a load. */
#include "archive/reading.h"

#include "archive/hooks.h"
#include "archive/orphans.h"
#include "world/graves.h"
#include "world/journal.h"
#include "world/objects.h"
#include "world/parked.h"
#include "world/pools.h"

enum {
    PREFETCH_DISTANCE = 16
};

static const ksi_shape *staged_shape(const ksi_reading *r, const ksi_staged *staged)
{
    return r->types[r->archive->entries.items[staged->entry].type].shape;
}

static void clear_marks(ksi_reading *r)
{
    ks_world *world = r->world;
    size_t count = r->archive->entries.count;
    if (count > world->nodes.count / 8) {
        memset(world->marks, 0, world->nodes.count * sizeof *world->marks);
        return;
    }
    for (size_t i = 0; i <= count; i++) {
        uint32_t node = i < count ? r->nodes[i] : r->outer;
        for (; node != KSI_NONE && world->marks[node]; node = ksi_node_at(world, node)->outer)
            world->marks[node] = 0;
    }
}

/* A destruct hook that destroys what its object pointed to must not take what the load keeps. */
static void spare_queued(ksi_reading *r, bool spare_all)
{
    ks_world *world = r->world;
    for (size_t i = 0; i < world->doomed.count; i++) {
        ksi_node *node = ksi_node_at(world, world->doomed.items[i]);
        if ((spare_all || world->marks[world->doomed.items[i]]) &&
            !(node->flags & KSI_NODE_FORGOTTEN))
            node->flags &= (uint16_t)~KSI_NODE_DOOMED;
    }
}

static bool is_outermost_new(const ksi_reading *r, uint32_t node)
{
    uint32_t outer = ksi_node_at(r->world, node)->outer;
    return node && (outer == KSI_TOP || !ksi_reading_is_new(r, outer));
}

void ksi_reading_roll_back(ksi_reading *r)
{
    ks_world *world = r->world;
    r->report->object_count = r->report->spawned_count = 0;
    ksi_parked_free(world, r->parked);
    ksi_graves_free(world, r->graves);
    if (r->first_new == SIZE_MAX)
        return;
    clear_marks(r);
    for (size_t i = 0; i < r->leftovers.count; i++) {
        uint32_t root = r->leftovers.items[i];
        for (uint32_t node = root; node; node = ksi_tree_next_within(world, root, node, true))
            ksi_node_at(world, node)->flags &= (uint16_t) ~(KSI_NODE_DOOMED | KSI_NODE_HIDDEN);
    }
    world->phase = KSI_PHASE_HOOKS;
    ksi_objects_begin_destroying(world);
    for (size_t i = 0; i < r->staged.count; i++) {
        const ksi_staged *staged = &r->staged.items[i];
        ksi_node_at(world, r->nodes[staged->entry])->type = staged->old_type;
        ksi_stage_release(r, staged, staged_shape(r, staged));
    }
    for (size_t i = r->first_new; i < world->order.count; i++) {
        if (is_outermost_new(r, world->order.items[i]))
            ksi_objects_release(world, world->order.items[i]);
    }
    for (size_t i = world->order.count; i-- > r->first_new;) {
        if (is_outermost_new(r, world->order.items[i]))
            ksi_objects_remove(world, world->order.items[i]);
    }
    spare_queued(r, true);
    ksi_objects_end_destroying(world);
    for (size_t i = 0; i < world->families.count; i++)
        world->families.items[i].counter = r->counters[i];
    world->phase = KSI_PHASE_IDLE;
}

static void renew_slot(ksi_reading *r, const ksi_staged *staged)
{
    ks_world *world = r->world;
    uint32_t node = r->nodes[staged->entry];
    ksi_node *slot = ksi_node_at(world, node);
    slot->type = staged->old_type;
    if (!(slot->flags & KSI_NODE_VACANT))
        ksi_place_release(&world->heap, ksi_place_of(ksi_node_shape(world, node), slot->address));
    ksi_pools_vacate(world, node);
    /* All that could be missing is an owned default, which the stage replaces or the game never
     * saves. */
    (void)ksi_pools_occupy(world, node, staged_shape(r, staged));
}

static void swap_stages(ksi_reading *r)
{
    for (size_t i = 0; i < r->staged.count; i++) {
        const ksi_staged *staged = &r->staged.items[i];
        if (i + PREFETCH_DISTANCE < r->staged.count) {
            KSI_PREFETCH(staged[PREFETCH_DISTANCE].stage);
            KSI_PREFETCH(r->addresses[staged[PREFETCH_DISTANCE].entry + KSI_REFERENCE_FIRST]);
        }
        if (staged->renewed)
            renew_slot(r, staged);
        ksi_journals_touch(r->world, r->nodes[staged->entry]);
        ksi_stage_apply(r, staged);
    }
}

static void destroy_leftovers(ksi_reading *r, const ksi_extents *extents)
{
    ks_world *world = r->world;
    bool has_waiting = ksi_extents_null_early(extents, NULL);
    for (size_t i = 0; i < r->leftovers.count; i++)
        ksi_objects_release(world, r->leftovers.items[i]);
    for (size_t i = 0; i < r->leftovers.count; i++) {
        uint32_t root = r->leftovers.items[i];
        const ksi_node *self = ksi_node_at(world, root);
        bool is_stand_in = self->name.base == r->stand_in_base && (self->flags & KSI_NODE_HIDDEN);
        size_t before = world->object_count + ((self->flags & KSI_NODE_SLOT) != 0);
        if (self->flags & KSI_NODE_RELEASED)
            ksi_objects_remove(world, root);
        r->report->destroyed_count += is_stand_in ? 0 : before - world->object_count;
    }
    if (has_waiting)
        ksi_extents_null_late(extents);
}

static void tell_host_order(ksi_reading *r, const uint32_t *restored)
{
    ks_world *world = r->world;
    for (size_t i = 0; i < r->archive->entries.count; i++) {
        bool is_engines =
            restored[i] != KSI_NONE && !(ksi_node_at(world, restored[i])->flags &
                                         (KSI_NODE_OWN | KSI_NODE_FIXED | KSI_NODE_SLOT));
        if (is_engines)
            world->host.arrange(world->host.context, ksi_node_locate(world, restored[i]),
                                ksi_node_shape(world, restored[i])->type);
    }
}

/* `nodes` without the links and the dropped entries, which is usually `nodes` itself. */
static const uint32_t *list_restored(ksi_reading *r)
{
    const ksi_entries *entries = &r->archive->entries;
    if (entries->count == r->archive->object_count && !r->fates)
        return r->nodes;
    uint32_t *restored = ksi_arena_copy(&r->arena, r->nodes, entries->count, sizeof *restored);
    for (uint32_t i = 0; restored && i < entries->count; i++) {
        if (!ksi_entry_has_data(&entries->items[i]) || ksi_reading_dropped(r, i))
            restored[i] = KSI_NONE;
    }
    return restored;
}

/* Each that was spawned after the last was found came last in the order. */
static size_t count_ordered(const ksi_reading *r, const uint32_t *restored)
{
    size_t count = ksi_tree_ordered_count(r->world, restored, r->found_end);
    return count == r->found_end ? r->archive->entries.count : count;
}

static bool collect_extents(const ksi_reading *r, ksi_extents *extents)
{
    const ks_world *world = r->world;
    for (size_t i = 0; i < r->leftovers.count; i++)
        ksi_extents_add_tree(extents, r->leftovers.items[i]);
    for (size_t i = 0; world->registry.shapes.has_interior_pointers && i < r->staged.count; i++) {
        const ksi_staged *staged = &r->staged.items[i];
        ksi_extents_add_replaced(extents, r->nodes[staged->entry],
                                 world->families.items[staged->old_type].shape, staged->renewed);
    }
    return ksi_extents_seal(extents);
}

static ksi_load_outcome outcome_of(const ksi_reading *r)
{
    return (ksi_load_outcome){ r->archive,       r->nodes,
                               r->fates,         r->carried_sections,
                               r->has_absentees, r->outer,
                               r->name,          r->options->outer || r->options->name };
}

/* The point of no return. The objects from `ordered_count` on have to move in the order. */
static void apply(ksi_reading *r, const ksi_extents *extents, const uint32_t *restored,
                  size_t ordered_count)
{
    ks_world *world = r->world;
    const ksi_load_outcome outcome = outcome_of(r);
    const size_t count = r->archive->entries.count;
    if (r->archive->manifest.scope == KSI_SCOPE_WORLD)
        ksi_journals_close(world);
    ksi_arena_absorb(&world->arena, &r->kept);
    ksi_tree_arrange(world, restored + ordered_count, count - ordered_count);
    world->phase = KSI_PHASE_HOOKS;
    ksi_objects_begin_destroying(world);
    ksi_parking_resolve(r);
    swap_stages(r);
    ksi_parking_commit(r);
    ksi_placed_commit(r);
    destroy_leftovers(r, extents);
    if (world->host.arrange && (ordered_count < count || r->leftovers.count > 0))
        tell_host_order(r, restored);
    spare_queued(r, false);
    clear_marks(r);
    r->request.commit(r->request.context, &outcome);
    ksi_objects_end_destroying(world);
    world->phase = KSI_PHASE_IDLE;
    ksi_world_locate_all(world);
    r->request.settle(r->request.context, &outcome);
    if (world->load_watcher.restored)
        world->load_watcher.restored(world->load_watcher.context, restored, count);
    if (ksi_world_has_hooks(world, KSI_TRAIT_AFTER_LOAD))
        ksi_hooks_run(world, restored, count, KSI_TRAIT_AFTER_LOAD, r->filter, 0);
}

static bool prepare_watcher(const ksi_load_watcher *watcher)
{
    return !watcher->reserve || watcher->reserve(watcher->context);
}

void ksi_reading_commit(ksi_reading *r)
{
    ksi_extents extents = { r->world, .filter = r->filter };
    ksi_parking_prepare(r);
    ksi_placed_prepare(r);
    const uint32_t *restored = list_restored(r);
    size_t count = r->archive->entries.count;
    size_t ordered_count = restored ? count_ordered(r, restored) : count;
    if (!restored || !collect_extents(r, &extents) || !prepare_watcher(&r->world->load_watcher) ||
        (ordered_count < count && !ksi_tree_reserve_moves(r->world)))
        ksi_fail_memory(r->error);
    const ksi_load_outcome outcome = outcome_of(r);
    if (ksi_ok(r->error))
        r->request.prepare(r->request.context, &outcome, r->error);
    if (restored && ksi_ok(r->error))
        apply(r, &extents, restored, ordered_count);
    ksi_extents_free(&extents);
}
