#include "document/surveyor.h"

#include "format/metadata.h"

static const char bad_hash[] = "does not match its hash";
static const char malformed[] = "is malformed";
static const char missing[] = "is missing";

void ksi_survey_record(ksi_surveyor *s, ksi_damage damage)
{
    if (!KSI_PUSH(&s->archive->allocator, &s->survey->damage, damage))
        ksi_fail_memory(s->error);
}

static void record_at(ksi_surveyor *s, ksi_part part, uint64_t offset, const char *cause)
{
    ksi_survey_record(
        s, (ksi_damage){ .part = part, .cause = cause, .offset = offset, .type = KSI_NONE });
}

bool ksi_survey_is_damage(ksi_surveyor *s, const ks_error *found)
{
    if (found->status == KS_ERROR_CORRUPT || found->status == KS_ERROR_TRUNCATED ||
        found->status == KS_ERROR_FOREIGN)
        return true;
    if (!ksi_ok(found))
        ksi_fail(s->error, found->status, "%s", found->message);
    return false;
}

/* Finding the sections. */

static bool section_at(const ksi_surveyor *s, uint64_t at, ksi_section *section)
{
    if (at + KSI_SECTION_HEADER_SIZE > s->size)
        return false;
    section->offset = at + KSI_SECTION_HEADER_SIZE;
    return ksi_section_parse(s->survey->bytes.data + at, section);
}

static bool is_known(uint32_t tag)
{
    return tag == KSI_TAG_MANIFEST || tag == KSI_TAG_SCHEMA || tag == KSI_TAG_OBJECTS ||
           tag == KSI_TAG_BLOCK || tag == KSI_TAG_PARTITION || tag == KSI_TAG_END;
}

/* Where the run of sections from `at` ends, if they are those of a save inside this one; or 0. A
 * game may keep a whole save inside a value, which shows by a manifest that cannot be the first.
 * What is left of a partition shows by an end mark that another partition follows, or another end
 * mark. */
static uint64_t inner_save_end(const ksi_surveyor *s, ksi_section section)
{
    uint64_t at;
    bool is_second_manifest = section.tag == KSI_TAG_MANIFEST && s->found.count > 0;
    do {
        if (section.tag == KSI_TAG_PARTITION && !is_second_manifest)
            return 0;
        at = section.offset + section.stored_size;
    } while (section.tag != KSI_TAG_END && section_at(s, at, &section));
    bool is_followed = section_at(s, at, &section) &&
                       (section.tag == KSI_TAG_PARTITION || section.tag == KSI_TAG_END);
    return is_second_manifest || is_followed ? at : 0;
}

/* Where the next section begins, or the end of the file. */
static uint64_t search(const ksi_surveyor *s, uint64_t at)
{
    ksi_section section;
    for (; at + KSI_SECTION_HEADER_SIZE <= s->size; at++) {
        if (!is_known(ksi_load_u32(s->survey->bytes.data + at)) || !section_at(s, at, &section))
            continue;
        uint64_t end = inner_save_end(s, section);
        if (end == 0)
            return at;
        at = end - 1;
    }
    return s->size;
}

/* Returns where the first section is. */
static uint64_t survey_header(ksi_surveyor *s, ks_error *found)
{
    ksi_in in = ksi_header_read(&s->archive->source, NULL, found);
    ks_metadata metadata = { 0 };
    if (ksi_ok(found))
        ksi_metadata_parse(&metadata, in.at, ksi_in_left(&in), &s->archive->allocator, found);
    ks_metadata_free(&metadata);
    if (ksi_survey_is_damage(s, found)) {
        const char *cause = in.failed ? bad_hash : malformed;
        record_at(s, KSI_PART_HEADER, 0,
                  found->status == KS_ERROR_TRUNCATED ? "is incomplete" : cause);
        return search(s, 0);
    }
    s->survey->metadata.size = ksi_in_left(&in);
    return KSI_HEADER_SIZE + ksi_in_left(&in);
}

