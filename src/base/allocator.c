#include "base/allocator.h"

#include "base/pages.h"

#include <stdlib.h>
#include <string.h>

static void *allocate_large(size_t size)
{
    void *memory = malloc(size);
    if (memory)
        ksi_pages_prefer_large(memory, size);
    return memory;
}

static void *system_allocate(void *context, size_t size, size_t alignment)
{
    (void)context;
    if (alignment <= KSI_DEFAULT_ALIGNMENT)
        return size < KSI_LARGE_BLOCK_SIZE ? malloc(size) : allocate_large(size);
#ifdef _WIN32
    return NULL; /* free() cannot take over-aligned memory there */
#else
    size_t rounded = (size + alignment - 1) & ~(alignment - 1);
    return rounded < size ? NULL : aligned_alloc(alignment, rounded);
#endif
}

static void system_release(void *context, void *memory)
{
    (void)context;
    free(memory);
}

static void release_nothing(void *context, void *memory)
{
    (void)context;
    (void)memory;
}

ks_allocator ksi_allocator_resolve(const ks_allocator *allocator)
{
    if (!allocator || !allocator->allocate)
        return (ks_allocator){ system_allocate, system_release, NULL, true };
    ks_allocator resolved = *allocator;
    if (!resolved.release)
        resolved.release = release_nothing;
    return resolved;
}

void *ksi_allocate(const ks_allocator *allocator, size_t count, size_t element_size)
{
    if (element_size != 0 && count > SIZE_MAX / 2 / element_size)
        return NULL;
    size_t size = count * element_size;
    return allocator->allocate(allocator->context, size ? size : 1, KSI_DEFAULT_ALIGNMENT);
}

void *ksi_allocate_zeroed(const ks_allocator *allocator, size_t count, size_t element_size)
{
    void *memory = ksi_allocate(allocator, count, element_size);
    return memory ? memset(memory, 0, count * element_size) : NULL;
}

bool ksi_array_grow(const ks_allocator *allocator, void *items, size_t *capacity, size_t count,
                    size_t wanted_count, size_t element_size)
{
    size_t grown_count = *capacity < 8 ? 16 : *capacity * 2;
    if (grown_count < wanted_count)
        grown_count = wanted_count;
    void *grown = ksi_allocate(allocator, grown_count, element_size);
    if (!grown)
        return false;
    void *old;
    memcpy(&old, items, sizeof old);
    if (count)
        memcpy(grown, old, count * element_size);
    ksi_release(allocator, old);
    memcpy(items, &grown, sizeof grown);
    *capacity = grown_count;
    return true;
}
