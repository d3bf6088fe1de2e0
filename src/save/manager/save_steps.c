/* The steps of a save, from the last to the first. */
#include "save/manager/events.h"
#include "save/manager/parts.h"
#include "save/manager/roster.h"
#include "save/manager/run.h"
#include "save/manager/turns.h"
#include "save/slots/background.h"
#include "world/addresses.h"

#include <keepsake/delta.h>

static ks_slot_save_options slot_options(ksi_run *run)
{
    const ks_request *request = &run->request;
    return (ks_slot_save_options){ .entry = request->entry,
                                   .flush = request->flush,
                                   .details = run->errand.has_details ? &run->report.details : NULL,
                                   .replace = request->replace,
                                   .data = request->data,
                                   .outcome = &run->errand.outcome };
}

static void write_slot(void *data)
{
    ksi_run *run = data;
    ksi_errand *errand = &run->errand;
    const ks_slot_save_options options = slot_options(run);
    ks_slot_write(run->manager->slots, run->slot, errand->bytes.data, errand->bytes.size, &options,
                  &errand->error);
}

/* A slot that cannot be read gets a whole save, whose write will say what is wrong. */
static void find_tip(void *data)
{
    ksi_run *run = data;
    const ks_slot_save_options options = slot_options(run);
    run->errand.tip = ksi_slot_tip(run->manager->slots, run->slot, &options,
                                   run->errand.game_version, &(ks_error){ 0 });
}

static bool await_write(ksi_run *run)
{
    return ksi_run_await_errand(run) && ksi_run_go(run, NULL);
}

static bool await_capture(ksi_run *run)
{
    if (!ksi_run_await_task(run))
        return false;
    if (!ksi_run_must_stop(run))
        ksi_run_enter(run, KS_STAGE_WRITING);
    if (ksi_run_must_stop(run))
        return ksi_run_go(run, NULL);
    ksi_runner_start(&run->manager->runner, write_slot, run);
    return ksi_run_go(run, await_write);
}

static void describe(ksi_run *run)
{
    const ks_manager *manager = run->manager;
    ks_slot_details details = { .title = run->request.title, .level = manager->level };
    if (manager->options.describe)
        manager->options.describe(manager->options.context, &details);
    /* With nothing to say, it leaves the slot what another manager has said. */
    run->errand.has_details = details.title || details.level || manager->options.describe;
    ksi_run_keep_details(run, &details);
}

static const void *find_part(ksi_run *run)
{
    ks_world *world = run->manager->world;
    const char *part = run->request.part;
    const ksi_party *party = ksi_roster_find(run, part);
    const void *root = NULL;
    if (party) {
        root = ksi_node_locate(world, party->given.model
                                          ? ksi_part_record(world, part, party->given.persistent)
                                          : party->node);
    } else if (ks_world_refresh(world) == KS_OK) {
        root = ks_find(world, part);
    } else {
        ksi_run_fail(run, part, &world->error);
        return NULL;
    }
    if (!root)
        ksi_run_fail_with(run, KS_ERROR_NOT_FOUND, "%.200s: no participant or object to save",
                          part);
    return root;
}

static void begin_task(ksi_run *run)
{
    ks_manager *manager = run->manager;
    ks_save_options options = manager->options.save;
    if (run->request.part)
        options.root = find_part(run);
    else
        describe(run);
    if (ksi_run_must_stop(run))
        return;
    if (run->report.is_autosave && manager->baseline) {
        options.baseline = manager->baseline;
        if (ks_baseline_identity(options.baseline) != run->errand.tip)
            ks_baseline_reset(options.baseline);
        run->report.is_delta = ks_baseline_identity(options.baseline) != 0;
    }
    run->task = ks_save_memory_begin(manager->world, &run->errand.bytes, &options);
    if (!run->task)
        ksi_run_fail(run, run->report.slot, &manager->world->error);
}

/* From the last answer to the start of the task is one tick, so all the parts agree. */
static bool await_participants(ksi_run *run)
{
    if (!ksi_run_await_participants(run))
        return false;
    if (!ksi_run_must_stop(run))
        ksi_run_enter(run, KS_STAGE_CAPTURING);
    ksi_turns_fill(run);
    if (!ksi_run_must_stop(run))
        begin_task(run);
    return ksi_run_go(run, run->task ? await_capture : NULL);
}

static bool await_tip(ksi_run *run)
{
    return ksi_run_await_errand(run) && ksi_run_go(run, await_participants);
}

bool ksi_run_begin_save(ksi_run *run)
{
    ks_manager *manager = run->manager;
    ksi_run_enter(run, KS_STAGE_PREPARING);
    if (!run->report.is_autosave || !manager->baseline || !ks_baseline_identity(manager->baseline))
        return ksi_run_go(run, await_participants);
    run->errand.game_version = ksi_world_saved_version(manager->world);
    ksi_runner_start(&manager->runner, find_tip, run);
    return ksi_run_go(run, await_tip);
}
