/* The public calls that add objects to a world and remove them. */
#include "world/changes.h"
#include "world/graves.h"
#include "world/objects.h"
#include "world/pools.h"

bool ksi_node_is_live(ks_world *world, uint32_t node)
{
    unsigned flags = ksi_node_at(world, node)->flags;
    if ((flags & KSI_NODE_SLOT) && world->phase <= KSI_PHASE_HOOKS && !world->destroying) {
        ks_error ignored = { 0 }; /* the next save meets the same fault, and reports it */
        ksi_pools_refresh_slot(world, node, &ignored);
    }
    const ksi_node *self = ksi_node_at(world, node);
    return node && !(self->flags & (KSI_NODE_VACANT | KSI_NODE_FORGOTTEN)) &&
           self->position < world->hidden_position;
}

/* If `node` is a slot: an object that begins with it, other than a global. Otherwise 0. */
static uint32_t holder_of(const ks_world *world, uint32_t node)
{
    const ksi_node *slot = ksi_node_at(world, node);
    if (!world->shares_addresses || !(slot->flags & KSI_NODE_SLOT))
        return 0;
    uint32_t holder = ksi_addresses_next(world, slot->address, 0);
    while (holder && (ksi_node_at(world, holder)->flags & (KSI_NODE_SLOT | KSI_NODE_FIXED)))
        holder = ksi_addresses_next(world, slot->address, holder);
    return holder;
}

uint32_t ksi_world_live_node(ks_world *world, const void *object)
{
    uint32_t node = ksi_world_node_of(world, object);
    if (ksi_node_is_live(world, node))
        return node;
    node = holder_of(world, node);
    return ksi_node_is_live(world, node) ? node : 0;
}

bool ksi_node_is_ambiguous(const ks_world *world, uint32_t node)
{
    return holder_of(world, node) != 0;
}

ks_status ksi_world_require_node(ks_world *world, const void *object, bool optional,
                                 const char *call, uint32_t *node)
{
    *node = ksi_world_live_node(world, object);
    if (ksi_node_is_ambiguous(world, *node))
        return ksi_world_fail(world, KS_ERROR_ARGUMENT, "%s: " KSI_AMBIGUITY, call, object);
    if (*node || (!object && optional))
        return KS_OK;
    return ksi_world_fail(world, KS_ERROR_NOT_FOUND, "%s: %p is not an object of this world%s",
                          call, object,
                          world->host.enumerate ? ": if it is new, call ks_world_refresh" : "");
}

ks_status ksi_world_find_room(ks_world *world, const void *outer, const char *name,
                              const char *call, ksi_spawn *room)
{
    ks_status status = ksi_world_require_node(world, outer, true, call, &room->outer);
    if (status != KS_OK)
        return status;
    if ((ksi_node_at(world, room->outer)->flags & (KSI_NODE_RELEASED | KSI_NODE_DOOMED)) ||
        ksi_pool_at(world, room->outer))
        return ksi_world_fail(world, KS_ERROR_ARGUMENT,
                              "%s: the outer is a pool, or is being destroyed", call);
    if (!name)
        return ksi_tree_make_name(world, room->type, room->outer, &room->name);
    status = ksi_tree_intern(world, name, &room->name);
    uint32_t twin = status == KS_OK ? ksi_tree_find(world, room->outer, room->name) : 0;
    if (!twin)
        return status;
    char path[256];
    ksi_tree_describe_in(world, room->outer, room->name, path);
    return ksi_world_fail(world, KS_ERROR_DUPLICATE,
                          "%s: a %s has that path already: choose another name for the %s", path,
                          ksi_node_shape(world, twin)->type->name,
                          world->families.items[room->type].shape->type->name);
}

/* A node that has been destroyed may be another object's by now. */
static bool is_spawned_as(const ksi_node *node, const ksi_spawn *spawn)
{
    return node->address && node->type == spawn->type && node->outer == spawn->outer &&
           node->name.base == spawn->name.base && node->name.suffix == spawn->name.suffix;
}

