/* The public calls that find objects and tell about them. */
#include "reflect/name.h"
#include "world/changes.h"
#include "world/objects.h"
#include "world/paths.h"

_Static_assert(KS_MAX_NAME_SIZE == KSI_MAX_NAME_SIZE, "one limit");

static void *object_at(ks_world *world, uint32_t node)
{
    return ksi_node_is_live(world, node) ? ksi_node_locate(world, node) : NULL;
}

static uint32_t find_in(ks_world *world, uint32_t outer, ksi_text text)
{
    ksi_name name;
    return ksi_tree_spell(world, text, &name) ? ksi_tree_find(world, outer, name) : 0;
}

void *ks_find(ks_world *world, const char *path)
{
    return object_at(world, ksi_path_find(world, KSI_TOP, ksi_text_of(path)));
}

void *ks_find_in(ks_world *world, const void *outer, const char *name)
{
    uint32_t node = ksi_world_live_node(world, outer);
    return name && (node || !outer) ? object_at(world, find_in(world, node, ksi_text_of(name)))
                                    : NULL;
}

/* Of several objects at one address, a walk goes on from the one that it gave last. */
static uint32_t previous_node(ks_world *world, const void *previous)
{
    const uint32_t last = world->last_shared;
    return last && last < world->nodes.count && previous &&
                   ksi_node_at(world, last)->address == previous
               ? last
               : ksi_world_node_of(world, previous);
}

static void *walk_to(ks_world *world, uint32_t node)
{
    void *object = ksi_node_locate(world, node);
    if (world->shares_addresses && !world->host.locate && ksi_addresses_update(world) &&
        ksi_addresses_next(world, object, ksi_addresses_next(world, object, 0)))
        world->last_shared = node;
    return object;
}

static uint32_t node_within(ks_world *world, uint32_t outer, const void *object)
{
    uint32_t node = ksi_world_node_of(world, object);
    if (node && world->shares_addresses && ksi_node_at(world, node)->outer != outer) {
        for (node = 0; (node = ksi_addresses_next(world, object, node)) &&
                       ksi_node_at(world, node)->outer != outer;)
            continue;
    }
    return node;
}

void *ks_next(ks_world *world, const void *previous, const ks_type *type)
{
    uint32_t node = previous_node(world, previous);
    const ksi_shape *base = type ? ksi_shapes_find(&world->registry.shapes, type) : NULL;
    if ((previous && !node) || (type && !base))
        return NULL;
    /* Emptying a world from the front must not pass the same gaps again and again. */
    uint32_t first = node ? node : ksi_node_at(world, KSI_TOP)->first_inner;
    for (size_t i = ksi_node_at(world, first)->position + (node != 0); i < world->order.count;
         i++) {
        node = world->order.items[i];
        if (ksi_node_is_live(world, node) &&
            ksi_shape_base_offset(ksi_node_shape(world, node), base) >= 0)
            return walk_to(world, node);
    }
    return NULL;
}

void *ks_next_in(ks_world *world, const void *outer, const void *previous)
{
    uint32_t parent = ksi_world_live_node(world, outer);
    uint32_t node = node_within(world, parent, previous);
    if ((outer && !parent) || (previous && (!node || ksi_node_at(world, node)->outer != parent)))
        return NULL;
    node = node ? ksi_node_at(world, node)->next : ksi_node_at(world, parent)->first_inner;
    while (node && !ksi_node_is_live(world, node))
        node = ksi_node_at(world, node)->next;
    return object_at(world, node);
}

const ks_type *ks_object_type(ks_world *world, const void *object)
{
    uint32_t node = ksi_world_live_node(world, object);
    return node ? ksi_node_shape(world, node)->type : NULL;
}

void *ks_object_outer(ks_world *world, const void *object)
{
    return ksi_node_locate(world, ksi_node_at(world, ksi_world_live_node(world, object))->outer);
}

uint32_t ks_object_flags(ks_world *world, const void *object)
{
    return ksi_node_at(world, ksi_world_live_node(world, object))->flags & KSI_NODE_PUBLIC;
}

