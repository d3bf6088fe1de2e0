/* Saves, loads and autosaves through a manager, under faults. */
#define _XOPEN_SOURCE 700

#include "sweep.h"

#include "base/error.h"
#include "base/hash.h"
#include "town.ks.h"

STAGE_SUITE(manager);

enum {
    MOST_TICK_COUNT = 1000,
    AUTOSAVE_SECONDS = 300,
    /* Their tickets outgrow the manager's first table of them as a load is applied. */
    KEEPER_COUNT = 9
};

/* What the game has outside the world. A participant keeps each depth. */
static struct game {
    int16_t depths[KEEPER_COUNT];
    double clock;
} game;

/* What it has heard of one operation. */
static struct hearing {
    size_t begin_count;
    size_t end_count;
    size_t done_count;
    size_t prepare_count;
    size_t apply_count;
    size_t finish_count;
    ks_status outcome;      /* as `finish` was told it */
    size_t complaint_count; /* warnings and errors in the log */
    double progress;
} heard;

static ks_reply prepare(ks_turn *turn)
{
    (void)turn;
    heard.prepare_count++;
    return KS_REPLY_WAIT;
}

static ks_reply answer_poll(ks_turn *turn)
{
    (void)turn;
    return KS_REPLY_READY;
}

static ks_reply fill(ks_turn *turn)
{
    const int16_t *depth = turn->context;
    if (depth)
        *(Spot *)turn->record = (Spot){ *depth, ks_find(stage.world, "Town") };
    return KS_REPLY_READY;
}

static ks_reply apply(ks_turn *turn)
{
    int16_t *depth = turn->context;
    sweep_expect(turn->has_record, "a participant is told that the save lacks its part");
    if (depth)
        *depth = ((const Spot *)turn->record)->depth;
    heard.apply_count++;
    sweep_expect(ks_manager_confirm(turn->manager, turn->ticket, NULL), "a ticket is refused");
    return KS_REPLY_WAIT;
}

static void finish(ks_turn *turn)
{
    heard.finish_count++;
    heard.outcome = turn->status;
}

/* It has the manager wait for each answer. */
static const ks_participant slow_participant = {
    .prepare = prepare, .poll = answer_poll, .fill = fill, .apply = apply, .finish = finish
};

static void register_keeper(size_t index)
{
    const char name[] = { (char)('a' + index), '\0' };
    ks_participant keeper = slow_participant;
    keeper.name = name;
    keeper.model = KS_TYPE_OF(Spot);
    keeper.persistent = index % 2 == 1;
    keeper.context = &game.depths[index];
    MUST(ks_manager_register(stage.manager, &keeper) == KS_OK);
}

static void collect_mayor(void *context, ks_manager *manager)
{
    (void)context;
    ks_participant mayor = slow_participant;
    mayor.object = ks_find(stage.world, "Town.Ada");
    if (mayor.object)
        ks_manager_collect(manager, &mayor);
}

static void describe(void *context, ks_slot_details *details)
{
    (void)context;
    const ks_save_options saving = stage_saving();
    details->metadata = saving.metadata;
    details->metadata_count = saving.metadata_count;
    details->thumbnail = "picture";
    details->thumbnail_size = 7;
}

static double read_clock(void *context)
{
    (void)context;
    return game.clock;
}

static void hear_line(void *context, ks_log_level level, const char *line)
{
    (void)context, (void)line;
    heard.complaint_count += level != KS_LOG_INFO;
}

static void hear_event(void *context, const ks_event *event)
{
    (void)context;
    heard.begin_count += event->kind == KS_EVENT_BEGIN;
    heard.end_count += event->kind == KS_EVENT_END;
    sweep_expect(event->progress >= heard.progress, "the progress falls");
    heard.progress = event->progress;
}

static void hear_done(void *context, const ks_manager_report *report)
{
    (void)context, (void)report;
    heard.done_count++;
}

