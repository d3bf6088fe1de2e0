#include "document/places.h"

#include "document/partitions.h"
#include "reflect/name.h"

/* Whether `path` sorts before `root` with the byte `next` after it. */
static bool precedes(ksi_text path, ksi_text root, uint8_t next)
{
    if (path.size <= root.size)
        return ksi_text_compare(path, root) <= 0;
    int order = ksi_text_compare((ksi_text){ path.data, root.size }, root);
    return order != 0 ? order < 0 : (uint8_t)path.data[root.size] < next;
}

static size_t count_preceding(ksi_paths paths, ksi_text root, uint8_t next)
{
    size_t low = 0;
    for (size_t high = paths.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (precedes(paths.items[middle], root, next))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

ksi_paths ksi_paths_inside(ksi_paths paths, ksi_text root)
{
    size_t first = count_preceding(paths, root, '.');
    size_t count = count_preceding(paths, root, '.' + 1) - first;
    return (ksi_paths){ count ? paths.items + first : NULL, count };
}

ksi_text ksi_places_rebase(ks_document *document, ksi_text path, ksi_text from, ksi_text to)
{
    if (!ksi_path_is_within(path, from))
        return path;
    size_t size = to.size + path.size - from.size;
    char *text = ksi_arena_allocate(&document->arena, size + 1, 1);
    if (!text) {
        ksi_fail_memory(&document->error);
        return path;
    }
    ksi_text_copy(text, to);
    ksi_text_copy(text + to.size, (ksi_text){ path.data + from.size, path.size - from.size });
    return (ksi_text){ text, size };
}

ksi_text ksi_places_path(ks_document *document, uint32_t entry, ksi_out *out)
{
    const ksi_manifest *manifest = &document->manifest;
    /* A delta's lists are changes to its base's, which say nothing of its own objects. */
    if (manifest->scope == KSI_SCOPE_DELTA || !ksi_partitions_list(document) ||
        ksi_document_entry(document, entry)->role == KSI_ROLE_OUTSIDE ||
        (manifest->destroyed.count + manifest->loaded.count + document->partitions.count == 0 &&
         !document->is_stored_apart))
        return ksi_text_of("");
    ksi_document_append_path(document, entry, out);
    ksi_text path = ksi_text_of(ksi_out_string(out));
    ksi_document_allocated(document, !out->failed);
    return path;
}

/* Returns whether any path changed. */
static bool rebase_all(ks_document *document, ksi_paths *paths, ksi_text from, ksi_text to,
                       bool with_root)
{
    ksi_paths inside = ksi_paths_inside(*paths, from);
    bool has_root = with_root && ksi_paths_hold(*paths, from);
    if (has_root)
        paths->items[count_preceding(*paths, from, 0) - 1] =
            ksi_places_rebase(document, from, from, to);
    for (size_t i = 0; i < inside.count; i++)
        inside.items[i] = ksi_places_rebase(document, inside.items[i], from, to);
    if (has_root || inside.count > 0)
        ksi_paths_sort(paths);
    return has_root || inside.count > 0;
}

bool ksi_places_check_move(ks_document *document, ksi_text from, ksi_text to)
{
    for (size_t i = 0; ksi_partitions_list(document) && i < document->partitions.count; i++) {
        ksi_text path = document->partitions.items[i].path;
        if (!ksi_path_is_within(path, from))
            continue;
        path = ksi_places_rebase(document, path, from, to);
        if (!ksi_path_is_within(path, from) && ksi_partitions_find(document, path)) {
            ksi_fail(&document->error, KS_ERROR_DUPLICATE, "a partition is already stored at %.*s",
                     ksi_shown_size(path), path.data);
        }
    }
    return ksi_document_ok(document);
}

static bool is_stored(ks_document *document, ksi_text path)
{
    return ksi_partitions_find(document, path) ||
           (document->is_stored_apart &&
            document->is_stored_apart(document->apart_context, document, path));
}

bool ksi_places_is_intrusion(ks_document *document, ksi_text from, ksi_text to)
{
    for (ksi_text outer = to; outer.size > 0 && !ksi_path_is_within(from, outer) &&
                              !ksi_paths_hold(document->manifest.loaded, outer);
         outer = ksi_path_outer(outer)) {
        if (is_stored(document, outer))
            return true;
    }
    return false;
}

static bool rebase_partitions(ks_document *document, ksi_text from, ksi_text to)
{
    bool changed = false;
    for (size_t i = 0; i < document->partitions.count; i++) {
        ksi_text *path = &document->partitions.items[i].path;
        changed |= ksi_path_is_within(*path, from);
        *path = ksi_places_rebase(document, *path, from, to);
    }
    if (changed)
        ksi_partitions_sort(document);
    return changed;
}

void ksi_places_add_forward(ks_document *document, ksi_forward forward)
{
    ksi_manifest *manifest = &document->manifest;
    size_t count = manifest->forward_count;
    bool is_own = manifest->forwards == document->forwards.items;
    document->forwards.count = is_own ? count : 0;
    if (!ksi_document_allocated(document,
                                KSI_RESERVE(&document->allocator, &document->forwards, count + 1)))
        return;
    if (!is_own && count > 0)
        memcpy(document->forwards.items, manifest->forwards, count * sizeof forward);
    manifest->forwards = document->forwards.items;
    manifest->forwards[manifest->forward_count++] = forward;
}

void ksi_places_move(ks_document *document, ksi_text from, ksi_text to)
{
    ksi_manifest *manifest = &document->manifest;
    /* An object that shares its path with a destroyed one is another, and takes none of that along.
     */
    if (!ksi_paths_hold(manifest->destroyed, from))
        rebase_all(document, &manifest->destroyed, from, to, false);
    rebase_all(document, &manifest->loaded, from, to, true);
    rebase_partitions(document, from, to);
    if (document->partitions.count == 0)
        return;
    if (manifest->move_count == UINT32_MAX)
        ksi_fail(&document->error, KS_ERROR_LIMIT, "the save has had too many moves");
    ksi_forward forward = { { ksi_document_keep(document, from), from.size },
                            { ksi_document_keep(document, to), to.size } };
    if (ksi_document_ok(document))
        ksi_places_add_forward(document, forward);
    manifest->move_count += ksi_document_ok(document);
}

static void erase(ksi_paths *paths, size_t first, size_t count)
{
    if (count == 0)
        return;
    paths->count -= count;
    memmove(paths->items + first, paths->items + first + count,
            (paths->count - first) * sizeof *paths->items);
}

static void erase_inside(ksi_paths *paths, ksi_text root)
{
    erase(paths, count_preceding(*paths, root, '.'), ksi_paths_inside(*paths, root).count);
}

void ksi_places_remove(ks_document *document, ksi_text path)
{
    ksi_manifest *manifest = &document->manifest;
    if (!ksi_paths_hold(manifest->destroyed, path))
        erase_inside(&manifest->destroyed, path);
    erase_inside(&manifest->loaded, path);
    if (ksi_paths_hold(manifest->loaded, path))
        erase(&manifest->loaded, count_preceding(manifest->loaded, path, 0) - 1, 1);
    for (size_t i = document->partitions.count; i-- > 0;) {
        if (ksi_path_is_within(document->partitions.items[i].path, path))
            ksi_partitions_forget(document, document->partitions.items[i].path);
    }
}

bool ksi_places_redirect(ks_document *document, ksi_text from, ksi_text to)
{
    ksi_manifest *manifest = &document->manifest;
    if (!ksi_places_check_move(document, from, to))
        return false;
    bool changed = rebase_partitions(document, from, to);
    changed |= rebase_all(document, &manifest->destroyed, from, to, true);
    changed |= rebase_all(document, &manifest->loaded, from, to, true);
    for (size_t i = 0; i < manifest->forward_count; i++) {
        ksi_forward *forward = &manifest->forwards[i];
        changed |= ksi_path_is_within(forward->from, from) || ksi_path_is_within(forward->to, from);
        forward->from = ksi_places_rebase(document, forward->from, from, to);
        forward->to = ksi_places_rebase(document, forward->to, from, to);
    }
    return changed;
}
