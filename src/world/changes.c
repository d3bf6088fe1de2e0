#include "world/changes.h"

#include "world/addresses.h"
#include "world/parked.h"
#include "world/tree.h"

#include <keepsake/delta.h>

enum {
    COPIED_LINE_COUNT = 6
};

static void touch_all(ks_world *world, const void *address)
{
    if (!ksi_world_node_of(world, address))
        return;
    for (uint32_t node = 0; (node = ksi_addresses_next(world, address, node));)
        ksi_changes_touch(world, node);
}

void ks_touch(ks_world *world, const void *object)
{
    if (!object || !(world->journals || world->capture.keep_values))
        return;
    if (KSI_UNLIKELY(world->shares_addresses)) {
        touch_all(world, object);
        return;
    }
    /* A capture is about to copy the object, whose size is known only once its node has arrived. */
    if (world->capture.keep_values)
        ksi_prefetch_lines(object, KSI_CACHE_LINE_SIZE, COPIED_LINE_COUNT);
    uint32_t node = ksi_addresses_find_stamped(world, object);
    node = node ? node : ksi_addresses_find_usual(world, object);
    node = node ? node : ksi_world_node_of(world, object);
    if (node)
        ksi_changes_touch(world, node);
}

void ksi_changes_displace(ks_world *world, uint32_t root)
{
    /* The capture may complete at any point. */
    for (uint32_t node = root; node && world->capture.keep_node;
         node = ksi_tree_next_within(world, root, node, true))
        world->capture.keep_node(world->capture.context, node);
}

void ksi_changes_recast(ks_world *world, uint32_t node, unsigned flags, uint32_t type)
{
    ksi_node *self = ksi_node_at(world, node);
    if (self->flags == flags && self->type == type)
        return;
    if (world->capture.keep_node)
        world->capture.keep_node(world->capture.context, node);
    bool was_left_out = ksi_node_is_left_out(world, node);
    bool is_left_out =
        ksi_is_left_out(world, &(ksi_node){ .type = (uint16_t)type, .flags = (uint16_t)flags });
    if (is_left_out && !was_left_out)
        ksi_journals_remove(world, node);
    else if (was_left_out && !is_left_out)
        ksi_journals_insert(world, node);
    ksi_journals_touch(world, node);
    if (type != self->type || (flags & KSI_NODE_VACANT)) {
        ksi_parked_clear(world, node);
        flags &= ~(unsigned)KSI_NODE_CARRYING;
    }
    self->flags = (uint16_t)flags;
    self->type = (uint16_t)type;
}
