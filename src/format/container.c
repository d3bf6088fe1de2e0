#include "format/container.h"

#include "base/hash.h"

#include <keepsake/metadata.h>

/* Not ASCII, and with a line ending, so that a transfer as text shows at once. */
static const uint8_t magic[8] = { 0x89, 'K', 'E', 'E', 'P', '\r', '\n', 0x1A };

enum {
    VERSION_AT = 8,
    METADATA_SIZE_AT = 12,
    HASH_AT = 16,
    /* What a schema or a manifest can grow to in memory, for each of its bytes. */
    DESCRIPTION_WEIGHT = 64
};

ks_limits ksi_limits_resolve(const ks_limits *limits)
{
    ks_limits resolved = limits ? *limits : (ks_limits){ 0 };
    if (resolved.object_count == 0)
        resolved.object_count = 50000000;
    if (resolved.object_count > INT32_MAX)
        resolved.object_count = INT32_MAX;
    if (resolved.nesting == 0)
        resolved.nesting = 1000;
    if (resolved.decoded_size == 0)
        resolved.decoded_size = (uint64_t)4 << 30;
    if (resolved.note_path_count == 0)
        resolved.note_path_count = 1000;
    return resolved;
}

bool ksi_has_magic(const uint8_t *data, size_t size)
{
    return size == 0 || memcmp(data, magic, size < sizeof magic ? size : sizeof magic) == 0;
}

const ksi_wrapper *ksi_wrapper_of(const uint8_t *data, size_t size)
{
    static const char for_export[] =
        "open it with keepsake slots STORE import FILE, or ks_slot_import";
    static const char for_folder[] =
        "open the whole folder with keepsake slots FOLDER, or ks_store_open_folder";
    static const char for_blobs[] = "open all the blobs with ks_store_open_blobs";
    static const char for_database[] =
        "open it with keepsake slots FILE, or ks_store_open_sqlite, if it is a game's store";
    static const char for_log[] =
        "keep it beside its database, and open that with keepsake slots FILE";
    /* The layers above own these formats: docs/slots.md and docs/stores.md have them. */
    static const ksi_wrapper wrappers[] = {
        { "\x89KSLX", "an exported slot", for_export, true },
        { "KSRECORD", "one record of a save folder", for_folder, true },
        { "KSBATCH1", "the journal of a save folder", for_folder, false },
        { "Keepsake folder store,", "the format file of a save folder", for_folder, false },
        { "KSBUNDLE", "one blob of a store", for_blobs, true },
        { "KSBLOBS1", "the journal of a store of blobs", for_blobs, true },
        { "SQLite format 3", "a SQLite database", for_database, false },
        { "\x37\x7F\x06\x82", "the log of a SQLite database", for_log, false },
        { "\x37\x7F\x06\x83", "the log of a SQLite database", for_log, false },
    };
    for (size_t i = 0; i < KSI_COUNT_OF(wrappers); i++) {
        size_t magic_size = strlen(wrappers[i].magic);
        if (size >= magic_size && memcmp(data, wrappers[i].magic, magic_size) == 0)
            return &wrappers[i];
    }
    return NULL;
}

void ksi_wrapper_refuse(const ksi_wrapper *wrapper, const char *wanted, ks_error *error)
{
    if (wrapper)
        ksi_fail(error, KS_ERROR_FOREIGN, "it is %s, not %s: %s", wrapper->title, wanted,
                 wrapper->remedy);
}

static uint64_t header_hash(const uint8_t *header, const uint8_t *metadata, size_t size)
{
    return ksi_hash(metadata, size, ksi_hash(header, HASH_AT, 0));
}

static void refuse_foreign(const ksi_source *source, ksi_out *scratch, ks_error *error)
{
    size_t size = source->size < KSI_HEADER_SIZE ? (size_t)source->size : KSI_HEADER_SIZE;
    const uint8_t *start = ksi_source_read(source, 0, size, scratch, error);
    if (start)
        ksi_wrapper_refuse(ksi_wrapper_of(start, size), "a save", error);
    ksi_fail(error, KS_ERROR_FOREIGN, "not a Keepsake save: it does not begin like one");
}

static void check_magic(const ksi_source *source, ksi_out *scratch, ks_error *error)
{
    size_t size = source->size < sizeof magic ? (size_t)source->size : sizeof magic;
    const uint8_t *start = ksi_source_read(source, 0, size, scratch, error);
    if (size == 0) {
        ksi_fail(error, KS_ERROR_TRUNCATED, "the save is empty");
    } else if (start && !ksi_has_magic(start, size)) {
        if (size > 6 && ksi_has_magic(start, 5) && (start[5] == '\n' || start[6] == '\r'))
            ksi_fail(error, KS_ERROR_CORRUPT,
                     "the save is damaged: its line endings were converted, as if it were text");
        else
            refuse_foreign(source, scratch, error);
    }
}

