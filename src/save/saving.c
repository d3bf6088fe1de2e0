#include "save/saving.h"

#include "archive/cache.h"
#include "archive/hooks.h"
#include "archive/roster.h"
#include "format/metadata.h"
#include "save/carry/merge.h"
#include "save/delta/baseline.h"
#include "world/census.h"
#include "world/graves.h"
#include "world/objects.h"
#include "world/paths.h"

static void find_root(ksi_saving *s)
{
    const ks_save_options *options = s->request.options;
    ks_error *error = s->operation->error;
    s->root = ksi_world_live_node(s->request.world, options->root);
    if (ksi_node_is_ambiguous(s->request.world, s->root))
        ksi_fail(error, KS_ERROR_ARGUMENT, "the root of the save: " KSI_AMBIGUITY, options->root);
    else if (options->root && !s->root)
        ksi_fail(error, KS_ERROR_NOT_FOUND,
                 "the root of the save, %p, is not an object of this world", options->root);
    else if (!options->root && options->root_only)
        ksi_fail(error, KS_ERROR_ARGUMENT, "root_only needs a root");
    else if (options->filter != KS_FILTER_SAVE_GAME && options->filter != KS_FILTER_ALL)
        ksi_fail(error, KS_ERROR_ARGUMENT, "the filter is not a ks_filter");
}

static void collect_objects(ksi_saving *s)
{
    s->objects.count = 0;
    if (!ksi_scope_collect(s->request.world, s->request.manifest.scope, s->root, &s->objects))
        ksi_fail_memory(s->operation->error);
}

static void run_hooks(ksi_saving *s)
{
    ks_world *world = s->request.world;
    if (!ksi_ok(s->operation->error) || !ksi_world_has_hooks(world, KSI_TRAIT_BEFORE_SAVE))
        return;
    if (s->request.manifest.scope == KSI_SCOPE_DELTA && world->tracking == KS_TRACK_TOUCH)
        ksi_baseline_collect(s->baseline, &s->objects, s->operation->error);
    else
        collect_objects(s);
    if (ksi_ok(s->operation->error))
        ksi_hooks_run(world, s->objects.items, s->objects.count, KSI_TRAIT_BEFORE_SAVE,
                      ksi_filter_bit(s->request.manifest.all_fields),
                      ksi_limits_resolve(&s->request.options->limits).nesting);
    ksi_world_locate_all(world);
    find_root(s);
}

typedef KSI_ARRAY(ksi_text) texts;

static bool add_path(ksi_saving *s, texts *list, ksi_out *path)
{
    ksi_text text = ksi_out_as_text(path);
    text.data = ksi_arena_text(&s->arena, text);
    bool is_added = !path->failed && text.data && KSI_PUSH(s->arena.allocator, list, text);
    ksi_out_reset(path);
    return is_added;
}

static bool keep_paths(ksi_saving *s, texts *list, ksi_paths *paths)
{
    *paths = (ksi_paths){
        list->count ? ksi_arena_copy(&s->arena, list->items, list->count, sizeof(ksi_text)) : NULL,
        0
    };
    paths->count = paths->items ? list->count : 0;
    ksi_paths_sort(paths);
    ksi_release(s->arena.allocator, list->items);
    return paths->items || list->count == 0;
}

/* The manifest's destroyed objects and loaded partitions. */
static bool list_places(ksi_saving *s)
{
    ks_world *world = s->request.world;
    ksi_nodes nodes = { 0 };
    texts destroyed = { 0 };
    texts loaded = { 0 };
    ksi_out path = { .allocator = &world->allocator };
    bool complete = ksi_annexes_within(world, s->root, &nodes);
    for (size_t i = 0; i < nodes.count; i++) {
        const uint32_t node = nodes.items[i];
        const ksi_annex *annex = ksi_annex_of(world, node);
        if (!(annex->graves || annex->is_partition) || !ksi_node_is_saved(world, s->root, node))
            continue;
        ksi_graves_prune(world, node);
        for (const ksi_grave *grave = annex->graves; grave; grave = grave->next) {
            ksi_grave_append_path(world, grave, &path);
            complete &= add_path(s, &destroyed, &path);
        }
        if (annex->is_partition) {
            ksi_path_append(world, node, &path);
            complete &= add_path(s, &loaded, &path);
        }
    }
    complete &= keep_paths(s, &destroyed, &s->request.manifest.destroyed);
    complete &= keep_paths(s, &loaded, &s->request.manifest.loaded);
    ksi_release(&world->allocator, nodes.items);
    ksi_out_free(&path);
    return complete;
}

/* Only the partitions that a save carries can have references that are behind. */
static bool list_forwards(ksi_saving *s)
{
    const ksi_forwards *forwards = &s->request.world->forwards;
    ksi_manifest *manifest = &s->request.manifest;
    if (s->request.world->stored_count == 0)
        return true;
    size_t count = forwards->moves.count;
    if (manifest->scope == KSI_SCOPE_DELTA && s->baseline->move_count > 0)
        count = forwards->count - s->baseline->move_count;
    manifest->move_count = forwards->count;
    manifest->forwards = ksi_arena_array(&s->arena, count, sizeof(ksi_forward));
    for (size_t i = forwards->moves.count - count; manifest->forwards && i < forwards->moves.count;
         i++)
        manifest->forwards[manifest->forward_count++] =
            (ksi_forward){ forwards->moves.items[i].from, forwards->moves.items[i].to };
    return manifest->forwards;
}

