/* Moves objects and links from the paths that they had to those that they have now. */
#include "document/directory.h"
#include "document/evolution.h"
#include "document/objects.h"
#include "document/places.h"
#include "format/partition.h"
#include "reflect/name.h"

static bool applies(const ks_redirect *redirect, const ksi_manifest *manifest)
{
    return redirect->game_version == 0 || manifest->game_version < redirect->game_version;
}

static void blame(ks_document *document, const ks_redirect *redirect)
{
    if (ksi_document_ok(document))
        return;
    ksi_out *text = &document->scratch;
    ksi_out_reset(text);
    ksi_out_format(text, "the redirect of %s", redirect->from ? redirect->from : "NULL");
    ksi_error_prefix(&document->error, ksi_out_string(text));
}

/* A document of links serves as a tree of the paths to look for, so that any number of redirects
 * take one pass. Those that are redirected themselves are marked by their `row`. */
static void plant(ks_document *tree, const ks_evolution *rules, const ksi_manifest *manifest)
{
    for (size_t i = 0; i < rules->redirect_count && ksi_document_ok(tree); i++) {
        const ks_redirect *redirect = &rules->redirects[i];
        uint32_t source = ksi_document_mention(tree, ksi_text_of(redirect->from));
        ksi_document_mention(tree, ksi_text_of(redirect->to));
        if (source != KSI_NONE)
            tree->records.items[source].row |= applies(redirect, manifest);
        blame(tree, redirect);
    }
}

/* `twins` receives the tree's entry for each of the archive's. */
static bool holds_source(const ks_document *tree, const ksi_entries *entries, uint32_t *twins)
{
    for (uint32_t i = 0; i < entries->count; i++) {
        ksi_entry key = entries->items[i];
        twins[i] = KSI_NONE;
        if (key.outer != KSI_NONE && twins[key.outer] == KSI_NONE)
            continue;
        key.outer = key.outer == KSI_NONE ? KSI_NONE : twins[key.outer];
        key.base = ksi_index_find(&tree->names, entries->names.items[key.base]);
        if (key.base != KSI_NONE)
            twins[i] = ksi_directory_find(tree, &key);
        if (twins[i] != KSI_NONE && tree->records.items[twins[i]].row)
            return true;
    }
    return false;
}

static bool is_redirected(ks_document *tree, ksi_text path)
{
    uint32_t entry = ksi_document_find_prefix(tree, &path);
    while (entry != KSI_NONE && !tree->records.items[entry].row)
        entry = ksi_document_entry(tree, entry)->outer;
    return entry != KSI_NONE;
}

/* The paths in `loaded` are those of entries, so they need no look. */
static bool names_source(ks_document *tree, const ksi_archive *archive)
{
    const ksi_manifest *manifest = &archive->manifest;
    bool found = false;
    for (size_t i = 0; i < manifest->destroyed.count && !found; i++)
        found = is_redirected(tree, manifest->destroyed.items[i]);
    for (size_t i = 0; i < manifest->forward_count && !found; i++)
        found = is_redirected(tree, manifest->forwards[i].from) ||
                is_redirected(tree, manifest->forwards[i].to);
    for (size_t i = 0; i < archive->sections.count && !found && ksi_document_ok(tree); i++) {
        const ksi_section *section = &archive->sections.items[i];
        if (section->tag == KSI_TAG_PARTITION)
            found = is_redirected(
                tree,
                ksi_partition_read(&archive->source, section, &tree->buffers, &tree->error).path);
    }
    return found;
}

static bool any_applies(const ks_evolution *rules, const ksi_manifest *manifest)
{
    for (size_t i = 0; i < rules->redirect_count; i++) {
        if (applies(&rules->redirects[i], manifest))
            return true;
    }
    return false;
}

bool ksi_redirects_needed(const ksi_evolver *evolver, const ksi_archive *archive)
{
    if (evolver->rules->redirect_count == 0)
        return false;
    ks_document *tree = ks_document_new(&(ks_document_options){ .allocator = archive->allocator });
    uint32_t *twins = ksi_allocate(&archive->allocator, archive->entries.count, sizeof *twins);
    bool needed = false;
    if (tree && twins) {
        plant(tree, evolver->rules, &archive->manifest);
        needed = ksi_document_ok(tree) && any_applies(evolver->rules, &archive->manifest) &&
                 (holds_source(tree, &archive->entries, twins) || names_source(tree, archive));
        *evolver->error = tree->error;
    } else {
        ksi_fail_memory(evolver->error);
    }
    ksi_release(&archive->allocator, twins);
    ks_document_free(tree);
    return needed;
}

static void note(const ksi_evolver *evolver, ks_document *document, const ks_redirect *redirect,
                 ks_note_kind kind, const char *before, const char *after)
{
    ksi_out *cause = &document->scratch;
    ksi_out_reset(cause);
    ksi_out_format(cause, "%s%s%s", before, redirect->to, after);
    ksi_notes_add(evolver->notes, kind, redirect->from, redirect->from, ksi_out_string(cause));
    ksi_document_allocated(document, !cause->failed);
}

static bool leaves_root(ks_document *document, uint32_t entry, ksi_text from, ksi_text to)
{
    ksi_out *text = &document->scratch;
    ksi_out_reset(text);
    ksi_document_append_path(document, document->root, text);
    const ksi_text root = ksi_out_as_text(text);
    return ksi_document_allocated(document, !text->failed) && entry != document->root &&
           ksi_path_is_within(from, root) && !ksi_path_is_within(to, root);
}

/* The other side is not at hand, and may have been played on since. */
static bool crosses_bounds(ks_document *document, uint32_t entry, ksi_text from, ksi_text to)
{
    const bool leaves = document->manifest.scope == KSI_SCOPE_SUBTREE &&
                        document->root != KSI_NONE && leaves_root(document, entry, from, to);
    return (leaves || ksi_places_is_intrusion(document, from, to)) &&
           ksi_document_holds_objects(document, entry);
}

static void apply(const ksi_evolver *evolver, ks_document *document, const ks_redirect *redirect)
{
    ksi_text from = ksi_text_of(redirect->from);
    ksi_text to = ksi_text_of(redirect->to);
    ks_item entry = ks_document_find(document, redirect->from);
    if (entry != KS_NO_ITEM && crosses_bounds(document, entry, from, to)) {
        note(
            evolver, document, redirect, KS_NOTE_UNRESOLVED, "not redirected to ",
            ": an object cannot leave a subtree or enter a stored partition, so it keeps its path");
        return;
    }
    if (entry != KS_NO_ITEM)
        ksi_document_move_to(document, entry, to);
    else if (ksi_path_fault(from) || ksi_path_fault(to))
        ksi_fail(&document->error, KS_ERROR_ARGUMENT, "one of its paths is malformed");
    const bool has_changed = ksi_places_redirect(document, from, to) || entry != KS_NO_ITEM;
    if (has_changed && ksi_document_ok(document))
        note(evolver, document, redirect, KS_NOTE_CONVERTED, "redirected to ", "");
}

void ksi_redirects_apply(const ksi_evolver *evolver, ks_document *document)
{
    for (size_t i = 0; i < evolver->rules->redirect_count && ksi_document_ok(document); i++) {
        const ks_redirect *redirect = &evolver->rules->redirects[i];
        if (applies(redirect, &document->manifest))
            apply(evolver, document, redirect);
        blame(document, redirect);
    }
}
