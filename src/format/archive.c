#include "format/archive.h"

static void fail_structure(ks_error *error, const char *cause)
{
    ksi_fail(error, KS_ERROR_CORRUPT, "the save is damaged: %s", cause);
}

void ksi_archive_init(ksi_archive *archive, ksi_source source, const ks_allocator *allocator,
                      const ks_limits *limits)
{
    *archive = (ksi_archive){
        .allocator = ksi_allocator_resolve(allocator),
        .source = source,
        .limits = ksi_limits_resolve(limits),
        .arena = { .allocator = &archive->allocator },
        .tables = { .by_type = KSI_INDEX(&archive->allocator) },
        .root = KSI_NONE,
    };
}

static void check_end(ksi_archive *archive, const ksi_section *end, ks_error *error)
{
    archive->totals.size += KSI_SECTION_HEADER_SIZE;
    if (end->hash != archive->totals.chain)
        fail_structure(error, "its sections do not belong together");
    else if (archive->totals.size != archive->source.size)
        fail_structure(error, "other bytes follow its end");
}

static void check_tag(uint32_t tag, const uint8_t *header, ks_error *error)
{
    if (tag == KSI_TAG_MANIFEST || tag == KSI_TAG_SCHEMA || tag == KSI_TAG_OBJECTS ||
        tag == KSI_TAG_BLOCK || tag == KSI_TAG_PARTITION || ksi_tag_is_optional(tag))
        return;
    ksi_fail(
        error, KS_ERROR_TOO_NEW,
        "the save has a required section, %.4s, that this build does not know: update the game",
        (const char *)header);
}

void ksi_archive_scan(ksi_archive *archive, ks_error *error)
{
    ksi_out scratch = { .allocator = &archive->allocator };
    ksi_totals *totals = &archive->totals;
    ksi_in metadata = ksi_header_read(&archive->source, &scratch, error);
    totals->size = KSI_HEADER_SIZE + ksi_in_left(&metadata);
    while (ksi_ok(error)) {
        ksi_section section = { .offset = totals->size + KSI_SECTION_HEADER_SIZE };
        const uint8_t *header = ksi_source_read(&archive->source, totals->size,
                                                KSI_SECTION_HEADER_SIZE, &scratch, error);
        if (!header)
            break;
        if (!ksi_section_parse(header, &section)) {
            ksi_fail(error, KS_ERROR_CORRUPT,
                     "the save is damaged: the section header at byte %llu does not match its hash",
                     (unsigned long long)totals->size);
            break;
        }
        if (section.tag == KSI_TAG_END) {
            check_end(archive, &section, error);
            break;
        }
        check_tag(section.tag, header, error);
        ksi_totals_add(totals, header, &section, &archive->limits, error);
        if (!KSI_PUSH(&archive->allocator, &archive->sections, section))
            ksi_fail_memory(error);
    }
    ksi_out_free(&scratch);
}

/* The content of the one section with `tag`. */
static ksi_in load_only(const ksi_archive *archive, uint32_t tag, ksi_section_buffers *buffers,
                        ks_error *error)
{
    const ksi_section *found = NULL;
    size_t count = 0;
    for (size_t i = 0; i < archive->sections.count; i++) {
        if (archive->sections.items[i].tag == tag) {
            found = &archive->sections.items[i];
            count++;
        }
    }
    if (count != 1) {
        fail_structure(error, tag == KSI_TAG_SCHEMA ? "it does not have one schema"
                                                    : "it does not have one manifest");
    }
    if (!ksi_ok(error) || !found)
        return (ksi_in){ .failed = true };
    return ksi_section_load(&archive->source, found, buffers, error);
}

