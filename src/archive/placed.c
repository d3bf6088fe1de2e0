/* The part of a load that concerns placed objects, partitions and moves. */
#include "archive/reading.h"

#include "format/partition.h"
#include "reflect/name.h"
#include "world/changes.h"
#include "world/graves.h"
#include "world/paths.h"
#include "world/soft.h"

/* KSI_TOP for a world, and KSI_NONE while the archive's root has no node. */
static uint32_t root_of(const ksi_reading *r)
{
    return r->archive->root == KSI_NONE ? KSI_TOP : r->nodes[r->archive->root];
}

/* Shortens one of the manifest's paths to the way from the root. False if it lies elsewhere. */
static bool make_relative(ksi_reading *r, ksi_text *path)
{
    if (r->archive->root == KSI_NONE)
        return true;
    if (!r->root_path.data) {
        ksi_text root = ksi_reading_path(r, r->archive->root);
        r->root_path = (ksi_text){ ksi_arena_text(&r->arena, root), root.size };
    }
    if (!r->root_path.data)
        ksi_fail_memory(r->error);
    if (!ksi_ok(r->error) || !ksi_path_is_within(*path, r->root_path))
        return false;
    size_t size = r->root_path.size + (path->size > r->root_path.size);
    *path = (ksi_text){ path->data + size, path->size - size };
    return true;
}

void ksi_placed_bury(ksi_reading *r)
{
    ks_world *world = r->world;
    const ksi_paths destroyed = r->archive->manifest.destroyed;
    if (destroyed.count == 0 || root_of(r) == KSI_NONE)
        return;
    r->buried = r->buried ? r->buried : ksi_arena_array(&r->arena, destroyed.count, sizeof(bool));
    if (!r->buried)
        ksi_fail_memory(r->error);
    for (size_t i = 0; r->buried && i < destroyed.count && ksi_ok(r->error); i++) {
        ksi_text path = destroyed.items[i];
        uint32_t node =
            make_relative(r, &path) && path.size ? ksi_path_find(world, root_of(r), path) : 0;
        const unsigned telling = KSI_NODE_PLACED | KSI_NODE_FIXED | KSI_NODE_SLOT | KSI_NODE_DOOMED;
        if (node && (ksi_node_at(world, node)->flags & telling) == KSI_NODE_PLACED &&
            !world->marks[node] && !ksi_node_is_transient(world, node) &&
            ksi_reading_doom(r, node)) {
            ksi_node_at(world, node)->flags |= KSI_NODE_HIDDEN;
            r->buried[i] = true;
        }
    }
}

bool ksi_placed_shelve(ksi_reading *r, uint32_t entry)
{
    const ksi_manifest *manifest = &r->archive->manifest;
    if (manifest->loaded.count == 0 || r->options->outer || r->options->name ||
        (r->request.is_partition && entry == r->archive->root))
        return false;
    ksi_text path = ksi_reading_path(r, entry);
    if (!ksi_paths_hold(manifest->loaded, path))
        return false;
    if (!ksi_index_put(&r->shelved, path, r))
        ksi_fail_memory(r->error);
    return true;
}

static bool is_shelved(const ksi_reading *r, ksi_text path)
{
    while (r->shelved.keys.count > 0 && path.size > 0 && ksi_index_get(&r->shelved, path) != r)
        path = ksi_path_outer(path);
    return r->shelved.keys.count > 0 && path.size > 0;
}

/* Adds to `shelved` the partitions that the archive carries, with the archive as their value, and
 * returns whether there are any. The answer is kept under a key that is no path. */
static bool list_carried(ksi_reading *r)
{
    const ksi_archive *archive = r->archive;
    const ksi_text answer_key = ksi_text_of(".");
    const void *answer = ksi_index_get(&r->shelved, answer_key);
    if (answer)
        return answer == archive;
    answer = r;
    ksi_section_buffers buffers = ksi_section_buffers_make(&r->world->allocator);
    for (size_t i = 0; i < archive->sections.count && ksi_ok(r->error); i++) {
        const ksi_section *section = &archive->sections.items[i];
        if (section->tag != KSI_TAG_PARTITION)
            continue;
        ksi_text path = ksi_partition_read(&archive->source, section, &buffers, r->error).path;
        if (path.data && !ksi_index_put(&r->shelved, path, archive))
            ksi_fail_memory(r->error);
        answer = archive;
    }
    ksi_section_buffers_free(&buffers);
    if (!ksi_index_put(&r->shelved, answer_key, answer))
        ksi_fail_memory(r->error);
    return answer == archive;
}

