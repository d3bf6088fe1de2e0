#include "save/operation.h"

#include "format/container.h"

bool ksi_operation_begin(ksi_operation *operation, ks_world *world, ks_report *report,
                         const ks_limits *limits, bool arguments_valid, const char *call)
{
    /* Without a report, one path is enough to word a refusal. */
    size_t path_limit = report ? ksi_limits_resolve(limits).note_path_count : 1;
    operation->world = world;
    operation->report = report ? report : &operation->spare;
    operation->error = &operation->report->error;
    operation->notes = ksi_notes_make(world ? &world->allocator : NULL, path_limit);
    *operation->report = (ks_report){ 0 };
    if (!world || !arguments_valid)
        ksi_fail(operation->error, KS_ERROR_ARGUMENT, "%s: an argument that it needs is NULL",
                 call);
    else if (ksi_world_allow(world, KSI_PHASE_IDLE, call) != KS_OK)
        *operation->error = world->error;
    return ksi_ok(operation->error);
}

void ksi_operation_publish(ksi_operation *operation)
{
    ks_report *report = operation->report;
    if (operation->notes.failed || (report != &operation->spare && !report->storage &&
                                    !ksi_notes_publish(&operation->notes, report)))
        ksi_fail_memory(operation->error);
}

static bool is_about_bytes(ks_status status)
{
    return status == KS_ERROR_FOREIGN || status == KS_ERROR_TOO_NEW ||
           status == KS_ERROR_TRUNCATED || status == KS_ERROR_CORRUPT ||
           status == KS_ERROR_SYNTAX || status == KS_ERROR_CHAIN || status == KS_ERROR_ENCODING;
}

ks_status ksi_operation_end(ksi_operation *operation, const char *path)
{
    ks_error *error = operation->error;
    ksi_operation_publish(operation);
    ksi_notes_free(&operation->notes);
    if (path && is_about_bytes(error->status))
        ksi_error_name_file(error, path);
    return operation->world ? ksi_world_keep_error(operation->world, error) : error->status;
}
