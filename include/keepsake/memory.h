/* Where memory comes from. */
#ifndef KEEPSAKE_MEMORY_H
#define KEEPSAKE_MEMORY_H

#include <keepsake/version.h>

#include <stdbool.h>
#include <stddef.h>

KS_BEGIN_C

/* All zero means malloc and free. */
typedef struct ks_allocator {
    /* `size` is never 0 and `alignment` is a power of two. Returns NULL when out of memory. */
    void *(*allocate)(void *context, size_t size, size_t alignment);
    /* Never given NULL. It takes no size because it also frees what the game put in KS(owned)
     * fields. An arena that is freed all at once may leave it NULL. */
    void (*release)(void *context, void *memory);
    void *context;
    /* Worker threads may call it. Otherwise work that has to allocate returns to the caller's
     * thread, which is slower. */
    bool thread_safe;
} ks_allocator;

/* Bytes that the library produced. Start from all zero. A buffer that is passed again is
 * overwritten and keeps its memory. */
typedef struct ks_buffer {
    unsigned char *data;
    size_t size;
    size_t capacity;
    ks_allocator allocator; /* what `data` came from; the library sets it */
} ks_buffer;

/* Frees the bytes and leaves the buffer empty. Safe after the world is gone. */
KS_API void ks_buffer_free(ks_buffer *buffer);

KS_END_C

#endif
