/* What an archive says about itself as a whole. */
#ifndef KSI_FORMAT_MANIFEST_H
#define KSI_FORMAT_MANIFEST_H

#include "base/arena.h"
#include "base/error.h"

/* With a root, that is the first entry which is not a link; the entries before it are its outers.
 */
typedef enum ksi_scope {
    KSI_SCOPE_WORLD = 0,
    KSI_SCOPE_SUBTREE = 1,
    KSI_SCOPE_OBJECT = 2,
    KSI_SCOPE_DELTA = 3 /* what has changed in a world since another archive */
} ksi_scope;

static inline bool ksi_scope_has_root(ksi_scope scope)
{
    return scope == KSI_SCOPE_SUBTREE || scope == KSI_SCOPE_OBJECT;
}

/* The last number that went into a name made up for an object of this type. */
typedef struct ksi_counter {
    const char *type_name;
    uint64_t value;
} ksi_counter;

/* Sorted by their bytes, with no repeat. Every path in a manifest has a NUL after it. */
typedef struct ksi_paths {
    ksi_text *items;
    size_t count;
} ksi_paths;

/* An object that has moved, with all inside it. */
typedef struct ksi_forward {
    ksi_text from;
    ksi_text to;
} ksi_forward;

/* What a delta does to its base besides giving objects new values. A path that the base lacks is
 * passed over. */
typedef enum ksi_edit_kind {
    /* In order, before its objects are applied. */
    KSI_EDIT_REMOVE = 0, /* the object and all inside it become links, which keep their paths */
    KSI_EDIT_MOVE = 1,   /* to the path `other`, with all inside it; references follow */
    KSI_EDIT_FORGET = 2, /* the stored partition at this path goes */
    /* In order, after that. */
    KSI_EDIT_PRECEDE = 3 /* the object comes just before the object `other` in the order */
} ksi_edit_kind;

typedef struct ksi_edit {
    ksi_edit_kind kind;
    ksi_text path;
    ksi_text other; /* empty unless the kind has one */
} ksi_edit;

static inline bool ksi_edit_has_other(ksi_edit_kind kind)
{
    return kind == KSI_EDIT_MOVE || kind == KSI_EDIT_PRECEDE;
}

typedef struct ksi_manifest {
    ksi_scope scope;
    bool all_fields; /* KS_FILTER_ALL */
    uint32_t game_version;
    ksi_counter *counters;
    size_t counter_count;

    /* A delta has in each of these the paths that have joined or left its base's. */
    ksi_paths destroyed; /* placed objects that are no more */
    ksi_paths loaded;    /* objects of this archive that are partitions */

    /* Moves are numbered from 1. The references in this archive are right as of `move_count`, and
     * `forwards` are the last moves up to that, for the sake of the partitions that it carries. A
     * delta has those that follow its base's, unless `move_count` is 0 and there are none at all.
     */
    uint32_t move_count;
    ksi_forward *forwards;
    size_t forward_count;

    /* Only a delta has these. */
    uint64_t base;           /* the identity of the archive before it */
    uint32_t appended_count; /* this many of its last objects go last in the order */
    ksi_edit *edits;
    size_t edit_count;
} ksi_manifest;

/* Sorts them and drops the repeats. */
void ksi_paths_sort(ksi_paths *paths);
bool ksi_paths_hold(ksi_paths paths, ksi_text path);
/* The paths that are in just one of the two, in `arena`. They share their text. False when out of
 * memory. */
bool ksi_paths_differ(ksi_paths a, ksi_paths b, ksi_arena *arena, ksi_paths *difference);

/* Sorts the counters by name first. */
void ksi_manifest_write(ksi_out *out, ksi_manifest *manifest);

void ksi_manifest_read(ksi_in *in, ksi_arena *arena, ksi_manifest *manifest, ks_error *error);

#endif
