/* Reads a save's metadata, and nothing else of it. */
#include "format/metadata.h"

static bool begin(ks_metadata *metadata, bool has_source, ks_error *error)
{
    ksi_error_clear(error);
    if (metadata)
        *metadata = (ks_metadata){ 0 };
    if (!metadata || !has_source)
        ksi_fail(error, KS_ERROR_ARGUMENT, "reading metadata: an argument that it needs is NULL");
    return ksi_ok(error);
}

ks_status ks_metadata_read_file(ks_metadata *metadata, const char *path,
                                const ks_allocator *allocator, ks_error *error)
{
    ks_error spare;
    error = error ? error : &spare;
    ks_allocator resolved = ksi_allocator_resolve(allocator);
    ksi_file *file = begin(metadata, path, error) ? ksi_file_open(path, &resolved, error) : NULL;
    if (file) {
        ksi_metadata_read(metadata, &(ksi_source){ .file = file, .size = ksi_file_size(file) },
                          &resolved, error);
        ksi_error_name_file(error, path);
    }
    ksi_file_close(file);
    return error->status;
}

ks_status ks_metadata_read_memory(ks_metadata *metadata, const void *data, size_t size,
                                  const ks_allocator *allocator, ks_error *error)
{
    ks_error spare;
    error = error ? error : &spare;
    ks_allocator resolved = ksi_allocator_resolve(allocator);
    if (begin(metadata, data || size == 0, error))
        ksi_metadata_read(metadata, &(ksi_source){ .data = data, .size = size }, &resolved, error);
    return error->status;
}
