#include "save/partition/partition.h"

#include "archive/cache.h"
#include "archive/leaving.h"
#include "reflect/name.h"
#include "save/loading.h"
#include "save/saving.h"
#include "world/annex.h"
#include "world/census.h"
#include "world/move.h"
#include "world/objects.h"
#include "world/paths.h"

#include <keepsake/partition.h>
#include <keepsake/soft.h>

static const ks_save_options default_save_options = { .filter = KS_FILTER_SAVE_GAME };
static const ks_load_options default_load_options = { .allow_loss = false };

static bool check_path(const char *path, ks_error *error)
{
    const char *fault = ksi_path_fault(ksi_text_of(path));
    if (fault)
        ksi_fail(error, KS_ERROR_ARGUMENT, "the path \"%.200s\" %s", path, fault);
    return !fault;
}

bool ksi_partition_check_load(ksi_operation *operation, const char *path,
                              const ks_load_options *options)
{
    if (options->outer || options->name || options->baseline)
        ksi_fail(operation->error, KS_ERROR_ARGUMENT,
                 "a partition takes no outer, name or baseline");
    return check_path(path, operation->error) && ksi_ok(operation->error);
}

static bool is_loaded(ks_world *world, ksi_text path)
{
    uint32_t node = ksi_path_find(world, KSI_TOP, path);
    return ksi_node_is_live(world, node) && ksi_node_is_partition(world, node);
}

bool ksi_partition_is_loaded(ksi_operation *operation, ksi_text path)
{
    ks_world *world = operation->world;
    if (world->host.enumerate && is_loaded(world, path))
        ksi_world_refresh(world, operation->error);
    return is_loaded(world, path);
}

void ksi_partition_declare(ksi_operation *operation, ksi_text path)
{
    ks_world *world = operation->world;
    ksi_world_refresh(world, operation->error);
    uint32_t node = ksi_path_find(world, KSI_TOP, path);
    if (!ksi_node_is_live(world, node))
        ksi_fail(operation->error, KS_ERROR_NOT_FOUND,
                 "%.200s: no partition is stored there, and no object has that path", path.data);
    ksi_annex *annex = ksi_ok(operation->error) ? ksi_annex_make(world, node) : NULL;
    if (annex)
        annex->is_partition = true;
    else
        ksi_fail_memory(operation->error);
}

static bool is_stored(ks_world *world, ksi_text path, ks_buffer *bytes, ks_error *error)
{
    const ksi_shelf *shelf = world->shelf.state;
    return world->stored_count > 0 && ksi_shelf_settle(world, error) &&
           ksi_shelf_get(shelf, shelf->generation, path, bytes, error);
}

static void load(ksi_operation *operation, ksi_text path, const ks_load_options *options)
{
    ks_buffer bytes = { 0 };
    if (is_stored(operation->world, path, &bytes, operation->error)) {
        ksi_loading loading;
        ksi_loading_begin(&loading, operation, options, path);
        ksi_loading_open(&loading, (ksi_source){ .data = bytes.data, .size = bytes.size });
        ksi_loading_run(&loading);
    } else if (ksi_ok(operation->error)) {
        ksi_partition_declare(operation, path);
    }
    ks_buffer_free(&bytes);
}

ks_status ks_partition_load(ks_world *world, const char *path, const ks_load_options *options,
                            ks_report *report)
{
    ksi_operation operation;
    options = options ? options : &default_load_options;
    if (ksi_operation_begin(&operation, world, report, &options->limits, path,
                            "ks_partition_load") &&
        ksi_partition_check_load(&operation, path, options) &&
        !ksi_partition_is_loaded(&operation, ksi_text_of(path)))
        load(&operation, ksi_text_of(path), options);
    return ksi_operation_end(&operation, path);
}

static void store_and_remove(ksi_operation *operation, const ksi_saving *saving,
                             const ksi_out *bytes)
{
    ks_world *world = operation->world;
    ksi_leaving leaving;
    ksi_shelving shelving = { world, .error = operation->error };
    ksi_leaving_prepare(&leaving, world, saving->root,
                        ksi_filter_bit(saving->request.manifest.all_fields), operation->error);
    ksi_shelving_put(&shelving, (ksi_partition){ saving->root_path, bytes->data, bytes->size });
    ksi_operation_publish(operation);
    ksi_shelving_write(&shelving);
    if (ksi_ok(operation->error)) {
        ksi_shelving_commit(&shelving);
        operation->report->destroyed_count = ksi_leaving_commit(&leaving);
    }
    ksi_shelving_end(&shelving);
    ksi_leaving_end(&leaving);
}

