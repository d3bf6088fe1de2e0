/* The public calls that write a document to a file, to memory or to a stream. */
#include "document/directory.h"
#include "document/encoding.h"
#include "document/layout.h"
#include "document/write.h"

static void write_to(ks_document *document, ksi_sink sink, const ks_encoding *encoding,
                     ks_report *report)
{
    /* That refuses a path which is there twice, rather than pass it on under fresh hashes. */
    if (!ksi_directory_open(document))
        return;
    if (encoding) {
        ksi_layout_mark_optional(document);
        if (ksi_document_ok(document))
            encoding->encode(document, &sink);
        return;
    }
    ksi_notes notes = ksi_notes_make(&document->allocator, document->limits.note_path_count);
    ksi_document_write_archive(document, sink, &notes, report);
    if (ksi_document_ok(document))
        ksi_document_allocated(document, ksi_notes_publish(&notes, report));
    ksi_notes_free(&notes);
}

static ks_status finish(const ks_document *document, ks_report *result, ks_report *report)
{
    result->error = document->error;
    if (report)
        *report = *result;
    else
        ks_report_free(result);
    return document->error.status;
}

/* Windows does not replace a file that is open, so an archive at `path` moves to memory. */
static void let_go_of(ks_document *document, const char *path)
{
    for (size_t i = 0; i < document->layers.count && ksi_document_ok(document); i++) {
        ks_document *delta = document->layers.items[i]->owner;
        ks_document *holder = delta ? delta : document;
        if (!holder->file || !ksi_file_is_at(holder->file, path))
            continue;
        ksi_document_release_file(holder);
        if (delta) {
            document->error = delta->error;
            ks_document_clear_error(delta);
        }
    }
}

static bool borrows(const ks_document *document, const ks_buffer *buffer)
{
    for (size_t i = 0; i < document->layers.count && buffer->data; i++) {
        if (buffer->data == document->layers.items[i]->archive->source.data)
            return true;
    }
    return false;
}

ks_status ks_document_write_file(ks_document *document, const char *path,
                                 const ks_encoding *encoding, ks_report *report)
{
    ks_report result = { 0 };
    if (!path)
        ksi_fail(&document->error, KS_ERROR_ARGUMENT, "the path is NULL");
    else
        let_go_of(document, path);
    if (ksi_document_ok(document)) {
        ksi_replacement *file = ksi_replacement_begin(path, &document->allocator, &document->error);
        write_to(document, (ksi_sink){ .file = file }, encoding, &result);
        ksi_replacement_end(file, &document->error);
    }
    return finish(document, &result, report);
}

ks_status ks_document_write_memory(ks_document *document, ks_buffer *buffer,
                                   const ks_encoding *encoding, ks_report *report)
{
    ks_report result = { 0 };
    if (!buffer) {
        ksi_fail(&document->error, KS_ERROR_ARGUMENT, "the buffer is NULL");
    } else if (borrows(document, buffer)) {
        ksi_fail(&document->error, KS_ERROR_ARGUMENT,
                 "the document borrows this buffer: write to another");
    } else {
        ksi_out out = ksi_out_from_buffer(buffer, &document->allocator);
        write_to(document, (ksi_sink){ .memory = &out }, encoding, &result);
        ksi_out_to_buffer(&out, buffer, ksi_document_ok(document));
    }
    return finish(document, &result, report);
}

ks_status ks_document_write_stream(ks_document *document, const ks_stream *stream,
                                   const ks_encoding *encoding, ks_report *report)
{
    ks_report result = { 0 };
    if (!stream || !stream->write)
        ksi_fail(&document->error, KS_ERROR_ARGUMENT, "the stream has no write function");
    write_to(document, (ksi_sink){ .stream = stream }, encoding, &result);
    return finish(document, &result, report);
}
