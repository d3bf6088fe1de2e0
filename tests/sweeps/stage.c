#define _XOPEN_SOURCE 700

#include "stage.h"

#include "archive/shapes.h"
#include "base/bytes.h"
#include "sqlite_calls.h"
#include "support/scratch_folder.h"

#include <keepsake/json.h>
#include <keepsake/sqlite.h>

stage_state stage;
stage_settings settings;

static size_t descriptor_count;

void stage_enter(void)
{
    scratch_enter();
    sqlite_calls_intercept();
    shapes_heap = fault_allocator(FAULT_NONE);
    descriptor_count = scratch_entry_count("/proc/self/fd");
}

void stage_leave(void)
{
    scratch_leave();
}

static int remove_inner(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    return place->level > 0 ? scratch_remove(path, facts, kind, place) : 0;
}

void stage_clear(void)
{
    ks_manager_free(stage.manager);
    ks_world_free(stage.world);
    ks_document_free(stage.document);
    stage_close_store();
    fake_blobs_free(&stage.blobs);
    ks_buffer_free(&stage.output);
    ks_report_free(&stage.report);
    stage = (stage_state){ 0 };
    MUST(nftw(".", remove_inner, 16, FTW_DEPTH | FTW_PHYS) == 0);
    MUST(fault_live_block_count() == 0);
    MUST(scratch_entry_count("/proc/self/fd") == descriptor_count);
}

void stage_build_map(void)
{
    const ks_world_options options = { .allocator = fault_allocator(FAULT_ALLOCATION),
                                       .tracking = settings.tracking,
                                       .store = stage.store };
    stage.world = town_new(options, settings.has_shapes);
}

void stage_play(int seed)
{
    stage_build_map();
    town_play(stage.world, seed);
}

static ks_status read_blob(void *context, const char *name, uint64_t offset, void *data,
                           size_t capacity, size_t *size)
{
    return fault_strikes(FAULT_IO) ? KS_ERROR_IO
                                   : fake_blobs_read(context, name, offset, data, capacity, size);
}

static ks_status write_blob(void *context, const char *name, const void *data, size_t size)
{
    return fault_strikes(FAULT_IO) ? KS_ERROR_IO : fake_blobs_write(context, name, data, size);
}

static ks_status remove_blob(void *context, const char *name)
{
    return fault_strikes(FAULT_IO) ? KS_ERROR_IO : fake_blobs_remove(context, name);
}

static ks_status list_blobs(void *context, void (*found)(void *finder, const char *name),
                            void *finder)
{
    return fault_strikes(FAULT_IO) ? KS_ERROR_IO : fake_blobs_list(context, found, finder);
}

static ks_store *open_store(const ks_store_options *options, ks_error *error)
{
    const ks_blobs blobs = { .context = &stage.blobs,
                             .read = read_blob,
                             .write = write_blob,
                             .remove = remove_blob,
                             .list = list_blobs };
    switch (settings.store) {
    case STORE_FOLDER:
        return ks_store_open_folder("saves", options, error);
    case STORE_BLOBS:
        return ks_store_open_blobs(&blobs, options, error);
    case STORE_SQLITE:
        return ks_store_open_sqlite("saves.db", options, error);
    default:
        return ks_store_open_memory(options, error);
    }
}

ks_status stage_open_store(void)
{
    ks_error *error = &stage.report.error;
    const ks_allocator allocator = fault_allocator(FAULT_STORE_ALLOCATION);
    stage_close_store();
    *error = (ks_error){ 0 };
    stage.store = open_store(&(ks_store_options){ .allocator = allocator }, error);
    const ks_slots_options options = {
        .allocator = allocator, .backup_count = 1, .delta_count = 2, .delta_percent = 1000
    };
    stage.slots = stage.store ? ks_slots_new(stage.store, &options, error) : NULL;
    return error->status;
}

void stage_close_store(void)
{
    ks_slots_free(stage.slots);
    ks_store_close(stage.store);
    stage.slots = NULL;
    stage.store = NULL;
}

ks_status stage_finish(ks_task *task)
{
    if (!task) {
        stage.report.error = *ks_world_error(stage.world);
        return stage.report.error.status;
    }
    while (!ks_task_step(task, 0))
        continue;
    return ks_task_end(task, &stage.report);
}

ks_save_options stage_saving(void)
{
    static const ks_metadata_entry metadata[] = {
        { "won", { .kind = KS_KIND_BOOL } },
        { "day", { .kind = KS_KIND_INT, .as.integer = -3 } },
        { "hour", { .kind = KS_KIND_FLOAT, .as.real = 0.5 } },
        { "by", { .kind = KS_KIND_STRING, .as.string = { "Ada", 3 } } },
    };
    return (ks_save_options){ .metadata = metadata,
                              .metadata_count = KSI_COUNT_OF(metadata),
                              .baseline = stage.baseline };
}

static const ks_encoding *const decoders[] = { &ks_encoding_text, &ks_encoding_json,
                                               &ks_encoding_messagepack, NULL };

ks_load_options stage_loading(void)
{
    return (ks_load_options){ .evolution = town_evolution(),
                              .decoders = decoders,
                              .baseline = stage.baseline };
}

ks_document_options stage_opening(void)
{
    return (ks_document_options){ .allocator = fault_allocator(FAULT_ALLOCATION),
                                  .decoders = decoders,
                                  .error = &stage.report.error };
}

static ks_status write_stream(void *context, const void *data, size_t size)
{
    (void)context;
    if (fault_strikes(FAULT_IO))
        return KS_ERROR_IO;
    const ks_allocator allocator = fault_allocator(FAULT_NONE);
    const size_t written_size = stage.output.size;
    ksi_out out = ksi_out_from_buffer(&stage.output, &allocator);
    out.size = written_size;
    ksi_out_bytes(&out, data, size);
    ksi_out_to_buffer(&out, &stage.output, true);
    return KS_OK;
}

static ks_status read_stream(void *context, void *data, size_t capacity, size_t *size)
{
    ksi_in *in = context;
    if (fault_strikes(FAULT_IO))
        return KS_ERROR_IO;
    const size_t most = capacity < 200 ? capacity : 200;
    *size = ksi_in_left(in) < most ? ksi_in_left(in) : most;
    if (*size)
        memcpy(data, ksi_in_bytes(in, *size), *size);
    return KS_OK;
}

ks_stream stage_stream(const ks_buffer *input)
{
    static ksi_in in;
    if (input)
        in = ksi_in_of(input->data, input->size);
    else
        stage.output.size = 0;
    return (ks_stream){ .context = &in, .write = write_stream, .read = read_stream };
}

void file_write(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "wb");
    MUST(file && (size == 0 || fwrite(data, size, 1, file) == 1) && fclose(file) == 0);
}

ks_buffer file_read(const char *path)
{
    static unsigned char data[1 << 16];
    FILE *file = fopen(path, "rb");
    if (!file)
        return (ks_buffer){ 0 };
    const size_t size = fread(data, 1, sizeof data, file);
    MUST(size < sizeof data && fclose(file) == 0);
    return (ks_buffer){ .data = data, .size = size };
}
