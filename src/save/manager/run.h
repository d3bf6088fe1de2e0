/* An operation from its request to its end, and the steps that saves and loads share. */
#ifndef KSI_SAVE_MANAGER_RUN_H
#define KSI_SAVE_MANAGER_RUN_H

#include "save/manager/manager.h"

/* NULL when out of memory. */
ksi_run *ksi_run_new(ks_manager *manager, ks_activity activity, const char *slot,
                     const ks_request *request);
/* It must have ended, or never begun. Accepts NULL. */
void ksi_run_free(ksi_run *run);

/* Does a tick's work on the manager's run, which may end it. */
void ksi_run_tick(ksi_run *run);

/* The first steps. */
bool ksi_run_begin_save(ksi_run *run);
bool ksi_run_begin_load(ksi_run *run);

/* A ksi_load_watcher, whose context is the manager. */
bool ksi_run_reserve_restored(void *context);
void ksi_run_note_restored(void *context, const uint32_t *nodes, size_t count);

/* What a step returns to go on to `step`, or with NULL to the end. */
static inline bool ksi_run_go(ksi_run *run, ksi_step *step)
{
    run->step = step;
    return true;
}

/* Each of these returns whether the step is over, well or badly. */

/* Waits for the participants to be ready, and for the world to be free. */
bool ksi_run_await_participants(ksi_run *run);
bool ksi_run_await_world(ksi_run *run);
/* Steps the task, and ends it. */
bool ksi_run_await_task(ksi_run *run);
/* Waits for the errand, whose failure becomes the run's. */
bool ksi_run_await_errand(ksi_run *run);

/* Copies `details` into the report. */
void ksi_run_keep_details(ksi_run *run, const ks_slot_details *details);

#endif