static void unload(ksi_operation *operation, const ks_save_options *options)
{
    ks_world *world = operation->world;
    ksi_out bytes = { .allocator = &world->allocator };
    ksi_saving saving;
    ksi_saving_begin(&saving, operation, options, true);
    if (ksi_ok(operation->error) && is_stored(world, saving.root_path, NULL, operation->error))
        ksi_fail(operation->error, KS_ERROR_DUPLICATE,
                 "%.200s: a partition is stored there that was never loaded: load or drop it first",
                 saving.root_path.data);
    ksi_saving_write(&saving, (ksi_sink){ .memory = &bytes });
    if (ksi_ok(operation->error))
        store_and_remove(operation, &saving, &bytes);
    ksi_saving_end(&saving);
    ksi_out_free(&bytes);
}

ks_status ks_partition_unload(ks_world *world, void *root, const ks_save_options *options,
                              ks_report *report)
{
    ksi_operation operation;
    ks_save_options resolved = options ? *options : default_save_options;
    if (ksi_operation_begin(&operation, world, report, &resolved.limits, root,
                            "ks_partition_unload")) {
        if (resolved.root || resolved.root_only || resolved.baseline)
            ksi_fail(operation.error, KS_ERROR_ARGUMENT,
                     "a partition takes no other root, and no baseline");
        resolved.root = root;
        if (ksi_ok(operation.error))
            unload(&operation, &resolved);
    }
    return ksi_operation_end(&operation, NULL);
}

ks_status ks_partition_drop(ks_world *world, const char *path)
{
    ksi_operation operation;
    if (ksi_operation_begin(&operation, world, NULL, NULL, path, "ks_partition_drop") &&
        check_path(path, operation.error)) {
        ksi_shelving shelving = { world, .error = operation.error };
        ksi_shelving_remove_within(&shelving, ksi_text_of(path));
        ksi_shelving_write(&shelving);
        if (ksi_ok(operation.error))
            ksi_shelving_commit(&shelving);
        ksi_shelving_end(&shelving);
    }
    return ksi_operation_end(&operation, NULL);
}

ks_partition_state ks_partition_state_of(ks_world *world, const char *path)
{
    ks_error error;
    ksi_error_clear(&error);
    if (!path || ksi_path_fault(ksi_text_of(path)))
        return KS_PARTITION_NONE;
    if (is_loaded(world, ksi_text_of(path)))
        return KS_PARTITION_LOADED;
    bool is_there = is_stored(world, ksi_text_of(path), NULL, &error);
    if (ksi_world_keep_error(world, &error) != KS_OK)
        return KS_PARTITION_UNKNOWN;
    return is_there ? KS_PARTITION_STORED : KS_PARTITION_NONE;
}

ks_status ks_partition_each(ks_world *world, bool (*visit)(void *context, const char *path),
                            void *context)
{
    if (!visit)
        return ksi_world_fail(world, KS_ERROR_ARGUMENT, "ks_partition_each: the visitor is NULL");
    if (world->stored_count == 0)
        return KS_OK;
    ks_error error;
    ksi_error_clear(&error);
    const ksi_shelf *shelf = world->shelf.state;
    ksi_shelf_cursor cursor = { shelf, shelf->generation, .root = { "", 0 } };
    ksi_shelf_settle(world, &error);
    ksi_phase phase = world->phase;
    world->phase = KSI_PHASE_FROZEN;
    for (bool more = true; more && ksi_shelf_cursor_next(&cursor, &error);) {
        for (size_t i = 0; more && i < cursor.paths.count; i++)
            more = visit(context, cursor.paths.items[i].data);
    }
    world->phase = phase;
    ksi_shelf_cursor_free(&cursor);
    return ksi_world_keep_error(world, &error);
}

/* Spares most moves a question to the store. */
static bool may_be_stored(const ks_world *world, ksi_text path)
{
    const ksi_text outer = ksi_path_outer(path);
    return outer.size == 0 || ksi_index_get(&world->stored_outers, outer);
}

/* Streaming in would undo a move into or out of what the map has built for a stored partition. */
static ks_status check_streamed_in(ks_world *world, ksi_text path)
{
    ks_error error;
    ksi_error_clear(&error);
    for (; world->stored_count > 0 && path.size > 0 && ksi_ok(&error) && !is_loaded(world, path);
         path = ksi_path_outer(path)) {
        if (may_be_stored(world, path) && is_stored(world, path, NULL, &error))
            ksi_fail(&error, KS_ERROR_ARGUMENT,
                     "ks_move: the partition %.*s is stored, and not loaded: load or drop it first",
                     (int)(path.size < 200 ? path.size : 200), path.data);
    }
    return ksi_world_keep_error(world, &error);
}

ks_status ks_move(ks_world *world, void *object, void *outer, const char *name)
{
    return ksi_world_move(world, object, outer, name, check_streamed_in);
}