static bool describe_part(ksi_saving *s, bool is_partition)
{
    ks_world *world = s->request.world;
    ksi_manifest *manifest = &s->request.manifest;
    collect_objects(s);
    ksi_tree_sort(world, &s->objects);
    s->request.objects = &s->objects;
    if (manifest->scope == KSI_SCOPE_OBJECT)
        return true;
    s->root_path = ksi_path_copy(world, s->root, &s->arena);
    if (!s->root_path.data || !list_places(s))
        return false;
    if (is_partition) {
        manifest->move_count = world->forwards.count;
        return true;
    }
    ksi_shelf_view_open(&s->partitions, world, s->root_path, NULL);
    return !s->partitions.shelf || list_forwards(s);
}

static bool describe_world(ksi_saving *s)
{
    if (!list_places(s) || !list_forwards(s))
        return false;
    if (s->baseline)
        ksi_baseline_advance(s->baseline, s);
    bool is_delta = s->request.manifest.scope == KSI_SCOPE_DELTA;
    ksi_shelf_view_open(&s->partitions, s->request.world, s->root_path,
                        is_delta ? &s->changed_partitions : NULL);
    return true;
}

void ksi_saving_begin(ksi_saving *s, ksi_operation *operation, const ks_save_options *options,
                      bool is_partition)
{
    ks_world *world = operation->world;
    ks_error *error = operation->error;
    const ksi_manifest manifest = { .scope = !options->root       ? KSI_SCOPE_WORLD
                                             : options->root_only ? KSI_SCOPE_OBJECT
                                                                  : KSI_SCOPE_SUBTREE,
                                    .all_fields = options->filter == KS_FILTER_ALL,
                                    .game_version = ksi_world_saved_version(world) };
    *s = (ksi_saving){ .operation = operation,
                       .request = { world, options, manifest, NULL, &operation->notes,
                                    operation->report },
                       .root_path = { "", 0 },
                       .arena.allocator = &world->allocator,
                       .metadata.allocator = &world->allocator };
    if (options->baseline && ksi_baseline_claim(options->baseline, &s->request))
        s->baseline = options->baseline;
    if (ksi_ok(error))
        ksi_metadata_write(&s->metadata, options->metadata, options->metadata_count, error);
    if (ksi_ok(error))
        ksi_world_refresh(world, error);
    if (world->stored_count > 0 && !options->root_only)
        ksi_shelf_settle(world, error);
    find_root(s);
    run_hooks(s);
    if (ksi_ok(error) && !(options->root ? describe_part(s, is_partition) : describe_world(s)))
        ksi_fail_memory(error);
}

bool ksi_saving_needs_merge(const ksi_saving *s)
{
    /* One object's save must not take time for all the parcels of a server's world. */
    if (s->request.manifest.scope == KSI_SCOPE_OBJECT)
        return ksi_parcel_of(s->request.world, s->root, &(uint32_t){ 0 }) != NULL;
    return s->request.manifest.scope != KSI_SCOPE_DELTA && ksi_world_carries(s->request.world);
}

ksi_container ksi_saving_open_container(const ksi_saving *s, ksi_sink sink)
{
    ksi_container container = { sink, ksi_limits_resolve(&s->request.options->limits),
                                .error = s->operation->error };
    ksi_container_begin(&container, s->metadata.data, s->metadata.size);
    return container;
}

void ksi_saving_close_container(const ksi_saving *s, ksi_container *container)
{
    ksi_container_end(container);
    s->request.report->size = container->totals.size;
    s->request.report->identity = container->totals.identity;
}

void ksi_saving_write(ksi_saving *s, ksi_sink sink)
{
    if (!ksi_ok(s->operation->error))
        return;
    if (ksi_saving_needs_merge(s)) {
        ksi_carry_save(s, sink, (ksi_appendix){ ksi_shelf_view_write, &s->partitions });
        return;
    }
    ksi_container container = ksi_saving_open_container(s, sink);
    ksi_world_write(&s->request, &container, NULL);
    s->request.world->phase = KSI_PHASE_FROZEN;
    ksi_shelf_view_write(&container, &s->partitions);
    ksi_saving_close_container(s, &container);
    s->request.world->phase = KSI_PHASE_IDLE;
}

void ksi_saving_end(ksi_saving *s)
{
    ks_status status = s->operation->error->status;
    if (s->baseline)
        ksi_baseline_release(s->baseline, status == KS_OK ? s->request.report->identity : 0);
    ksi_shelf_view_close(&s->partitions);
    ksi_release(s->arena.allocator, s->objects.items);
    ksi_arena_free(&s->arena);
    ksi_out_free(&s->metadata);
}

void ksi_save(ksi_operation *operation, ksi_sink sink, const ks_save_options *options)
{
    ksi_saving saving;
    ksi_saving_begin(&saving, operation, options, false);
    ksi_saving_write(&saving, sink);
    ksi_operation_publish(operation);
    ksi_saving_end(&saving);
}
