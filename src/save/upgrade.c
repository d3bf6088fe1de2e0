#include "save/upgrade.h"

#include "document/encoding.h"
#include "document/evolution.h"
#include "document/objects.h"
#include "document/places.h"
#include "document/spot.h"
#include "document/write.h"
#include "reflect/name.h"
#include "save/partition/shelf.h"
#include "world/journal.h"

/* A present name beats an old one, and an object type any other struct. */
static bool index_structs(const ks_world *world, ksi_index *structs)
{
    const ksi_shapes *shapes = &world->registry.shapes;
    bool indexed = true;
    for (size_t i = 0; i < shapes->all.count; i++) {
        const ks_type *type = shapes->all.items[i]->type;
        bool is_object = shapes->all.items[i]->number != KSI_NONE;
        if (type->kind != KS_KIND_STRUCT || !type->name)
            continue;
        const ks_type *rival = ksi_index_get(structs, ksi_text_of(type->name));
        if (!rival || is_object || strcmp(rival->name, type->name) != 0)
            indexed &= ksi_index_put(structs, ksi_text_of(type->name), type);
        for (const char *const *old = type->old_names; old && *old; old++) {
            if (!ksi_index_get(structs, ksi_text_of(*old)))
                indexed &= ksi_index_put(structs, ksi_text_of(*old), type);
        }
    }
    return indexed;
}

/* Most games begin with no versions, and their loads need not look up any type. */
static bool has_versions(const ks_world *world, const ksi_archive *archive)
{
    const ksi_shapes *shapes = &world->registry.shapes;
    uint32_t versions = 0;
    for (size_t i = 0; i < shapes->all.count; i++)
        versions |= shapes->all.items[i]->type->version;
    for (size_t i = 0; i < archive->definition_count; i++)
        versions |= archive->definitions[i].version;
    return versions != 0;
}

void ksi_upgrade_open(ksi_loading *l, ksi_source source)
{
    ksi_operation *operation = l->operation;
    ksi_archive_close(&l->archive);
    if (ksi_archive_open(&l->archive, source, &operation->world->allocator, &l->options->limits,
                         operation->error) != KS_OK)
        return;
    ksi_archive_verify(&l->archive, operation->error);
    if (ksi_ok(operation->error) && operation->report->size == 0) {
        l->identity = l->identity ? l->identity : l->archive.totals.identity;
        operation->report->size = l->archive.totals.size;
        operation->report->identity = l->identity;
    }
}

/* A stored partition belongs at the path that it is stored under, which a redirect or a migration
 * of the save that carried it may have changed. */
static bool is_misplaced(ksi_loading *l)
{
    if (!l->partition.data || l->archive.root == KSI_NONE)
        return false;
    ksi_out root = { .allocator = &l->operation->world->allocator };
    ksi_entries_append_path(&l->archive.entries, l->archive.root, &root);
    bool differs = !ksi_text_equal(ksi_out_as_text(&root), l->partition);
    ksi_out_free(&root);
    return differs;
}

static void place_root(ks_document *document, ksi_text path)
{
    ksi_out text = { .allocator = &document->allocator };
    ksi_document_append_path(document, document->root, &text);
    ksi_text root = ksi_out_as_text(&text);
    if (ksi_document_allocated(document, !text.failed) && !ksi_text_equal(root, path)) {
        ksi_document_move_to(document, document->root, path);
        ksi_places_redirect(document, root, path);
    }
    ksi_out_free(&text);
}

/* A stored partition is not at hand for the load of the one around it. */
static bool is_stored_inside(void *loading, ks_document *document, ksi_text path)
{
    const ksi_loading *l = loading;
    const ksi_shelf *shelf = l->operation->world->shelf.state;
    return path.size > l->partition.size && ksi_path_is_within(path, l->partition) &&
           ksi_shelf_get(shelf, shelf->generation, path, NULL, &document->error);
}

/* What a save with a root speaks for. One object may be split, as the record of a profile is. */
static uint32_t domain_of(const ks_document *document)
{
    uint32_t entry = document->root;
    while (document->manifest.scope == KSI_SCOPE_OBJECT &&
           ksi_document_entry(document, entry)->outer != KSI_NONE)
        entry = ksi_document_entry(document, entry)->outer;
    return entry;
}

