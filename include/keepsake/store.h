/* Stores: where partitions, slots and profiles rest.
 *
 * A store maps keys to values, and changes them in atomic batches. A key is UTF-8 text of 1 to
 * KS_MAX_KEY_SIZE bytes, compared byte by byte. Any number of threads may use a store at once, if
 * its allocator can be called from them all. Every call blocks until the store has answered.
 * `options` and `error` may be NULL, and `error` is overwritten. docs/stores.md is the guide. */
#ifndef KEEPSAKE_STORE_H
#define KEEPSAKE_STORE_H

#include <keepsake/memory.h>
#include <keepsake/status.h>

#include <stdint.h>

KS_BEGIN_C

#define KS_MAX_KEY_SIZE 65535
#define KS_MAX_VALUE_SIZE (900 << 20)
/* The version of a key that has no value. */
#define KS_STORE_ABSENT UINT64_MAX

typedef struct ks_store ks_store;

typedef struct ks_store_options {
    ks_allocator allocator;
    /* How long a call waits for another process, or for a server: 10, or KS_NO_TIMEOUT. */
    double wait_seconds;
    /* How long the `id` of a batch is remembered, at least: 3,600. */
    double retry_seconds;
    /* Replaces the system's clock, in milliseconds since 1970. A server keeps its own. */
    int64_t (*now)(void *context);
    void *context;
    KS_RESERVED(4);
} ks_store_options;

/* Each way to open a store returns NULL on failure. This one lasts until it is closed. */
KS_API ks_store *ks_store_open_memory(const ks_store_options *options, ks_error *error);

/* A file for each key, under `path`. The first write makes the folder, and those above it. */
KS_API ks_store *ks_store_open_folder(const char *path, const ks_store_options *options,
                                      ks_error *error);

/* The folder store where this platform keeps the saves of the game called `game`. */
KS_API ks_store *ks_store_open_default(const char *game, const ks_store_options *options,
                                       ks_error *error);

/* The path of that folder, with a NUL after it. */
KS_API ks_status ks_store_default_folder(const char *game, const ks_allocator *allocator,
                                         ks_buffer *path, ks_error *error);

/* No call may be running. Accepts NULL. */
KS_API void ks_store_close(ks_store *store);

/* The store's own clock, in milliseconds since 1970: the one that stamps its records. */
KS_API ks_status ks_store_time(ks_store *store, int64_t *now, ks_error *error);

typedef struct ks_store_record {
    const char *key;
    const void *data; /* NULL unless the value was asked for */
    size_t size;      /* of the value, asked for or not */
    /* Of the batch that wrote it: from 1 to INT64_MAX, and never the same twice for one key, even
     * after a removal. Versions have no order. */
    uint64_t version;
    int64_t time; /* when it was written */
    bool structured;
    /* Its bytes are not those that were written, so it comes without them. It can still be replaced
     * or removed. Damage may go unseen until the value is asked for. */
    bool damaged;
    KS_RESERVED(2);
} ks_store_record;

/* Fetches one key. Either of `value` and `record` may be NULL. A missing key is KS_ERROR_NOT_FOUND,
 * with the version KS_STORE_ABSENT; a damaged one is KS_ERROR_CORRUPT, with its version. */
KS_API ks_status ks_store_get(ks_store *store, const char *key, ks_buffer *value,
                              ks_store_record *record, ks_error *error);

typedef struct ks_store_query {
    const char *prefix; /* NULL for all keys */
    const char *suffix; /* only keys that end so */
    const char *after;  /* only keys past this one, which may be the last of the previous listing */
    size_t limit;       /* the most records wanted, or 0 for all; fewer means that none is left */
    bool values;
    KS_RESERVED(4);
} ks_store_query;

/* Start from all zero. One that is passed again is overwritten. */
typedef struct ks_store_listing {
    const ks_store_record *records; /* in the byte order of their keys */
    size_t count;
    void *storage; /* private */
} ks_store_listing;

/* Fetches the records that match, as they all stood at one moment. Empty after a failure. */
KS_API ks_status ks_store_list(ks_store *store, const ks_store_query *query,
                               ks_store_listing *listing, ks_error *error);

/* Leaves it empty. Safe after the store is closed. */
KS_API void ks_store_listing_free(ks_store_listing *listing);

typedef enum ks_store_action {
    KS_STORE_PUT,
    KS_STORE_REMOVE, /* a missing key is no failure */
    KS_STORE_CHECK   /* changes nothing, so it is there for `expected` */
} ks_store_action;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that one writes them */
typedef struct ks_store_change {
    ks_store_action action;
    const char *key;
    const void *data;
    size_t size;
    uint64_t expected; /* the version that the key must have, KS_STORE_ABSENT, or 0 for any */
    /* The value is a MessagePack map, whose fields a database may show to queries. Its bytes come
     * back exactly either way. */
    bool structured;
    KS_RESERVED(2);
} ks_store_change;

