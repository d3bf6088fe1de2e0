/* The middle of a load, for the calls that begin and end an operation around one. */
#ifndef KSI_SAVE_LOADING_H
#define KSI_SAVE_LOADING_H

#include "archive/reader.h"
#include "save/delta/links.h"
#include "save/operation.h"
#include "save/partition/shelving.h"

/* It must not move once begun. Every step fails through the operation, and does nothing after a
 * failure. */
typedef struct ksi_loading {
    ksi_operation *operation;
    const ks_load_options *options;
    ks_evolution evolution; /* the options', over the world's */
    ksi_text partition;     /* its path, if a stored partition is being loaded */

    ksi_source source;
    ksi_file *file;
    ksi_out bytes;    /* of the source, if it is not the caller's */
    ksi_out upgraded; /* of the archive, if that had to be decoded or migrated */
    bool is_archive;
    ksi_archive archive;  /* what is read into the world */
    uint64_t identity;    /* of the last link */
    ksi_link_marks links; /* if there is a baseline to give them to */

    struct ksi_parcel *parcel; /* of what the load leaves aside, if anything */
    ksi_shelving shelving;
} ksi_loading;

void ksi_loading_begin(ksi_loading *loading, ksi_operation *operation,
                       const ks_load_options *options, ksi_text partition);

/* One of these, which touch no more of the world than its allocator. A chain is compacted. With
 * `in_memory`, no later step reads a file. */
void ksi_loading_open(ksi_loading *loading, ksi_source source);
void ksi_loading_open_links(ksi_loading *loading, const ks_source *links, size_t count,
                            bool in_memory);

/* Fails the operation, and returns false, if a chain has no links. */
bool ksi_loading_check_count(ksi_operation *operation, size_t count, const char *call);

/* Brings it up to date, and returns what to read. The world must be idle. */
ksi_read_request ksi_loading_prepare(ksi_loading *loading);
void ksi_loading_end(ksi_loading *loading);

/* Prepares it, reads it and ends it. */
void ksi_loading_run(ksi_loading *loading);

/* All of those. */
void ksi_load_links(ksi_operation *operation, const ks_source *links, size_t count,
                    const ks_load_options *options);
void ksi_load(ksi_operation *operation, ksi_source source, const ks_load_options *options);

#endif
