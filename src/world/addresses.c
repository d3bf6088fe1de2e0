#include "world/addresses.h"

/* How many regions begin at or before `address`. It takes no branch that a processor would guess
 * wrong. */
static size_t regions_up_to(const ks_world *world, const void *address)
{
    size_t low = 0;
    for (size_t count = world->regions.count; count > 0;) {
        size_t half = count / 2;
        bool before = (uintptr_t)world->regions.items[low + half]->base <= (uintptr_t)address;
        low += (count - half) & (0 - (size_t)before);
        count = half;
    }
    return low;
}

bool ksi_regions_add(ks_world *world, ksi_region *region)
{
    if (!KSI_RESERVE(&world->allocator, &world->regions, world->regions.count + 1))
        return false;
    size_t at = regions_up_to(world, region->base);
    ksi_region **regions = world->regions.items;
    memmove(regions + at + 1, regions + at, (world->regions.count++ - at) * sizeof(void *));
    regions[at] = region;
    return true;
}

void ksi_regions_remove(ks_world *world, const ksi_region *region)
{
    ksi_region **regions = world->regions.items;
    for (size_t at = 0; at < world->regions.count; at++) {
        if (regions[at] == region)
            memmove(regions + at, regions + at + 1, (--world->regions.count - at) * sizeof(void *));
    }
}

ksi_region *ksi_regions_find(const ks_world *world, const void *address)
{
    size_t count = regions_up_to(world, address);
    ksi_region *region = count ? world->regions.items[count - 1] : NULL;
    return region && ksi_region_holds(region, address) ? region : NULL;
}

static size_t hash_node(const void *world, uint32_t node)
{
    return ksi_address_hash(ksi_node_at(world, node)->address);
}

static bool needs_mapping(const ks_world *world, uint32_t node)
{
    const ksi_node *self = ksi_node_at(world, node);
    if (!node || (self->flags & KSI_NODE_MAPPED))
        return false;
    const ksi_region *region = ksi_regions_find(world, self->address);
    return !region || *ksi_region_node(region, self->address) != node;
}

bool ksi_addresses_update(ks_world *world)
{
    ksi_chains *map = &world->address_map;
    for (; world->mapped_count < world->order.count; world->mapped_count++) {
        uint32_t node = world->order.items[world->mapped_count];
        if (!needs_mapping(world, node))
            continue;
        /* The first of many makes room for all, rather than rehash them again and again. */
        size_t count = map->count ? 1 : world->order.count - world->mapped_count;
        if (!ksi_chains_reserve(map, &world->allocator, map->count + count, world->nodes.count,
                                hash_node, world))
            return false;
        ksi_chains_insert(map, hash_node(world, node), node);
        ksi_node_at(world, node)->flags |= KSI_NODE_MAPPED;
    }
    return true;
}

void ksi_addresses_drop(ks_world *world, uint32_t node)
{
    ksi_node *self = ksi_node_at(world, node);
    if (self->flags & KSI_NODE_MAPPED)
        ksi_chains_remove(&world->address_map, hash_node(world, node), node);
    self->flags &= (uint16_t)~KSI_NODE_MAPPED;
}

void ksi_addresses_move(ks_world *world, uint32_t node, void *address)
{
    ksi_node *self = ksi_node_at(world, node);
    bool mapped = self->flags & KSI_NODE_MAPPED;
    if (self->address == address)
        return;
    if (mapped)
        ksi_chains_remove(&world->address_map, hash_node(world, node), node);
    self->address = address;
    if (mapped)
        ksi_chains_insert(&world->address_map, hash_node(world, node), node);
    else if (self->position < world->mapped_count)
        world->mapped_count = self->position;
}

static bool is_match(const ks_world *world, uint32_t node, uintptr_t address,
                     const ksi_shape *target, size_t offset)
{
    const ksi_node *self = ksi_node_at(world, node);
    return node && (uintptr_t)self->address == address && !(self->flags & KSI_NODE_FORGOTTEN) &&
           ksi_shape_base_offset(ksi_node_shape(world, node), target) == (ptrdiff_t)offset;
}

/* The object that begins `offset` bytes before `pointer`, and has a `target` there. */
static uint32_t find_around(const ks_world *world, const void *pointer, const ksi_shape *target,
                            size_t offset)
{
    uintptr_t address = (uintptr_t)pointer - offset;
    const void *start = ksi_load_pointer(&address);
    const ksi_region *region = ksi_regions_find(world, start);
    uint32_t node = region ? *ksi_region_node(region, start) : 0;
    if (is_match(world, node, address, target, offset))
        return node;
    for (node = ksi_chains_first(&world->address_map, ksi_address_hash(start)); node;
         node = world->address_map.next.items[node]) {
        if (is_match(world, node, address, target, offset))
            return node;
    }
    for (size_t i = world->mapped_count; i < world->order.count; i++) {
        if (is_match(world, world->order.items[i], address, target, offset))
            return world->order.items[i];
    }
    return 0;
}

uint32_t ksi_addresses_find(const ks_world *world, const void *pointer, const ksi_shape *target)
{
    uint32_t node = find_around(world, pointer, target, 0);
    for (size_t i = 0; !node && target && i < target->variant_count; i++) {
        if (target->variants[i].offset)
            node = find_around(world, pointer, target, target->variants[i].offset);
    }
    return node;
}

static uint32_t lower_match(const ks_world *world, const void *address, uint32_t after,
                            uint32_t node, uint32_t least)
{
    const bool is_lower = node > after && (!least || node < least);
    return is_lower && is_match(world, node, (uintptr_t)address, NULL, 0) ? node : least;
}

uint32_t ksi_addresses_next(const ks_world *world, const void *address, uint32_t after)
{
    const ksi_region *region = ksi_regions_find(world, address);
    uint32_t least =
        lower_match(world, address, after, region ? *ksi_region_node(region, address) : 0, 0);
    for (uint32_t node = ksi_chains_first(&world->address_map, ksi_address_hash(address)); node;
         node = world->address_map.next.items[node])
        least = lower_match(world, address, after, node, least);
    for (size_t i = world->mapped_count; i < world->order.count; i++)
        least = lower_match(world, address, after, world->order.items[i], least);
    return least;
}

static bool may_move(const ks_world *world, uint32_t node)
{
    unsigned still = KSI_NODE_OWN | KSI_NODE_FIXED | KSI_NODE_SLOT | KSI_NODE_FORGOTTEN;
    return world->host.locate && node != KSI_TOP && !(ksi_node_at(world, node)->flags & still);
}

char *ksi_node_locate(ks_world *world, uint32_t node)
{
    if (may_move(world, node)) {
        void *address = world->host.locate(world->host.context, world->ids[node],
                                           ksi_node_shape(world, node)->type);
        if (!address)
            return NULL;
        ksi_addresses_move(world, node, address);
    }
    return ksi_node_at(world, node)->address;
}

void ksi_world_locate_all(ks_world *world)
{
    for (size_t i = 0; world->host.locate && i < world->order.count; i++)
        ksi_node_locate(world, world->order.items[i]);
}

uint32_t ksi_world_node_of(ks_world *world, const void *object)
{
    if (!object)
        return 0;
    ksi_addresses_update(world);
    uint32_t node = ksi_addresses_find(world, object, NULL);
    if (!world->host.locate || world->phase == KSI_PHASE_FROZEN ||
        (node && ksi_node_locate(world, node) == object))
        return node;
    ksi_world_locate_all(world);
    node = ksi_addresses_find(world, object, NULL);
    return node && ksi_node_locate(world, node) == object ? node : 0;
}