static void read_types(ksi_archive *archive, ksi_in in, ks_error *error)
{
    size_t count = 0;
    archive->definitions =
        ksi_stored_read(&in, &archive->arena, &archive->definition_count, &count, error);
    if (!ksi_ok(error))
        return;
    archive->types = ksi_arena_array(&archive->arena, count, sizeof *archive->types);
    if (!archive->types) {
        ksi_fail_memory(error);
        return;
    }
    archive->type_count = count;
    for (size_t i = 0; i < count && ksi_ok(error); i++) {
        archive->types[i].type = &archive->definitions[i];
        archive->types[i].table = ksi_tables_get(&archive->tables, &archive->definitions[i], error);
    }
}

/* What the section headers claim, checked before anything is allocated for it. */
static uint32_t count_entries(const ksi_archive *archive, ks_error *error)
{
    uint64_t count = 0;
    for (size_t i = 0; i < archive->sections.count && ksi_ok(error); i++) {
        const ksi_section *section = &archive->sections.items[i];
        if (section->tag != KSI_TAG_OBJECTS)
            continue;
        if (section->first != count || section->count == 0 || section->count > KSI_LANE_MAX_COUNT ||
            section->weight != section->count * KSI_ENTRY_WEIGHT)
            fail_structure(error, "its object table is malformed");
        count += section->count;
        if (count > archive->limits.object_count) {
            ksi_fail(error, KS_ERROR_LIMIT,
                     "the save has more than %u objects: raise limits.object_count",
                     (unsigned)archive->limits.object_count);
        }
    }
    return (uint32_t)count;
}

static void read_entries(ksi_archive *archive, ksi_section_buffers *buffers, ks_error *error)
{
    uint32_t count = count_entries(archive, error);
    if (!ksi_ok(error))
        return;
    archive->entries.items = ksi_allocate(&archive->allocator, count, sizeof(ksi_entry));
    archive->entries_by_type = ksi_allocate(&archive->allocator, count, sizeof(uint32_t));
    if (!archive->entries.items || !archive->entries_by_type)
        ksi_fail_memory(error);

    ksi_entry_coder coder = { .allocator = &archive->allocator };
    for (size_t i = 0; i < archive->sections.count && ksi_ok(error); i++) {
        const ksi_section *section = &archive->sections.items[i];
        if (section->tag != KSI_TAG_OBJECTS)
            continue;
        ksi_in in = ksi_section_load(&archive->source, section, buffers, error);
        ksi_entries_read(&coder, &in, section->count, archive->type_count, &archive->entries,
                         &archive->arena, error);
    }
    for (size_t i = 0; i < archive->type_count && i + 1 < coder.trails.count; i++)
        archive->types[i].count = coder.trails.items[i + 1].count;
    ksi_entry_coder_free(&coder);
}

static void sort_entries_by_type(ksi_archive *archive)
{
    for (size_t i = 0; i < archive->type_count; i++) {
        archive->types[i].entries = archive->entries_by_type + archive->object_count;
        archive->object_count += archive->types[i].count;
        archive->types[i].count = 0;
    }
    for (uint32_t i = 0, count = archive->entries.count; i < count; i++) {
        const ksi_entry *entry = &archive->entries.items[i];
        if (ksi_entry_has_data(entry)) {
            ksi_object_type *type = &archive->types[entry->type];
            type->entries[type->count++] = i;
        }
    }
}

static void find_root(ksi_archive *archive, ks_error *error)
{
    for (uint32_t i = 0; i < archive->entries.count; i++) {
        const ksi_entry *entry = &archive->entries.items[i];
        if (entry->outer != i - 1 || entry->role == KSI_ROLE_OUTSIDE)
            break;
        if (ksi_entry_has_data(entry)) {
            archive->root = i;
            return;
        }
    }
    fail_structure(error, "its root object is missing");
}

static void read_manifest(ksi_archive *archive, ksi_section_buffers *buffers, ks_error *error)
{
    ksi_in manifest = load_only(archive, KSI_TAG_MANIFEST, buffers, error);
    ksi_manifest_read(&manifest, &archive->arena, &archive->manifest, error);
}

