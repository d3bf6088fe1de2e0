#include "fixture.h"
#include "watched_store.h"

#include <stdio.h>
#include <stdlib.h>

allocation_counts counts;
ks_store *store;
ks_slots *slots;
ks_world *world;
ks_manager *manager;
Hero *hero;
double now;
const ks_schema *schema;
ks_world_options world_options;
ks_manager_options options;
ks_status write_status;
size_t write_count;
char log_text[8192];
size_t done_count;

static char calls[4096];
static ks_stage stage_now;

static ks_status watch(bool is_write)
{
    write_count += is_write;
    return is_write ? write_status : KS_OK;
}

static double read_clock(void *context)
{
    (void)context;
    return now;
}

static void append(char *text, size_t capacity, const char *first, const char *second,
                   const char *third)
{
    size_t size = strlen(text);
    snprintf(text + size, capacity - size, "%s%s%s", first, second, third);
}

static void keep_line(void *context, ks_log_level level, const char *line)
{
    (void)context;
    static const char *const levels[] = { "info: ", "warning: ", "error: " };
    append(log_text, sizeof log_text, levels[level], line, "\n");
}

static void note_stage(void *context, const ks_event *event)
{
    (void)context;
    stage_now = event->stage;
}

void restart(void)
{
    ks_manager_free(manager);
    ks_world_free(world);
    hero = NULL;
    world = ks_world_new(schema, &world_options);
    manager = ks_manager_new(world, slots, &options);
    cr_assert(manager, "%s", ks_world_error(world)->message);
    cr_assert_eq(ks_manager_listen(manager, note_stage, NULL), KS_OK);
    forget_calls();
}

void restart_with_hero(void)
{
    restart();
    hero = ks_spawn(world, KS_TYPE_OF(Hero), NULL, "Hero");
    hero->gold = 10;
}

void fixture_begin(void)
{
    store = watched_store_open(watch);
    slots =
        ks_slots_new(store, &(ks_slots_options){ .allocator = counting_allocator(&counts) }, NULL);
    schema = &game_schema;
    world_options = (ks_world_options){ .allocator = counting_allocator(&counts) };
    options = (ks_manager_options){ .clock = read_clock, .log = keep_line };
    restart_with_hero();
}

void fixture_end(void)
{
    ks_manager_free(manager);
    ks_world_free(world);
    manager = NULL;
    world = NULL;
    ks_slots_free(slots);
    ks_store_close(store);
    /* A failed assertion would not count here. */
    if (counts.live_count != 0)
        abort();
}

static void count_done(void *context, const ks_manager_report *report)
{
    (void)context, (void)report;
    done_count++;
}

const ks_request *counted(ks_request request)
{
    static ks_request kept;
    kept = request;
    kept.done = count_done;
    return &kept;
}

enum {
    MOST_TICK_COUNT = 10000
};

const ks_manager_report *run_to_end(void)
{
    for (int i = 0; i < MOST_TICK_COUNT && ks_manager_activity(manager) != KS_ACTIVITY_IDLE; i++)
        ks_manager_tick(manager);
    cr_assert_eq(ks_manager_activity(manager), KS_ACTIVITY_IDLE);
    return ks_manager_last_report(manager);
}

void tick_until(ks_stage stage)
{
    int count = 0;
    do
        ks_manager_tick(manager);
    while (stage_now != stage && ++count < MOST_TICK_COUNT);
    cr_assert(stage_now == stage && ks_manager_activity(manager) != KS_ACTIVITY_IDLE);
}

static const ks_manager_report *succeed(ks_status begun)
{
    cr_assert_eq(begun, KS_OK, "%s", ks_world_error(world)->message);
    const ks_manager_report *report = run_to_end();
    cr_assert_eq(report->error.status, KS_OK, "%s", report->error.message);
    return report;
}

const ks_manager_report *save(const char *slot)
{
    return succeed(ks_manager_save(manager, slot, NULL));
}

const ks_manager_report *load(const char *slot)
{
    const ks_manager_report *report = succeed(ks_manager_load(manager, slot, NULL));
    hero = ks_find(world, "Hero");
    return report;
}

int32_t saved_gold(const char *slot)
{
    ks_world *other = ks_world_new(&game_schema, NULL);
    ks_status status = ks_slot_load(slots, slot, other, NULL, NULL);
    cr_assert(status == KS_OK || status == KS_ERROR_NOT_FOUND, "%s",
              ks_world_error(other)->message);
    const Hero *saved = ks_find(other, "Hero");
    int32_t gold = saved ? saved->gold : -1;
    ks_world_free(other);
    return gold;
}

size_t slot_count(void)
{
    ks_slot_listing list;
    cr_assert_eq(ks_slots_list(slots, &list, NULL), KS_OK);
    size_t count = list.count;
    ks_slot_listing_free(&list);
    return count;
}

static actor *enter(ks_turn *turn, const char *call)
{
    actor *self = turn->context;
    append(calls, sizeof calls, calls[0] ? " " : "", call, ":");
    append(calls, sizeof calls, turn->name, "", "");
    self->ticket = turn->ticket;
    turn->reason = "it is jammed";
    if (self->also)
        self->also(self, call, turn);
    return self;
}

static ks_reply prepare(ks_turn *turn)
{
    return enter(turn, "prepare")->prepare;
}

static ks_reply poll(ks_turn *turn)
{
    return enter(turn, "poll")->poll;
}

static ks_reply fill(ks_turn *turn)
{
    actor *self = enter(turn, "fill");
    self->had_record = turn->has_record;
    if (ks_object_type(world, turn->record) == KS_TYPE_OF(Purse)) {
        Purse *purse = turn->record;
        purse->coins = self->coins;
        purse->owner = self->owner;
    }
    return self->fill;
}

static ks_reply apply(ks_turn *turn)
{
    actor *self = enter(turn, "apply");
    self->had_record = turn->has_record;
    if (ks_object_type(world, turn->record) == KS_TYPE_OF(Purse)) {
        const Purse *purse = turn->record;
        self->coins = purse->coins;
        self->owner = purse->owner;
    }
    return self->apply;
}

static void finish(ks_turn *turn)
{
    actor *self = enter(turn, "finish");
    self->finish_count++;
    self->status = turn->status;
}

ks_participant participant_of(actor *self, const char *name)
{
    return (ks_participant){ .name = name,
                             .model = KS_TYPE_OF(Purse),
                             .context = self,
                             .prepare = prepare,
                             .poll = poll,
                             .fill = fill,
                             .apply = apply,
                             .finish = finish };
}

void enrol(ks_participant participant)
{
    cr_assert_eq(ks_manager_register(manager, &participant), KS_OK, "%s",
                 ks_world_error(world)->message);
}

void forget_calls(void)
{
    calls[0] = '\0';
}

void expect_calls(const char *expected)
{
    cr_assert_str_eq(calls, expected, "the calls were \"%s\", and not \"%s\"", calls, expected);
    forget_calls();
}