/* They would overwrite whatever the player has done there since. */
static void refuse_strays(ks_document *document)
{
    const uint32_t domain = domain_of(document);
    for (ks_item item = KS_NO_ITEM;
         (item = ks_document_next(document, item, NULL)) != KS_NO_ITEM;) {
        uint32_t at = item;
        while (at != KSI_NONE && at != domain)
            at = ksi_document_entry(document, at)->outer;
        if (at == KSI_NONE) {
            ksi_fail(&document->error, KS_ERROR_MIGRATION,
                     "a migration has put it outside the part of the world that is being loaded");
            ksi_spot_blame(document, item, ksi_text_of(""));
        }
    }
}

static void rewrite(ksi_loading *l, const ksi_evolver *evolver)
{
    ksi_operation *operation = l->operation;
    const ks_load_options *options = l->options;
    ks_world *world = operation->world;
    ks_document_options opening = { .allocator = world->allocator,
                                    .limits = options->limits,
                                    .decoders = options->decoders,
                                    .error = operation->error };
    ks_document *document = ksi_document_open_source(l->source, &opening);
    if (!document)
        return;
    document->is_stored_apart = l->partition.data ? is_stored_inside : NULL;
    document->apart_context = l;
    world->phase = KSI_PHASE_FROZEN;
    ksi_evolution_apply(evolver, document);
    world->phase = KSI_PHASE_IDLE;
    if (document->root != KSI_NONE && operation->report->migration_count > 0)
        refuse_strays(document);
    if (l->partition.data && document->root != KSI_NONE && ksi_document_ok(document))
        place_root(document, l->partition);

    /* The load itself reports each reference that a migration left without a target. */
    ksi_notes repeated = ksi_notes_make(&world->allocator, 0);
    if (ksi_document_ok(document))
        ksi_document_write_archive(document, (ksi_sink){ .memory = &l->upgraded }, &repeated,
                                   &(ks_report){ 0 });
    *operation->error = document->error;
    ksi_notes_free(&repeated);
    ks_document_free(document);
}

void ksi_upgrade(ksi_loading *l)
{
    ksi_operation *operation = l->operation;
    const ks_world *world = operation->world;
    const ks_evolution *rules = &l->evolution;
    ks_error *error = operation->error;
    ksi_index structs = KSI_INDEX(&world->allocator);
    ksi_evolver evolver = { .rules = rules,
                            .game_version = world->game_version,
                            .structs = &structs,
                            .notes = &operation->notes,
                            .error = error,
                            .report = operation->report };
    bool needs_types = !l->is_archive || l->partition.data || rules->migration_count > 0 ||
                       has_versions(world, &l->archive);
    if (needs_types && !index_structs(world, &structs))
        ksi_fail_memory(error);
    if (ksi_ok(error) &&
        (!l->is_archive || is_misplaced(l) || ksi_evolution_needed(&evolver, &l->archive))) {
        rewrite(l, &evolver);
        if (ksi_ok(error))
            ksi_upgrade_open(l, (ksi_source){ .data = l->upgraded.data, .size = l->upgraded.size });
    }
    if (operation->notes.failed)
        ksi_fail_memory(error);
    ksi_index_free(&structs);
}

/* The latest version, past the program's, at which the archive has `type`; or 0. */
static uint32_t newer_version(const ksi_archive *archive, const ks_type *type)
{
    uint32_t latest = type->version;
    for (size_t i = 0; i < archive->definition_count; i++) {
        const ks_type *stored = &archive->definitions[i];
        if (stored->version > latest && stored->kind == KS_KIND_STRUCT &&
            ksi_text_is(ksi_stored_plain_name(stored), type->name))
            latest = stored->version;
    }
    return latest > type->version ? latest : 0;
}

/* Returns whether `accepted` changed. */
static bool accept(uint32_t *accepted, uint32_t version, const ksi_archive *archive)
{
    bool changes =
        archive->manifest.scope == KSI_SCOPE_WORLD ? version != *accepted : version > *accepted;
    if (changes)
        *accepted = version;
    return changes;
}

void ksi_upgrade_keep_versions(ks_world *world, const ksi_archive *archive, bool accept_newer)
{
    uint32_t game_version = archive->manifest.game_version;
    if (accept(&world->accepted_game_version, game_version > world->game_version ? game_version : 0,
               archive))
        ksi_journals_close(world);
    const ksi_shapes *shapes = &world->registry.shapes;
    for (size_t i = 0; i < shapes->all.count; i++) {
        ksi_shape *shape = shapes->all.items[i];
        uint32_t version =
            accept_newer && shape->kind == KS_KIND_STRUCT ? newer_version(archive, shape->type) : 0;
        if (accept(&shape->accepted_version, version, archive)) {
            ksi_attachment_drop(&world->plans);
            ksi_journals_close(world);
        }
    }
}