void ksi_archive_read_manifest(ksi_archive *archive, ks_error *error)
{
    ksi_section_buffers buffers = ksi_section_buffers_make(&archive->allocator);
    read_manifest(archive, &buffers, error);
    ksi_section_buffers_free(&buffers);
}

void ksi_archive_read_index(ksi_archive *archive, ks_error *error)
{
    ksi_section_buffers buffers = ksi_section_buffers_make(&archive->allocator);
    read_manifest(archive, &buffers, error);
    read_types(archive, load_only(archive, KSI_TAG_SCHEMA, &buffers, error), error);
    read_entries(archive, &buffers, error);
    ksi_section_buffers_free(&buffers);
    if (!ksi_ok(error))
        return;
    sort_entries_by_type(archive);
    if (ksi_scope_has_root(archive->manifest.scope))
        find_root(archive, error);
}

bool ksi_archive_block_fits(const ksi_archive *archive, const ksi_section *section)
{
    if (section->type >= archive->type_count)
        return false;
    const ksi_object_type *type = &archive->types[section->type];
    return section->count > 0 && section->count <= type->table->page_row_count &&
           (uint64_t)section->first + section->count <= type->count &&
           section->weight >= section->count * type->table->row_weight;
}

static void check_blocks(ksi_archive *archive, ks_error *error)
{
    uint32_t *covered = ksi_arena_array(&archive->arena, archive->type_count, sizeof *covered);
    if (!covered) {
        ksi_fail_memory(error);
        return;
    }
    uint64_t total = 0;
    bool valid = true;
    for (size_t i = 0; i < archive->sections.count && valid; i++) {
        const ksi_section *section = &archive->sections.items[i];
        if (section->tag != KSI_TAG_BLOCK)
            continue;
        valid =
            ksi_archive_block_fits(archive, section) && section->first == covered[section->type];
        if (valid)
            covered[section->type] += section->count;
        total += section->count;
    }
    if (!valid || total != archive->object_count)
        fail_structure(error, "its blocks do not match its object table");
}

ks_status ksi_archive_open(ksi_archive *archive, ksi_source source, const ks_allocator *allocator,
                           const ks_limits *limits, ks_error *error)
{
    ksi_archive_init(archive, source, allocator, limits);
    ksi_archive_scan(archive, error);
    if (ksi_ok(error))
        ksi_archive_read_index(archive, error);
    if (ksi_ok(error))
        check_blocks(archive, error);
    return error->status;
}

void ksi_archive_verify(ksi_archive *archive, ks_error *error)
{
    ksi_out scratch = { .allocator = &archive->allocator };
    for (size_t i = 0; i < archive->sections.count && ksi_ok(error); i++) {
        ksi_section *section = &archive->sections.items[i];
        if (section->tag == KSI_TAG_BLOCK || section->tag == KSI_TAG_PARTITION ||
            ksi_tag_is_optional(section->tag))
            section->trusted = ksi_section_check(&archive->source, section, &scratch, error) &&
                               !archive->source.file;
    }
    ksi_out_free(&scratch);
}

void ksi_archive_read_block(const ksi_archive *archive, const ksi_section *section,
                            ksi_block *block, ksi_section_buffers *buffers, const void *plan,
                            char *const *rows, ksi_page_visit *scatter, void *context)
{
    ksi_in in = ksi_section_load(&archive->source, section, buffers, &block->error);
    ksi_block_rows objects = { archive->types[section->type].table, plan, rows, section->count };
    if (ksi_ok(&block->error))
        ksi_block_read(block, in, objects, section->weight, archive->entries.count, scatter,
                       context);
}

void ksi_archive_close(ksi_archive *archive)
{
    ksi_release(&archive->allocator, archive->sections.items);
    ksi_release(&archive->allocator, archive->entries.items);
    ksi_release(&archive->allocator, archive->entries.names.items);
    ksi_release(&archive->allocator, archive->entries_by_type);
    ksi_index_free(&archive->tables.by_type);
    ksi_arena_free(&archive->arena);
}
