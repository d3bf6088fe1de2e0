/* A world: its types, and a node for each object that exists. */
#ifndef KSI_WORLD_WORLD_H
#define KSI_WORLD_WORLD_H

#include "reflect/lifetime.h"
#include "reflect/registry.h"
#include "world/chains.h"
#include "world/forwards.h"

#include <keepsake/world.h>

/* Node 0 is no object: it is the outer of those at the top. */
#define KSI_TOP 0U

enum {
    KSI_NODE_PLACED = KS_OBJECT_PLACED,
    KSI_NODE_TRANSIENT = KS_OBJECT_TRANSIENT,
    KSI_NODE_PUBLIC = KSI_NODE_PLACED | KSI_NODE_TRANSIENT,

    /* Whose memory it is. With none of these the engine adopted it, or spawned it for the world. */
    KSI_NODE_OWN = 1 << 2,    /* the world's */
    KSI_NODE_LISTED = 1 << 3, /* the engine's, for as long as it enumerates it */
    KSI_NODE_FIXED = 1 << 4,  /* a global or a pool: nobody frees it */
    KSI_NODE_SLOT = 1 << 5,   /* a slot of the pool that is its outer */

    KSI_NODE_VACANT = 1 << 6,     /* a slot that is not in use */
    KSI_NODE_UNSORTED = 1 << 7,   /* the names of its inners do not rise */
    KSI_NODE_INDEXED = 1 << 8,    /* its inners are in the name index */
    KSI_NODE_MAPPED = 1 << 9,     /* it is in the address map */
    KSI_NODE_HIDDEN = 1 << 10,    /* not to be found by name: its place is being taken */
    KSI_NODE_DOOMED = 1 << 11,    /* it is waiting to be destroyed */
    KSI_NODE_RELEASED = 1 << 12,  /* its destruct hooks have run */
    KSI_NODE_FORGOTTEN = 1 << 13, /* its memory must not be touched again */
    KSI_NODE_AWAITING = 1 << 14,  /* its hooks, or its move in the order, are due */
    KSI_NODE_CARRYING = 1 << 15   /* its last load left values aside */
};

/* A name within one world: a number in `names`, and a suffix as in ksi_name_split. */
typedef struct ksi_name {
    uint32_t base;
    uint32_t suffix;
} ksi_name;

typedef struct ksi_node {
    char *address; /* NULL in a free node */
    ksi_name name;
    uint32_t outer;
    uint32_t first_inner;
    uint32_t next;     /* among its outer's inners, 0 after the last; or the next free node */
    uint32_t previous; /* the first one's is the last */
    uint32_t position; /* in `order` */
    uint16_t type;     /* among the registry's object types */
    uint16_t flags;
} ksi_node;

typedef KSI_ARRAY(uint32_t) ksi_nodes;

/* Objects that lie `stride` apart: a slab or a pool. */
typedef struct ksi_region {
    char *base;
    size_t size; /* of the part handed out so far */
    size_t stride;
    uint32_t *nodes;
} ksi_region;

/* What a world keeps for each object type. */
typedef struct ksi_family {
    const ksi_shape *shape;
    uint32_t name_base; /* of the names that are made up */
    uint64_t counter;   /* the last number in one */
    size_t count;       /* of its objects, roughly: a change of type is not counted */
    ksi_region *slab;   /* the newest */
    size_t slab_size;
    uint32_t *next_node; /* where that slab notes its next object */
    char *free_slots;    /* each holds the address of the next */
    uint32_t mark;       /* scratch for a save; 0 between them */
    bool is_own;         /* its objects, and those directly inside one, never come from the host */
} ksi_family;

/* What the game may do to the world just now. */
typedef enum ksi_phase {
    KSI_PHASE_IDLE,
    KSI_PHASE_HOOKS,    /* anything but save, load or add types */
    KSI_PHASE_SPAWNING, /* only add objects */
    KSI_PHASE_LISTING,  /* only ks_list */
    KSI_PHASE_FROZEN    /* only look */
} ksi_phase;

/* State that a layer above keeps in a world. */
typedef struct ksi_attachment {
    void *state;
    void (*free)(void *state);
} ksi_attachment;

/* A save that is capturing the world as it was, while the game plays on. */
typedef struct ksi_capture {
    void *context;
    /* Each comes before the change. The first is for an object's values. The second is for its
     * node: it is about to go or move, or to get other flags or another type. */
    void (*keep_values)(void *context, uint32_t node);
    void (*keep_node)(void *context, uint32_t node);
    /* Does all that is left, and ends the capture. */
    void (*complete)(void *context);
} ksi_capture;

