/* Saves a world to bytes, and loads it back.
 *
 * `options` and `report` may be NULL everywhere. A failed call also leaves its message in
 * ks_world_error. File paths are UTF-8. */
#ifndef KEEPSAKE_ARCHIVE_H
#define KEEPSAKE_ARCHIVE_H

#include <keepsake/metadata.h>
#include <keepsake/migration.h>
#include <keepsake/report.h>
#include <keepsake/stream.h>
#include <keepsake/world.h>

KS_BEGIN_C

/* Which fields a save holds, in types that are neither KS_TYPE(all) nor KS_TYPE(marked). */
typedef enum ks_filter {
    KS_FILTER_SAVE_GAME, /* those marked KS(save) */
    KS_FILTER_ALL        /* all but those marked KS(skip) */
} ks_filter;

/* The bytes never depend on these. */
typedef struct ks_jobs {
    uint32_t thread_count; /* counting the caller's; 0 means 1 */
    /* The engine's own job system: runs task(data, 0) to task(data, count - 1), on any threads, and
     * returns when all have. Without it the library starts threads of its own. */
    void (*run)(void *context, void (*task)(void *data, uint32_t index), void *data,
                uint32_t count);
    void *context;
} ks_jobs;

typedef struct ks_progress {
    /* Called on the caller's thread, between blocks, with `done` rising to `total`. Returns false
     * to cancel. It must not change the world. */
    bool (*report)(void *context, size_t done, size_t total);
    void *context;
} ks_progress;

/* The end of a chain of differential saves: see delta.h. */
typedef struct ks_baseline ks_baseline;

typedef struct ks_save_options {
    ks_filter filter;
    const void *root;      /* save this object and all inside it; NULL saves the world */
    bool root_only;        /* leave out what is inside it */
    ks_baseline *baseline; /* save only what has changed since it, and bring it up to date */
    const ks_metadata_entry *metadata;
    size_t metadata_count;
    ks_limits limits;
    ks_jobs jobs;
    ks_progress progress;
    KS_RESERVED(8);
} ks_save_options;

typedef struct ks_load_options {
    /* Load even if a stored value can be neither restored nor carried. The report lists each. */
    bool allow_loss;
    /* For a save with a root: put it in this outer, or under this name, instead of where it was.
     * References among the saved objects then point to the copies. */
    void *outer;
    const char *name;
    ks_baseline *baseline;  /* so that the next save with it extends the chain that is loaded */
    ks_evolution evolution; /* each member that is not zero takes the place of the world's */
    const ks_encoding *const *decoders; /* what to accept besides archives; ends with NULL */
    ks_limits limits;
    ks_jobs jobs;
    ks_progress progress;
    KS_RESERVED(8);
} ks_load_options;

/* Replaces the file atomically. After any failure but KS_ERROR_NOT_DURABLE the previous file is as
 * it was. */
KS_API ks_status ks_save_file(ks_world *world, const char *path, const ks_save_options *options,
                              ks_report *report);

/* Replaces the content of `buffer`, which a failure leaves empty. */
KS_API ks_status ks_save_memory(ks_world *world, ks_buffer *buffer, const ks_save_options *options,
                                ks_report *report);

KS_API ks_status ks_save_stream(ks_world *world, const ks_stream *stream,
                                const ks_save_options *options, ks_report *report);

/* The save as a document, which the caller frees and which outlives the world. NULL on failure. */
KS_API ks_document *ks_save_document(ks_world *world, const ks_save_options *options,
                                     ks_report *report);

/* Finds or spawns each saved object, restores it, and destroys the spawned objects that the save
 * would have held and does not. Objects that are found keep their address and their unsaved
 * fields. After a failure the world is as it was. */
KS_API ks_status ks_load_file(ks_world *world, const char *path, const ks_load_options *options,
                              ks_report *report);

/* `data` is not needed after the call. */
KS_API ks_status ks_load_memory(ks_world *world, const void *data, size_t size,
                                const ks_load_options *options, ks_report *report);

KS_API ks_status ks_load_stream(ks_world *world, const ks_stream *stream,
                                const ks_load_options *options, ks_report *report);

/* Migrations work on a copy. A document that has failed fails the load with its error. */
KS_API ks_status ks_load_document(ks_world *world, ks_document *document,
                                  const ks_load_options *options, ks_report *report);

/* Drops what loads have set aside for later saves: unknown fields and objects, and parked
 * references, whose targets were absent. With a `member`, such as "target" or "bag[2]", only the
 * reference parked there, so that its null is saved as null. Without one, all that `object`
 * carries. Without an object, all in the world. Having nothing to drop is no failure. */
KS_API ks_status ks_drop_carried(ks_world *world, const void *object, const char *member);

KS_END_C

#endif
