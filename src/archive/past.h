/* The world as it was when a sliced save began: what the world still has of that, and copies of
 * what has changed since. No node's number is used again meanwhile. */
#ifndef KSI_ARCHIVE_PAST_H
#define KSI_ARCHIVE_PAST_H

#include "base/bitset.h"
#include "world/tree.h"

/* A copy of an object's saved values. */
typedef struct ksi_shadow {
    char *address;
    uint32_t node;
} ksi_shadow;

#define KSI_SHEAF_SHADOW_COUNT 255

/* Shadows wait in these, since growing one array of them would stall a tick. */
typedef struct ksi_sheaf {
    struct ksi_sheaf *earlier;
    size_t count;
    ksi_shadow items[KSI_SHEAF_SHADOW_COUNT];
} ksi_sheaf;

typedef struct ksi_past {
    ks_world *world;
    size_t end; /* of the order */
    ksi_arena arena;

    ksi_bitset displaced; /* nodes that have a former self */
    ksi_index formers;    /* those, by number, by position and by name */
    ksi_index departed;   /* their numbers, by address */

    ksi_index assets; /* the host's names for what shadows point to, by address and type */

    ksi_bitset kept; /* nodes whose values are written already, or have a shadow */
    char **shadows;  /* by node; set only for those */
    /* Not yet in `shadows`, where each would cost the game's touch a cache miss. */
    ksi_sheaf *unfiled;
} ksi_past;

/* False when out of memory. Free it either way. */
bool ksi_past_open(ksi_past *past, ks_world *world);
void ksi_past_free(ksi_past *past);

/* Whether a node that the world has now was there at the beginning. */
static inline bool ksi_past_had(const ksi_past *past, uint32_t node)
{
    return ksi_node_at(past->world, node)->position < past->end ||
           ksi_bitset_has(&past->displaced, node);
}

/* Remembers such a node as it is. False when out of memory. */
bool ksi_past_displace(ksi_past *past, uint32_t node);

/* Each is false when out of memory. */
bool ksi_past_add_sheaf(ksi_past *past);

/* Marks the node as kept. */
static inline bool ksi_past_add_shadow(ksi_past *past, ksi_shadow shadow)
{
    if (past->unfiled->count == KSI_SHEAF_SHADOW_COUNT && !ksi_past_add_sheaf(past))
        return false;
    past->unfiled->items[past->unfiled->count++] = shadow;
    ksi_bitset_add(&past->kept, shadow.node);
    return true;
}

/* Files a few of the unfiled shadows. False if there were none. */
bool ksi_past_file_shadows(ksi_past *past);

/* Asks the host the names of the assets that a value points to, before the game lets go of them.
 * False when out of memory. */
bool ksi_past_name_assets(ksi_past *past, const ksi_shape *shape, char *address, uint8_t filter);
/* The name that an asset had then, or NULL if the host was not asked or did not know it. */
const char *ksi_past_asset_name(const ksi_past *past, const void *pointer, const ks_type *type);

/* What a displaced node was. */
const ksi_node *ksi_past_former(const ksi_past *past, uint32_t node);

/* These answer as the world would have. */
static inline const ksi_node *ksi_past_node(const ksi_past *past, uint32_t node)
{
    return ksi_bitset_has(&past->displaced, node) ? ksi_past_former(past, node)
                                                  : ksi_node_at(past->world, node);
}

uint32_t ksi_past_at_position(const ksi_past *past, size_t position);
uint32_t ksi_past_find(const ksi_past *past, uint32_t outer, ksi_name name);
uint32_t ksi_past_at_address(const ksi_past *past, const void *pointer, const ksi_shape *target);

/* The node that was at `address` and may be gone by now, or 0. */
static inline uint32_t ksi_past_departed(const ksi_past *past, const void *address)
{
    return ksi_value_number(ksi_index_get(&past->departed, KSI_KEY(address)));
}

#endif
