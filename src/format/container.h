/* The container: a header, then sections, then an end mark that vouches for all of them. */
#ifndef KSI_FORMAT_CONTAINER_H
#define KSI_FORMAT_CONTAINER_H

#include "format/section.h"

#define KSI_HEADER_SIZE 24

/* Whether these bytes, however few, could be the start of an archive. */
bool ksi_has_magic(const uint8_t *data, size_t size);

/* A kind of file that is no save, though Keepsake makes it and players take it for one. */
typedef struct ksi_wrapper {
    const char *magic;
    const char *title; /* "an exported slot" */
    const char *remedy;
    bool holds_archives; /* each in one piece */
} ksi_wrapper;

/* The one that these bytes begin, or NULL. The first KSI_HEADER_SIZE are enough to tell. */
const ksi_wrapper *ksi_wrapper_of(const uint8_t *data, size_t size);
/* Fails with KS_ERROR_FOREIGN unless `wrapper` is NULL. `wanted` is "a save" or the like. */
void ksi_wrapper_refuse(const ksi_wrapper *wrapper, const char *wanted, ks_error *error);

/* Checks the header, and returns the metadata in place or in `scratch`. The first section follows
 * at KSI_HEADER_SIZE plus its size. */
ksi_in ksi_header_read(const ksi_source *source, ksi_out *scratch, ks_error *error);

/* What the sections so far add up to. Starts all zero. */
typedef struct ksi_totals {
    uint64_t size;
    uint64_t weight;   /* against limits.decoded_size */
    uint64_t chain;    /* of their headers, which the end mark repeats */
    uint64_t identity; /* of their content */
} ksi_totals;

void ksi_totals_add(ksi_totals *totals, const uint8_t header[KSI_SECTION_HEADER_SIZE],
                    const ksi_section *section, const ks_limits *limits, ks_error *error);

/* Writes an archive. Starts with its first three members set. */
typedef struct ksi_container {
    ksi_sink sink;
    ks_limits limits;
    ks_error *error;
    ksi_totals totals;
} ksi_container;

void ksi_container_begin(ksi_container *container, const uint8_t *metadata, size_t size);
/* Takes any number of whole sections. */
void ksi_container_add(ksi_container *container, const uint8_t *sections, size_t size);
void ksi_container_end(ksi_container *container);

/* Reads one archive from `stream` into the empty `out`, reading nothing past its end. It stops
 * without a failure at bytes that are not an archive's, which opening them will then explain. */
void ksi_container_receive(const ks_stream *stream, const ks_limits *limits, ksi_out *out,
                           ks_error *error);

/* `limits` with defaults in place of zeros. Accepts NULL. */
ks_limits ksi_limits_resolve(const ks_limits *limits);

#endif
