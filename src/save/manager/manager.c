/* Makes and frees a manager, takes its requests, and drives it. */
#include "save/manager/manager.h"

#include "base/clock.h"
#include "save/manager/autosave.h"
#include "save/manager/events.h"
#include "save/manager/records.h"
#include "save/manager/run.h"
#include "save/slots/background.h"
#include "save/slots/call.h"

#include <keepsake/delta.h>

double ksi_manager_now(const ks_manager *manager)
{
    const ks_manager_options *options = &manager->options;
    return options->clock ? options->clock(options->context) : ksi_clock_steady();
}

static const char *fault_of(const ks_slots *slots, const ks_manager_options *options)
{
    const ks_save_options *save = &options->save;
    const ks_load_options *load = &options->load;
    if (!slots)
        return "the slots are NULL";
    if (save->root || save->baseline || save->metadata_count || load->outer || load->name ||
        load->baseline)
        return "it takes no root, outer, name, baseline or metadata: see a request's `part`, "
               "`autosave_deltas` and `describe`";
    if (!(options->autosave_seconds >= 0 && options->tick_seconds >= 0))
        return "neither the autosave interval nor the tick budget may be negative";
    if (options->autosave_seconds > 0 && !options->allow && !options->data)
        return "an autosave interval needs `allow`, to refuse saves while no game is under way";
    if (options->autosave_deltas &&
        (!options->autosave_slot || options->autosave_slot[0] == KS_AUTOSAVE[0]))
        return "deltas need an `autosave_slot` of their own, as a rotation writes each slot anew";
    if (options->data && !options->autosave_slot)
        return "data needs an `autosave_slot` of its own, outside the rotation of saved games";
    return NULL;
}

static bool resolve_options(ks_manager *manager)
{
    ks_manager_options *options = &manager->options;
    const char *entry = options->entry ? options->entry : "world";
    const char *slot = options->autosave_slot ? options->autosave_slot : KS_AUTOSAVE;
    options->entry = ksi_arena_text(&manager->arena, ksi_text_of(entry));
    options->autosave_slot = ksi_arena_text(&manager->arena, ksi_text_of(slot));
    options->tick_seconds = options->tick_seconds > 0 ? options->tick_seconds : 0.002;
    options->chunk_count = options->chunk_count ? options->chunk_count : 32;
    options->timeout_seconds = options->timeout_seconds != 0 ? options->timeout_seconds : 60;
    options->level_timeout_seconds = options->level_timeout_seconds != 0
                                         ? options->level_timeout_seconds
                                         : options->timeout_seconds;
    return options->entry && options->autosave_slot;
}

static bool equip(ks_manager *manager)
{
    const ks_allocator *allocator = manager->allocator;
    manager->arena.allocator = allocator;
    manager->monitor = ksi_monitor_new(allocator);
    manager->tickets = (ksi_tickets){ .allocator = allocator, .monitor = manager->monitor };
    manager->runner =
        (ksi_runner){ .allocator = allocator,
                      .monitor = manager->monitor,
                      .may_thread = !manager->options.slots_in_tick && allocator->thread_safe &&
                                    ksi_slots_are_thread_safe(manager->slots) };
    manager->autosave_start = ksi_manager_now(manager);
    if (manager->options.autosave_deltas && !(manager->baseline = ks_baseline_new(manager->world)))
        return false;
    return manager->monitor && resolve_options(manager);
}

ks_manager *ks_manager_new(ks_world *world, ks_slots *slots, const ks_manager_options *options)
{
    if (!world)
        return NULL;
    const ks_manager_options given = options ? *options : (ks_manager_options){ 0 };
    const char *fault = world->load_watcher.context
                            ? "the world has a manager already: give each its own"
                            : fault_of(slots, &given);
    if (fault) {
        ksi_world_fail(world, KS_ERROR_ARGUMENT, "ks_manager_new: %s", fault);
        return NULL;
    }
    if (ksi_records_open(world) != KS_OK)
        return NULL;
    ks_manager *manager = ksi_allocate(&world->allocator, 1, sizeof *manager);
    if (manager) {
        *manager = (ks_manager){
            .world = world, .slots = slots, .allocator = &world->allocator, .options = given
        };
        world->load_watcher =
            (ksi_load_watcher){ manager, ksi_run_reserve_restored, ksi_run_note_restored };
        if (equip(manager))
            return manager;
    }
    ks_manager_free(manager);
    ksi_world_fail(world, KS_ERROR_MEMORY, "out of memory");
    return NULL;
}

void ks_manager_tick(ks_manager *manager)
{
    if (manager->is_ticking)
        return;
    manager->is_ticking = true;
    ksi_autosave_tick(manager);
    if (manager->run)
        ksi_run_tick(manager->run);
    manager->is_ticking = false;
}

/* Why it cannot begin, or NULL. */
static const char *obstacle_to(const ks_manager *manager, ks_activity activity)
{
    const ks_manager_options *options = &manager->options;
    if (manager->is_closing)
        return "the manager is being freed";
    if (manager->run)
        return ks_manager_activity(manager) == KS_ACTIVITY_SAVING ? "a save is under way"
                                                                  : "a load is under way";
    if (ks_world_is_busy(manager->world))
        return "the world is busy";
    if (options->allow && !options->allow(options->context, activity))
        return "the game does not allow it just now";
    return NULL;
}

