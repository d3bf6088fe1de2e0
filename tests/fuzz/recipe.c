#include "recipe.h"

#include "base/hash.h"
#include "format/archive.h"
#include "format/partition.h"
#include "trial.h"
#include "verdict.h"

#include <lz4.h>

static const uint8_t mark[2] = { 0xFE, 'K' };

enum {
    LARGE_NUMBER = 255,
    MOST_DEPTH = 3 /* one more than is allowed */
};

/* Where `wanted` first is in `in`, or the end. */
static const uint8_t *search(ksi_in in, const uint8_t *wanted, size_t size)
{
    for (; ksi_in_left(&in) >= size; in.at++) {
        if (*in.at == *wanted && memcmp(in.at, wanted, size) == 0)
            return in.at;
    }
    return in.end;
}

/* Cooking. */

typedef struct kitchen {
    ksi_in in;
    ks_allocator allocator;
    uint64_t identity; /* of the last link */
} kitchen;

static ksi_in take_body(kitchen *k)
{
    ksi_in body = { k->in.at, search(k->in, mark, sizeof mark), false };
    k->in.at = body.end;
    return body;
}

/* The letter of the next piece, or 0 at the end. */
static uint8_t next_letter(const kitchen *k)
{
    return ksi_in_left(&k->in) > sizeof mark ? k->in.at[sizeof mark] : 0;
}

static ksi_in take_piece(kitchen *k)
{
    k->in.at += sizeof mark + 1;
    return take_body(k);
}

static void append_rest(ksi_out *out, ksi_in in)
{
    ksi_out_bytes(out, in.at, ksi_in_left(&in));
}

static uint32_t take_u32(ksi_in *in)
{
    const uint8_t *bytes = ksi_in_bytes(in, 4);
    return bytes ? ksi_load_u32(bytes) : 0;
}

static uint32_t take_number(ksi_in *in)
{
    uint8_t small = ksi_in_byte(in);
    return small == LARGE_NUMBER ? take_u32(in) : small;
}

static void compress(ksi_out *content)
{
    ksi_out packed = { .allocator = content->allocator };
    char *room = (char *)ksi_out_reserve(&packed, content->size);
    int size = LZ4_compress_default((const char *)content->data, room, (int)content->size,
                                    (int)content->size - 1);
    if (size > 0) {
        memcpy(content->data, room, (size_t)size);
        content->size = (size_t)size;
    }
    ksi_out_free(&packed);
}

/* Takes over `content`. Until it is settled, a block with a weight of 0 is one to weigh. */
static void add_section(ksi_out *out, ksi_section section, uint8_t flags, ksi_out *content)
{
    section.size = flags & RECIPE_COMPRESSED ? section.weight : (uint32_t)content->size;
    section.hash = ksi_hash(content->data, content->size, 0);
    if ((flags & RECIPE_COMPRESS) && content->size > 1)
        compress(content);
    section.stored_size = (uint32_t)content->size;
    section.stored_hash = ksi_hash(content->data, content->size, flags & RECIPE_DAMAGE);
    if (!(flags & RECIPE_KEEP_WEIGHT))
        section.weight = section.tag == KSI_TAG_OBJECTS ? section.count * KSI_ENTRY_WEIGHT : 0;
    uint8_t header[KSI_SECTION_HEADER_SIZE];
    ksi_section_store(header, &section);
    ksi_out_bytes(out, header, sizeof header);
    ksi_out_bytes(out, content->data, content->size);
    ksi_out_free(content);
}

static void cook_section(kitchen *k, ksi_out *out, ksi_in body)
{
    ksi_section section = { .tag = take_u32(&body) };
    uint8_t flags = ksi_in_byte(&body);
    section.weight = take_number(&body);
    section.type = take_number(&body);
    section.first = take_number(&body);
    section.count = take_number(&body);
    ksi_out content = { .allocator = &k->allocator };
    append_rest(&content, body);
    while (next_letter(k) == 'I') {
        ksi_out_varint(&content, k->identity);
        append_rest(&content, take_piece(k));
    }
    add_section(out, section, flags, &content);
}

