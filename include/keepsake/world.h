/* Which objects exist, and what they are called.
 *
 * An object is a type, a name and an outer. Its path is its outers' names and its own, joined by
 * dots: "TheReach.OurCharacter32.Inventory". A name is any UTF-8 text of 1 to KS_MAX_NAME_SIZE
 * bytes, case-sensitive and unique within its outer. In a path, a backslash stands before each dot
 * or backslash of a name.
 *
 * One thread at a time may use a world; even lookups build indexes. Worlds share nothing. */
#ifndef KEEPSAKE_WORLD_H
#define KEEPSAKE_WORLD_H

#include <keepsake/host.h>
#include <keepsake/memory.h>
#include <keepsake/migration.h>

KS_BEGIN_C

#define KS_MAX_NAME_SIZE 4096

/* How a world learns which objects have changed. */
typedef enum ks_tracking {
    KS_TRACK_HASHES, /* each delta compares hashes of all objects, which cannot miss a change */
    KS_TRACK_TOUCH,  /* the game calls ks_touch: deltas are quick, and saves can be sliced */
    KS_TRACK_CHECK   /* both, and each delta reports the objects that changed without a touch */
} ks_tracking;

typedef struct ks_world_options {
    ks_allocator allocator; /* for the world itself, and for KS(owned) fields */
    ks_host host;
    uint32_t game_version; /* stored in each save; raise it together with a migration */
    ks_tracking tracking;
    /* For every load: of a file, a slot, a partition or a profile. Its arrays must outlive the
     * world. */
    ks_evolution evolution;
    /* Where unloaded partitions rest; NULL keeps them in memory. It must outlive the world. This is
     * working space, not a save: the world takes the keys that begin with "partitions/NAME/" for
     * its own, and removes any that it finds there. */
    struct ks_store *store;
    /* That NAME, with no slash; NULL means "world". Worlds that use one store at once need
     * different ones. Copied. */
    const char *store_name;
    /* A checking mode. A stale pointer to a reused address cannot be told from a good one, so this
     * keeps the world's slabs from reusing any: saves then report every stale pointer into them.
     * Memory grows with each object that is destroyed. */
    bool hold_freed_addresses;
    ks_error *error; /* if not NULL, receives the reason when ks_world_new fails */
    KS_RESERVED(8);
} ks_world_options;

/* Returns NULL when out of memory, or if the schema is invalid. `schema` and `options` may be NULL.
 */
KS_API ks_world *ks_world_new(const ks_schema *schema, const ks_world_options *options);

/* Destroys the objects in the world's own slabs, and forgets those of the engine. Accepts NULL. */
KS_API void ks_world_free(ks_world *world);

/* Joins another schema, and those that it imports. Adding one twice is harmless. */
KS_API ks_status ks_world_add_schema(ks_world *world, const ks_schema *schema);

/* The object type called `name`, or NULL. */
KS_API const ks_type *ks_world_type(const ks_world *world, const char *name);

/* The host's `context`: how hooks, codecs and handles reach the game. */
KS_API void *ks_world_context(const ks_world *world);

/* Whether a save or a load has hold of the world, so that objects cannot be added or removed. */
KS_API bool ks_world_is_busy(const ks_world *world);

/* Why the most recent failed call on this world failed. Valid until the next call. */
KS_API const ks_error *ks_world_error(const ks_world *world);

/* Makes an object: zeroed, given its defaults, then constructed. A NULL name becomes the type's
 * name and a number that is never used again, not after a load either. Returns NULL on failure. */
KS_API void *ks_spawn(ks_world *world, const ks_type *type, void *outer, const char *name);

/* The same, for a type that ends in a flexible array member, which gets `count` elements. */
KS_API void *ks_spawn_flexible(ks_world *world, const ks_type *type, void *outer, const char *name,
                               size_t count);

/* Destroys `object` and all that it is the outer of; all their destruct hooks run before any is
 * freed. From a construct or destruct hook it takes effect when that is over. Pointers to them
 * dangle; a save stores those as null and reports them. Saves remember that a placed one was
 * destroyed. */
KS_API ks_status ks_destroy(ks_world *world, void *object);

/* Gives `object` another outer, and another name unless that is NULL. It keeps its address, goes
 * last in the order, and every reference follows it, from unloaded partitions too. What was placed
 * counts as destroyed where it was, and is spawned by later loads. A global, a pool, a slot and an
 * outer of unloaded partitions cannot move. */
KS_API ks_status ks_move(ks_world *world, void *object, void *outer, const char *name);

/* The object at `path`, or NULL. */
KS_API void *ks_find(ks_world *world, const char *path);

/* The object called `name`, with no escapes, directly inside `outer` (NULL: at the top). */
KS_API void *ks_find_in(ks_world *world, const void *outer, const char *name);

/* The object after `previous` (NULL: the first) that is a `type` (NULL: any). The order is that of
 * spawning, outers first, and a load brings it back. Fetch the next before destroying one. */
KS_API void *ks_next(ks_world *world, const void *previous, const ks_type *type);

/* The same among the objects directly inside `outer` (NULL: at the top). */
KS_API void *ks_next_in(ks_world *world, const void *outer, const void *previous);

KS_API size_t ks_world_object_count(ks_world *world);

/* These never dereference `object`. If it is no object they give NULL, or 0 and empty text. */
KS_API const ks_type *ks_object_type(ks_world *world, const void *object);
KS_API void *ks_object_outer(ks_world *world, const void *object);
KS_API uint32_t ks_object_flags(ks_world *world, const void *object);
/* They write as snprintf would, and return the full length. */
KS_API size_t ks_object_name(ks_world *world, const void *object, char *text, size_t capacity);
KS_API size_t ks_object_path(ks_world *world, const void *object, char *text, size_t capacity);

/* Replaces the object's KS_OBJECT_ bits. */
KS_API ks_status ks_object_set_flags(ks_world *world, void *object, uint32_t flags);

KS_END_C

#endif
