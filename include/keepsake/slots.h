/* Named saves in a store, with what a Save, Load and Continue menu needs. docs/slots.md is the
 * guide.
 *
 * A slot holds named entries, each a save and the deltas that follow it. Changes are staged in
 * memory, and a flush writes them, all or nothing, as the slot's next generation. The generations
 * before it are its backups. The name of a slot or an entry is any UTF-8 text of 1 to
 * KS_MAX_SLOT_NAME_SIZE bytes.
 *
 * Threads: a call that takes a world or a baseline counts as a use of that world. All the others
 * may run on any threads at once, if the allocators of the slots and the store are thread-safe.
 * Reads and changes of entries take turns, and lists do not wait for them. Several processes may
 * share a store.
 *
 * `options`, `outcome`, `report` and `error` may be NULL everywhere. After any failure but
 * KS_ERROR_NOT_DURABLE, the slot and what is staged for it are as they were; but a store that
 * failed with KS_ERROR_UNAVAILABLE may hold all of the change. */
#ifndef KEEPSAKE_SLOTS_H
#define KEEPSAKE_SLOTS_H

#include <keepsake/archive.h>

KS_BEGIN_C

#define KS_MAX_SLOT_NAME_SIZE 255
#define KS_MAX_SLOT_ENTRY_COUNT 4096
#define KS_NO_BACKUPS UINT32_MAX

/* These stand in for a slot's name, and are not UTF-8, so that no player can type one. A flush to
 * one of the first two replaces all that the oldest slot of its kind holds, or makes another; it
 * spares those of a later version of the game. Anything else finds the newest. */
#define KS_AUTOSAVE "\377autosave"
#define KS_QUICK_SAVE "\377quicksave"
#define KS_LAST_SAVE "\377last" /* for Continue: the newest slot that is not KS_SLOT_DATA */

typedef struct ks_slots ks_slots;

typedef struct ks_slots_options {
    ks_allocator allocator;
    uint32_t user;           /* each user of a store has slots of their own */
    uint32_t autosave_count; /* slots in the rotation: 3 */
    /* Earlier generations of a slot: 2, or KS_NO_BACKUPS; at most 100. In a rotation of several
     * autosaves the others serve instead. */
    uint32_t backup_count;
    /* A save is whole again once its entry has this many deltas (32, at most 1,000), or once they
     * add up to this share of the save before them (100). */
    uint32_t delta_count;
    uint32_t delta_percent;
    /* Milliseconds since 1970 began in UTC; NULL asks the system. It must not call these slots. */
    int64_t (*now)(void *context);
    void *context;
    KS_RESERVED(8);
} ks_slots_options;

/* `store` must outlive the result, which is NULL on failure. Nothing is read or written yet. */
KS_API ks_slots *ks_slots_new(struct ks_store *store, const ks_slots_options *options,
                              ks_error *error);
/* Drops what is still staged. Accepts NULL. */
KS_API void ks_slots_free(ks_slots *slots);

/* Saving and loading. */

/* What a menu shows. Each member may be zero. All of it is copied. */
typedef struct ks_slot_details {
    const char *title;
    const char *level;
    double play_seconds;
    /* In any format. A list gives NULL and the size: see ks_slot_thumbnail. In a save, that pair
     * keeps the thumbnail that the slot has. */
    const void *thumbnail;
    size_t thumbnail_size;
    const ks_metadata_entry *metadata; /* the game's own keys */
    size_t metadata_count;
    KS_RESERVED(4);
} ks_slot_details;

/* Which slot a call came to. After any failure but KS_ERROR_NOT_DURABLE it is all zero. */
typedef struct ks_slot_outcome {
    char slot[KS_MAX_SLOT_NAME_SIZE + 1]; /* empty if only staged data was involved */
    uint64_t generation;                  /* 0 likewise */
    int64_t updated;                      /* milliseconds since 1970 began in UTC */
    /* Whether a newer generation, or a slot that may be newer, was passed over. Tell the player. */
    bool fell_back;
    ks_error damage; /* the first that was met, if any */
    KS_RESERVED(4);
} ks_slot_outcome;

typedef enum ks_flush {
    KS_FLUSH_SLOT,  /* write all that is staged for the slot */
    KS_FLUSH_ENTRY, /* write this entry and the details, and leave the rest staged */
    KS_FLUSH_NONE   /* only stage it */
} ks_flush;