ks_status ks_object_set_flags(ks_world *world, void *object, uint32_t flags)
{
    uint32_t node = 0;
    ks_status status = ksi_world_allow(world, KSI_PHASE_SPAWNING, "ks_object_set_flags");
    if (status == KS_OK)
        status = ksi_world_require_node(world, object, false, "ks_object_set_flags", &node);
    if (status != KS_OK)
        return status;
    ksi_node *self = ksi_node_at(world, node);
    if ((flags & ~(unsigned)KSI_NODE_PUBLIC) ||
        ((self->flags & KSI_NODE_FIXED) && !(flags & KS_OBJECT_PLACED)))
        return ksi_world_fail(
            world, KS_ERROR_ARGUMENT,
            "ks_object_set_flags: unknown flags, or a global or pool that is not placed");
    ksi_changes_recast(world, node, (self->flags & ~(unsigned)KSI_NODE_PUBLIC) | flags, self->type);
    return KS_OK;
}

/* A text that is written from its end backwards, into a buffer that may be too short for it. */
typedef struct backwards {
    char *text;
    size_t capacity;
    size_t at;
} backwards;

static void put(backwards *out, char c)
{
    if (--out->at < out->capacity)
        out->text[out->at] = c;
}

static void put_name(backwards *out, ks_name name, bool escaped)
{
    for (int32_t rest = name.number; rest >= 0; rest = rest < 10 ? -1 : rest / 10)
        put(out, (char)('0' + rest % 10));
    for (size_t i = strlen(name.base); i-- > 0;) {
        put(out, name.base[i]);
        if (escaped && (name.base[i] == '.' || name.base[i] == '\\'))
            put(out, '\\');
    }
}

static ks_name public_name(const ks_world *world, uint32_t node)
{
    ksi_name name = ksi_node_at(world, node)->name;
    return node ? (ks_name){ ksi_world_base(world, name.base).data, (int32_t)name.suffix - 1 }
                : (ks_name){ "", -1 };
}

static void put_path(backwards *out, const ks_world *world, uint32_t node)
{
    while (node != KSI_TOP) {
        put_name(out, public_name(world, node), true);
        node = ksi_node_at(world, node)->outer;
        if (node != KSI_TOP)
            put(out, '.');
    }
}

/* Turns a dry run, which began at SIZE_MAX, into the real one. */
static backwards after_measuring(backwards dry, char *text, size_t capacity)
{
    size_t size = SIZE_MAX - dry.at;
    if (capacity > 0)
        text[size < capacity ? size : capacity - 1] = '\0';
    return (backwards){ text, capacity ? capacity - 1 : 0, size };
}

size_t ks_name_text(ks_name name, char *text, size_t capacity)
{
    backwards dry = { .at = SIZE_MAX };
    put_name(&dry, name, false);
    backwards out = after_measuring(dry, text, capacity);
    put_name(&out, name, false);
    return SIZE_MAX - dry.at;
}

size_t ks_object_name(ks_world *world, const void *object, char *text, size_t capacity)
{
    return ks_name_text(public_name(world, ksi_world_live_node(world, object)), text, capacity);
}

size_t ksi_tree_path(const ks_world *world, uint32_t node, char *text, size_t capacity)
{
    backwards dry = { .at = SIZE_MAX };
    put_path(&dry, world, node);
    backwards out = after_measuring(dry, text, capacity);
    put_path(&out, world, node);
    return SIZE_MAX - dry.at;
}

size_t ks_object_path(ks_world *world, const void *object, char *text, size_t capacity)
{
    return ksi_tree_path(world, ksi_world_live_node(world, object), text, capacity);
}

size_t ks_world_object_count(ks_world *world)
{
    size_t count = world->object_count;
    for (size_t i = world->hidden_position; i < world->order.count; i++)
        count -= world->order.items[i] != 0;
    for (size_t i = 0; i < world->pools.count; i++) {
        uint32_t slot = ksi_node_at(world, world->pools.items[i])->first_inner;
        for (; slot; slot = ksi_node_at(world, slot)->next)
            count -= !ksi_node_is_live(world, slot);
    }
    return count;
}
