/* Opens a document from an archive, or through a decoder. */
#include "document/encoding.h"
#include "document/summary.h"

static void adopt_types(ks_document *document)
{
    const ksi_archive *archive = &document->archive;
    for (size_t i = 0; i < archive->definition_count && ksi_document_ok(document); i++) {
        ks_type *type = ksi_unconst(&archive->definitions[i]);
        ksi_document_allocated(
            document,
            KSI_PUSH(&document->allocator, &document->definitions, type) &&
                ksi_index_put(&document->definitions_by_name, ksi_text_of(type->name), type));
        if (i < archive->type_count)
            ksi_document_object_type(document, type);
    }
}

static void adopt_entries(ks_document *document)
{
    const ksi_entries *entries = &document->archive.entries;
    uint32_t *bases = ksi_allocate(&document->allocator, entries->names.count, sizeof *bases);
    bool made = bases && KSI_RESERVE(&document->allocator, &document->records, entries->count);
    for (size_t i = 0; made && i < entries->names.count; i++) {
        bases[i] = ksi_index_add(&document->names, entries->names.items[i]);
        made = bases[i] != KSI_NONE;
    }
    for (uint32_t i = 0; made && i < entries->count; i++) {
        ksi_record record = { .entry = entries->items[i], .batch = KSI_NONE };
        record.entry.base = bases[record.entry.base];
        document->records.items[document->records.count++] = record;
    }
    ksi_document_allocated(document, made);
    ksi_release(&document->allocator, bases);
}

static void adopt_block(ks_document *document, const ksi_layer *layer, const ksi_section *section)
{
    const uint32_t *entries = layer->archive->types[section->type].entries + section->first;
    for (uint32_t row = 0; row < section->count; row++) {
        uint32_t entry = layer->entries ? layer->entries[entries[row]] : entries[row];
        if (layer->partition && ksi_entry_has_data(ksi_document_entry(document, entry)))
            continue;
        document->records.items[entry].batch = (uint32_t)document->batches.count;
        document->records.items[entry].row = row;
    }
    ksi_batch batch = { layer, section, .arena.allocator = &document->allocator };
    ksi_document_allocated(document, KSI_PUSH(&document->allocator, &document->batches, batch));
}

void ksi_document_add_layer(ks_document *document, ksi_layer layer)
{
    const ksi_archive *archive = layer.archive = &(layer.owner ? layer.owner : document)->archive;
    if (!layer.latest_batches)
        layer.latest_batches = ksi_document_latest_batches(document, archive->type_count);
    ksi_layer *kept = ksi_arena_copy(&document->arena, &layer, 1, sizeof layer);
    if (!kept || !KSI_PUSH(&document->allocator, &document->layers, kept)) {
        ksi_fail_memory(&document->error);
        ksi_release(&document->allocator, layer.entries);
        ks_document_free(layer.owner);
        return;
    }
    for (size_t i = 0; i < archive->sections.count && ksi_document_ok(document); i++) {
        if (archive->sections.items[i].tag == KSI_TAG_BLOCK)
            adopt_block(document, kept, &archive->sections.items[i]);
    }
}

uint32_t *ksi_document_latest_batches(ks_document *document, size_t type_count)
{
    uint32_t *latest = ksi_arena_array(&document->arena, type_count, sizeof *latest);
    ksi_document_allocated(document, latest != NULL);
    return latest ? memset(latest, 0xFF, type_count * sizeof *latest) : NULL;
}

void ksi_document_release_file(ks_document *document)
{
    ksi_source *source = &document->archive.source;
    if (!document->file || !ksi_document_allocated(document, source->size <= SIZE_MAX / 2))
        return;
    const uint8_t *bytes =
        ksi_source_read(source, 0, (size_t)source->size, &document->bytes, &document->error);
    if (!bytes)
        return;
    *source = (ksi_source){ .data = bytes, .size = source->size };
    ksi_file_close(document->file);
    document->file = NULL;
}

static void open_archive(ks_document *document, ksi_source source)
{
    document->has_archive = true;
    if (ksi_archive_open(&document->archive, source, &document->allocator, &document->limits,
                         &document->error) != KS_OK)
        return;
    document->manifest = document->archive.manifest;
    document->root = document->archive.root;
    ksi_summary_read_metadata(document, &source);
    adopt_types(document);
    adopt_entries(document);
    ksi_document_add_layer(document, (ksi_layer){ 0 });
    document->identity = document->archive.totals.identity;
}