/* An answer from another thread cuts it short. */
static void doze(const ks_manager *manager)
{
    ksi_monitor_lock(manager->monitor);
    ksi_monitor_wait(manager->monitor, 0.001);
    ksi_monitor_unlock(manager->monitor);
}

static void explain_waiting_autosave(const ks_manager *manager, ks_error *error)
{
    const char *obstacle = manager->holds_autosaves
                               ? "there are none until a save or a load succeeds"
                               : obstacle_to(manager, KS_ACTIVITY_SAVING);
    if (obstacle)
        ksi_fail(error, KS_ERROR_BUSY, "the autosave cannot begin: %s", obstacle);
    else
        ksi_fail_memory(error);
}

ks_status ks_manager_wait(ks_manager *manager)
{
    if (manager->is_ticking)
        return ksi_world_fail(manager->world, KS_ERROR_BUSY,
                              "ks_manager_wait: it cannot be called from a manager's callback");
    ks_error error = { 0 };
    manager->is_hurried = true;
    for (bool has_ended = true; has_ended || manager->run;) {
        uint64_t count = manager->ended_count;
        ks_manager_tick(manager);
        has_ended = manager->ended_count != count;
        if (has_ended && ksi_ok(&error))
            error = manager->last->report.error;
        else if (!has_ended && manager->run)
            doze(manager);
    }
    manager->is_hurried = false;
    if (manager->wants_autosave)
        explain_waiting_autosave(manager, &error);
    return ksi_world_keep_error(manager->world, &error);
}

/* A game that is shutting down is no longer fit to be captured. */
static void close_run(ks_manager *manager)
{
    ks_stage stage = manager->run->stage;
    if (stage != KS_STAGE_CAPTURING && stage != KS_STAGE_WRITING)
        ks_manager_cancel(manager);
    ks_manager_wait(manager);
}

void ks_manager_free(ks_manager *manager)
{
    if (!manager)
        return;
    const ks_allocator *allocator = manager->allocator;
    manager->is_closing = true;
    if (manager->run)
        close_run(manager);
    if (manager->wants_autosave)
        ksi_manager_log(manager, KS_LOG_WARNING, "the autosave that was asked for never began");
    manager->world->load_watcher = (ksi_load_watcher){ 0 };
    for (size_t i = 0; i < manager->registered.count; i++)
        ksi_release(allocator, manager->registered.items[i]);
    ksi_run_free(manager->last);
    ks_baseline_free(manager->baseline);
    ksi_monitor_free(manager->monitor);
    ksi_arena_free(&manager->arena);
    void *const blocks[] = { manager->registered.items, manager->subscriptions.items,
                             manager->tickets.open.items, manager->level, manager };
    for (size_t i = 0; i < KSI_COUNT_OF(blocks); i++)
        ksi_release(allocator, blocks[i]);
}

ks_activity ks_manager_activity(const ks_manager *manager)
{
    return manager->run ? manager->run->report.activity : KS_ACTIVITY_IDLE;
}

bool ks_manager_can(const ks_manager *manager, ks_activity activity)
{
    return activity != KS_ACTIVITY_IDLE && !obstacle_to(manager, activity);
}

static ks_status begin(ks_manager *manager, ks_activity activity, const char *slot,
                       const ks_request *request)
{
    const char *verb = activity == KS_ACTIVITY_SAVING ? "save" : "load";
    if (!slot)
        return ksi_world_fail(manager->world, KS_ERROR_ARGUMENT, "cannot %s: the slot is NULL",
                              verb);
    const char *obstacle = obstacle_to(manager, activity);
    if (obstacle)
        return ksi_world_fail(manager->world, KS_ERROR_BUSY, "cannot %s: %s", verb, obstacle);
    manager->run = ksi_run_new(manager, activity, slot, request);
    if (!manager->run)
        return ksi_world_fail(manager->world, KS_ERROR_MEMORY, "out of memory");
    ksi_autosave_defer(manager, manager->run);
    return KS_OK;
}

ks_status ks_manager_save(ks_manager *manager, const char *slot, const ks_request *request)
{
    if (slot && request && request->part && request->flush != KS_FLUSH_NONE &&
        ksi_slot_rotation_of(slot) != KS_SLOT_NAMED)
        return ksi_world_fail(manager->world, KS_ERROR_ARGUMENT,
                              "cannot save: a part alone would replace a whole autosave or quick "
                              "save: name a slot");
    return begin(manager, KS_ACTIVITY_SAVING, slot, request);
}

ks_status ks_manager_load(ks_manager *manager, const char *slot, const ks_request *request)
{
    return begin(manager, KS_ACTIVITY_LOADING, slot, request);
}

void ks_manager_cancel(ks_manager *manager)
{
    if (manager->run)
        manager->run->is_cancelled = true;
}

bool ks_manager_confirm(ks_manager *manager, uint64_t ticket, const char *failure)
{
    return ksi_tickets_answer(&manager->tickets, ticket, failure);
}

ks_status ks_manager_set_level(ks_manager *manager, const char *level)
{
    ksi_text text = ksi_text_of(level);
    char *copy = text.size ? ksi_allocate(manager->allocator, text.size + 1, 1) : NULL;
    if (text.size && !copy)
        return ksi_world_fail(manager->world, KS_ERROR_MEMORY, "out of memory");
    if (copy)
        ksi_text_copy(copy, text);
    ksi_release(manager->allocator, manager->level);
    manager->level = copy;
    return KS_OK;
}
