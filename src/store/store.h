/* What stands between a caller and a driver, and what the drivers here share. */
#ifndef KSI_STORE_STORE_H
#define KSI_STORE_STORE_H

#include "base/bytes.h"
#include "base/error.h"
#include "base/threads.h"
#include "base/utf8.h"

#include <keepsake/store.h>

#define KSI_RECEIPT_PREFIX "~batches/"

/* One who takes all the keys that begin with `prefix` for its own. */
typedef struct ksi_tenant {
    const char *prefix;
    struct ksi_tenant *next;
} ksi_tenant;

struct ks_store {
    ks_store_driver driver;
    ks_store_options options; /* resolved */
    ksi_monitor *monitor;     /* over the tenants */
    ksi_tenant *tenants;
};

/* False if another has the same prefix. */
bool ksi_store_admit(ks_store *store, ksi_tenant *tenant);
/* Accepts one that was not admitted. */
void ksi_store_evict(ks_store *store, const ksi_tenant *tenant);

/* With every default filled in, but for the clock. */
ks_store_options ksi_store_options_resolve(const ks_store_options *options);
int64_t ksi_store_clock(const ks_store_options *options);

/* The error that a public call works with, cleared: the caller's, or else `spare`. */
ks_error *ksi_store_begin(ks_error *error, ks_error *spare);
/* Makes `error` agree with the status that a driver returned. */
ks_status ksi_store_answer(ks_status status, ks_error *error);

ks_status ksi_store_check_key(const char *key, ks_error *error);

/* As ks_store_get and ks_store_list, but they see the library's own keys. */
ks_status ksi_store_get(ks_store *store, const char *key, ks_buffer *value, ks_store_record *record,
                        ks_error *error);
ks_status ksi_store_list(ks_store *store, const ks_store_query *query, ks_store_listing *listing,
                         ks_error *error);

/* Writes a batch that has an id. */
ks_status ksi_store_write_once(ks_store *store, const ks_store_batch *batch,
                               ks_store_outcome *outcome, ks_error *error);

/* For a key that was read back from a file. */
static inline bool ksi_key_is_text(ksi_text key)
{
    return key.size > 0 && !memchr(key.data, 0, key.size) && ksi_utf8_valid(key.data, key.size);
}

static inline bool ksi_key_begins(const char *key, const char *prefix)
{
    return strncmp(key, prefix, strlen(prefix)) == 0;
}

/* No key before this one matches. */
static inline const char *ksi_query_start(const ks_store_query *query)
{
    return strcmp(query->prefix, query->after) > 0 ? query->prefix : query->after;
}

static inline bool ksi_query_matches(const ks_store_query *query, const char *key)
{
    size_t size = strlen(key);
    size_t suffix_size = strlen(query->suffix);
    return ksi_key_begins(key, query->prefix) && strcmp(key, query->after) > 0 &&
           size >= suffix_size && strcmp(key + size - suffix_size, query->suffix) == 0;
}

static inline bool ksi_change_allows(const ks_store_change *change, uint64_t version)
{
    return change->expected == 0 || change->expected == version;
}

#endif