static void ignore_page(ksi_block *block, void *context)
{
    (void)block, (void)context;
}

/* Reading a block that claims too much fails only at its end, when its real weight is known. */
static void weigh_blocks(ksi_archive *archive, uint8_t *bytes)
{
    ksi_block block = { .allocator = &archive->allocator, .limits = archive->limits };
    ksi_section_buffers buffers = ksi_section_buffers_make(&archive->allocator);
    for (size_t i = 0; i < archive->sections.count; i++) {
        ksi_section section = archive->sections.items[i];
        if (section.tag != KSI_TAG_BLOCK || section.weight != 0)
            continue;
        section.weight = (uint32_t)archive->limits.decoded_size;
        if (!ksi_archive_block_fits(archive, &section))
            continue;
        ksi_error_clear(&block.error);
        ksi_archive_read_block(archive, &section, &block, &buffers, NULL, NULL, ignore_page, NULL);
        section.weight = (uint32_t)block.weight;
        ksi_section_store(bytes + section.offset - KSI_SECTION_HEADER_SIZE, &section);
    }
    ksi_section_buffers_free(&buffers);
    ksi_block_free(&block);
}

/* Weighs the blocks of an archive that lacks only its end mark, and adds that. */
static uint64_t settle(ksi_out *out)
{
    ksi_archive archive;
    ks_error cut_short = { 0 };
    ks_error error = { 0 };
    const ksi_source source = { .data = out->data, .size = out->size };
    ksi_archive_init(&archive, source, out->allocator, &TRIAL_LIMITS);
    ksi_archive_scan(&archive, &cut_short);
    ksi_archive_read_index(&archive, &error);
    if (ksi_ok(&error))
        weigh_blocks(&archive, out->data);

    ksi_totals totals = { 0 };
    for (size_t i = 0; i < archive.sections.count; i++) {
        const uint8_t *stored =
            out->data + archive.sections.items[i].offset - KSI_SECTION_HEADER_SIZE;
        ksi_section weighed;
        ksi_section_parse(stored, &weighed);
        ksi_totals_add(&totals, stored, &weighed, &archive.limits, &error);
    }
    uint8_t header[KSI_SECTION_HEADER_SIZE];
    ksi_section_store(header, &(ksi_section){ .tag = KSI_TAG_END, .hash = totals.chain });
    ksi_out_bytes(out, header, sizeof header);
    ksi_archive_close(&archive);
    return totals.identity;
}

static uint64_t cook_archive(kitchen *k, ksi_out *out, unsigned depth);

static void cook_partition(kitchen *k, ksi_out *out, ksi_in path, unsigned depth)
{
    ksi_out inner = { .allocator = &k->allocator };
    ksi_out content = { .allocator = &k->allocator };
    cook_archive(k, &inner, depth + 1);
    ksi_out_text(&content, (ksi_text){ (const char *)path.at, ksi_in_left(&path) });
    ksi_out_bytes(&content, inner.data, inner.size);
    add_section(out, (ksi_section){ .tag = KSI_TAG_PARTITION }, 0, &content);
    ksi_out_free(&inner);
}

/* Returns its identity. */
static uint64_t cook_archive(kitchen *k, ksi_out *out, unsigned depth)
{
    while (ksi_in_left(&k->in) > sizeof mark) {
        uint8_t letter = next_letter(k);
        ksi_in body = take_piece(k);
        ks_error error = { 0 };
        if (letter == 'Z')
            return settle(out);
        if (letter == 'A')
            ksi_container_begin(&(ksi_container){ { .memory = out }, .error = &error }, body.at,
                                ksi_in_left(&body));
        else if (letter == 'S')
            cook_section(k, out, body);
        else if (letter == 'P' && depth + 1 < MOST_DEPTH)
            cook_partition(k, out, body, depth);
        else
            append_rest(out, body);
    }
    return 0;
}