bool ksi_placed_is_superseded(ksi_reading *r, uint32_t entry)
{
    if (!list_carried(r))
        return false;
    for (ksi_text path = ksi_reading_path(r, entry);
         path.size > 0 && !ksi_paths_hold(r->archive->manifest.loaded, path);
         path = ksi_path_outer(path)) {
        if (ksi_index_get(&r->shelved, path) == r->archive)
            return true;
    }
    return false;
}

static void note_witnessed(ksi_reading *r, uint32_t anchor)
{
    const ksi_annex *annex = ksi_annex_of(r->world, anchor);
    for (const ksi_grave *grave = annex ? annex->graves : NULL; grave; grave = grave->next) {
        ksi_out_reset(&r->text);
        ksi_grave_append_path(r->world, grave, &r->text);
        ksi_text path = ksi_out_as_text(&r->text);
        if (grave->witnessed && (r->text.failed || !ksi_index_put(&r->witnessed, path, r)))
            ksi_fail_memory(r->error);
    }
}

static void list_witnessed(ksi_reading *r)
{
    ksi_nodes anchors = { 0 };
    if (r->has_witnessed)
        return;
    r->has_witnessed = true;
    if (root_of(r) != KSI_NONE && !ksi_annexes_within(r->world, root_of(r), &anchors))
        ksi_fail_memory(r->error);
    for (size_t i = 0; i < anchors.count; i++)
        note_witnessed(r, anchors.items[i]);
    if (r->archive->root != KSI_NONE)
        note_witnessed(r, r->outer);
    ksi_release(&r->world->allocator, anchors.items);
}

/* Leaves the path of `outer`, and a dot if need be, in the reading's text. */
static void begin_path(ksi_reading *r, uint32_t outer)
{
    list_witnessed(r);
    ksi_out_reset(&r->text);
    ksi_path_append(r->world, outer, &r->text);
    if (outer != KSI_TOP)
        ksi_out_byte(&r->text, '.');
}

/* Of the path in the reading's text. What was inside an object went with it. */
static bool is_witnessed(ksi_reading *r)
{
    ksi_text path = ksi_out_as_text(&r->text);
    if (r->text.failed)
        ksi_fail_memory(r->error);
    while (path.size > 0 && !ksi_index_get(&r->witnessed, path))
        path = ksi_path_outer(path);
    return path.size > 0;
}

bool ksi_placed_was_destroyed(ksi_reading *r, uint32_t outer, ksi_name name)
{
    const ks_world *world = r->world;
    begin_path(r, outer);
    ksi_name_append(&r->text, ksi_world_base(world, name.base), name.suffix);
    return is_witnessed(r);
}

static void make_grave(ksi_reading *r, size_t number)
{
    ksi_text path = r->archive->manifest.destroyed.items[number];
    if (is_shelved(r, path) || !make_relative(r, &path) || path.size == 0)
        return;
    ksi_text outer = ksi_path_outer(path);
    const char *end = path.data + path.size;
    const char *name = path.data + outer.size + (outer.size > 0);
    uint32_t anchor = ksi_path_follow(r->world, root_of(r), &outer);
    const char *start = outer.size ? outer.data : name;
    ksi_text rest = { start, (size_t)(end - start) };
    begin_path(r, anchor);
    ksi_out_bytes(&r->text, rest.data, rest.size);
    ksi_grave *grave = ksi_grave_new(r->world, anchor, rest, is_witnessed(r) || r->buried[number]);
    if (!grave) {
        ksi_fail_memory(r->error);
        return;
    }
    grave->next = r->graves;
    r->graves = grave;
}

static void find_partition(ksi_reading *r, ksi_text path)
{
    ks_world *world = r->world;
    uint32_t node = make_relative(r, &path) ? ksi_path_find(world, root_of(r), path) : 0;
    if (node && world->marks[node] &&
        (!ksi_annex_make(world, node) || !KSI_PUSH(&world->allocator, &r->partitions, node)))
        ksi_fail_memory(r->error);
}