static void open_manager(ks_manager_options options)
{
    options.tick_seconds = 1e-12; /* the smallest steps, however fast the machine */
    options.clock = read_clock;
    options.collect = collect_mayor;
    options.describe = describe;
    options.log = hear_line;
    game = (struct game){ 0 };
    stage.manager = ks_manager_new(stage.world, stage.slots, &options);
    MUST(stage.manager && ks_manager_listen(stage.manager, hear_event, NULL) == KS_OK);
    MUST(ks_manager_set_level(stage.manager, "Valley") == KS_OK);
    for (size_t i = 0; i < KEEPER_COUNT; i++)
        register_keeper(i);
}

static void check_participants(const ks_manager_report *report)
{
    const size_t count = KEEPER_COUNT + 1;
    sweep_expect(heard.finish_count == heard.prepare_count, "a participant is never finished");
    sweep_expect(heard.finish_count == 0 || heard.outcome == report->error.status,
                 "the participants are told the wrong outcome");
    sweep_expect(heard.apply_count == (report->changed_game ? heard.prepare_count : 0),
                 "the wrong participants are applied");
    sweep_expect(report->error.status != KS_OK || heard.prepare_count == count,
                 "a participant is left out");
}

/* Ticks an operation to its end, and checks what the game has heard of it. */
static ks_status see_through(void)
{
    for (int i = 0; i < MOST_TICK_COUNT && heard.end_count == 0; i++)
        ks_manager_tick(stage.manager);
    sweep_expect(heard.begin_count == 1 && heard.end_count == 1, "it does not run just once");
    sweep_expect(ks_manager_can(stage.manager, KS_ACTIVITY_SAVING), "the manager stays busy");

    const ks_manager_report *report = ks_manager_last_report(stage.manager);
    const ks_status status = report->error.status;
    stage.report.error = report->error;
    stage.report.note_count = report->archive.note_count;
    sweep_expect(status == KS_OK ? heard.progress == 1 : heard.complaint_count > 0,
                 "the progress or the log hides the outcome");
    check_participants(report);
    return status;
}

static ks_status ask(ks_status (*begin)(ks_manager *, const char *, const ks_request *),
                     const char *slot)
{
    heard = (struct hearing){ 0 };
    const ks_request request = { .title = "Before the bridge", .done = hear_done };
    if (begin(stage.manager, slot, &request) != KS_OK) {
        stage.report.error = *ks_world_error(stage.world);
        sweep_expect(ks_manager_activity(stage.manager) == KS_ACTIVITY_IDLE && !heard.done_count,
                     "a request that was refused goes on");
        return stage.report.error.status;
    }
    const ks_status status = see_through();
    sweep_expect(heard.done_count == 1, "`done` does not run just once");
    return status;
}

static ks_status save(void)
{
    return ask(ks_manager_save, "Slot");
}

static ks_status load_last(void)
{
    return ask(ks_manager_load, KS_LAST_SAVE);
}

static void begin_game(ks_manager_options options)
{
    stage_play(1);
    MUST(stage_open_store() == KS_OK);
    open_manager(options);
}

static void play_on(void)
{
    town_play_on(stage.world);
    for (size_t i = 0; i < KEEPER_COUNT; i++)
        game.depths[i] = (int16_t)(i + 1);
}

static uint64_t digest_game(void)
{
    return ksi_hash(game.depths, sizeof game.depths, digest_world(stage.world));
}

/* A save that fails may have filled some records, which are no part of the game's state. */
static uint64_t digest_game_without_records(void)
{
    const ks_save_options options = { .root = ks_find(stage.world, "Town") };
    MUST(ks_save_memory(stage.world, &stage.output, &options, NULL) == KS_OK);
    return ksi_hash(game.depths, sizeof game.depths, digest_output());
}

static void sweep_store(scene played, store_kind store, size_t least_io_count)
{
    settings.store = store;
    sweep(played, FAULT_STORE_ALLOCATION, 30);
    sweep(played, FAULT_IO, least_io_count);
}

static void play(void)
{
    begin_game((ks_manager_options){ 0 });
    play_on();
}

static void save_and_play_on(void)
{
    begin_game((ks_manager_options){ 0 });
    MUST(save() == KS_OK);
    play_on();
}

Test(manager, saves)
{
    settings.digest_game = digest_game_without_records;
    sweep((scene){ play, save, digest_slots }, FAULT_ALLOCATION, 100);
    sweep_store((scene){ save_and_play_on, save, digest_slots }, STORE_FOLDER, 100);
}

