/* The steps of a load, from the last to the first. All that can refuse it comes before the level is
 * opened, where that can be known, and all but `apply` before the world's one commit. */
#include "save/manager/autosave.h"
#include "save/manager/events.h"
#include "save/manager/records.h"
#include "save/manager/roster.h"
#include "save/manager/run.h"
#include "save/manager/turns.h"

static void keep_original(void *data)
{
    ksi_run *run = data;
    ksi_errand *errand = &run->errand;
    ks_slot_keep(run->manager->slots, errand->outcome.slot, errand->outcome.generation, true,
                 &errand->error);
}

/* The slots try again at their next flush, so the load stands. */
static bool await_keep(ksi_run *run)
{
    if (!ksi_runner_is_idle(&run->manager->runner, run->manager->is_hurried))
        return false;
    if (!ksi_ok(&run->errand.error))
        ksi_run_warn(run, run->report.slot, &run->errand.error);
    return ksi_run_go(run, NULL);
}

static bool await_applies(ksi_run *run)
{
    if (!run->manager->is_hurried && ks_world_is_busy(run->manager->world))
        return false;
    ksi_roster_call(run);
    if (!ksi_turns_apply(run) || ksi_turns_have_newcomers(run))
        return run->is_cancelled;
    if (!run->request.part)
        ksi_turns_count_unclaimed(run);
    bool is_whole = !run->has_lost && ksi_ok(&run->report.error);
    if (is_whole || run->errand.outcome.generation == 0)
        return ksi_run_go(run, NULL);
    ksi_runner_start(&run->manager->runner, keep_original, run);
    return ksi_run_go(run, await_keep);
}

static ksi_run *restoring_run(const ks_manager *manager)
{
    return manager->run && manager->run->stage == KS_STAGE_RESTORING ? manager->run : NULL;
}

bool ksi_run_reserve_restored(void *context)
{
    const ks_manager *manager = context;
    ksi_run *run = restoring_run(manager);
    size_t count = manager->world->nodes.count;
    if (!run || count <= run->restored_count)
        return true;
    uint32_t *restored = ksi_allocate_zeroed(manager->allocator, count, sizeof *restored);
    if (!restored)
        return false;
    if (run->restored)
        memcpy(restored, run->restored, run->restored_count * sizeof *restored);
    ksi_release(manager->allocator, run->restored);
    run->restored = restored;
    run->restored_count = count;
    return true;
}

void ksi_run_note_restored(void *context, const uint32_t *nodes, size_t count)
{
    const ks_manager *manager = context;
    ksi_run *run = restoring_run(manager);
    for (size_t i = 0; run && i < count; i++) {
        if (nodes[i] != KSI_NONE)
            run->restored[nodes[i]] = ksi_node_stamp_of(manager->world, nodes[i]);
    }
}

static bool await_restore(ksi_run *run)
{
    if (!ksi_run_await_task(run))
        return false;
    const ks_report *archive = &run->report.archive;
    if (!ksi_ok(&archive->error))
        return ksi_run_go(run, NULL);
    run->is_committed = run->report.changed_game = true;
    for (size_t i = 0; i < archive->note_count; i++)
        run->has_lost |= archive->notes[i].kind == KS_NOTE_LOST;
    ksi_run_enter(run, KS_STAGE_APPLYING);
    return ksi_run_go(run, await_applies);
}

/* A record goes to the shelf that its participant uses now. */
static void place_part(ksi_run *run, ks_load_options *options)
{
    ks_world *world = run->manager->world;
    const ksi_party *party = ksi_roster_find(run, run->request.part);
    if (!party || !party->given.model)
        return;
    ks_error error = { 0 };
    uint32_t shelf = ksi_records_make_shelf(world, party->given.persistent, &error);
    options->outer = ksi_node_at(world, shelf)->address;
    options->name = run->request.part;
    ksi_run_fail(run, run->request.part, &error);
}

static bool begin_restore(ksi_run *run)
{
    ks_manager *manager = run->manager;
    if (!ksi_run_await_world(run))
        return false;
    if (!ksi_run_must_stop(run))
        ksi_run_enter(run, KS_STAGE_RESTORING);
    ks_load_options options = manager->options.load;
    options.allow_loss = run->request.allow_loss;
    options.baseline = ksi_autosave_baseline_for(manager, run);
    if (run->request.part && !ksi_run_must_stop(run))
        place_part(run, &options);
    /* After the commit, a lack of them would leave the game half loaded. */
    if (!ksi_run_must_stop(run) &&
        !ksi_tickets_reserve(&manager->tickets, run->roster.parties.count))
        ksi_run_fail_memory(run);
    if (ksi_run_must_stop(run))
        return ksi_run_go(run, NULL);
    const ks_slot_content *content = &run->errand.content;
    run->task = ks_load_chain_begin(manager->world, content->links, content->count, &options);
    if (!run->task)
        ksi_run_fail(run, run->report.slot, &manager->world->error);
    return ksi_run_go(run, run->task ? await_restore : NULL);
}