typedef struct ks_slot_save_options {
    const char *entry; /* NULL means "world" */
    ks_flush flush;
    const ks_slot_details *details; /* NULL keeps the slot's, unless it is replaced */
    bool replace; /* the flush drops the slot's other entries and details: a new game */
    /* It is KS_SLOT_DATA. Data never replaces a saved game, nor the reverse: KS_ERROR_DUPLICATE. */
    bool data;
    ks_save_options save; /* with a baseline, a delta is appended where one can be */
    ks_slot_outcome *outcome;
    KS_RESERVED(8);
} ks_slot_save_options;

typedef struct ks_slot_load_options {
    const char *entry; /* NULL means "world" */
    /* 0 takes what is staged, or else the newest generation that is whole. Any other is exact. */
    uint64_t generation;
    ks_load_options load; /* if a value is lost, the generation is kept as by ks_slot_keep */
    ks_slot_outcome *outcome;
    KS_RESERVED(8);
} ks_slot_load_options;

/* Both also leave a failure in ks_world_error. A slot or an entry that does not exist is
 * KS_ERROR_NOT_FOUND. */
KS_API ks_status ks_slot_save(ks_slots *slots, const char *slot, ks_world *world,
                              const ks_slot_save_options *options, ks_report *report);
KS_API ks_status ks_slot_load(ks_slots *slots, const char *slot, ks_world *world,
                              const ks_slot_load_options *options, ks_report *report);

/* Removes the options' entry, as a change like any other. A slot cannot lose its last. */
KS_API ks_status ks_slot_erase_entry(ks_slots *slots, const char *slot,
                                     const ks_slot_save_options *options, ks_error *error);
/* Writes what is staged, and the options' details, even with KS_FLUSH_NONE. Having nothing to write
 * is no failure. */
KS_API ks_status ks_slot_flush(ks_slots *slots, const char *slot,
                               const ks_slot_save_options *options, ks_error *error);
/* Drops what is staged. */
KS_API void ks_slot_discard(ks_slots *slots, const char *slot);

/* The same in steps, so that the slow ones can run on a worker, around the calls of task.h. */

/* Before a save with `options->save.baseline`: resets that unless a delta can be appended. */
KS_API ks_status ks_slot_prepare(ks_slots *slots, const char *slot,
                                 const ks_slot_save_options *options, ks_error *error);

/* Gives the entry these bytes: a save, or anything else. A delta is appended, and fails with
 * KS_ERROR_CHAIN unless the entry ends in its base. Only an entry that the options name may be
 * empty. `options->save` is not used. */
KS_API ks_status ks_slot_write(ks_slots *slots, const char *slot, const void *data, size_t size,
                               const ks_slot_save_options *options, ks_error *error);

/* An entry in memory, checked against its hashes, for ks_load_chain or ks_load_chain_begin. */
typedef struct ks_slot_content {
    const ks_source *links;
    size_t count;
    const struct ks_slot_info *info; /* their generation, with what is staged laid over it */
    void *storage;                   /* private */
    KS_RESERVED(2);
} ks_slot_content;

/* Overwrites `content`, and leaves it empty on failure. `options->load` is not used. */
KS_API ks_status ks_slot_read(ks_slots *slots, const char *slot, ks_slot_content *content,
                              const ks_slot_load_options *options, ks_error *error);
/* Safe on an all-zero one, and after the slots are gone. */
KS_API void ks_slot_content_free(ks_slot_content *content);

/* Takes a generation out of the rotation of backups, so that it lasts as long as its slot; or with
 * `keep` false puts it back. If the store fails, the next flush through `slots` keeps it. */
KS_API ks_status ks_slot_keep(ks_slots *slots, const char *slot, uint64_t generation, bool keep,
                              ks_error *error);

/* Listing. From here on, calls see only what has been flushed. */

typedef enum ks_slot_kind {
    KS_SLOT_NAMED, /* last written under its name; no rotation touches it */
    KS_SLOT_AUTOSAVE,
    KS_SLOT_QUICK_SAVE,
    KS_SLOT_DATA /* settings, or other data that is no saved game */
} ks_slot_kind;

typedef struct ks_slot_entry {
    const char *name;
    uint64_t size;
    size_t delta_count;
    KS_RESERVED(2);
} ks_slot_entry;

