#include "world/objects.h"

#include "world/journal.h"
#include "world/pools.h"
#include "world/slabs.h"

static uint32_t fail_spawn(const ks_world *world, const ksi_spawn *spawn, const char *cause,
                           ks_error *error)
{
    char path[256];
    ksi_tree_describe_in(world, spawn->outer, spawn->name, path);
    ksi_fail(error, KS_ERROR_HOST, "%s: cannot spawn a %s: %s", path,
             world->families.items[spawn->type].shape->type->name, cause);
    return 0;
}

static bool initialise_flexible(ks_world *world, const ksi_shape *shape, char *address,
                                size_t count)
{
    const ksi_member *member = shape->flexible;
    char *elements = address + shape->flexible_offset;
    if (!ksi_values_build(member->shape->element, elements, count, false))
        return false;
    if (member->count.type)
        ksi_sibling_set(&member->count, elements, count);
    if (member->capacity.type)
        ksi_sibling_set(&member->capacity, elements, count);
    return ksi_values_initialise(&world->heap, member->shape->element, elements, count);
}

uint32_t ksi_object_fail_spawn(const ks_world *world, ksi_spawn spawn, ks_error *error)
{
    if (ksi_spawn_is_hosts(world, &spawn))
        return fail_spawn(world, &spawn, "the host's spawn returned NULL", error);
    ksi_fail_memory(error);
    return 0;
}

uint32_t ksi_object_spawn(ks_world *world, const ksi_spawn *spawn, ks_error *error)
{
    ksi_family *family = &world->families.items[spawn->type];
    const ksi_shape *shape = family->shape;
    if (shape->type == &ksi_pool_type)
        return fail_spawn(world, spawn, "only ks_world_add_pool makes a pool", error);
    size_t size = ksi_shape_size_with(shape, spawn->flexible_count);
    if (size == 0 || (!ksi_tree_has_room(world) && !ksi_tree_reserve(world, 1))) {
        ksi_fail_memory(error);
        return 0;
    }
    ksi_node_locate(world, spawn->outer);
    ksi_birth birth = ksi_object_allocate(world, spawn, size);
    char *address = birth.address;
    if (!address)
        return ksi_object_fail_spawn(world, *spawn, error);
    if ((birth.flags & KSI_NODE_OWN) && !ksi_values_build(shape, address, 1, false)) {
        ksi_slabs_release(world, family, address);
        return fail_spawn(
            world, spawn,
            "its constructor threw, or needs arguments; the host's spawn can supply those", error);
    }

    uint32_t node = ksi_tree_add(world, spawn->outer, spawn->name, spawn->type,
                                 birth.flags | (spawn->is_placed ? KSI_NODE_PLACED : 0), address);
    ksi_object_register(world, shape, &birth, node);
    if ((shape->flexible && !initialise_flexible(world, shape, address, spawn->flexible_count)) ||
        !ksi_values_initialise(&world->heap, shape, address, 1))
        ksi_fail_memory(error);
    return node;
}

const ksi_shape *ksi_object_real_shape(ks_world *world, const void *address, const ks_type *type,
                                       ks_error *error)
{
    const ks_type *real =
        world->host.type_of ? world->host.type_of(world->host.context, address, type) : NULL;
    const ksi_shape *shape = ksi_registry_object(&world->registry, real ? real : type);
    if (shape && !real) {
        uint32_t variant = ksi_shape_variant_of(shape, address);
        if (variant == KSI_NONE || shape->variants[variant].offset ||
            shape->variants[variant].shape->number == KSI_NONE) {
            ksi_fail(error, KS_ERROR_SCHEMA,
                     "the %s at %p is part of an object that no schema describes, or that starts "
                     "elsewhere",
                     type->name, address);
            return NULL;
        }
        return shape->variants[variant].shape;
    }
    if (!shape) {
        ksi_fail(error, KS_ERROR_SCHEMA,
                 "%s is not an object type of this world: mark it KS_TYPE and add its schema",
                 ksi_type_name(real ? real : type));
    }
    return shape;
}

void ksi_objects_release(ks_world *world, uint32_t root)
{
    const unsigned untouchable = KSI_NODE_RELEASED | KSI_NODE_FORGOTTEN | KSI_NODE_VACANT;
    for (uint32_t node = root; node; node = ksi_tree_next_within(world, root, node, true)) {
        unsigned flags = ksi_node_at(world, node)->flags;
        const ksi_shape *shape = ksi_node_shape(world, node);
        ksi_node_at(world, node)->flags |= KSI_NODE_RELEASED;
        char *address = (flags & untouchable) || !(shape->traits & KSI_TRAIT_OWNS)
                            ? NULL
                            : ksi_node_locate(world, node);
        if (address)
            ksi_place_release(&world->heap, ksi_place_of(shape, address));
    }
}

static void remove_node(ks_world *world, uint32_t node)
{
    const ksi_node self = *ksi_node_at(world, node);
    ksi_family *family = &world->families.items[self.type];
    const ksi_shape *shape = family->shape;
    char *address = (self.flags & KSI_NODE_FORGOTTEN) ? NULL : ksi_node_locate(world, node);
    if (self.flags & KSI_NODE_SLOT)
        ksi_pools_vacate(world, node);
    if (shape->type == &ksi_pool_type)
        ksi_pools_remove(world, node);
    ksi_addresses_drop(world, node);
    ksi_tree_remove(world, node);
    if (!address || (self.flags & (KSI_NODE_FIXED | KSI_NODE_SLOT)))
        return;

    ksi_values_unbuild(shape, address, 1, !(self.flags & KSI_NODE_OWN));
    if (self.flags & KSI_NODE_OWN)
        ksi_slabs_release(world, family, address);
    else if (world->host.destroy)
        world->host.destroy(world->host.context, address, shape->type);
}

void ksi_objects_remove(ks_world *world, uint32_t root)
{
    if (!ksi_node_is_left_out(world, root))
        ksi_journals_remove(world, root);
    for (uint32_t node = root;;) {
        while (ksi_node_at(world, node)->first_inner)
            node = ksi_node_at(world, ksi_node_at(world, node)->first_inner)->previous;
        if (node == root)
            break;
        uint32_t outer = ksi_node_at(world, node)->outer;
        remove_node(world, node);
        node = outer;
    }
    /* A slot outlives its object, so that references to it do. */
    if (ksi_node_at(world, root)->flags & KSI_NODE_SLOT)
        ksi_pools_vacate(world, root);
    else
        remove_node(world, root);
}

void ksi_objects_begin_destroying(ks_world *world)
{
    world->destroying++;
}

void ksi_objects_end_destroying(ks_world *world)
{
    while (world->destroying == 1 && world->doomed.count > 0) {
        uint32_t node = world->doomed.items[--world->doomed.count];
        if (ksi_node_at(world, node)->flags & KSI_NODE_DOOMED) {
            ksi_objects_release(world, node);
            ksi_objects_remove(world, node);
        }
    }
    world->destroying--;
}

void ksi_objects_destroy(ks_world *world, uint32_t root)
{
    ksi_objects_begin_destroying(world);
    ksi_objects_release(world, root);
    ksi_objects_remove(world, root);
    ksi_objects_end_destroying(world);
}

void ksi_objects_disown(ks_world *world, uint32_t root)
{
    for (uint32_t node = root; node; node = ksi_tree_next_within(world, root, node, true)) {
        ksi_node *self = ksi_node_at(world, node);
        if (!(self->flags & KSI_NODE_OWN))
            self->flags |= KSI_NODE_FORGOTTEN;
    }
}