void *ks_spawn_flexible(ks_world *world, const ks_type *type, void *outer, const char *name,
                        size_t count)
{
    if (ksi_world_allow(world, KSI_PHASE_SPAWNING, "ks_spawn") != KS_OK)
        return NULL;
    const ksi_shape *shape = ksi_registry_object(&world->registry, type);
    if (!shape) {
        ksi_world_fail(world, KS_ERROR_SCHEMA,
                       "%s is not an object type of this world: mark it KS_TYPE and add its schema",
                       ksi_type_name(type));
        return NULL;
    }
    if (count > 0 && (!shape->flexible ||
                      (shape->flexible->count.type && count > shape->flexible->count.most))) {
        ksi_world_fail(world, KS_ERROR_ARGUMENT,
                       "%s has no flexible array member that can count %zu elements", type->name,
                       count);
        return NULL;
    }
    ksi_spawn spawn = { .type = shape->number, .flexible_count = count };
    if (ksi_world_find_room(world, outer, name, "ks_spawn", &spawn) != KS_OK)
        return NULL;

    /* The new object must outlive its own construct hooks. */
    ks_error error;
    ksi_error_clear(&error);
    if (!ksi_tree_reserve(world, 1))
        ksi_fail_memory(&error);
    ksi_objects_begin_destroying(world);
    uint32_t node = ksi_ok(&error) ? ksi_object_spawn(world, &spawn, &error) : 0;
    if (node && !ksi_ok(&error))
        ksi_objects_destroy(world, node);
    ksi_objects_end_destroying(world);
    if (node && !is_spawned_as(ksi_node_at(world, node), &spawn))
        ksi_fail(&error, KS_ERROR_HOST, "a construct hook destroyed the new %s", type->name);
    return ksi_world_keep_error(world, &error) == KS_OK ? ksi_node_locate(world, node) : NULL;
}

void *ks_spawn(ks_world *world, const ks_type *type, void *outer, const char *name)
{
    return ks_spawn_flexible(world, type, outer, name, 0);
}

ks_status ksi_world_adopt(ks_world *world, const ks_object *object, unsigned flags,
                          const char *call, uint32_t *node)
{
    if (ksi_world_allow(world, KSI_PHASE_SPAWNING, call) != KS_OK)
        return KS_ERROR_BUSY;
    if (!object || !object->address || !object->type ||
        (object->flags & ~(unsigned)KSI_NODE_PUBLIC))
        return ksi_world_fail(world, KS_ERROR_ARGUMENT,
                              "%s: it needs an address, a type and valid flags", call);
    ks_error error;
    ksi_error_clear(&error);
    const ksi_shape *shape =
        (flags & KSI_NODE_FIXED)
            ? ksi_registry_object(&world->registry, object->type)
            : ksi_object_real_shape(world, object->address, object->type, &error);
    if (!shape)
        return ksi_world_keep_error(world, &error);

    ksi_addresses_update(world);
    uint32_t twin = ksi_addresses_find(world, object->address, shape);
    if (twin && ksi_node_locate(world, twin) == object->address) {
        char path[256];
        ksi_tree_describe_in(world, ksi_node_at(world, twin)->outer, ksi_node_at(world, twin)->name,
                             path);
        return ksi_world_fail(
            world, KS_ERROR_DUPLICATE,
            "%s: %p is already the object %s: call ks_forget before freeing an object", call,
            object->address, path);
    }
    ksi_spawn room = { .type = shape->number };
    ks_status status = ksi_world_find_room(world, object->outer, object->name, call, &room);
    if (status != KS_OK)
        return status;
    if (!ksi_tree_reserve(world, 1))
        return ksi_world_fail(world, KS_ERROR_MEMORY, "out of memory");
    world->shares_addresses |= ksi_addresses_find(world, object->address, NULL) != 0;
    *node = ksi_tree_add(world, room.outer, room.name, room.type, object->flags | flags,
                         object->address);
    if (world->ids)
        world->ids[*node] = object->id;
    ksi_node_stamp(shape, object->address, *node);
    return KS_OK;
}