static void copy_forwards(ksi_reading *r)
{
    const ksi_manifest *manifest = &r->archive->manifest;
    r->forwards.count = manifest->move_count - (uint32_t)manifest->forward_count;
    for (size_t i = 0; i < manifest->forward_count && ksi_ok(r->error); i++) {
        if (!ksi_forwards_add(&r->forwards, manifest->forwards[i].from, manifest->forwards[i].to))
            ksi_fail_memory(r->error);
    }
    if (!ksi_soft_catch_up(r->world, r->first_new))
        ksi_fail_memory(r->error);
}

/* An object that has moved away and back is found where the archive has it as placed. */
static void find_returned(ksi_reading *r)
{
    for (size_t i = 0; i < r->staged.count && ksi_ok(r->error); i++) {
        const uint32_t entry = r->staged.items[i].entry;
        if (r->archive->entries.items[entry].role != KSI_ROLE_PLACED)
            continue;
        const ksi_node *self = ksi_node_at(r->world, r->nodes[entry]);
        if (!(self->flags & (KSI_NODE_PLACED | KSI_NODE_SLOT)) &&
            ksi_placed_was_destroyed(r, self->outer, self->name) &&
            !KSI_PUSH(&r->world->allocator, &r->returned, r->nodes[entry]))
            ksi_fail_memory(r->error);
    }
}

void ksi_placed_prepare(ksi_reading *r)
{
    const ksi_manifest *manifest = &r->archive->manifest;
    if (manifest->scope == KSI_SCOPE_OBJECT || root_of(r) == KSI_NONE)
        return;
    if (!ksi_annexes_within(r->world, root_of(r), &r->annexed))
        ksi_fail_memory(r->error);
    for (size_t i = 0; i < manifest->destroyed.count && ksi_ok(r->error); i++)
        make_grave(r, i);
    for (size_t i = 0; i < manifest->loaded.count && ksi_ok(r->error); i++)
        find_partition(r, manifest->loaded.items[i]);
    if (r->request.is_partition && ksi_ok(r->error))
        find_partition(r, ksi_reading_path(r, r->archive->root));
    if (!r->options->outer && !r->options->name)
        find_returned(r);
    if (manifest->scope == KSI_SCOPE_WORLD)
        copy_forwards(r);
}

/* Whether the archive speaks for what is inside a node. */
static bool is_spoken_for(const ksi_reading *r, uint32_t node)
{
    const ks_world *world = r->world;
    for (; node != root_of(r) && !world->marks[node]; node = ksi_node_at(world, node)->outer) {
        if (ksi_node_is_transient(world, node) || ksi_node_is_partition(world, node))
            return false;
    }
    return true;
}

void ksi_placed_commit(ksi_reading *r)
{
    ks_world *world = r->world;
    for (size_t i = 0; i < r->annexed.count; i++) {
        uint32_t node = r->annexed.items[i];
        ksi_annex *annex = ksi_annex_of(world, node);
        if (!is_spoken_for(r, node))
            continue;
        ksi_graves_free(world, annex->graves);
        annex->graves = NULL;
        annex->is_partition = false;
    }
    ksi_graves_add(world, r->graves);
    r->graves = NULL;
    for (size_t i = 0; i < r->partitions.count; i++)
        ksi_annex_of(world, r->partitions.items[i])->is_partition = true;
    for (size_t i = 0; i < r->returned.count; i++)
        ksi_node_at(world, r->returned.items[i])->flags |= KSI_NODE_PLACED;
    for (size_t i = 0; i < r->reclaimed.count; i++) {
        const ksi_node *self = ksi_node_at(world, r->reclaimed.items[i]);
        ksi_changes_recast(world, r->reclaimed.items[i],
                           self->flags & ~(unsigned)KSI_NODE_TRANSIENT, self->type);
    }
    if (r->archive->manifest.scope == KSI_SCOPE_WORLD) {
        ksi_soft_recount(world, r->forwards.count);
        ksi_forwards old = world->forwards;
        world->forwards = r->forwards;
        r->forwards = old;
    }
}