cooked_chain recipe_cook(const uint8_t *recipe, size_t size)
{
    kitchen k = { ksi_in_of(recipe, size), ksi_allocator_resolve(NULL), 0 };
    cooked_chain chain = { .count = 0 };
    do {
        ksi_out out = { .allocator = &k.allocator };
        append_rest(&out, take_body(&k));
        k.identity = cook_archive(&k, &out, 0);
        void *exact = out.size ? malloc(out.size) : NULL;
        chain.links[chain.count++] =
            (ks_source){ .data = exact ? memcpy(exact, out.data, out.size) : NULL,
                         .size = out.size };
        ksi_out_free(&out);
    } while (next_letter(&k) && chain.count < RECIPE_MOST_LINKS);
    return chain;
}

void recipe_free_chain(cooked_chain *chain)
{
    while (chain->count > 0)
        free(ksi_unconst(chain->links[--chain->count].data));
}

/* The reverse. */

static void begin_piece(ksi_out *recipe, char letter)
{
    ksi_out_bytes(recipe, mark, sizeof mark);
    ksi_out_byte(recipe, (uint8_t)letter);
}

static void append_u32(ksi_out *recipe, uint32_t number)
{
    uint8_t bytes[4];
    ksi_store_u32(bytes, number);
    ksi_out_bytes(recipe, bytes, sizeof bytes);
}

static void append_number(ksi_out *recipe, uint32_t number)
{
    ksi_out_byte(recipe, (uint8_t)(number < LARGE_NUMBER ? number : LARGE_NUMBER));
    if (number >= LARGE_NUMBER)
        append_u32(recipe, number);
}

static void append_section(ksi_out *recipe, const ksi_section *section, uint8_t flags,
                           ksi_in content, uint64_t base)
{
    begin_piece(recipe, 'S');
    append_u32(recipe, section->tag);
    ksi_out_byte(recipe, flags);
    append_number(recipe, flags & RECIPE_COMPRESSED ? section->size : 0);
    append_number(recipe, section->type);
    append_number(recipe, section->first);
    append_number(recipe, section->count);
    if (base && section->tag == KSI_TAG_MANIFEST) {
        ksi_out varint = { .allocator = recipe->allocator };
        ksi_out_varint(&varint, base);
        const uint8_t *at = search(content, varint.data, varint.size);
        REQUIRE(at != content.end, "the delta does not name its base");
        append_rest(recipe, (ksi_in){ content.at, at, false });
        begin_piece(recipe, 'I');
        content.at = at + varint.size;
        ksi_out_free(&varint);
    }
    append_rest(recipe, content);
}

void recipe_append(ksi_out *recipe, const uint8_t *archive, size_t size, uint64_t base,
                   uint8_t flags)
{
    const ksi_source source = { .data = archive, .size = size };
    ks_error error = { 0 };
    ksi_archive opened;
    REQUIRE(ksi_archive_open(&opened, source, NULL, NULL, &error) == KS_OK, error.message);
    ksi_section_buffers buffers = ksi_section_buffers_make(&opened.allocator);
    begin_piece(recipe, 'A');
    append_rest(recipe, ksi_header_read(&source, NULL, &error));
    for (size_t i = 0; i < opened.sections.count; i++) {
        const ksi_section *section = &opened.sections.items[i];
        if (section->tag == KSI_TAG_PARTITION) {
            ksi_partition partition = ksi_partition_read(&source, section, &buffers, &error);
            begin_piece(recipe, 'P');
            ksi_out_bytes(recipe, partition.path.data, partition.path.size);
            recipe_append(recipe, partition.data, partition.size, 0, flags);
        } else if ((flags & RECIPE_COMPRESSED) && section->stored_size < section->size) {
            append_section(recipe, section, flags,
                           ksi_in_of(archive + section->offset, section->stored_size), 0);
        } else {
            append_section(recipe, section, flags & (uint8_t)~RECIPE_COMPRESSED,
                           ksi_section_load(&source, section, &buffers, &error), base);
        }
    }
    begin_piece(recipe, 'Z');
    ksi_section_buffers_free(&buffers);
    ksi_archive_close(&opened);
}