/* One generation of a slot. */
typedef struct ks_slot_info {
    const char *name;
    /* Why it cannot be described, such as KS_ERROR_CORRUPT or KS_ERROR_TOO_NEW. The rest is then
     * empty. */
    ks_status status;
    ks_slot_kind kind;
    uint64_t generation; /* counts the slot's flushes, from 1 */
    bool kept;           /* outside the rotation of backups */
    int64_t created;     /* milliseconds since 1970 began in UTC */
    int64_t updated;
    uint32_t game_version;        /* of the world that was last saved into it */
    uint64_t size;                /* of all its entries */
    ks_slot_details details;      /* its title and level are never NULL */
    const ks_slot_entry *entries; /* in the order of their names' bytes */
    size_t entry_count;
} ks_slot_info;

typedef struct ks_slot_listing {
    const ks_slot_info *const *items; /* newest first, even if the clock has been set back */
    size_t count;
    void *storage; /* private */
} ks_slot_listing;

/* Both overwrite `list`, leave it empty on failure, and read no entry. The first gives the user's
 * slots, and the second the generations of one. */
KS_API ks_status ks_slots_list(ks_slots *slots, ks_slot_listing *list, ks_error *error);
KS_API ks_status ks_slot_history(ks_slots *slots, const char *slot, ks_slot_listing *list,
                                 ks_error *error);
/* Safe on an all-zero one, and after the slots are gone. */
KS_API void ks_slot_listing_free(ks_slot_listing *list);

/* Replaces the content of `buffer`, which is left empty if the slot has no thumbnail. */
KS_API ks_status ks_slot_thumbnail(ks_slots *slots, const char *slot, ks_buffer *buffer,
                                   ks_error *error);

/* Whole slots. A `generation` of 0 is the newest, with no fall-back. A name that is taken is never
 * overwritten: that is KS_ERROR_DUPLICATE. */

/* With its backups, and what is staged for it. */
KS_API ks_status ks_slot_delete(ks_slots *slots, const char *slot, ks_error *error);
/* With its backups. An autosave or a quick save leaves its rotation. Fails with KS_ERROR_BUSY while
 * anything is staged for either. */
KS_API ks_status ks_slot_rename(ks_slots *slots, const char *slot, const char *name,
                                ks_error *error);
/* `name` may be KS_AUTOSAVE or KS_QUICK_SAVE. */
KS_API ks_status ks_slot_copy(ks_slots *slots, const char *slot, uint64_t generation,
                              const char *name, ks_error *error);

/* Writes one generation as one file, which is replaced atomically. */
KS_API ks_status ks_slot_export(ks_slots *slots, const char *slot, uint64_t generation,
                                const char *path, ks_error *error);
/* Makes a slot of such a file, under the name in it if `name` is NULL; or of an archive. */
KS_API ks_status ks_slot_import(ks_slots *slots, const char *path, const char *name,
                                ks_slot_outcome *outcome, ks_error *error);

/* Reads every byte of a generation, and checks it against its hashes. */
KS_API ks_status ks_slot_verify(ks_slots *slots, const char *slot, uint64_t generation,
                                ks_error *error);
/* Merges each entry's deltas into its save. */
KS_API ks_status ks_slot_compact(ks_slots *slots, const char *slot, ks_error *error);

/* Cloud saves. */

/* What to do if both sides have changed since they last agreed. */
typedef enum ks_sync_choice {
    KS_SYNC_REFUSE, /* change neither, and fail with KS_ERROR_CONFLICT */
    KS_SYNC_PREFER_LOCAL,
    KS_SYNC_PREFER_REMOTE
} ks_sync_choice;

typedef enum ks_sync_result {
    KS_SYNC_UNCHANGED,
    KS_SYNC_UPLOADED,
    KS_SYNC_DOWNLOADED,
    KS_SYNC_DELETED_REMOTE, /* it had been deleted or renamed locally */
    KS_SYNC_DELETED_LOCAL
} ks_sync_result;

/* Copies the slot to the side that is behind, or lacks it; what that side held becomes a backup.
 * If one side deleted it, and the other has not changed it since, it is deleted there too. Clocks
 * play no part. `result` may be NULL. */
KS_API ks_status ks_slot_sync(ks_slots *local, ks_slots *remote, const char *slot,
                              ks_sync_choice choice, ks_sync_result *result, ks_error *error);

KS_END_C

#endif
