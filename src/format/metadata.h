/* A save's metadata as bytes: one MessagePack map from strings to plain values, or nothing. */
#ifndef KSI_FORMAT_METADATA_H
#define KSI_FORMAT_METADATA_H

#include "base/io.h"

#include <keepsake/metadata.h>

/* Appends to `out`; no entries make no bytes. A bad entry is KS_ERROR_ARGUMENT. */
void ksi_metadata_write(ksi_out *out, const ks_metadata_entry *entries, size_t count,
                        ks_error *error);

/* Overwrites `metadata`, and leaves it empty on failure. It keeps no pointer into `data`.
 * `allocator` may be NULL. */
ks_status ksi_metadata_parse(ks_metadata *metadata, const uint8_t *data, size_t size,
                             const ks_allocator *allocator, ks_error *error);

/* The same for the metadata in an archive's header. */
ks_status ksi_metadata_read(ks_metadata *metadata, const ksi_source *source,
                            const ks_allocator *allocator, ks_error *error);

#endif
