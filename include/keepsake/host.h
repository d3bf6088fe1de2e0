/* Lets an engine keep its own objects, structs and allocators.
 *
 * A world keeps a list of the objects that exist. An engine either keeps that list current, with
 * ks_adopt and ks_forget, or sets `enumerate` and is asked before every save and load. */
#ifndef KEEPSAKE_HOST_H
#define KEEPSAKE_HOST_H

#include <keepsake/reflect.h>
#include <keepsake/status.h>

KS_BEGIN_C

enum {
    /* It comes with the map or the program, so a load finds it. Saves remember that it was
     * destroyed, and a load spawns it only to undo that. */
    KS_OBJECT_PLACED = 1 << 0,
    /* It is never saved, nor is anything inside it. A load leaves it alone while its outer lives,
     * unless the save holds it: it is then restored, with a note, and loses this flag. A host that
     * enumerates must drop the flag too. The root of a save of a subtree keeps it. */
    KS_OBJECT_TRANSIENT = 1 << 1
};

/* An object that the engine allocated. */
typedef struct ks_object {
    void *address;
    const ks_type *type; /* a base will do if its type_of hook, or the host's, knows better */
    void *outer;         /* NULL for none */
    const char *name;    /* NULL: the type's name and a new number, kept while the address is */
    uint32_t flags;      /* KS_OBJECT_ bits */
    uint64_t id;         /* the host's own key, kept only for a host with `locate` */
} ks_object;

/* A name as the world holds it: "Item7" is "Item" and 7. */
typedef struct ks_name {
    const char *base; /* lives as long as the world */
    int32_t number;   /* -1 for none */
} ks_name;

typedef struct ks_spawn_request {
    const ks_type *type;
    size_t size; /* the type's, plus the elements of a flexible array member */
    void *outer;
    ks_name name;
    uint64_t id;    /* a host with `locate` sets this */
    uint32_t flags; /* KS_OBJECT_PLACED if a load brings back a destroyed part of the map */
} ks_spawn_request;

/* Every callback is optional. Unless `thread_safe` is set they run on the caller's thread. */
typedef struct ks_host {
    void *context;

    /* Calls ks_list for each live object of the engine, in the order that a load should bring back.
     * Objects that it listed or spawned before and leaves out now are forgotten. Without `destroy`
     * as well, what a load destroys is back at the next call. */
    void (*enumerate)(void *context, ks_world *world);

    /* Makes an object for a load, or for ks_spawn: zeroed, or as the engine constructs it. Keepsake
     * then applies default() values and construct hooks. Returns NULL to fail. An object that is
     * being replaced still has the same path until the load commits. Without this callback objects
     * come from the world's own slabs. */
    void *(*spawn)(void *context, ks_spawn_request *request);
    /* Frees an object that the engine spawned, listed or had adopted, now or later. Its destruct
     * hooks have run, and its owned memory is gone. A load that fails also undoes its spawns here.
     */
    void (*destroy)(void *context, void *object, const ks_type *type);
    /* Moves an object to the end of the engine's order. When the objects that a load found are not
     * in the saved order, or it destroyed any, it calls this for all that it restored, in the saved
     * order. */
    void (*arrange)(void *context, void *object, const ks_type *type);
    /* For storage that moves when objects are spawned or destroyed: where the object is now, or
     * NULL if it is gone. */
    void *(*locate)(void *context, uint64_t id, const ks_type *type);
    /* The real type of an object that was adopted, listed or pooled as `type`; NULL for `type`. */
    const ks_type *(*type_of)(void *context, const void *object, const ks_type *type);

    /* Memory for loaded strings and arrays that their fields do not own, such as a level's arena.
     * Keepsake never frees it. Without this callback it lives as long as the world. */
    void *(*allocate)(void *context, size_t size, size_t alignment);

    /* Names something outside the world that a reference points to, such as an asset; NULL if it
     * is unknown. `address` may dangle. `type` is the field's target type, or NULL for void *.
     * The name is UTF-8 of 1 to KS_MAX_NAME_SIZE bytes, and need last only until the next call. */
    const char *(*identify)(void *context, const void *address, const ks_type *type);
    /* The reverse. Returns NULL unless the thing exists and is a `type`. */
    void *(*find)(void *context, const char *name, const ks_type *type);

    /* Worker threads may call `allocate`, and the functions of containers and handles. */
    bool thread_safe;
    KS_RESERVED(8);
} ks_host;

/* A fixed array of objects. Slot 5 of the pool "edicts" has the path "edicts.5". The pool is itself
 * an object, which ks_next visits and ks_world_object_count counts. */
typedef struct ks_pool {
    const char *name;
    void *outer;
    const ks_type *type;
    void *slots;
    size_t count;
    size_t stride; /* 0 means the type's size */
    void *context;
    /* Only slots in use are saved, but references to the others survive. NULL: all are in use. */
    bool (*in_use)(void *context, const void *slot);
    /* A load zeroes the slots that it frees. If that and the saved fields are not enough to settle
     * `in_use`, this is told of each slot that the load takes or frees. */
    void (*set_in_use)(void *context, void *slot, bool in_use);
    KS_RESERVED(4);
} ks_pool;

/* These calls leave a message in ks_world_error when they fail. */

/* Adds an object that the engine allocated. Nothing in it changes but a KS(index) field. */
KS_API ks_status ks_adopt(ks_world *world, const ks_object *object);

/* Drops an object that the engine is about to free, and leaves its memory alone. Of the objects
 * inside it, the engine's are dropped too and the world's own are destroyed. A placed one counts as
 * destroyed. */
KS_API ks_status ks_forget(ks_world *world, void *object);

/* Only during `enumerate`. An outer may be listed after the objects inside it. A failure here also
 * fails the save or load, so the result can be ignored. */
KS_API ks_status ks_list(ks_world *world, const ks_object *object);

/* Asks the host and the pools which objects exist now. Saves and loads do this themselves. */
KS_API ks_status ks_world_refresh(ks_world *world);

/* Saves the variable at `address` as the placed object `name`. A `type` that is not a struct is
 * stored as an object with the one property "value". */
KS_API ks_status ks_world_add_global(ks_world *world, const ks_type *type, const char *name,
                                     void *address);

/* The slots must stay where they are for as long as the pool is in the world. */
KS_API ks_status ks_world_add_pool(ks_world *world, const ks_pool *pool);

/* Writes `name` as text, as snprintf would, and returns its full length. Any thread. */
KS_API size_t ks_name_text(ks_name name, char *text, size_t capacity);

KS_END_C

#endif
