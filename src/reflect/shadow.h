/* A copy of a live value that is good only for reading what a save would read. */
#ifndef KSI_REFLECT_SHADOW_H
#define KSI_REFLECT_SHADOW_H

#include "base/arena.h"
#include "reflect/place.h"

#define KSI_MAX_SHADOW_DEPTH 64

/* A stored member, however deep in structs, that holds memory outside the value's own bytes. */
typedef struct ksi_holder {
    const ksi_member *member;
    size_t offset;
} ksi_holder;

/* How to copy the values of one struct. A game copies thousands in a tick, each after a cache miss,
 * and the misses overlap only if few instructions lie between them. */
typedef struct ksi_shadow_plan {
    const ksi_shape *shape;
    const ksi_holder *holders;
    size_t holder_count;
    uint8_t filter;
} ksi_shadow_plan;

/* The members stored under `filter` must have no container. False when out of memory. */
bool ksi_shadow_plan_make(ksi_shadow_plan *plan, const ksi_shape *shape, uint8_t filter,
                          ksi_arena *arena);

bool ksi_shadow_detach(const ksi_shadow_plan *plan, char *copy, ksi_arena *arena);

/* Copies the value's bytes, and all that its stored members hold, into `arena`. NULL when out of
 * memory, or if values nest more than KSI_MAX_SHADOW_DEPTH deep or a list is malformed. */
static inline char *ksi_shadow_make(const ksi_shadow_plan *plan, const char *address,
                                    ksi_arena *arena)
{
    const ksi_shape *shape = plan->shape;
    const size_t size = shape->flexible ? ksi_value_size(shape, address) : shape->size;
    char *copy = ksi_arena_allocate(arena, size, shape->alignment);
    if (!copy)
        return NULL;
    memcpy(copy, address, size);
    return plan->holder_count == 0 || ksi_shadow_detach(plan, copy, arena) ? copy : NULL;
}

#endif
