/* Memory that is handed out in pieces and freed all at once. */
#ifndef KSI_BASE_ARENA_H
#define KSI_BASE_ARENA_H

#include "base/bytes.h"

/* Starts as { .allocator = a }. */
typedef struct ksi_arena {
    const ks_allocator *allocator;
    struct ksi_chunk *chunks;
    char *free;
    size_t free_size;
    size_t chunk_size;
} ksi_arena;

/* The same as ksi_arena_allocate, for a piece that the open chunk has no room for. */
void *ksi_arena_allocate_anew(ksi_arena *arena, size_t size, size_t alignment);

static inline size_t ksi_padding_at(const char *address, size_t alignment)
{
    return (size_t)(0 - (uintptr_t)address) & (alignment - 1);
}

/* Each returns NULL when out of memory. This one leaves the memory uninitialised. */
static inline void *ksi_arena_allocate(ksi_arena *arena, size_t size, size_t alignment)
{
    if (KSI_UNLIKELY(size > SIZE_MAX / 4 || size + alignment > arena->free_size))
        return ksi_arena_allocate_anew(arena, size, alignment);
    const size_t padding = ksi_padding_at(arena->free, alignment);
    char *piece = arena->free + padding;
    arena->free = piece + size;
    arena->free_size -= padding + size;
    return piece;
}

/* Zeroed, and aligned as by malloc. */
void *ksi_arena_array(ksi_arena *arena, size_t count, size_t element_size);
/* An array's elements. */
void *ksi_arena_copy(ksi_arena *arena, const void *items, size_t count, size_t element_size);
/* With a NUL after it. */
char *ksi_arena_text(ksi_arena *arena, ksi_text text);

#define KSI_ARENA_NEW(arena, type) ((type *)ksi_arena_array(arena, 1, sizeof(type)))

/* Moves all that `from` holds into `arena`, whose allocator must be able to free it. */
void ksi_arena_absorb(ksi_arena *arena, ksi_arena *from);
/* Leaves it empty and usable. */
void ksi_arena_free(ksi_arena *arena);

#endif