ks_status ks_adopt(ks_world *world, const ks_object *object)
{
    uint32_t node;
    return ksi_world_adopt(world, object, 0, "ks_adopt", &node);
}

/* A struct with the one field "value", named after the variable. */
static const ks_type *wrap(ks_world *world, const ks_type *type, const char *name)
{
    const ksi_shape *known = ksi_registry_named(&world->registry, ksi_text_of(name));
    if (known && known->member_count == 1 && known->members[0].shape->type == type)
        return known->type;
    ks_type *wrapper = KSI_ARENA_NEW(&world->arena, ks_type);
    ks_field *field = KSI_ARENA_NEW(&world->arena, ks_field);
    const char *copy = ksi_arena_text(&world->arena, ksi_text_of(name));
    if (!wrapper || !field || !copy)
        return NULL;
    *field = (ks_field){ .name = "value", .type = type };
    *wrapper = (ks_type){ .name = copy,
                          .kind = KS_KIND_STRUCT,
                          .flags = KS_TYPE_OBJECT | KS_TYPE_ALL,
                          .size = type->size,
                          .alignment = type->alignment,
                          .fields = field,
                          .field_count = 1 };
    return wrapper;
}

ks_status ks_world_add_global(ks_world *world, const ks_type *type, const char *name, void *address)
{
    if (!type || !name)
        return ksi_world_fail(world, KS_ERROR_ARGUMENT,
                              "ks_world_add_global: it needs a type and a name");
    ks_object object = { address, type->kind == KS_KIND_STRUCT ? type : wrap(world, type, name),
                         NULL, name, .flags = KS_OBJECT_PLACED };
    if (!object.type)
        return ksi_world_fail(world, KS_ERROR_MEMORY, "out of memory");
    uint32_t node;
    ks_status status = ksi_world_add_types(world, NULL, object.type);
    return status == KS_OK
               ? ksi_world_adopt(world, &object, KSI_NODE_FIXED, "ks_world_add_global", &node)
               : status;
}

/* From within a hook, the objects being destroyed or constructed are finished first. */
static ks_status destroy(ks_world *world, uint32_t node, bool forgets)
{
    ksi_node *self = ksi_node_at(world, node);
    bool is_going = world->destroying && (self->flags & (KSI_NODE_RELEASED | KSI_NODE_DOOMED));
    if (!is_going && ((world->destroying &&
                       !KSI_RESERVE(&world->allocator, &world->doomed, world->doomed.count + 1)) ||
                      !ksi_graves_dig(world, node)))
        return ksi_world_fail(world, KS_ERROR_MEMORY, "out of memory");
    ksi_changes_displace(world, node);
    if (forgets)
        ksi_objects_disown(world, node);
    if (!world->destroying) {
        ksi_objects_destroy(world, node);
    } else if (!is_going) {
        world->doomed.items[world->doomed.count++] = node;
        self->flags |= KSI_NODE_DOOMED;
    }
    return KS_OK;
}

ks_status ks_destroy(ks_world *world, void *object)
{
    uint32_t node = 0;
    ks_status status = ksi_world_allow(world, KSI_PHASE_HOOKS, "ks_destroy");
    if (status == KS_OK)
        status = ksi_world_require_node(world, object, false, "ks_destroy", &node);
    return status == KS_OK ? destroy(world, node, false) : status;
}

ks_status ks_forget(ks_world *world, void *object)
{
    uint32_t node = 0;
    ks_status status = ksi_world_allow(world, KSI_PHASE_HOOKS, "ks_forget");
    if (status == KS_OK && !(node = holder_of(world, ksi_world_node_of(world, object))))
        status = ksi_world_require_node(world, object, false, "ks_forget", &node);
    if (status != KS_OK)
        return status;
    if (ksi_node_at(world, node)->flags & (KSI_NODE_OWN | KSI_NODE_SLOT))
        return ksi_world_fail(world, KS_ERROR_ARGUMENT,
                              "ks_forget: that object is in a slab or a pool: use ks_destroy");
    return destroy(world, node, true);
}
