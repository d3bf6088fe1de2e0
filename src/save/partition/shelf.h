/* The shelf: the part of a store where one world's unloaded partitions rest.
 *
 * A key is the world's prefix, a generation and a path. A load of the whole world fills the next
 * generation, one partition at a time, and then switches to it: that is atomic without their ever
 * being in memory together. */
#ifndef KSI_SAVE_PARTITION_SHELF_H
#define KSI_SAVE_PARTITION_SHELF_H

#include "base/threads.h"
#include "store/store.h"
#include "world/world.h"

typedef struct ksi_shelf {
    ks_world *world;
    ks_store *store;
    ksi_out prefix;
    ksi_tenant tenant;
    uint64_t generation;
    uint64_t next_generation;
    uint64_t change_count;
    uint64_t path_sum;    /* of the hashes of the paths that the world has stored */
    bool has_litter;      /* keys of other generations */
    ksi_monitor *monitor; /* over the store's keys, and the views */
    struct ksi_shelf_view *views;
    /* After a write that the store may or may not have applied: what makes it as the world takes it
     * to be. */
    ks_store_batch owed;
    ksi_arena owed_arena;
} ksi_shelf;

/* The world's, which is opened and emptied when first needed. NULL on failure. */
ksi_shelf *ksi_shelf_open(ks_world *world, ks_error *error);

/* Whether the world has stored any partition that it has not taken back. */
static inline bool ksi_shelf_is_in_use(const ks_world *world)
{
    const ksi_shelf *shelf = world->shelf.state;
    return world->stored_count > 0 || (shelf && shelf->path_sum != 0);
}

/* Comes before any use of the world's shelf, if it has one. False on failure. */
bool ksi_shelf_settle(ks_world *world, ks_error *error);

/* Whether a worker thread may use the world's allocator, and its shelf. */
bool ksi_shelf_is_thread_safe(const ks_world *world);

/* Replaces `key` with that of `path`, and returns it. */
const char *ksi_shelf_key(const ksi_shelf *shelf, uint64_t generation, ksi_text path, ksi_out *key);

/* Whether anything rests at `path`; `bytes` may be NULL. Any thread. */
bool ksi_shelf_get(const ksi_shelf *shelf, uint64_t generation, ksi_text path, ks_buffer *bytes,
                   ks_error *error);

/* Goes through the paths that are `root` or inside it, in the order of their bytes, a page at a
 * time. Starts with its first three members set; any thread. */
typedef struct ksi_shelf_cursor {
    const ksi_shelf *shelf;
    uint64_t generation;
    ksi_text root;
    KSI_ARRAY(ksi_text) paths; /* of the present page, each with a NUL after it */
    ksi_text last;             /* how far that page reaches; no data if to the end */
    ks_store_listing listing;
    bool has_begun;
} ksi_shelf_cursor;

/* False after the last page, or on failure. */
bool ksi_shelf_cursor_next(ksi_shelf_cursor *cursor, ks_error *error);
void ksi_shelf_cursor_free(ksi_shelf_cursor *cursor);

/* Removes the other generations, unless a view may need them. Failing to is left for the next. */
void ksi_shelf_tidy(ksi_shelf *shelf);

#endif
