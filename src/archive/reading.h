/* The state of a load, which its passes share. */
#ifndef KSI_ARCHIVE_READING_H
#define KSI_ARCHIVE_READING_H

#include "archive/crew.h"
#include "archive/reader.h"
#include "reflect/presets.h"

/* The mark of a node that is not restored itself, but is on the path to one that is. */
#define KSI_MARK_KEPT UINT32_MAX

#define KSI_NO_TYPE UINT16_MAX

/* Bytes of an object that a load replaces. */
typedef struct ksi_stretch {
    size_t offset;
    size_t size;
} ksi_stretch;

/* How the commit moves a stage into an object, for a type so plain that no walk is needed. */
typedef struct ksi_recipe {
    ksi_stretch *stretches; /* NULL if the type is not */
    size_t stretch_count;
    size_t *owned; /* the offsets of the pointers among those bytes that are to be freed */
    size_t owned_count;
} ksi_recipe;

/* One of the archive's object types. */
typedef struct ksi_reading_type {
    const ksi_shape *shape; /* NULL if the program has none of that name */
    const ksi_plan *plan;
    ksi_presets *presets; /* NULL if it has no defaults */
    bool retired;
    bool is_ordinary;    /* a new object needs only memory, a node and the presets */
    bool needs_stand_in; /* its defaults come only from constructing an object */

    uint32_t row;              /* that pass one has reached */
    uint32_t *flexible_counts; /* by row, for a type with a flexible array member */
    char **stages;             /* by row: NULL for an object that is written in place */
    ksi_recipe recipe;         /* once it has stages */
} ksi_reading_type;

/* An object that existed before the load, whose new values wait in a stage until the commit. */
typedef struct ksi_staged {
    char *stage;
    uint32_t entry;
    uint32_t stand_in; /* the node of a constructed object that serves as the stage, or 0 */
    uint32_t flexible_count;
    uint16_t
        old_type; /* a slot takes its new type early, so that references are checked against it */
    bool renewed; /* a slot that gets a new object */
} ksi_staged;

typedef struct ksi_outside_key {
    uintptr_t entry;
    const ks_type *type;
} ksi_outside_key;

/* A parked reference whose target the load brings. */
typedef struct ksi_arrival {
    struct ksi_parked *parked;
    uint32_t entry;
    void *pointer;
} ksi_arrival;

/* In the order in which they are done. */
typedef enum ksi_reading_stage {
    KSI_READING_MATCH,
    KSI_READING_FIND,
    KSI_READING_RESTORE,
    KSI_READING_COMMIT,
    KSI_READING_DONE
} ksi_reading_stage;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is one, grouped by topic */
struct ksi_reading {
    ksi_read_request request;
    ksi_reading_stage stage;
    size_t next; /* entry or block */
    ksi_crew crew;

    ks_world *world;
    const ksi_archive *archive;
    const ks_load_options *options;
    uint8_t filter;
    ksi_notes *notes;
    ks_report *report;
    ks_error *error;
    ksi_arena arena;
    ksi_arena kept; /* goes to the world with the commit */
    ksi_out text;

    ksi_planner planner;
    ksi_reading_type *types;
    uint32_t *bases;        /* the world's number for each of the archive's names */
    uint32_t stand_in_base; /* of the names of stand-ins, or KSI_NONE */
    uint64_t *counters;     /* as they were, by family */

    uint32_t *nodes; /* by entry, or KSI_NONE. Those that are restored are marked in the world. */
    /* By reference word. References point anywhere, so these are as small as can be. */
    char **addresses;
    uint16_t *type_numbers; /* in the world; KSI_NO_TYPE for null and for what is absent */
    uint8_t *fates;         /* by entry, or NULL: KSI_OUTCOME_ bits */
    bool has_absentees;
    bool has_own_types; /* whether any family of the world is_own */
    size_t first_new;   /* in the world's order */
    uint32_t outer;     /* of the archive's root */
    ksi_name name;      /* that the root is given */
    ksi_text root_path; /* in the archive, once it is needed */
    uint32_t found_end; /* after the last entry that was found; the rest were spawned in order */
    size_t next_found;  /* where in that order the next found object is likely to be */
    KSI_ARRAY(ksi_staged) staged;  /* by entry */
    KSI_ARRAY(uint32_t) leftovers; /* the outermost of the nodes flagged KSI_NODE_DOOMED */

    KSI_ARRAY(const ksi_section *) blocks; /* that pass two reads */
    bool *carried_sections;
    ksi_index outside;   /* what the host has found, by ksi_outside_key */
    uint64_t spare_size; /* allocated for capacities */
    KSI_ARRAY(ksi_deferred) deferred;

    KSI_ARRAY(ksi_absence) absences;
    struct ksi_parked *parked; /* made of those, for the commit */
    KSI_ARRAY(ksi_arrival) arrivals;
    ksi_index followed; /* the holders of those that lie in lists and maps */

    bool *buried;        /* by path of the manifest's `destroyed`: the world held that object */
    ksi_index witnessed; /* the paths of the world's graves that it has held objects for */
    bool has_witnessed;
    ksi_index shelved;        /* the paths of the partitions whose roots the world lacks */
    struct ksi_grave *graves; /* for the commit, like the next five */
    ksi_nodes annexed;
    ksi_nodes partitions;
    ksi_nodes returned;  /* that become placed again */
    ksi_nodes reclaimed; /* that stop being transient */
    ksi_forwards forwards;
};

