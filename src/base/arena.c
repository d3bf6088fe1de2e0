#include "base/arena.h"

enum {
    FIRST_CHUNK_SIZE = 2 << 10,
    LARGEST_CHUNK_SIZE = 256 << 10
};

struct ksi_chunk {
    struct ksi_chunk *next;
};

static char *add_chunk(ksi_arena *arena, size_t size)
{
    struct ksi_chunk *chunk = ksi_allocate(arena->allocator, sizeof *chunk + size, 1);
    if (!chunk)
        return NULL;
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    return (char *)(chunk + 1);
}

void *ksi_arena_allocate_anew(ksi_arena *arena, size_t size, size_t alignment)
{
    if (size > SIZE_MAX / 4)
        return NULL;
    if (arena->chunk_size < LARGEST_CHUNK_SIZE)
        arena->chunk_size = arena->chunk_size ? arena->chunk_size * 2 : FIRST_CHUNK_SIZE;
    /* A large piece gets a chunk to itself, so that the open one is not abandoned. */
    const bool alone = size + alignment > arena->chunk_size / 4;
    char *chunk = add_chunk(arena, alone ? size + alignment : arena->chunk_size);
    if (!chunk)
        return NULL;
    const size_t padding = ksi_padding_at(chunk, alignment);
    if (!alone) {
        arena->free = chunk + padding + size;
        arena->free_size = arena->chunk_size - padding - size;
    }
    return chunk + padding;
}

void *ksi_arena_array(ksi_arena *arena, size_t count, size_t element_size)
{
    if (element_size != 0 && count > SIZE_MAX / element_size)
        return NULL;
    void *items = ksi_arena_allocate(arena, count * element_size, KSI_DEFAULT_ALIGNMENT);
    return items ? memset(items, 0, count * element_size) : NULL;
}

void *ksi_arena_copy(ksi_arena *arena, const void *items, size_t count, size_t element_size)
{
    void *copy = ksi_arena_allocate(arena, count * element_size, KSI_DEFAULT_ALIGNMENT);
    return copy && count ? memcpy(copy, items, count * element_size) : copy;
}

char *ksi_arena_text(ksi_arena *arena, ksi_text text)
{
    char *copy = ksi_arena_allocate(arena, text.size + 1, 1);
    if (copy)
        ksi_text_copy(copy, text);
    return copy;
}

void ksi_arena_absorb(ksi_arena *arena, ksi_arena *from)
{
    while (from->chunks) {
        struct ksi_chunk *chunk = from->chunks;
        from->chunks = chunk->next;
        chunk->next = arena->chunks;
        arena->chunks = chunk;
    }
    ksi_arena_free(from);
}

void ksi_arena_free(ksi_arena *arena)
{
    while (arena->chunks) {
        struct ksi_chunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        ksi_release(arena->allocator, chunk);
    }
    *arena = (ksi_arena){ .allocator = arena->allocator };
}