Test(manager, loads)
{
    const scene loading = { save_and_play_on, load_last, digest_slots };
    settings.digest_game = digest_game;
    sweep(loading, FAULT_ALLOCATION, 100);
    sweep_store(loading, STORE_FOLDER, 30);
}

static void restart(ks_manager_options options)
{
    ks_manager_free(stage.manager);
    ks_world_free(stage.world);
    stage_build_map();
    open_manager(options);
}

static void save_and_restart(void)
{
    play();
    MUST(save() == KS_OK);
    restart((ks_manager_options){ 0 });
}

/* The mayor comes with the load, so the memory for that participant cannot be had before. */
static ks_status load_newcomer(void)
{
    const ks_status status = load_last();
    stage.has_failed_late = status != KS_OK && heard.end_count > 0 &&
                            ks_manager_last_report(stage.manager)->changed_game;
    if (stage.has_failed_late) {
        ks_manager_autosave(stage.manager);
        sweep_expect(ks_manager_wait(stage.manager) == KS_ERROR_BUSY && heard.begin_count == 1,
                     "a game that is half loaded is autosaved");
    }
    return status;
}

Test(manager, loads_that_bring_a_participant)
{
    settings.digest_game = digest_game;
    sweep((scene){ save_and_restart, load_newcomer, digest_slots }, FAULT_ALLOCATION, 100);
}

static ks_status autosave_in_time(void)
{
    heard = (struct hearing){ 0 };
    game.clock += AUTOSAVE_SECONDS;
    ks_manager_tick(stage.manager);
    if (heard.begin_count > 0)
        return see_through();
    sweep_expect(heard.complaint_count == 1, "an autosave is put off in silence");
    return ksi_fail_memory(&stage.report.error);
}

static bool allow_all(void *context, ks_activity activity)
{
    (void)context, (void)activity;
    return true;
}

static void autosave_and_play_on(void)
{
    begin_game((ks_manager_options){ .autosave_seconds = AUTOSAVE_SECONDS, .allow = allow_all });
    MUST(autosave_in_time() == KS_OK);
    play_on();
}

Test(manager, autosaves_in_rotation)
{
    const scene autosaving = { autosave_and_play_on, autosave_in_time, digest_slots };
    settings.digest_game = digest_game_without_records;
    sweep(autosaving, FAULT_ALLOCATION, 100);
    sweep_store(autosaving, STORE_BLOBS, 8);
}

static ks_status autosave_at_once(void)
{
    heard = (struct hearing){ 0 };
    ks_manager_autosave(stage.manager);
    const ks_status status = ks_manager_wait(stage.manager);
    if (heard.begin_count > 0)
        sweep_expect(see_through() == status, "the wait hides the outcome");
    else
        stage.report.error = *ks_world_error(stage.world);
    return status;
}

static void begin_chain(void)
{
    begin_game((ks_manager_options){ .autosave_slot = "Chain", .autosave_deltas = true });
    MUST(autosave_at_once() == KS_OK);
    play_on();
}

static ks_status autosave_delta(void)
{
    const ks_status status = autosave_at_once();
    sweep_expect(trial.kind != FAULT_NONE || ks_manager_last_report(stage.manager)->is_delta,
                 "it writes no delta");
    return status;
}

/* A fault may put a whole save in the place of a delta, so only what the slot loads as counts. */
static uint64_t digest_chain_slot(void)
{
    ks_slot_outcome outcome;
    ks_slot_content content;
    const ks_slot_load_options options = { .outcome = &outcome };
    MUST(ks_slot_read(stage.slots, "Chain", &content, &options, NULL) == KS_OK);
    MUST(outcome.damage.status == KS_OK);
    const uint64_t digest = digest_chain(content.links, content.count);
    ks_slot_content_free(&content);
    return digest;
}

Test(manager, autosaves_of_deltas)
{
    const scene autosaving = { begin_chain, autosave_delta, digest_chain_slot };
    settings.tracking = KS_TRACK_TOUCH;
    settings.digest_game = digest_game_without_records;
    sweep(autosaving, FAULT_ALLOCATION, 100);
    sweep_store(autosaving, STORE_BLOBS, 8);
}