static void survey_end(ksi_surveyor *s, const ksi_section *end)
{
    if (s->contiguous && end->hash != s->archive->totals.chain) {
        record_at(s, KSI_PART_FILE, end->offset - KSI_SECTION_HEADER_SIZE,
                  "has an end mark that does not belong with its sections");
        s->contiguous = false;
    }
    if (end->offset != s->size)
        record_at(s, KSI_PART_FILE, end->offset, "has other bytes after its end");
}

static void find_sections(ksi_surveyor *s, uint64_t at)
{
    s->contiguous = true;
    /* Bytes may have been dropped from the last section, so a search goes back to its start. */
    for (uint64_t unsure = at; ksi_ok(s->error);) {
        ksi_section section;
        if (!section_at(s, at, &section)) {
            uint64_t next = search(s, unsure);
            bool cut = next == s->size && at + KSI_SECTION_HEADER_SIZE > s->size;
            record_at(s, KSI_PART_FILE, cut ? s->size : at,
                      cut ? "is cut short" : "has no section header where one is due");
            s->contiguous = false;
            if (!section_at(s, at = next, &section))
                return;
        }
        if (section.tag == KSI_TAG_END) {
            survey_end(s, &section);
            return;
        }
        if (!is_known(section.tag) && !ksi_tag_is_optional(section.tag))
            ksi_fail(s->error, KS_ERROR_TOO_NEW, "the save has a required section of a newer kind");
        ksi_totals_add(&s->archive->totals, s->survey->bytes.data + at, &section,
                       &s->archive->limits, s->error);
        if (!KSI_PUSH(&s->archive->allocator, &s->found, section))
            ksi_fail_memory(s->error);
        unsure = section.offset;
        at = section.offset + section.stored_size;
    }
}

/* The manifest, the schema and the table. */

ksi_damage ksi_survey_damage_to(const ksi_section *section, ksi_part part, const char *cause)
{
    return (ksi_damage){ .part = part,
                         .cause = cause,
                         .offset = section->offset - KSI_SECTION_HEADER_SIZE,
                         .type = KSI_NONE,
                         .first = section->first,
                         .count = section->count };
}

const char *ksi_survey_stored_fault(const ksi_surveyor *s, const ksi_section *section)
{
    ks_error found = { 0 };
    if (section->offset + section->stored_size > s->size)
        return "is cut short";
    return ksi_section_check(&s->archive->source, section, NULL, &found) ? NULL : bad_hash;
}

static void use_section(ksi_surveyor *s, const ksi_section *section)
{
    if (!KSI_PUSH(&s->archive->allocator, &s->archive->sections, *section))
        ksi_fail_memory(s->error);
}

/* Uses the section with `tag`, of which there should be one, if it is intact. */
static bool use_only(ksi_surveyor *s, uint32_t tag, ksi_part part)
{
    size_t count = 0;
    bool used = false;
    for (size_t i = 0; i < s->found.count; i++) {
        const ksi_section *section = &s->found.items[i];
        if (section->tag != tag)
            continue;
        const char *fault = count++ ? "is there twice" : ksi_survey_stored_fault(s, section);
        if (fault)
            ksi_survey_record(s, ksi_survey_damage_to(section, part, fault));
        else
            use_section(s, section);
        used |= !fault;
    }
    if (count == 0)
        record_at(s, part, KSI_NOWHERE, missing);
    return used;
}

/* The index cannot be read without a manifest, so a blank one is put after the file's bytes. */
static void use_blank_manifest(ksi_surveyor *s)
{
    ksi_out *bytes = &s->survey->bytes;
    ksi_out scratch = { .allocator = bytes->allocator };
    size_t start = ksi_section_begin(bytes);
    ksi_manifest_write(bytes, &(ksi_manifest){ .scope = KSI_SCOPE_WORLD });
    ksi_section_end(bytes, start, (ksi_section){ .tag = KSI_TAG_MANIFEST }, &scratch, s->error);
    ksi_out_free(&scratch);
    s->archive->source = (ksi_source){ .data = bytes->data, .size = bytes->size };
    ksi_section section = { .offset = start + KSI_SECTION_HEADER_SIZE };
    if (ksi_ok(s->error) && ksi_section_parse(bytes->data + start, &section))
        use_section(s, &section);
}