ksi_in ksi_header_read(const ksi_source *source, ksi_out *scratch, ks_error *error)
{
    const ksi_in nothing = { .failed = true };
    check_magic(source, scratch, error);
    const uint8_t *header = ksi_source_read(source, 0, KSI_HEADER_SIZE, scratch, error);
    if (!ksi_ok(error))
        return nothing;
    uint32_t size = ksi_load_u32(header + METADATA_SIZE_AT);
    if (size <= KS_MAX_METADATA_SIZE) {
        header = ksi_source_read(source, 0, KSI_HEADER_SIZE + (size_t)size, scratch, error);
        if (!header)
            return nothing;
    }

    /* Every version keeps this header, so damage is never taken for a newer format. */
    uint32_t version = ksi_load_u32(header + VERSION_AT);
    if (size > KS_MAX_METADATA_SIZE || version == 0 ||
        header_hash(header, header + KSI_HEADER_SIZE, size) != ksi_load_u64(header + HASH_AT)) {
        ksi_fail(error, KS_ERROR_CORRUPT,
                 "the save is damaged: its header does not match its hash");
    } else if (version > KS_FORMAT_VERSION) {
        ksi_fail(error, KS_ERROR_TOO_NEW,
                 "the save has format %u, and this build reads up to format %d: update the game",
                 (unsigned)version, KS_FORMAT_VERSION);
    }
    return ksi_ok(error) ? ksi_in_of(header + KSI_HEADER_SIZE, size) : nothing;
}

static uint64_t weight_of(const ksi_section *section)
{
    if (section->tag == KSI_TAG_SCHEMA || section->tag == KSI_TAG_MANIFEST)
        return (uint64_t)section->size * DESCRIPTION_WEIGHT;
    return section->weight > section->size ? section->weight : section->size;
}

void ksi_totals_add(ksi_totals *totals, const uint8_t header[KSI_SECTION_HEADER_SIZE],
                    const ksi_section *section, const ks_limits *limits, ks_error *error)
{
    totals->size += KSI_SECTION_HEADER_SIZE + (uint64_t)section->stored_size;
    totals->chain = ksi_hash(header, KSI_SECTION_HEADER_SIZE, totals->chain);
    if (!ksi_tag_is_optional(section->tag)) {
        /* The bytes of a constant lane are the same for any count. */
        const uint32_t words[] = { section->tag, section->weight, section->type, section->first,
                                   section->count };
        uint8_t content[sizeof words + 8];
        for (size_t i = 0; i < KSI_COUNT_OF(words); i++)
            ksi_store_u32(content + 4 * i, words[i]);
        ksi_store_u64(content + sizeof words, section->hash);
        totals->identity = ksi_hash(content, sizeof content, totals->identity);
    }
    totals->weight += KSI_SECTION_HEADER_SIZE + weight_of(section);
    if (totals->weight > limits->decoded_size) {
        ksi_fail(error, KS_ERROR_LIMIT,
                 "the save decodes to more than %llu bytes: raise limits.decoded_size",
                 (unsigned long long)limits->decoded_size);
    }
}

void ksi_container_begin(ksi_container *container, const uint8_t *metadata, size_t size)
{
    uint8_t header[KSI_HEADER_SIZE];
    memcpy(header, magic, sizeof magic);
    ksi_store_u32(header + VERSION_AT, KS_FORMAT_VERSION);
    ksi_store_u32(header + METADATA_SIZE_AT, (uint32_t)size);
    ksi_store_u64(header + HASH_AT, header_hash(header, metadata, size));
    ksi_sink_write(&container->sink, header, sizeof header, container->error);
    ksi_sink_write(&container->sink, metadata, size, container->error);
    container->totals.size = sizeof header + size;
}

void ksi_container_add(ksi_container *container, const uint8_t *sections, size_t size)
{
    ksi_section section;
    for (size_t at = 0; at < size && ksi_ok(container->error);
         at += KSI_SECTION_HEADER_SIZE + (size_t)section.stored_size) {
        ksi_section_parse(sections + at, &section);
        ksi_totals_add(&container->totals, sections + at, &section, &container->limits,
                       container->error);
    }
    ksi_sink_write(&container->sink, sections, size, container->error);
}

void ksi_container_end(ksi_container *container)
{
    uint8_t header[KSI_SECTION_HEADER_SIZE];
    ksi_section_store(header,
                      &(ksi_section){ .tag = KSI_TAG_END, .hash = container->totals.chain });
    ksi_sink_write(&container->sink, header, sizeof header, container->error);
    container->totals.size += sizeof header;
}

void ksi_container_receive(const ks_stream *stream, const ks_limits *limits, ksi_out *out,
                           ks_error *error)
{
    if (!ksi_stream_read(stream, out, KSI_HEADER_SIZE, error) ||
        !ksi_has_magic(out->data, out->size))
        return;
    ksi_totals totals = { 0 };
    uint64_t size = ksi_load_u32(out->data + METADATA_SIZE_AT);
    if (size > KS_MAX_METADATA_SIZE)
        return;
    while (ksi_stream_read(stream, out, size + KSI_SECTION_HEADER_SIZE, error)) {
        const uint8_t *header = out->data + out->size - KSI_SECTION_HEADER_SIZE;
        ksi_section section;
        if (!ksi_section_parse(header, &section) || section.tag == KSI_TAG_END)
            return;
        ksi_totals_add(&totals, header, &section, limits, error);
        size = section.stored_size;
    }
}
