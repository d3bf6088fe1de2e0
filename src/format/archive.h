/* An open archive: all of it but the values, which stay in their blocks until someone reads one.
 *
 * Its sections come in this order: the manifest; the schema; the entries up to the last that has
 * data; the blocks; the remaining entries. A writer numbers object types in order of first use,
 * cuts each type's objects into groups of its table's page_row_count, and orders the groups by the
 * entry of their last object, so that neighbours in memory are neighbours in the archive. */
#ifndef KSI_FORMAT_ARCHIVE_H
#define KSI_FORMAT_ARCHIVE_H

#include "format/block.h"
#include "format/container.h"
#include "format/entries.h"
#include "format/manifest.h"

typedef struct ksi_object_type {
    const ks_type *type;
    const ksi_table *table;
    uint32_t *entries; /* of its objects, rising */
    uint32_t count;
} ksi_object_type;

/* It points into itself, so it must not move once open. */
typedef struct ksi_archive {
    ks_allocator allocator;
    ksi_source source; /* the caller's, which must outlive it */
    ks_limits limits;
    ksi_arena arena;
    ksi_totals totals;
    KSI_ARRAY(ksi_section) sections; /* all but the end mark */

    ksi_manifest manifest;
    const ks_type *definitions; /* object types first */
    size_t definition_count;
    ksi_tables tables;
    ksi_object_type *types;
    size_t type_count;
    ksi_entries entries;
    uint32_t object_count; /* entries with data */
    uint32_t root;         /* KSI_NONE for a whole world */
    uint32_t *entries_by_type;
} ksi_archive;

/* Checks everything but the content of blocks. Close it whatever the result. */
ks_status ksi_archive_open(ksi_archive *archive, ksi_source source, const ks_allocator *allocator,
                           const ks_limits *limits, ks_error *error);

/* The steps of opening, for a caller that can do without some of the checks. */
void ksi_archive_init(ksi_archive *archive, ksi_source source, const ks_allocator *allocator,
                      const ks_limits *limits);
/* Fills `sections` and `totals`. */
void ksi_archive_scan(ksi_archive *archive, ks_error *error);
/* Reads only the manifest from `sections`. */
void ksi_archive_read_manifest(ksi_archive *archive, ks_error *error);
/* Reads the manifest, the schema and the object table from `sections`. */
void ksi_archive_read_index(ksi_archive *archive, ks_error *error);
/* Whether a block's objects exist. The blocks of a whole archive cover each once, in order. */
bool ksi_archive_block_fits(const ksi_archive *archive, const ksi_section *section);

/* Checks the hashes of the sections that opening did not read. */
void ksi_archive_verify(ksi_archive *archive, ks_error *error);

/* Loads one block and passes its pages to `scatter`. `rows` is NULL, or has one for each object.
 * Fails through `block->error`. Any number of threads may read at once. */
void ksi_archive_read_block(const ksi_archive *archive, const ksi_section *section,
                            ksi_block *block, ksi_section_buffers *buffers, const void *plan,
                            char *const *rows, ksi_page_visit *scatter, void *context);

void ksi_archive_close(ksi_archive *archive);

#endif
