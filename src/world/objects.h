/* Brings objects into a world and takes them out. */
#ifndef KSI_WORLD_OBJECTS_H
#define KSI_WORLD_OBJECTS_H

#include "world/addresses.h"
#include "world/slabs.h"
#include "world/tree.h"

typedef struct ksi_spawn {
    uint32_t type;
    uint32_t outer;
    ksi_name name;
    size_t flexible_count;
    bool in_slab; /* even if the host has a `spawn` */
    bool is_placed;
} ksi_spawn;

/* Allocates, adds, builds and initialises an object, whose name must be free. Returns its node, or
 * 0. A node may come with a failure, and must then be destroyed. Construct hooks may move `nodes`.
 */
uint32_t ksi_object_spawn(ks_world *world, const ksi_spawn *spawn, ks_error *error);

/* The parts of that, for a load to spawn in a tight loop objects that need no more than these. */

typedef struct ksi_birth {
    char *address; /* NULL on failure */
    unsigned flags;
    uint32_t *slab_node;
    uint64_t id;
} ksi_birth;

static inline bool ksi_spawn_is_hosts(const ks_world *world, const ksi_spawn *spawn)
{
    const ksi_family *families = world->families.items;
    return world->host.spawn && !spawn->in_slab && !families[spawn->type].is_own &&
           (spawn->outer == KSI_TOP || !families[ksi_node_at(world, spawn->outer)->type].is_own);
}

static inline ksi_birth ksi_object_allocate(ks_world *world, const ksi_spawn *spawn, size_t size)
{
    ksi_family *family = &world->families.items[spawn->type];
    if (!ksi_spawn_is_hosts(world, spawn)) {
        uint32_t *slab_node = NULL;
        char *address = ksi_slabs_allocate(world, family, size, &slab_node);
        return (ksi_birth){ address, KSI_NODE_OWN, slab_node, 0 };
    }
    ks_spawn_request request = {
        .type = family->shape->type,
        .size = size,
        .outer = ksi_node_at(world, spawn->outer)->address,
        .name = { ksi_world_base(world, spawn->name.base).data, (int32_t)spawn->name.suffix - 1 },
        .flags = spawn->is_placed ? KS_OBJECT_PLACED : 0,
    };
    ksi_phase phase = world->phase;
    world->phase = KSI_PHASE_FROZEN;
    char *address = world->host.spawn(world->host.context, &request);
    world->phase = phase;
    return (ksi_birth){ address, world->host.enumerate ? KSI_NODE_LISTED : 0, NULL, request.id };
}

/* Says why that failed, and returns 0. */
uint32_t ksi_object_fail_spawn(const ks_world *world, ksi_spawn spawn, ks_error *error);

/* Once it has a node. */
static inline void ksi_object_register(ks_world *world, const ksi_shape *shape,
                                       const ksi_birth *birth, uint32_t node)
{
    if (birth->slab_node) {
        *birth->slab_node = node;
        world->mapped_count += world->mapped_count + 1 == world->order.count;
    }
    if (world->ids)
        world->ids[node] = birth->id;
    ksi_node_stamp(shape, birth->address, node);
}

/* The shape of an object that the engine says is a `type`; NULL on failure. */
const ksi_shape *ksi_object_real_shape(ks_world *world, const void *address, const ks_type *type,
                                       ks_error *error);

/* Checks the outer and settles the name of an object that is about to be added. `room` comes with
 * its type. */
ks_status ksi_world_find_room(ks_world *world, const void *outer, const char *name,
                              const char *call, ksi_spawn *room);

/* Adds an object that the engine allocated, with these node flags besides its own. */
ks_status ksi_world_adopt(ks_world *world, const ks_object *object, unsigned flags,
                          const char *call, uint32_t *node);

/* The node of an object that the game names, or 0; a slot only while it is in use. */
uint32_t ksi_world_live_node(ks_world *world, const void *object);
/* Whether it is a slot whose address could as well mean the struct that holds its pool. */
bool ksi_node_is_ambiguous(const ks_world *world, uint32_t node);
#define KSI_AMBIGUITY "both a slot and another object begin at %p: put a member before the pool"
/* The live node of an argument of `call`, where NULL is the top if `optional`. */
ks_status ksi_world_require_node(ks_world *world, const void *object, bool optional,
                                 const char *call, uint32_t *node);
/* Whether the game should see this node as an object just now. */
bool ksi_node_is_live(ks_world *world, uint32_t node);

/* Destroying takes two steps, so that the destruct hooks of objects which go together can all read
 * one another. Both cover `root` and all inside it, and neither can fail. They must be bracketed by
 * the calls below, between which ks_destroy only queues. */
void ksi_objects_release(ks_world *world, uint32_t root);
void ksi_objects_remove(ks_world *world, uint32_t root);
void ksi_objects_begin_destroying(ks_world *world);
void ksi_objects_end_destroying(ks_world *world);

/* All four of those. */
void ksi_objects_destroy(ks_world *world, uint32_t root);

/* Marks the engine's objects within `root` so that destroying them leaves their memory alone. */
void ksi_objects_disown(ks_world *world, uint32_t root);

#endif
