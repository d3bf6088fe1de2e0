#include "save/manager/turns.h"

#include "reflect/name.h"
#include "save/manager/events.h"
#include "save/manager/parts.h"
#include "save/manager/records.h"
#include "save/manager/roster.h"
#include "world/objects.h"

static bool is_at(const ksi_run *run, const ksi_party *party, ksi_standing standing)
{
    return party->standing == standing && ksi_party_is_present(run, party);
}

static bool has_any_at(const ksi_run *run, ksi_standing standing)
{
    for (size_t i = 0; i < run->roster.parties.count; i++) {
        if (is_at(run, run->roster.parties.items[i], standing))
            return true;
    }
    return false;
}

static bool was_restored(const ksi_run *run, const ksi_party *party)
{
    return party->node < run->restored_count && run->restored[party->node] == party->stamp;
}

static ks_turn turn_of(ksi_run *run, const ksi_party *party, ks_error *loss)
{
    ks_turn turn = ksi_turn_make(run->manager, party, run->report.activity);
    if (party->standing == KSI_PARTY_APPLYING && party->given.model)
        ksi_part_fetch(run->manager->world, &party->given, &turn, loss);
    else if (party->standing == KSI_PARTY_APPLYING)
        turn.has_record = was_restored(run, party);
    return turn;
}

static void settle(ksi_run *run, ksi_party *party, ks_reply reply, const ks_error *error)
{
    bool was_preparing = party->standing == KSI_PARTY_PREPARING;
    party->standing = reply == KS_REPLY_DECLINE                  ? KSI_PARTY_DECLINED
                      : reply == KS_REPLY_READY && was_preparing ? KSI_PARTY_PREPARED
                                                                 : KSI_PARTY_DONE;
    run->report.declined_count += reply == KS_REPLY_DECLINE;
    ksi_run_fail(run, party->given.name, error);
    if (was_preparing == (run->stage == KS_STAGE_PREPARING))
        ksi_run_advance(run, (double)++run->answer_count / (double)run->roster.parties.count);
    ksi_run_announce(run, KS_EVENT_PARTICIPANT, party->given.name);
}

static ks_reply latest_reply(const ksi_party *party)
{
    return party->standing == KSI_PARTY_PREPARING ? KS_REPLY_DECLINE : KS_REPLY_WAIT;
}

static ks_reply give_up(const ksi_run *run, const ksi_party *party, ks_error *error)
{
    const ks_manager *manager = run->manager;
    double timeout = party->given.timeout_seconds != 0 ? party->given.timeout_seconds
                                                       : manager->options.timeout_seconds;
    if (ksi_manager_is_overdue(manager, party->wait_start, timeout))
        ksi_fail(error, KS_ERROR_TIMEOUT, "%.200s: no answer within %g s", party->given.name,
                 timeout);
    else if (run->is_cancelled && run->is_committed)
        ksi_fail(error, KS_ERROR_CANCELLED, "%.200s: cancelled before it had answered",
                 party->given.name);
    return ksi_ok(error) ? KS_REPLY_WAIT : KS_REPLY_FAIL;
}

/* An answer that is there counts, however late the tick that finds it. */
static void await(ksi_run *run, ksi_party *party, bool may_poll)
{
    ks_error error = { 0 };
    ksi_answer answer = ksi_tickets_read(&run->manager->tickets, party->ticket);
    ks_reply reply = answer.reply;
    if (reply == KS_REPLY_FAIL)
        ksi_fail(&error, KS_ERROR_HOST, "%.200s: %s", party->given.name, answer.reason);
    if (reply == KS_REPLY_WAIT && party->given.poll && may_poll) {
        ks_turn turn = turn_of(run, party, &(ks_error){ 0 });
        reply = ksi_turn_take(&turn, party->given.poll, latest_reply(party), &error);
    }
    if (reply == KS_REPLY_WAIT)
        reply = give_up(run, party, &error);
    if (reply != KS_REPLY_WAIT) {
        ksi_tickets_answer(&run->manager->tickets, party->ticket, NULL);
        settle(run, party, reply, &error);
    }
}