typedef struct ks_store_batch {
    const ks_store_change *changes; /* no key twice */
    size_t count;
    /* The idempotency key: any text that no other batch has, or NULL. A batch whose id was applied
     * within the last `retry_seconds` succeeds again, and changes nothing. */
    const char *id;
    /* Does not wait for the disk. It is still atomic if the process dies, but a power cut may leave
     * each of its keys old, new or damaged. */
    bool transient;
    KS_RESERVED(4);
} ks_store_batch;

typedef struct ks_store_outcome {
    uint64_t version;      /* that every key which the batch put now has */
    size_t conflict_index; /* with KS_ERROR_CONFLICT: a change whose `expected` was wrong */
    bool repeated;         /* its id had been applied, with that version */
    KS_RESERVED(2);
} ks_store_outcome;

/* Applies all of the batch or none of it. `outcome` may be NULL.
 *   KS_OK                 applied
 *   KS_ERROR_NOT_DURABLE  applied, but a power cut could still undo all of it
 *   KS_ERROR_UNAVAILABLE  the store is down, and it may have been applied: send the same id again
 *   KS_ERROR_LOCKED       not applied, and worth another try
 *   anything else         refused, and not applied */
KS_API ks_status ks_store_write(ks_store *store, const ks_store_batch *batch,
                                ks_store_outcome *outcome, ks_error *error);

/* Batches of one change, whatever the key's version. */
KS_API ks_status ks_store_put(ks_store *store, const char *key, const void *data, size_t size,
                              ks_error *error);
KS_API ks_status ks_store_remove(ks_store *store, const char *key, ks_error *error);

/* Takes a copy of a record. Returns false when it wants no more, which is no failure. */
typedef bool ks_store_visit(void *visitor, const ks_store_record *record);

/* A store of your own, such as a gateway to a studio's service. Arguments arrive checked and never
 * NULL, a query's texts included. Calls come from any thread. A call that fails returns its
 * status, and may write a message in `error`. */
typedef struct ks_store_driver {
    void *context;
    /* Visits the record of `key`, if there is one. */
    ks_status (*get)(void *context, const char *key, bool value, ks_store_visit *visit,
                     void *visitor, ks_error *error);
    /* Visits the records that match, in order. */
    ks_status (*list)(void *context, const ks_store_query *query, ks_store_visit *visit,
                      void *visitor, ks_error *error);
    /* Sets `version`, or `conflict_index`. The id needs no handling: it has become one more change,
     * to a key that begins with "~batches/". Such keys are the library's own. */
    ks_status (*write)(void *context, const ks_store_batch *batch, ks_store_outcome *outcome,
                       ks_error *error);
    ks_status (*time)(void *context, int64_t *now, ks_error *error);
    void (*close)(void *context); /* may be NULL */
    KS_RESERVED(8);
} ks_store_driver;

/* Copies `driver`. Its `close` is called by ks_store_close, or at once if this fails. */
KS_API ks_store *ks_store_open(const ks_store_driver *driver, const ks_store_options *options,
                               ks_error *error);

/* A platform's save API: whole blobs by name. A name is at most 63 of the characters a-z, 0-9, '-'
 * and '_'. One call comes at a time. */
typedef struct ks_blobs {
    void *context;
    /* Gives `capacity` bytes from `offset`, or all that are left, and sets `size` to how many. A
     * missing blob is KS_ERROR_NOT_FOUND. */
    ks_status (*read)(void *context, const char *name, uint64_t offset, void *data, size_t capacity,
                      size_t *size);
    /* Makes or replaces a blob: wholly, or after any failure not at all. */
    ks_status (*write)(void *context, const char *name, const void *data, size_t size);
    /* For a missing blob, either KS_OK or KS_ERROR_NOT_FOUND. */
    ks_status (*remove)(void *context, const char *name);
    /* Calls `found` with the name of each blob, in any order. */
    ks_status (*list)(void *context, void (*found)(void *finder, const char *name), void *finder);
    KS_RESERVED(4);
} ks_blobs;

/* Keys that are the same up to their last '/' share a blob, so each slot is one. Copies `blobs`,
 * which only one store may use at a time. */
KS_API ks_store *ks_store_open_blobs(const ks_blobs *blobs, const ks_store_options *options,
                                     ks_error *error);

KS_END_C

#endif
