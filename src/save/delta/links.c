#include "save/delta/links.h"

#include "base/hash.h"
#include "document/encoding.h"
#include "save/delta/baseline.h"

#include <keepsake/delta.h>

enum {
    CHUNK_SIZE = 64 << 10
};

static uint64_t hash_bytes(const ksi_source *source, const ks_allocator *allocator, ks_error *error)
{
    ksi_out scratch = { .allocator = allocator };
    uint64_t hash = 0;
    for (uint64_t at = 0; at < source->size && ksi_ok(error); at += CHUNK_SIZE) {
        size_t size = source->size - at < CHUNK_SIZE ? (size_t)(source->size - at) : CHUNK_SIZE;
        const uint8_t *bytes = ksi_source_read(source, at, size, &scratch, error);
        hash = bytes ? ksi_hash(bytes, size, hash) : 0;
    }
    ksi_out_free(&scratch);
    return hash;
}

typedef struct link_facts {
    uint64_t mark;
    bool is_whole; /* it loads by itself, or may */
} link_facts;

/* It reads only the manifest, and the headers of the other sections. */
static link_facts scan(ksi_source source, const ks_allocator *allocator, ks_error *error)
{
    ksi_archive archive;
    ksi_archive_init(&archive, source, allocator, &(ks_limits){ .decoded_size = INT64_MAX });
    ksi_archive_scan(&archive, error);
    if (ksi_ok(error))
        ksi_archive_read_manifest(&archive, error);
    const link_facts facts = { archive.totals.identity, archive.manifest.scope != KSI_SCOPE_DELTA };
    ksi_archive_close(&archive);
    return facts;
}

static link_facts examine(const ks_source *link, const ks_allocator *allocator, ks_error *error)
{
    ksi_file *file = link->path ? ksi_file_open(link->path, allocator, error) : NULL;
    if (!ksi_ok(error))
        return (link_facts){ 0 };
    const ksi_source source = file ? (ksi_source){ .file = file, .size = ksi_file_size(file) }
                                   : (ksi_source){ .data = link->data, .size = link->size };
    const ksi_syntax syntax = ksi_sniff_source(&source, allocator, error);
    const link_facts facts =
        syntax == KSI_SYNTAX_ARCHIVE
            ? scan(source, allocator, error)
            : (link_facts){ hash_bytes(&source, allocator, error), syntax != KSI_SYNTAX_UNKNOWN };
    ksi_file_close(file);
    return facts;
}

void ksi_link_marks_add(ksi_link_marks *marks, const ks_source *link, const ks_allocator *allocator,
                        ks_error *error)
{
    const uint64_t mark = examine(link, allocator, error).mark;
    if (ksi_ok(error) && !KSI_PUSH(allocator, marks, mark))
        ksi_fail_memory(error);
}

void ksi_links_protect(const ks_baseline *baseline, const char *path, ks_error *error)
{
    if (!baseline || !ks_baseline_identity(baseline) || !ksi_ok(error))
        return;
    /* A file that is missing or damaged is no link. One that cannot be read may be. */
    ks_error answer = { 0 };
    const link_facts facts =
        examine(&(ks_source){ .path = path }, &baseline->world->allocator, &answer);
    if (answer.status == KS_ERROR_MEMORY || answer.status == KS_ERROR_IO)
        *error = answer;
    for (size_t i = 0; ksi_ok(&answer) && i < baseline->links.count; i++) {
        if (baseline->links.items[i] == facts.mark)
            ksi_fail(error, KS_ERROR_CHAIN,
                     "%.200s: it holds a save that this delta builds on: give the delta a file of "
                     "its own, or reset the baseline to save whole",
                     path);
    }
    if (ksi_ok(&answer) ? facts.is_whole : answer.status == KS_ERROR_TOO_NEW)
        ksi_fail(error, KS_ERROR_CHAIN,
                 "%.200s: it holds a whole save, and this delta would not load without its base: "
                 "remove the file, or reset the baseline to save whole",
                 path);
}