static inline unsigned ksi_reading_fate(const ksi_reading *r, uint32_t entry)
{
    return r->fates && entry != KSI_NONE ? r->fates[entry] : 0;
}

/* Adds KSI_OUTCOME_ bits. */
void ksi_reading_set_fate(ksi_reading *r, uint32_t entry, unsigned fate);

/* An entry's path, until the next use of `text`. Empty, with the load failed, when out of memory.
 */
ksi_text ksi_reading_path(ksi_reading *r, uint32_t entry);

/* Whether a link must follow moves that the archive has not seen. */
static inline bool ksi_reading_is_behind(const ksi_reading *r)
{
    return r->request.is_partition && r->archive->manifest.move_count < r->world->forwards.count;
}

/* Replaces `path` with an entry's path after those moves. */
void ksi_reading_target_path(const ksi_reading *r, uint32_t entry, ksi_out *path);

static inline bool ksi_reading_dropped(const ksi_reading *r, uint32_t entry)
{
    return ksi_reading_fate(r, entry) & KSI_OUTCOME_DROPPED;
}

static inline bool ksi_reading_is_new(const ksi_reading *r, uint32_t node)
{
    return ksi_node_at(r->world, node)->position >= r->first_new;
}

/* Notes something about an entry, or about its `field` unless that is NULL. */
void ksi_reading_note(ksi_reading *r, ks_note_kind kind, uint32_t entry, const char *field,
                      const char *cause);
void ksi_reading_fail(ksi_reading *r, ks_status status, uint32_t entry, const char *field,
                      const char *cause);

/* Pass one: finds or spawns the objects, a stretch at a time, and then decides what is left over.
 */
void ksi_find_begin(ksi_reading *r);
void ksi_find_entries(ksi_reading *r, uint32_t first, uint32_t end);
void ksi_find_end(ksi_reading *r);

/* Spawns the entries from `first` on that need no search, note or hook, and returns the first that
 * does. Most of a load into an empty world goes through here. */
uint32_t ksi_spawn_ordinary(ksi_reading *r, uint32_t first, uint32_t end);

/* Makes a leftover of `root` and all inside it. False when out of memory. */
bool ksi_reading_doom(ksi_reading *r, uint32_t root);

/* Placed objects and partitions. */

/* Dooms the objects that the archive lists as destroyed, once its root has a node. */
void ksi_placed_bury(ksi_reading *r);
/* For an entry whose object is absent: whether it is a partition, which is then to be stored. */
bool ksi_placed_shelve(ksi_reading *r, uint32_t entry);
/* Whether an entry lies within a partition that its own archive carries. */
bool ksi_placed_is_superseded(ksi_reading *r, uint32_t entry);
/* Whether this world has destroyed the placed object of that name. */
bool ksi_placed_was_destroyed(ksi_reading *r, uint32_t outer, ksi_name name);
/* Give the world the archive's graves, partitions and moves. The second cannot fail. */
void ksi_placed_prepare(ksi_reading *r);
void ksi_placed_commit(ksi_reading *r);

/* Park the references whose targets are absent, and resolve those that were waiting for what the
 * load brings. The last two come before and after the swap of the stages, and cannot fail. */
void ksi_parking_prepare(ksi_reading *r);
void ksi_parking_resolve(ksi_reading *r);
void ksi_parking_commit(ksi_reading *r);
/* The values of a map move as they are inserted. The first call comes once, before any is. The
 * second comes before one map's are, and returns what the third needs afterwards, or NULL. */
void ksi_parking_sort(ksi_reading *r);
ksi_index *ksi_parking_note_entries(ksi_reading *r, const ksi_deferred *values,
                                    const ksi_deferred *keys);
void ksi_parking_follow_entries(ksi_reading *r, const ksi_deferred *values, ksi_index *noted);

/* Where a part of an entry's object will be once the load has committed; NULL if there is no
 * `target` at `path`. */
char *ksi_reading_find_part(const ksi_reading *r, uint32_t entry, ksi_text path,
                            const ksi_shape *target);

/* Whether a member's parts are restored one by one, rather than all of it together. */
static inline bool ksi_member_is_spread(const ksi_member *member)
{
    ks_kind kind = member->shape->kind;
    return kind == KS_KIND_STRUCT || (kind == KS_KIND_ARRAY && !ksi_member_is_counted(member));
}

/* Stages an object that was found. */
void ksi_stage_add(ksi_reading *r, ksi_staged staged);
/* Where an entry's values are being written. */
char *ksi_stage_address(const ksi_reading *r, uint32_t entry);
/* Moves the restored members of a stage into its object, and frees what they replace. */
void ksi_stage_apply(const ksi_reading *r, const ksi_staged *staged);
/* Frees what a stage holds, unless it is an object. */
void ksi_stage_release(const ksi_reading *r, const ksi_staged *staged, const ksi_shape *shape);

/* Pass two, as a ksi_page_visit whose context is a job. */
void ksi_scatter_page(ksi_block *block, void *job);
/* The elements that a row of the present page has in its flexible array member. */
uint32_t ksi_plan_flexible_count(const ksi_plan *plan, const ksi_page *page, uint32_t row);

/* Completes what pass two deferred; after a failure, only frees it. */
void ksi_deferred_finish(ksi_reading *r);
void ksi_deferred_discard(ks_world *world, const ksi_deferred *items, size_t count);

/* A commit can fail only before it has changed anything. A load that has failed is rolled back. */
void ksi_reading_commit(ksi_reading *r);
void ksi_reading_roll_back(ksi_reading *r);

#endif
