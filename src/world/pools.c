#include "world/pools.h"

#include "reflect/name.h"
#include "world/annex.h"
#include "world/changes.h"
#include "world/objects.h"

const ks_type ksi_pool_type = { .name = "ks_pool",
                                .kind = KS_KIND_STRUCT,
                                .flags = KS_TYPE_OBJECT };

static const ksi_pool *pool_of(const ks_world *world, uint32_t slot)
{
    return ksi_pool_at(world, ksi_node_at(world, slot)->outer);
}

void ksi_pools_refresh_slot(ks_world *world, uint32_t node, ks_error *error)
{
    const ksi_pool *pool = pool_of(world, node);
    const ksi_node *slot = ksi_node_at(world, node);
    const ksi_shape *shape = pool->shape;
    if (pool->options.in_use && !pool->options.in_use(pool->options.context, slot->address)) {
        ksi_changes_recast(world, node, slot->flags | KSI_NODE_VACANT, shape->number);
        return;
    }
    if (world->host.type_of || ksi_shape_is_polymorphic(shape))
        shape = ksi_object_real_shape(world, slot->address, shape->type, error);
    if (shape && shape->size > pool->region.stride) {
        ksi_fail(error, KS_ERROR_SCHEMA,
                 "a %s does not fit a slot of its pool of %s: set the pool's stride",
                 shape->type->name, pool->shape->type->name);
    }
    bool is_known = shape && ksi_ok(error);
    ksi_changes_recast(world, node, slot->flags & ~(unsigned)KSI_NODE_VACANT,
                       is_known ? shape->number : slot->type);
    if (is_known)
        ksi_node_stamp(shape, slot->address, node);
}

void ksi_pools_refresh(ks_world *world, ks_error *error)
{
    for (size_t i = 0; i < world->pools.count; i++) {
        const ksi_pool *pool = ksi_pool_at(world, world->pools.items[i]);
        for (size_t slot = 0; slot < pool->options.count && ksi_ok(error); slot++)
            ksi_pools_refresh_slot(world, pool->region.nodes[slot], error);
    }
}

void ksi_pools_vacate(ks_world *world, uint32_t node)
{
    const ksi_pool *pool = pool_of(world, node);
    const ksi_shape *shape = ksi_node_shape(world, node);
    ksi_node *slot = ksi_node_at(world, node);
    char *address = slot->address;
    bool occupied = !(slot->flags & (KSI_NODE_VACANT | KSI_NODE_FORGOTTEN));
    ksi_annex_clear(world, node);
    slot->type = (uint16_t)pool->shape->number;
    slot->flags &= KSI_NODE_SLOT | KSI_NODE_UNSORTED | KSI_NODE_INDEXED | KSI_NODE_MAPPED;
    slot->flags |= KSI_NODE_VACANT;
    if (!occupied)
        return;
    ksi_values_unbuild(shape, address, 1, false);
    memset(address, 0,
           pool->options.type->size > shape->size ? pool->options.type->size : shape->size);
    (void)ksi_values_build(pool->shape, address, 1, false);
    if (pool->options.set_in_use)
        pool->options.set_in_use(pool->options.context, address, false);
}

bool ksi_pools_occupy(ks_world *world, uint32_t node, const ksi_shape *shape)
{
    const ksi_pool *pool = pool_of(world, node);
    ksi_node *slot = ksi_node_at(world, node);
    char *address = slot->address;
    ksi_journals_insert(world, node);
    slot->type = (uint16_t)shape->number;
    slot->flags &= (uint16_t)~KSI_NODE_VACANT;
    /* A vacant slot is a constructed value to C++, but what its C parts hold may be stale. */
    if (pool->shape->type->cxx && pool->shape->type->cxx->destruct)
        pool->shape->type->cxx->destruct(address);
    memset(address, 0, shape->size);
    bool complete = ksi_values_build(shape, address, 1, false);
    if (pool->options.set_in_use)
        pool->options.set_in_use(pool->options.context, address, true);
    ksi_node_stamp(shape, address, node);
    return complete && ksi_values_initialise(&world->heap, shape, address, 1);
}

void ksi_pools_remove(ks_world *world, uint32_t node)
{
    ksi_regions_remove(world, &ksi_pool_at(world, node)->region);
    for (size_t i = 0; i < world->pools.count; i++) {
        if (world->pools.items[i] == node)
            world->pools.items[i] = world->pools.items[--world->pools.count];
    }
}

static ks_status check_pool(ks_world *world, const ks_pool *options)
{
    if (!options || !options->type || options->type->kind != KS_KIND_STRUCT || !options->slots ||
        options->count == 0 || options->count > KSI_MAX_NAME_NUMBER ||
        (options->stride ? options->stride < options->type->size : options->type->size == 0)) {
        return ksi_world_fail(world, KS_ERROR_ARGUMENT,
                              "ks_world_add_pool: it needs a struct type, slots, a count, and a "
                              "stride that fits the type");
    }
    ks_status status = ksi_world_add_types(world, NULL, &ksi_pool_type);
    return status == KS_OK ? ksi_world_add_types(world, NULL, options->type) : status;
}

static ksi_pool *make_pool(ks_world *world, const ks_pool *options)
{
    ksi_pool *pool = KSI_ARENA_NEW(&world->arena, ksi_pool);
    uint32_t *nodes = ksi_arena_array(&world->arena, options->count, sizeof *nodes);
    if (!pool || !nodes)
        return NULL;
    size_t stride = options->stride ? options->stride : options->type->size;
    *pool = (ksi_pool){ *options,
                        ksi_registry_object(&world->registry, options->type),
                        { options->slots, stride * options->count, stride, nodes } };
    return pool;
}

/* Regions cannot overlap, so a pool inside a slab or another pool is left to the address map. */
static bool add_region(ks_world *world, ksi_region *region)
{
    return ksi_regions_find(world, region->base) || ksi_regions_add(world, region);
}

ks_status ks_world_add_pool(ks_world *world, const ks_pool *pool)
{
    ks_status status = check_pool(world, pool);
    if (status != KS_OK)
        return status;
    ksi_pool *made = make_pool(world, pool);
    uint32_t base = ksi_index_add(&world->names, ksi_text_of(""));
    if (!made || base == KSI_NONE || !ksi_tree_reserve(world, pool->count + 1) ||
        !KSI_RESERVE(&world->allocator, &world->pools, world->pools.count + 1) ||
        !add_region(world, &made->region))
        return ksi_world_fail(world, KS_ERROR_MEMORY, "out of memory");

    ks_object object = { made, &ksi_pool_type, pool->outer, pool->name ? pool->name : "",
                         .flags = KS_OBJECT_PLACED };
    uint32_t node;
    status = ksi_world_adopt(world, &object, KSI_NODE_FIXED, "ks_world_add_pool", &node);
    if (status != KS_OK) {
        ksi_regions_remove(world, &made->region);
        return status;
    }
    world->pools.items[world->pools.count++] = node;
    for (size_t at = 0; at < made->region.size; at += made->region.stride)
        world->shares_addresses |= ksi_addresses_find(world, made->region.base + at, NULL) != 0;
    for (uint32_t i = 0; i < pool->count; i++) {
        made->region.nodes[i] = ksi_tree_add(world, node, (ksi_name){ base, i + 1 },
                                             made->shape->number, KSI_NODE_SLOT | KSI_NODE_VACANT,
                                             made->region.base + i * made->region.stride);
    }
    return KS_OK;
}