/* Told which nodes a load has restored, before their after_load hooks. KSI_NONE is no node. */
typedef struct ksi_load_watcher {
    void *context;
    bool (*reserve)(void *context); /* before the commit; false when out of memory */
    void (*restored)(void *context, const uint32_t *nodes, size_t count);
} ksi_load_watcher;

struct ks_world {
    ks_allocator allocator;
    ksi_heap heap;
    ks_host host;
    uint32_t game_version;
    uint32_t accepted_game_version; /* a later one that a load let in, or 0 */
    ks_evolution evolution;
    bool hold_freed_addresses;
    ks_tracking tracking;
    ks_error error;
    ksi_phase phase;

    ksi_registry registry;
    KSI_ARRAY(ksi_family) families; /* by type number */
    ksi_index names;
    ksi_arena arena; /* all that lasts as long as the world */

    KSI_ARRAY(ksi_node) nodes;
    uint32_t *marks; /* by node: scratch for one operation; all 0 between them */
    uint64_t *ids;   /* by node, for a host with `locate` */
    uint32_t free_node;
    uint32_t
        held_node; /* like that, but freed during a capture and not to be reused before its end */
    size_t held_count;
    size_t object_count;
    KSI_ARRAY(uint32_t) order; /* outers before their inners; 0 where an object has gone */
    size_t hidden_position; /* the game does not see the objects from here on; SIZE_MAX for none */
    ksi_chains name_index;

    KSI_ARRAY(ksi_region *) regions; /* by address */
    ksi_chains address_map;          /* the objects that lie in no region */
    bool shares_addresses; /* two objects have begun at one, as a struct and its first member do */
    uint32_t last_shared;  /* of those, the one that ks_next gave last */
    size_t mapped_count;   /* `order` up to here has been offered to that map */

    KSI_ARRAY(uint32_t) pools;
    KSI_ARRAY(uint32_t) doomed; /* destroyed while another was being destroyed */
    unsigned destroying;
    struct ksi_census *census; /* while the host enumerates */

    KSI_ARRAY(struct ksi_annex) annexes;
    KSI_ARRAY(uint32_t) annex_numbers;  /* by node: its annex plus one, or 0 */
    struct ksi_parked **parked_buckets; /* by the hash of the target's path */
    size_t parked_bucket_count;
    size_t parked_count;
    ksi_forwards forwards;

    struct ks_store *store;
    const char *store_name;
    size_t stored_count;     /* of partitions */
    ksi_index stored_outers; /* by path: how many of those lie below it, as the value */

    struct ksi_journal *journals;
    ksi_capture capture; /* all zero unless there is one */
    ksi_load_watcher load_watcher;

    ksi_attachment plans; /* dropped when types are added */
    ksi_attachment carried;
    bool carries_objects; /* a load has left some aside */
    ksi_attachment shelf;
    ksi_attachment saves; /* baselines, and saves under way */
};

static inline ksi_node *ksi_node_at(const ks_world *world, uint32_t node)
{
    return &world->nodes.items[node];
}

static inline const ksi_shape *ksi_node_shape(const ks_world *world, uint32_t node)
{
    return world->families.items[world->nodes.items[node].type].shape;
}

static inline ksi_text ksi_world_base(const ks_world *world, uint32_t base)
{
    return world->names.keys.items[base].text;
}

/* The game's version that its saves have. */
static inline uint32_t ksi_world_saved_version(const ks_world *world)
{
    return world->accepted_game_version ? world->accepted_game_version : world->game_version;
}

static inline void ksi_attachment_drop(ksi_attachment *attachment)
{
    if (attachment->state)
        attachment->free(attachment->state);
    attachment->state = NULL;
}

static inline void ksi_world_complete_capture(ks_world *world)
{
    if (world->capture.complete)
        world->capture.complete(world->capture.context);
}

/* Records why a public call failed, and returns `status`. */
ks_status ksi_world_fail(ks_world *world, ks_status status, const char *format, ...)
    KSI_PRINTF(3, 4);
/* The same for a failure that is already described; does nothing with KS_OK. */
ks_status ksi_world_keep_error(ks_world *world, const ks_error *error);
/* Fails with KS_ERROR_BUSY if the world's phase is past `latest`. A call that needs the world idle
 * also completes any capture. */
ks_status ksi_world_allow(ks_world *world, ksi_phase latest, const char *call);

/* Adds a schema or one object type; either may be NULL. */
ks_status ksi_world_add_types(ks_world *world, const ks_schema *schema, const ks_type *type);

#endif