static void await_all(ksi_run *run, ksi_standing standing)
{
    for (size_t i = 0; i < run->roster.parties.count; i++) {
        ksi_party *party = run->roster.parties.items[i];
        if (is_at(run, party, standing))
            await(run, party, true);
    }
}

/* A record that does not fit its model is the one loss that shows only after the commit. */
static void note_part(ksi_run *run, const ks_turn *turn, const ksi_party *party, ks_error *loss)
{
    run->has_lost |= !ksi_ok(loss);
    if (!ksi_ok(loss) && run->request.allow_loss) {
        ksi_run_warn(run, party->given.name, loss);
        ksi_error_clear(loss);
    }
    run->report.missing_count +=
        ksi_ok(loss) && !turn->has_record && (party->node || party->given.model);
}

static void ask(ksi_run *run, ksi_party *party, ksi_standing standing)
{
    ks_manager *manager = run->manager;
    ks_error error = { 0 };
    party->ticket = ksi_tickets_issue(&manager->tickets);
    if (!party->ticket) {
        party->standing = standing == KSI_PARTY_APPLYING ? KSI_PARTY_DONE : KSI_PARTY_DECLINED;
        ksi_fail(&error, KS_ERROR_MEMORY, "%.200s: out of memory", party->given.name);
        ksi_run_fail(run, party->given.name, &error);
        return;
    }
    run->report.collected_count += !party->was_asked;
    party->was_asked = true;
    party->standing = standing;
    party->wait_start = ksi_manager_now(manager);
    ks_turn turn = turn_of(run, party, &error);
    if (standing == KSI_PARTY_APPLYING)
        note_part(run, &turn, party, &error);
    ksi_callback *callback =
        standing == KSI_PARTY_APPLYING ? party->given.apply : party->given.prepare;
    ks_reply reply = ksi_ok(&error) ? ksi_turn_take(&turn, callback, latest_reply(party), &error)
                                    : KS_REPLY_FAIL;
    if (reply == KS_REPLY_WAIT) {
        await(run, party, false);
    } else {
        ksi_tickets_retract(&manager->tickets);
        settle(run, party, reply, &error);
    }
}

bool ksi_turns_prepare(ksi_run *run)
{
    await_all(run, KSI_PARTY_PREPARING);
    for (size_t i = 0; i < run->roster.parties.count && !ksi_run_must_stop(run); i++) {
        ksi_party *party = run->roster.parties.items[i];
        if (is_at(run, party, KSI_PARTY_UNASKED))
            ask(run, party, KSI_PARTY_PREPARING);
    }
    return !has_any_at(run, KSI_PARTY_PREPARING);
}

bool ksi_turns_have_newcomers(ksi_run *run)
{
    ksi_roster_call(run);
    return has_any_at(run, KSI_PARTY_UNASKED);
}

static bool is_same_rank(const ksi_party *a, const ksi_party *b)
{
    return a->given.global == b->given.global && a->given.priority == b->given.priority;
}

static void apply_chunk(ksi_run *run)
{
    size_t room = run->manager->options.chunk_count;
    const ksi_party *awaited = NULL;
    for (size_t i = 0; i < run->roster.parties.count && room > 0; i++) {
        ksi_party *party = run->roster.parties.items[i];
        if (!is_at(run, party, KSI_PARTY_PREPARED))
            continue;
        if (awaited && !is_same_rank(awaited, party))
            break;
        ask(run, party, KSI_PARTY_APPLYING);
        awaited = party->standing == KSI_PARTY_APPLYING ? party : awaited;
        run->has_open_chunk = true;
        room--;
    }
}

static bool close_chunk(ksi_run *run)
{
    if (has_any_at(run, KSI_PARTY_APPLYING))
        return false;
    if (run->has_open_chunk)
        ksi_run_announce(run, KS_EVENT_CHUNK, NULL);
    run->has_open_chunk = false;
    return true;
}

