/* Saves a world to a slot and loads one, from the steps that are public too. */
#include "world/world.h"
#include "save/delta/baseline.h"
#include "save/loading.h"
#include "save/slots/background.h"
#include "save/slots/call.h"

#include <keepsake/delta.h>

ks_status ks_slot_prepare(ks_slots *slots, const char *slot, const ks_slot_save_options *options,
                          ks_error *error)
{
    ks_error spare;
    error = error ? error : &spare;
    ksi_error_clear(error);
    ks_baseline *baseline = options ? options->save.baseline : NULL;
    uint64_t identity = baseline ? ks_baseline_identity(baseline) : 0;
    if (identity && ksi_slot_tip(slots, slot, options, ksi_world_saved_version(baseline->world),
                                 error) != identity)
        ks_baseline_reset(baseline);
    return error->status;
}

static void save_once(ks_slots *slots, const char *slot, ks_world *world,
                      const ks_slot_save_options *options, ks_report *report)
{
    ks_buffer bytes = { 0 };
    if (ks_slot_prepare(slots, slot, options, &report->error) == KS_OK &&
        ks_save_memory(world, &bytes, &options->save, report) == KS_OK)
        ks_slot_write(slots, slot, bytes.data, bytes.size, options, &report->error);
    ks_buffer_free(&bytes);
}

static bool begin(ks_report *report, ks_world *world, bool arguments_valid, const char *function)
{
    *report = (ks_report){ 0 };
    if (!world || !arguments_valid)
        ksi_fail(&report->error, KS_ERROR_ARGUMENT, "%s: an argument that it needs is NULL",
                 function);
    else if (ksi_world_allow(world, KSI_PHASE_IDLE, function) != KS_OK)
        report->error = world->error;
    return ksi_ok(&report->error);
}

static ks_status end(ks_world *world, ks_report *own, ks_report *wanted)
{
    ks_status status = world ? ksi_world_keep_error(world, &own->error) : own->error.status;
    if (wanted)
        *wanted = *own;
    else
        ks_report_free(own);
    return status;
}

ks_status ks_slot_save(ks_slots *slots, const char *slot, ks_world *world,
                       const ks_slot_save_options *options, ks_report *report)
{
    ks_report own;
    ks_slot_outcome outcome = { 0 };
    ks_slot_save_options given = options ? *options : (ks_slot_save_options){ 0 };
    given.outcome = &outcome;
    if (begin(&own, world, slots && slot, "ks_slot_save"))
        save_once(slots, slot, world, &given, &own);
    if (own.error.status == KS_ERROR_CHAIN && given.save.baseline) {
        /* Someone wrote the entry between the two steps. */
        ks_report_free(&own);
        ks_baseline_reset(given.save.baseline);
        save_once(slots, slot, world, &given, &own);
    }
    if (options && options->outcome)
        *options->outcome = outcome;
    return end(world, &own, report);
}

static bool has_loss(const ks_report *report)
{
    for (size_t i = 0; i < report->note_count; i++) {
        if (report->notes[i].kind == KS_NOTE_LOST)
            return true;
    }
    return false;
}

/* The note comes first, since nothing may fail once the world has changed. */
static ks_status load_content(ks_world *world, const ks_slot_content *content,
                              const ks_slot_load_options *options, ks_report *report)
{
    ksi_operation operation;
    if (ksi_operation_begin(&operation, world, report, &options->load.limits, true,
                            "ks_slot_load")) {
        const char *name = content->info->name;
        if (options->outcome->fell_back)
            ksi_notes_add(&operation.notes, KS_NOTE_FELL_BACK, name, name,
                          options->outcome->damage.message);
        ksi_load_links(&operation, content->links, content->count, &options->load);
    }
    return ksi_operation_end(&operation, NULL);
}

static void load(ks_slots *slots, const char *slot, ks_world *world,
                 const ks_slot_load_options *options, ks_report *report)
{
    ks_slot_content content;
    if (ks_slot_read(slots, slot, &content, options, &report->error) != KS_OK)
        return;
    const ks_slot_outcome *outcome = options->outcome;
    if (load_content(world, &content, options, report) != KS_OK)
        ksi_slot_prefix_error(&report->error, content.info->name);
    /* The world has changed, so this must not fail the load. The next flush makes up for it. */
    else if (outcome->generation && has_loss(report))
        (void)ks_slot_keep(slots, outcome->slot, outcome->generation, true, NULL);
    ks_slot_content_free(&content);
}

ks_status ks_slot_load(ks_slots *slots, const char *slot, ks_world *world,
                       const ks_slot_load_options *options, ks_report *report)
{
    ks_report own;
    ks_slot_outcome outcome = { 0 };
    ks_slot_load_options given = options ? *options : (ks_slot_load_options){ 0 };
    given.outcome = &outcome;
    if (begin(&own, world, slots && slot, "ks_slot_load"))
        load(slots, slot, world, &given, &own);
    if (options && options->outcome)
        *options->outcome = ksi_ok(&own.error) ? outcome : (ks_slot_outcome){ 0 };
    return end(world, &own, report);
}
