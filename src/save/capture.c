/* Saves to a document and loads from one, and on that, an object's properties one by one. */
#include "document/pairs.h"
#include "save/loading.h"
#include "save/saving.h"

static const ks_save_options default_save_options = { .filter = KS_FILTER_SAVE_GAME };
static const ks_load_options default_load_options = { .allow_loss = false };
static const ks_property_options default_property_options = { .filter = KS_FILTER_SAVE_GAME };

static ks_document *capture(ksi_operation *operation, const ks_save_options *options)
{
    ksi_out bytes = { .allocator = &operation->world->allocator };
    ksi_save(operation, (ksi_sink){ .memory = &bytes }, options);
    if (!ksi_ok(operation->error)) {
        ksi_out_free(&bytes);
        return NULL;
    }
    ks_document_options opening = { .allocator = operation->world->allocator,
                                    .limits = options->limits,
                                    .error = operation->error };
    return ksi_document_open_owned(&bytes, &opening);
}

static void restore(ksi_operation *operation, ks_document *document, const ks_load_options *options)
{
    ks_buffer bytes = { 0 };
    if (ks_document_write_memory(document, &bytes, NULL, NULL) == KS_OK)
        ksi_load(operation, (ksi_source){ .data = bytes.data, .size = bytes.size }, options);
    else
        *operation->error = document->error;
    ks_buffer_free(&bytes);
}

ks_document *ks_save_document(ks_world *world, const ks_save_options *options, ks_report *report)
{
    ksi_operation operation;
    ks_document *document = NULL;
    options = options ? options : &default_save_options;
    if (ksi_operation_begin(&operation, world, report, &options->limits, true, "ks_save_document"))
        document = capture(&operation, options);
    if (ksi_operation_end(&operation, NULL) == KS_OK)
        return document;
    ks_document_free(document);
    return NULL;
}

ks_status ks_load_document(ks_world *world, ks_document *document, const ks_load_options *options,
                           ks_report *report)
{
    ksi_operation operation;
    options = options ? options : &default_load_options;
    if (ksi_operation_begin(&operation, world, report, &options->limits, document,
                            "ks_load_document"))
        restore(&operation, document, options);
    return ksi_operation_end(&operation, NULL);
}

static ks_save_options options_for(const void *object, const ks_property_options *options)
{
    return (ks_save_options){
        .filter = options->filter, .root = object, .root_only = true, .limits = options->limits
    };
}

ks_status ks_save_properties(ks_world *world, const void *object, const ks_property_stream *stream,
                             const ks_property_options *options, ks_report *report)
{
    ksi_operation operation;
    options = options ? options : &default_property_options;
    ks_save_options saving = options_for(object, options);
    ks_document *document =
        ksi_operation_begin(&operation, world, report, &options->limits,
                            object && stream && stream->write, "ks_save_properties")
            ? capture(&operation, &saving)
            : NULL;
    if (document) {
        ksi_pairs_write(document, document->root, stream);
        *operation.error = document->error;
    }
    ks_document_free(document);
    return ksi_operation_end(&operation, NULL);
}

/* The pairs are laid over a save of the object, which is then loaded. */
static void load_pairs(ksi_operation *operation, const void *object,
                       const ks_property_stream *stream, const ks_property_options *options)
{
    ks_save_options saving = options_for(object, options);
    ks_document *document = ks_save_document(operation->world, &saving, NULL);
    if (!document) {
        *operation->error = operation->world->error;
        return;
    }
    /* Its paths are those of today, so the world's redirects are not for it. */
    const ks_redirect none = { 0 };
    ks_load_options loading = { .allow_loss = options->allow_loss,
                                .evolution = { .redirects = &none, .accept_newer = true },
                                .limits = options->limits };
    ksi_pairs_read(document, document->root, stream, &operation->notes);
    restore(operation, document, &loading);
    ks_document_free(document);
}

ks_status ks_load_properties(ks_world *world, void *object, const ks_property_stream *stream,
                             const ks_property_options *options, ks_report *report)
{
    ksi_operation operation;
    options = options ? options : &default_property_options;
    if (ksi_operation_begin(&operation, world, report, &options->limits,
                            object && stream && stream->read, "ks_load_properties"))
        load_pairs(&operation, object, stream, options);
    return ksi_operation_end(&operation, NULL);
}
