#include "save/loading.h"

#include "document/encoding.h"
#include "document/write.h"
#include "save/carry/parcels.h"
#include "save/delta/baseline.h"
#include "save/partition/restock.h"
#include "save/upgrade.h"
#include "world/journal.h"

static ks_evolution resolve_evolution(const ks_world *world, const ks_evolution *own)
{
    ks_evolution rules = world->evolution;
    if (own->migrations || own->migration_count) {
        rules.migrations = own->migrations;
        rules.migration_count = own->migration_count;
    }
    if (own->redirects || own->redirect_count) {
        rules.redirects = own->redirects;
        rules.redirect_count = own->redirect_count;
    }
    rules.context = own->context ? own->context : rules.context;
    rules.fallback = own->fallback ? own->fallback : rules.fallback;
    rules.accept_newer |= own->accept_newer;
    return rules;
}

void ksi_loading_begin(ksi_loading *l, ksi_operation *operation, const ks_load_options *options,
                       ksi_text partition)
{
    ks_world *world = operation->world;
    *l = (ksi_loading){ .operation = operation,
                        .options = options,
                        .evolution = resolve_evolution(world, &options->evolution),
                        .partition = partition,
                        .bytes.allocator = &world->allocator,
                        .upgraded.allocator = &world->allocator,
                        .shelving = { world, .error = operation->error } };
    ksi_archive_init(&l->archive, l->source, &world->allocator, &options->limits);
    if (options->baseline && options->baseline->world != world)
        ksi_fail(operation->error, KS_ERROR_ARGUMENT, "the baseline is another world's");
}

void ksi_loading_open(ksi_loading *l, ksi_source source)
{
    ksi_operation *operation = l->operation;
    l->source = source;
    l->is_archive = ksi_ok(operation->error) &&
                    ksi_sniff_source(&source, &operation->world->allocator, operation->error) ==
                        KSI_SYNTAX_ARCHIVE;
    if (l->is_archive)
        ksi_upgrade_open(l, source);
}

static void compact(ksi_loading *l, const ks_source *links, size_t count)
{
    ksi_operation *operation = l->operation;
    const ks_document_options options = { operation->world->allocator, l->options->limits,
                                          l->options->decoders, .borrow = true,
                                          .error = operation->error };
    ks_document *document = ks_document_open_chain(links, count, &options);
    if (!document)
        return;
    ksi_notes repeated = ksi_notes_make(&operation->world->allocator, 0); /* by the load itself */
    ksi_document_write_archive(document, (ksi_sink){ .memory = &l->bytes }, &repeated,
                               &(ks_report){ 0 });
    *operation->error = document->error;
    l->identity = document->identity;
    ksi_notes_free(&repeated);
    ks_document_free(document);
    for (size_t i = 0; l->options->baseline && i < count && ksi_ok(operation->error); i++)
        ksi_link_marks_add(&l->links, &links[i], &operation->world->allocator, operation->error);
    ksi_loading_open(l, (ksi_source){ .data = l->bytes.data, .size = l->bytes.size });
}

static void open_file(ksi_loading *l, const char *path, bool in_memory)
{
    ks_error *error = l->operation->error;
    l->file = ksi_file_open(path, &l->operation->world->allocator, error);
    if (!l->file)
        return;
    ksi_source source = { .file = l->file, .size = ksi_file_size(l->file) };
    /* One that is past the limits is refused from its headers. */
    if (in_memory && source.size <= ksi_limits_resolve(&l->options->limits).decoded_size &&
        source.size < SIZE_MAX / 2)
        source = (ksi_source){ .data = ksi_source_read(&source, 0, (size_t)source.size, &l->bytes,
                                                       error),
                               .size = source.size };
    ksi_loading_open(l, source);
}

void ksi_loading_open_links(ksi_loading *l, const ks_source *links, size_t count, bool in_memory)
{
    if (!ksi_ok(l->operation->error))
        return;
    if (count > 1)
        compact(l, links, count);
    else if (links->path)
        open_file(l, links->path, in_memory);
    else if (links->data || links->size == 0)
        ksi_loading_open(l, (ksi_source){ .data = links->data, .size = links->size });
    else
        ksi_fail(l->operation->error, KS_ERROR_ARGUMENT,
                 "the save has a size, but neither a path nor data");
}

