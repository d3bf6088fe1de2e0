/* Makes and frees a ks_slots. */
#include "save/slots/staging.h"

enum {
    MAX_BACKUP_COUNT = 100
};

static uint32_t or_default(uint32_t value, uint32_t otherwise)
{
    return value ? value : otherwise;
}

static ks_slots_options resolve(ks_slots_options options)
{
    options.allocator = ksi_allocator_resolve(&options.allocator);
    options.autosave_count = or_default(options.autosave_count, 3);
    options.backup_count =
        options.backup_count == KS_NO_BACKUPS ? 0 : or_default(options.backup_count, 2);
    options.delta_count = or_default(options.delta_count, 32);
    options.delta_percent = or_default(options.delta_percent, 100);
    return options;
}

static bool validate(const ks_store *store, const ks_slots_options *options, ks_error *error)
{
    if (!store)
        ksi_fail(error, KS_ERROR_ARGUMENT, "ks_slots_new: the store is NULL");
    if (options->backup_count > MAX_BACKUP_COUNT)
        ksi_fail(error, KS_ERROR_LIMIT, "backup_count is %u, and the limit is %d",
                 (unsigned)options->backup_count, MAX_BACKUP_COUNT);
    if (options->delta_count > KSI_MAX_DELTA_COUNT)
        ksi_fail(error, KS_ERROR_LIMIT, "delta_count is %u, and the limit is %d",
                 (unsigned)options->delta_count, KSI_MAX_DELTA_COUNT);
    return ksi_ok(error);
}

ks_slots *ks_slots_new(ks_store *store, const ks_slots_options *options, ks_error *error)
{
    ks_error spare;
    error = error ? error : &spare;
    ksi_error_clear(error);
    ks_slots_options resolved = resolve(options ? *options : (ks_slots_options){ 0 });
    if (!validate(store, &resolved, error))
        return NULL;

    ks_slots *slots = ksi_allocate(&resolved.allocator, 1, sizeof *slots);
    if (slots) {
        *slots = (ks_slots){ .options = resolved, .store = store };
        slots->staging = ksi_monitor_new(&slots->options.allocator);
        slots->memo.monitor = ksi_monitor_new(&slots->options.allocator);
        if (slots->staging && slots->memo.monitor)
            return slots;
    }
    ks_slots_free(slots);
    ksi_fail_memory(error);
    return NULL;
}

void ks_slots_free(ks_slots *slots)
{
    if (!slots)
        return;
    ks_allocator allocator = slots->options.allocator;
    ksi_staging_drop(slots, NULL, NULL);
    ksi_release(&allocator, slots->staged.items);
    ksi_monitor_free(slots->staging);
    ksi_monitor_free(slots->memo.monitor);
    ksi_release(&allocator, slots);
}
