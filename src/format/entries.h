/* The object table: each path once, as an outer and a name. A reference is a place in it. */
#ifndef KSI_FORMAT_ENTRIES_H
#define KSI_FORMAT_ENTRIES_H

#include "base/index.h"
#include "format/lane.h"
#include "format/section.h"

#define KSI_ENTRY_WEIGHT 20U /* five words, against limits.decoded_size */

typedef enum ksi_role {
    KSI_ROLE_SPAWNED, /* a load finds it or spawns it */
    KSI_ROLE_PLACED,  /* a load must find it */
    KSI_ROLE_LINK,    /* only the path of an object that the archive does not hold */
    KSI_ROLE_OUTSIDE /* only the host's name for something that is no object: no outer, no suffix */
} ksi_role;

typedef struct ksi_entry {
    uint32_t outer;  /* an earlier entry, or KSI_NONE */
    uint32_t base;   /* among the archive's names, which are numbered in order of first use */
    uint32_t suffix; /* see ksi_name_split */
    uint16_t type;   /* among the archive's object types; 0 if it has no data */
    uint16_t role;
} ksi_entry;

static inline bool ksi_entry_has_data(const ksi_entry *entry)
{
    return entry->role <= KSI_ROLE_PLACED;
}

/* The latest entry of one type; and when reading, how many there have been. */
typedef struct ksi_entry_trail {
    uint32_t outer;
    uint32_t base;
    uint32_t suffix;
    uint32_t count;
} ksi_entry_trail;

/* Codes a table one section at a time, in order. Starts as { .allocator = a }. */
typedef struct ksi_entry_coder {
    const ks_allocator *allocator;
    struct ksi_entry_lanes *lanes;
    ksi_entry *pending;
    KSI_ARRAY(ksi_entry_trail) trails; /* by type, after one for entries with no data */
    uint32_t entry_count;              /* so far, those not yet flushed included */
    uint32_t pending_count;
    ksi_out new_names;
    uint32_t new_name_count;
    ksi_out scratch;
    bool unusual; /* reading: it has met an outside entry, or a name that not every suffix suits */
} ksi_entry_coder;

/* Gives the next number to a name, before the entry that first uses it is added. */
void ksi_entries_add_name(ksi_entry_coder *coder, ksi_text name);
/* Appends the entries that are left. A writer does so after the last entry that has data, and again
 * for the links that follow the blocks. */
void ksi_entries_flush(ksi_entry_coder *coder, ksi_out *out, ks_error *error);

/* Makes room for the entries of one section. */
bool ksi_entries_prepare(ksi_entry_coder *coder, ks_error *error);

/* Appends a section to `out` each time that one is full. */
static inline void ksi_entries_add(ksi_entry_coder *coder, ksi_entry entry, ksi_out *out,
                                   ks_error *error)
{
    if (KSI_UNLIKELY(!coder->pending) && !ksi_entries_prepare(coder, error))
        return;
    coder->pending[coder->pending_count++] = entry;
    coder->entry_count++;
    if (KSI_UNLIKELY(coder->pending_count == KSI_LANE_MAX_COUNT))
        ksi_entries_flush(coder, out, error);
}

/* A table that has been read. */
typedef struct ksi_entries {
    ksi_entry *items; /* the caller makes room for all of them */
    uint32_t count;
    KSI_ARRAY(ksi_text) names; /* each with a NUL after it */
} ksi_entries;

/* Checks and appends the `count` entries of one section. The names' text goes in `arena`. */
void ksi_entries_read(ksi_entry_coder *coder, ksi_in *in, uint32_t count, size_t type_count,
                      ksi_entries *entries, ksi_arena *arena, ks_error *error);

/* Whether two entries have one path, which reading them does not check. */
bool ksi_entries_repeat(const ksi_entries *entries, const ks_allocator *allocator, ks_error *error);

/* Appends an entry's whole path; for an outside name, that name as it is. */
void ksi_entries_append_path(const ksi_entries *entries, uint32_t entry, ksi_out *path);
/* The same for messages: a very deep one begins with "...". */
void ksi_entries_describe(const ksi_entries *entries, uint32_t entry, ksi_out *path);

void ksi_entry_coder_free(ksi_entry_coder *coder);

#endif