static bool needs_level(const ksi_run *run)
{
    const ks_manager *manager = run->manager;
    const char *level = run->report.details.level;
    return !run->request.part && manager->options.open_level && level && *level &&
           !ksi_text_is(ksi_text_of(manager->level), level);
}

static bool await_level(ksi_run *run)
{
    const ks_manager *manager = run->manager;
    if (!needs_level(run) || ksi_run_must_stop(run))
        return ksi_run_go(run, begin_restore);
    if (!ksi_manager_is_overdue(manager, run->level_start, manager->options.level_timeout_seconds))
        return false;
    ksi_run_fail_with(run, KS_ERROR_TIMEOUT, "the level \"%.200s\" did not open within %g s",
                      run->report.details.level, manager->options.level_timeout_seconds);
    return ksi_run_go(run, NULL);
}

static void refuse_newer_game(ksi_run *run)
{
    const ks_manager *manager = run->manager;
    uint32_t version = run->errand.game_version;
    if (version > manager->world->game_version && !manager->world->evolution.accept_newer &&
        !manager->options.load.evolution.accept_newer) {
        ksi_run_fail_with(run, KS_ERROR_TOO_NEW,
                          "the save has version %u of the game, and this build has version %u: "
                          "update the game",
                          (unsigned)version, (unsigned)manager->world->game_version);
    }
}

static bool await_participants(ksi_run *run)
{
    ks_manager *manager = run->manager;
    if (!ksi_run_await_participants(run))
        return false;
    if (ksi_run_must_stop(run) || !needs_level(run))
        return ksi_run_go(run, begin_restore);
    ksi_run_enter(run, KS_STAGE_OPENING_LEVEL);
    if (ksi_run_must_stop(run))
        return ksi_run_go(run, NULL);
    const ks_slot_details *details = &run->report.details;
    run->level_start = ksi_manager_now(manager);
    run->report.changed_game =
        manager->options.open_level(manager->options.context, manager, details);
    if (!run->report.changed_game)
        ksi_run_fail_with(run, KS_ERROR_HOST, "the game cannot open the level \"%.200s\"",
                          details->level);
    return ksi_run_go(run, await_level);
}

static bool await_read(ksi_run *run)
{
    if (!ksi_run_await_errand(run))
        return false;
    const ks_slot_outcome *outcome = &run->report.outcome;
    if (!ksi_ok(&outcome->damage))
        ksi_run_warn(run, run->report.slot, &outcome->damage);
    if (!ksi_run_must_stop(run)) {
        ks_slot_details details = run->errand.content.info->details;
        details.thumbnail = NULL;
        details.thumbnail_size = 0;
        ksi_run_keep_details(run, &details);
        refuse_newer_game(run);
    }
    if (ksi_run_must_stop(run))
        return ksi_run_go(run, NULL);
    ksi_run_enter(run, KS_STAGE_PREPARING);
    return ksi_run_go(run, await_participants);
}

/* The slot's own figure may be that of another entry. A save that does not open fails later. */
static uint32_t read_game_version(const ksi_run *run, const ks_source *link)
{
    const ks_manager *manager = run->manager;
    const ks_document_options options = { .allocator = *manager->allocator,
                                          .limits = manager->options.load.limits,
                                          .borrow = true };
    ks_document *document = ks_document_open_memory(link->data, link->size, &options);
    uint32_t version = document ? ks_document_version(document, NULL) : 0;
    ks_document_free(document);
    return version;
}

static void read_slot(void *data)
{
    ksi_run *run = data;
    ksi_errand *errand = &run->errand;
    const ks_slot_load_options options = { .entry = run->request.entry,
                                           .generation = run->request.generation,
                                           .outcome = &errand->outcome };
    if (ks_slot_read(run->manager->slots, run->slot, &errand->content, &options, &errand->error) ==
            KS_OK &&
        errand->content.info->game_version > run->manager->world->game_version)
        errand->game_version = read_game_version(run, &errand->content.links[0]);
}

bool ksi_run_begin_load(ksi_run *run)
{
    ksi_run_enter(run, KS_STAGE_READING);
    if (ksi_run_must_stop(run))
        return ksi_run_go(run, NULL);
    ksi_runner_start(&run->manager->runner, read_slot, run);
    return ksi_run_go(run, await_read);
}