static void use_table(ksi_surveyor *s)
{
    uint64_t entry_count = 0;
    bool unbroken = true;
    for (size_t i = 0; i < s->found.count; i++) {
        const ksi_section *section = &s->found.items[i];
        if (section->tag != KSI_TAG_OBJECTS)
            continue;
        const char *fault = ksi_survey_stored_fault(s, section);
        if (!fault && unbroken && section->first != entry_count)
            fault = "does not follow from the piece before it";
        if (fault)
            ksi_survey_record(s, ksi_survey_damage_to(section, KSI_PART_TABLE, fault));
        unbroken &= !fault;
        if (unbroken)
            use_section(s, section);
        entry_count += section->count;
    }
    s->survey->table_whole = unbroken && s->contiguous;
}

static void survey_index(ksi_surveyor *s)
{
    if (!use_only(s, KSI_TAG_MANIFEST, KSI_PART_MANIFEST))
        use_blank_manifest(s);
    bool has_schema = use_only(s, KSI_TAG_SCHEMA, KSI_PART_SCHEMA);
    use_table(s);
    if (!has_schema || !ksi_ok(s->error))
        return;
    ks_error found = { 0 };
    ksi_archive_read_index(s->archive, &found);
    if (ksi_ok(&found) && ksi_entries_repeat(&s->archive->entries, &s->archive->allocator, &found))
        ksi_fail(&found, KS_ERROR_CORRUPT, "it has a path twice");
    if (ksi_survey_is_damage(s, &found))
        record_at(s, KSI_PART_FILE, KSI_NOWHERE, "has no usable index of its types and objects");
    s->survey->readable = ksi_ok(&found);
}

/* The blocks. */

typedef struct block_check {
    ksi_block block;
    ksi_section_buffers buffers;
    uint32_t *covered; /* by type: the objects that the blocks so far account for */
    uint32_t number;
} block_check;

void ksi_survey_read_block(const ksi_survey *survey, const ksi_section *section, ksi_block *block,
                           ksi_section_buffers *buffers, ksi_page_visit *visit, void *context)
{
    const ksi_archive *archive = &survey->archive;
    ksi_in in = ksi_section_load(&archive->source, section, buffers, &block->error);
    ksi_block_rows rows = { .table = archive->types[section->type].table, .count = section->count };
    if (ksi_ok(&block->error))
        ksi_block_read(block, in, rows, section->weight,
                       survey->table_whole ? archive->entries.count : UINT32_MAX, visit, context);
}

static void ignore_page(ksi_block *block, void *context)
{
    (void)block, (void)context;
}

static bool block_fits(const ksi_surveyor *s, const block_check *check, const ksi_section *section)
{
    const ksi_archive *archive = s->archive;
    if (section->type >= archive->type_count || section->first < check->covered[section->type])
        return false;
    if (s->survey->table_whole)
        return ksi_archive_block_fits(archive, section);
    return section->count > 0 &&
           section->count <= archive->types[section->type].table->page_row_count &&
           (uint64_t)section->first + section->count <= archive->limits.object_count;
}

/* Accounts for the objects of `type` before `end`, of which no block was found. */
static void skip_to(ksi_surveyor *s, block_check *check, uint32_t type, uint32_t end)
{
    uint32_t first = check->covered[type];
    if (first < end)
        ksi_survey_record(s, (ksi_damage){ KSI_PART_BLOCK, missing, KSI_NOWHERE, 0, type, first,
                                           end - first, NULL, false });
}