bool ksi_loading_check_count(ksi_operation *operation, size_t count, const char *call)
{
    if (count == 0)
        ksi_fail(operation->error, KS_ERROR_ARGUMENT, "%s: the chain has no links", call);
    return count > 0;
}

static void prepare(void *context, const ksi_load_outcome *outcome, ks_error *error)
{
    ksi_loading *l = context;
    if (l->partition.data && outcome->nodes[outcome->archive->root] == KSI_NONE)
        ksi_fail(error, KS_ERROR_NOT_FOUND,
                 "%.200s: the partition's root is placed, or of an unknown type, and not in this "
                 "world: make it first",
                 l->partition.data);
    if (ksi_ok(error))
        l->parcel = ksi_parcel_pack(l->operation->world, outcome, error);
    ksi_shelving_restock(&l->shelving, outcome, l->partition);
    ksi_operation_publish(l->operation);
    ksi_shelving_write(&l->shelving);
}

static void commit(void *context, const ksi_load_outcome *outcome)
{
    ksi_loading *l = context;
    ks_world *world = l->operation->world;
    if (l->parcel) {
        l->parcel->move_count = world->forwards.count;
        l->parcel->link_move_count =
            l->partition.data ? l->archive.manifest.move_count : world->forwards.count;
    }
    ksi_parcels_update(world, outcome, l->parcel);
    l->parcel = NULL;
    ksi_shelving_commit(&l->shelving);
}

static void settle(void *context, const ksi_load_outcome *outcome)
{
    ksi_loading *l = context;
    ks_baseline *baseline = l->options->baseline;
    ksi_upgrade_keep_versions(l->operation->world, &l->archive, l->evolution.accept_newer);
    if (baseline && !baseline->is_claimed && l->upgraded.size == 0)
        ksi_baseline_adopt(baseline, outcome, l->identity, &l->links);
}

ksi_read_request ksi_loading_prepare(ksi_loading *l)
{
    ksi_operation *operation = l->operation;
    if (ksi_ok(operation->error))
        ksi_upgrade(l);
    ksi_scope scope = l->archive.manifest.scope;
    if (scope == KSI_SCOPE_DELTA)
        ksi_fail(operation->error, KS_ERROR_CHAIN,
                 "the save is a delta: load it after its base, with ks_load_chain");
    else if (l->partition.data && scope != KSI_SCOPE_SUBTREE)
        ksi_fail(operation->error, KS_ERROR_CORRUPT,
                 "the save is damaged: a stored partition is no subtree");
    else if (l->options->baseline && scope != KSI_SCOPE_WORLD)
        ksi_fail(operation->error, KS_ERROR_ARGUMENT, "a baseline is for saves of a whole world");
    else if (l->options->baseline && l->links.count == 0 &&
             !KSI_PUSH(&operation->world->allocator, &l->links, l->identity))
        ksi_fail_memory(operation->error);
    return (ksi_read_request){ operation->world,
                               &l->archive,
                               l->options,
                               &operation->notes,
                               operation->report,
                               l->partition.data != NULL,
                               l,
                               prepare,
                               commit,
                               settle };
}

void ksi_loading_end(ksi_loading *l)
{
    ksi_shelving_end(&l->shelving);
    ksi_parcel_free(l->operation->world, l->parcel);
    ksi_archive_close(&l->archive);
    ksi_file_close(l->file);
    ksi_release(l->bytes.allocator, l->links.items);
    ksi_out_free(&l->upgraded);
    ksi_out_free(&l->bytes);
}

void ksi_loading_run(ksi_loading *l)
{
    const ksi_read_request request = ksi_loading_prepare(l);
    if (ksi_ok(l->operation->error))
        ksi_world_read(&request);
    ksi_loading_end(l);
}

void ksi_load_links(ksi_operation *operation, const ks_source *links, size_t count,
                    const ks_load_options *options)
{
    ksi_loading loading;
    ksi_loading_begin(&loading, operation, options, ksi_text_of(NULL));
    ksi_loading_open_links(&loading, links, count, false);
    ksi_loading_run(&loading);
}

void ksi_load(ksi_operation *operation, ksi_source source, const ks_load_options *options)
{
    ksi_loading loading;
    ksi_loading_begin(&loading, operation, options, ksi_text_of(NULL));
    ksi_loading_open(&loading, source);
    ksi_loading_run(&loading);
}