bool ksi_turns_apply(ksi_run *run)
{
    bool are_prepared = ksi_turns_prepare(run);
    await_all(run, KSI_PARTY_APPLYING);
    if (!close_chunk(run) || !are_prepared)
        return false;
    apply_chunk(run);
    return close_chunk(run) && !has_any_at(run, KSI_PARTY_PREPARED);
}

/* Whether a participant at `standing` has the record at `node` for its own. */
static bool is_claimed(const ksi_run *run, uint32_t node, ksi_standing standing)
{
    ks_world *world = run->manager->world;
    char name[KSI_MAX_NAME_SIZE + 1];
    ks_object_name(world, ksi_node_at(world, node)->address, name, sizeof name);
    const ksi_party *party = ksi_index_get(&run->roster.by_name, ksi_text_of(name));
    return party && party->given.model && party->standing == standing;
}

static void log_record(const ksi_run *run, ks_log_level level, uint32_t node, const char *fate)
{
    ks_world *world = run->manager->world;
    char name[256];
    ks_object_name(world, ksi_node_at(world, node)->address, name, sizeof name);
    ksi_manager_log(run->manager, level, "%s: %s", name, fate);
}

static uint32_t first_record(ks_world *world, bool persistent)
{
    uint32_t shelf = ksi_records_shelf(world, persistent);
    return shelf ? ksi_node_at(world, shelf)->first_inner : 0;
}

/* They go together at the end, so that no destruct hook upsets the walk. */
static void drop_unfilled(ksi_run *run)
{
    ks_world *world = run->manager->world;
    ks_status status = KS_OK;
    ksi_objects_begin_destroying(world);
    for (uint32_t node = first_record(world, false); node && status == KS_OK;
         node = ksi_node_at(world, node)->next) {
        if (is_claimed(run, node, KSI_PARTY_FILLED))
            continue;
        run->report.unclaimed_count++;
        log_record(run, KS_LOG_INFO, node, "no participant filled this record, which is dropped");
        status = ks_destroy(world, ksi_node_at(world, node)->address);
    }
    ksi_objects_end_destroying(world);
    if (status != KS_OK)
        ksi_run_fail_memory(run);
}

void ksi_turns_fill(ksi_run *run)
{
    for (size_t i = 0; i < run->roster.parties.count && !ksi_run_must_stop(run); i++) {
        ksi_party *party = run->roster.parties.items[i];
        if (!is_at(run, party, KSI_PARTY_PREPARED))
            continue;
        ks_error error = { 0 };
        ksi_part_fill(run->manager, party, &error);
        party->standing = KSI_PARTY_FILLED;
        ksi_run_fail(run, party->given.name, &error);
    }
    if (!ksi_run_must_stop(run) && !run->request.part)
        drop_unfilled(run);
}

void ksi_turns_count_unclaimed(ksi_run *run)
{
    ks_world *world = run->manager->world;
    for (int persistent = 0; persistent < 2; persistent++) {
        for (uint32_t node = first_record(world, persistent); node;
             node = ksi_node_at(world, node)->next) {
            if (is_claimed(run, node, KSI_PARTY_DONE))
                continue;
            run->report.unclaimed_count++;
            log_record(run, persistent ? KS_LOG_INFO : KS_LOG_WARNING, node,
                       persistent ? "no participant applied this record, which is kept"
                                  : "no participant applied this record, which lasts until the "
                                    "next save");
        }
    }
}

void ksi_turns_finish(ksi_run *run)
{
    /* Whoever cannot be found for lack of memory is past failing the operation. */
    const ks_error outcome = run->report.error;
    if (run->roster.parties.count > 0)
        ksi_roster_call(run);
    run->report.error = outcome;
    for (size_t i = 0; i < run->roster.parties.count; i++) {
        const ksi_party *party = run->roster.parties.items[i];
        if (party->standing == KSI_PARTY_UNASKED || party->standing == KSI_PARTY_DECLINED ||
            !party->given.finish || !ksi_party_is_present(run, party))
            continue;
        ks_turn turn = ksi_turn_make(run->manager, party, run->report.activity);
        turn.status = run->report.error.status;
        party->given.finish(&turn);
    }
}