static void survey_block(ksi_surveyor *s, block_check *check, const ksi_section *section)
{
    ksi_damage damage =
        ksi_survey_damage_to(section, KSI_PART_BLOCK, ksi_survey_stored_fault(s, section));
    damage.number = ++check->number;
    if (s->survey->readable && block_fits(s, check, section)) {
        damage.type = section->type;
        skip_to(s, check, section->type, section->first);
        check->covered[section->type] = section->first + section->count;
    } else if (s->survey->readable) {
        damage.cause = "does not belong with the object table";
    }
    if (s->survey->readable && !damage.cause) {
        ksi_error_clear(&check->block.error);
        ksi_survey_read_block(s->survey, section, &check->block, &check->buffers, ignore_page,
                              NULL);
        if (ksi_survey_is_damage(s, &check->block.error))
            damage.cause = malformed;
        else if (!KSI_PUSH(&s->archive->allocator, &s->survey->blocks, *section))
            ksi_fail_memory(s->error);
    }
    if (damage.cause)
        ksi_survey_record(s, damage);
}

static void survey_blocks(ksi_surveyor *s)
{
    ksi_archive *archive = s->archive;
    block_check check = {
        .block = { .allocator = &archive->allocator, .limits = archive->limits },
        .buffers = ksi_section_buffers_make(&archive->allocator),
        .covered = ksi_arena_array(&archive->arena, archive->type_count, sizeof(uint32_t)),
    };
    if (!check.covered) {
        ksi_fail_memory(s->error);
        return;
    }
    for (size_t i = 0; i < s->found.count && ksi_ok(s->error); i++) {
        const ksi_section *section = &s->found.items[i];
        const char *fault =
            ksi_tag_is_optional(section->tag) ? ksi_survey_stored_fault(s, section) : NULL;
        if (fault)
            ksi_survey_record(s, ksi_survey_damage_to(section, KSI_PART_OPTIONAL, fault));
        if (section->tag == KSI_TAG_BLOCK)
            survey_block(s, &check, section);
    }
    for (uint32_t type = 0; s->survey->readable && type < archive->type_count; type++)
        skip_to(s, &check, type, archive->types[type].count);
    ksi_block_free(&check.block);
    ksi_section_buffers_free(&check.buffers);
}

void ksi_survey_take_as(ksi_survey *survey, ksi_out *bytes, const ks_limits *limits,
                        bool is_partition, ks_error *error)
{
    *survey = (ksi_survey){ .bytes = *bytes };
    *bytes = (ksi_out){ .allocator = bytes->allocator };
    ksi_source source = { .data = survey->bytes.data, .size = survey->bytes.size };
    ksi_archive_init(&survey->archive, source, bytes->allocator, limits);
    ksi_surveyor s = { survey, &survey->archive, survey->bytes.size, .is_partition = is_partition,
                       .error = error };

    if (s.size == 0) {
        record_at(&s, KSI_PART_FILE, KSI_NOWHERE, "is empty");
        return;
    }
    ks_error header = { 0 };
    find_sections(&s, survey_header(&s, &header));
    if (header.status == KS_ERROR_FOREIGN && s.found.count == 0)
        ksi_fail(error, header.status, "%s", header.message);
    if (ksi_ok(error))
        survey_index(&s);
    if (ksi_ok(error))
        survey_blocks(&s);
    ksi_survey_partitions(&s);
    if (survey->metadata.size)
        survey->metadata.data = (const char *)survey->bytes.data + KSI_HEADER_SIZE;
    ksi_release(&survey->archive.allocator, s.found.items);
}

ks_status ksi_survey_take(ksi_survey *survey, ksi_out *bytes, const ks_limits *limits,
                          ks_error *error)
{
    ksi_survey_take_as(survey, bytes, limits, false, error);
    return error->status;
}

uint32_t ksi_survey_named_count(const ksi_survey *survey, const ksi_damage *damage)
{
    if (damage->type == KSI_NONE)
        return 0;
    uint32_t known_count = survey->archive.types[damage->type].count;
    uint32_t left = known_count > damage->first ? known_count - damage->first : 0;
    return left < damage->count ? left : damage->count;
}

void ksi_survey_free(ksi_survey *survey)
{
    ksi_release(&survey->archive.allocator, survey->damage.items);
    ksi_release(&survey->archive.allocator, survey->blocks.items);
    ksi_release(&survey->archive.allocator, survey->partitions.items);
    ksi_archive_close(&survey->archive);
    ksi_out_free(&survey->bytes);
}
