#include "save/manager/autosave.h"

#include "save/manager/events.h"
#include "save/manager/run.h"

#include <keepsake/delta.h>

void ks_manager_autosave(ks_manager *manager)
{
    manager->wants_autosave = true;
}

/* The interval does not count in a wait, which would otherwise never end on a slow disk. */
static bool is_due(const ks_manager *manager)
{
    double interval = manager->options.autosave_seconds;
    return manager->wants_autosave ||
           (interval > 0 && !manager->is_hurried &&
            ksi_manager_is_overdue(manager, manager->autosave_start, interval));
}

void ksi_autosave_tick(ks_manager *manager)
{
    if (manager->holds_autosaves || !is_due(manager) ||
        !ks_manager_can(manager, KS_ACTIVITY_SAVING))
        return;
    manager->run = ksi_run_new(manager, KS_ACTIVITY_SAVING, manager->options.autosave_slot, NULL);
    if (!manager->run) {
        ksi_manager_log(manager, KS_LOG_WARNING, "the autosave is put off: out of memory");
        return;
    }
    manager->run->report.is_autosave = true;
    manager->wants_autosave = false;
}

void ksi_autosave_defer(ks_manager *manager, ksi_run *run)
{
    if (run->report.activity == KS_ACTIVITY_LOADING && !run->request.part) {
        run->defers_autosave = manager->wants_autosave;
        manager->wants_autosave = false;
    }
}

/* Whether the slot of its autosaves holds data that another try, or a later version, may load. */
static bool has_left_data_unread(const ks_manager *manager, const ksi_run *run)
{
    ks_status status = run->report.error.status;
    return manager->options.data && run->report.activity == KS_ACTIVITY_LOADING &&
           status != KS_ERROR_NOT_FOUND && status != KS_ERROR_CORRUPT && !run->request.part &&
           strcmp(run->slot, manager->options.autosave_slot) == 0;
}

void ksi_autosave_note(ks_manager *manager, const ksi_run *run)
{
    const ks_manager_report *report = &run->report;
    bool succeeded = ksi_ok(&report->error);
    bool is_in_step = succeeded && !run->request.part && run->request.flush != KS_FLUSH_NONE;
    if (is_in_step || report->is_autosave)
        manager->autosave_start = ksi_manager_now(manager);
    if (is_in_step)
        manager->holds_autosaves = false;
    manager->wants_autosave |= run->defers_autosave && !succeeded;
    /* They would push good saves out of the rotation with a game that is half loaded, or with
     * defaults. */
    if (!succeeded && (report->changed_game || has_left_data_unread(manager, run))) {
        manager->holds_autosaves = true;
        manager->wants_autosave = false;
        ksi_manager_log(manager, KS_LOG_WARNING, "no autosaves until a save or a load succeeds");
    }
    /* Someone else wrote to the slot meanwhile, or the chain was begun under another filter. */
    ks_status status = report->error.status;
    if (report->is_delta && (status == KS_ERROR_CHAIN || status == KS_ERROR_ARGUMENT)) {
        ks_baseline_reset(manager->baseline);
        manager->wants_autosave = true;
    }
}

ks_baseline *ksi_autosave_baseline_for(const ks_manager *manager, const ksi_run *run)
{
    const ks_manager_options *options = &manager->options;
    bool is_chain = strcmp(run->report.slot, options->autosave_slot) == 0 && !run->request.part &&
                    ksi_text_is(ksi_text_of(run->request.entry), options->entry);
    return is_chain ? manager->baseline : NULL;
}