static void decode(ks_document *document, const ksi_source *source)
{
    if (source->size > document->limits.decoded_size || source->size > SIZE_MAX / 2) {
        ksi_fail(&document->error, KS_ERROR_LIMIT,
                 "the save has more than %llu bytes: raise limits.decoded_size",
                 (unsigned long long)document->limits.decoded_size);
        return;
    }
    ksi_out whole = { .allocator = &document->allocator };
    size_t size = (size_t)source->size;
    const uint8_t *bytes = ksi_source_read(source, 0, size, &whole, &document->error);
    if (bytes) {
        document->encoding->decode(document, (ksi_text){ (const char *)bytes, size });
        ksi_document_settle(document);
    }
    ksi_out_free(&whole);
    ksi_out_free(&document->bytes);
    ksi_file_close(document->file);
    document->file = NULL;
}

static void open_source(ks_document *document, ksi_source source,
                        const ks_document_options *options)
{
    ksi_syntax syntax = ksi_sniff_source(&source, &document->allocator, &document->error);
    if (!ksi_document_ok(document))
        return;
    if (syntax == KSI_SYNTAX_ARCHIVE) {
        open_archive(document, source);
        return;
    }
    document->encoding =
        ksi_decoder_for(syntax, options ? options->decoders : NULL, &document->error);
    if (document->encoding)
        decode(document, &source);
}

static void open_own_bytes(ks_document *document, const ks_document_options *options)
{
    ksi_source source = { .data = document->bytes.data, .size = document->bytes.size };
    if (ksi_document_allocated(document, !document->bytes.failed))
        open_source(document, source, options);
}

static ks_document *finish(ks_document *document, const ks_document_options *options)
{
    if (ksi_document_ok(document))
        return document;
    if (options && options->error)
        *options->error = document->error;
    ks_document_free(document);
    return NULL;
}

ks_document *ks_document_open_file(const char *path, const ks_document_options *options)
{
    ks_document *document = ks_document_new(options);
    if (!document)
        return NULL;
    if (!path)
        ksi_fail(&document->error, KS_ERROR_ARGUMENT, "the path is NULL");
    else
        document->file = ksi_file_open(path, &document->allocator, &document->error);
    if (path && document->file) {
        document->file_path = ksi_document_keep(document, ksi_text_of(path));
        ksi_source source = { .file = document->file, .size = ksi_file_size(document->file) };
        open_source(document, source, options);
        ksi_error_name_file(&document->error, path);
    }
    return finish(document, options);
}

ks_document *ks_document_open_memory(const void *data, size_t size,
                                     const ks_document_options *options)
{
    ks_document *document = ks_document_new(options);
    if (!document)
        return NULL;
    if (!data && size > 0) {
        ksi_fail(&document->error, KS_ERROR_ARGUMENT, "the data is NULL");
    } else if ((options && options->borrow) ||
               ksi_sniff((ksi_text){ data, size }) != KSI_SYNTAX_ARCHIVE) {
        open_source(document, (ksi_source){ .data = data, .size = size }, options);
    } else {
        ksi_out_bytes(&document->bytes, data, size);
        open_own_bytes(document, options);
    }
    return finish(document, options);
}

ks_document *ks_document_open_stream(const ks_stream *stream, const ks_document_options *options)
{
    ks_document *document = ks_document_new(options);
    if (!document)
        return NULL;
    if (!stream || !stream->read) {
        ksi_fail(&document->error, KS_ERROR_ARGUMENT, "the stream has no read function");
    } else {
        ksi_receive(stream, &document->limits, options ? options->decoders : NULL, &document->bytes,
                    &document->error);
        open_own_bytes(document, options);
    }
    return finish(document, options);
}

ks_document *ksi_document_open_source(ksi_source source, const ks_document_options *options)
{
    ks_document *document = ks_document_new(options);
    if (!document)
        return NULL;
    open_source(document, source, options);
    return finish(document, options);
}

ks_document *ksi_document_open_owned(ksi_out *bytes, const ks_document_options *options)
{
    ks_document *document = ks_document_new(options);
    if (!document) {
        ksi_out_free(bytes);
        return NULL;
    }
    document->bytes = *bytes;
    document->bytes.allocator = &document->allocator;
    *bytes = (ksi_out){ .allocator = bytes->allocator };
    open_own_bytes(document, options);
    return finish(document, options);
}
