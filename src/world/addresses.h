/* Finds the object at an address, without reading what is there. Regions answer by arithmetic. The
 * rest are in a hash table that is brought up to date only when asked, so that a load need not pay
 * for it. */
#ifndef KSI_WORLD_ADDRESSES_H
#define KSI_WORLD_ADDRESSES_H

#include "base/hash.h"
#include "world/world.h"

bool ksi_regions_add(ks_world *world, ksi_region *region);
void ksi_regions_remove(ks_world *world, const ksi_region *region);
/* The region that holds `address`, or NULL. */
ksi_region *ksi_regions_find(const ks_world *world, const void *address);

static inline bool ksi_region_holds(const ksi_region *region, const void *address)
{
    return (uintptr_t)address - (uintptr_t)region->base < region->size;
}

/* Where a region keeps the node of the slot around `address`. */
static inline uint32_t *ksi_region_node(const ksi_region *region, const void *address)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): one that holds an address has a stride */
    return &region->nodes[((uintptr_t)address - (uintptr_t)region->base) / region->stride];
}

static inline bool ksi_addresses_are_current(const ks_world *world)
{
    return world->mapped_count == world->order.count;
}

/* False when out of memory; lookups are then slow, but right. */
bool ksi_addresses_update(ks_world *world);
void ksi_addresses_drop(ks_world *world, uint32_t node);
/* Gives a node that lies in no region another address. */
void ksi_addresses_move(ks_world *world, uint32_t node, void *address);

/* Neighbours in memory get neighbouring buckets: a save looks them up together. */
static inline size_t ksi_address_hash(const void *address)
{
    uintptr_t bits = (uintptr_t)address;
    return (size_t)(ksi_hash_number(bits >> 14) >> 32) + ((bits & 0x3FFF) >> 5);
}

/* Where a map that is not empty keeps its first node for `address`, which is usually the one. */
static inline const uint32_t *ksi_addresses_bucket(const ks_world *world, const void *address)
{
    return &world->address_map
                .heads[ksi_address_hash(address) & (world->address_map.head_count - 1)];
}

/* The node whose object, seen as a `target`, is at `pointer`; or 0. NULL stands for any type. It
 * changes nothing, so several threads may look at once. */
uint32_t ksi_addresses_find(const ks_world *world, const void *pointer, const ksi_shape *target);

/* The same for any type, or 0 if it is in no region and not in the map, or might have moved. */
static inline uint32_t ksi_addresses_find_usual(const ks_world *world, const void *object)
{
    const ksi_region *region = world->regions.count ? ksi_regions_find(world, object) : NULL;
    uint32_t node = region ? *ksi_region_node(region, object)
                           : ksi_chains_first(&world->address_map, ksi_address_hash(object));
    KSI_PREFETCH(&ksi_node_at(world, node)->flags);
    while (node && !region) {
        const uint32_t next = world->address_map.next.items[node]; /* both misses at once */
        if (ksi_node_at(world, node)->address == object)
            break;
        node = next;
    }
    const ksi_node *self = ksi_node_at(world, node);
    return self->address == object && !(self->flags & KSI_NODE_FORGOTTEN) && !world->host.locate
               ? node
               : 0;
}

/* The same through the KS(index) field, where all types have it in one place, so that it can be
 * read before the object's type is known. That saves a cache miss or two. */
static inline uint32_t ksi_addresses_find_stamped(const ks_world *world, const void *object)
{
    uint32_t node = 0;
    if (world->registry.index_offset != SIZE_MAX && !world->host.locate)
        memcpy(&node, (const char *)object + world->registry.index_offset, sizeof node);
    const ksi_node *self = ksi_node_at(world, node < world->nodes.count ? node : 0);
    return self->address == object && !(self->flags & KSI_NODE_FORGOTTEN) ? node : 0;
}

/* The lowest node after `after` whose object begins at `address`, or 0. */
uint32_t ksi_addresses_next(const ks_world *world, const void *address, uint32_t after);

/* The node of an object that the game names, or 0. */
uint32_t ksi_world_node_of(ks_world *world, const void *object);

/* Where a node's object is now, which a host with `locate` is asked. NULL for the top. */
char *ksi_node_locate(ks_world *world, uint32_t node);
void ksi_world_locate_all(ks_world *world);

/* Writes the node's number into its object's KS(index) field, if it has one. */
static inline void ksi_node_stamp(const ksi_shape *shape, char *address, uint32_t node)
{
    if (shape->index_offset != SIZE_MAX)
        memcpy(address + shape->index_offset, &node, sizeof node);
}

#endif
