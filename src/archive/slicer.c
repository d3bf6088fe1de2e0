/* A save that is spread over many ticks.
 *
 * An object that is about to change, and has not been written yet, gets a shadow, which its block
 * reads in its place. One that cannot be copied has its whole block written there and then. And
 * what depends on more than an object's own memory is written before the game goes on at all. */
#include "archive/writing.h"

#include "base/clock.h"
#include "reflect/shadow.h"
#include "world/addresses.h"
#include "world/annex.h"

#include <math.h>

enum {
    UNIT_COUNT = 4096 /* nodes between two looks at the clock */
};

/* In the order in which they are done. */
typedef enum stage {
    STAGE_ENROL,
    STAGE_WRITE,
    STAGE_DONE
} stage;

struct ksi_slicer {
    ksi_writing writing;
    ksi_past past;
    ksi_shadow_plan *shadow_plans; /* by type; with no shape for one that cannot be copied */
    stage stage;
    size_t next; /* position or group */
    bool is_working;
};

static void end_capture(ksi_slicer *s)
{
    ks_world *world = s->writing.request.world;
    ksi_writing_close(&s->writing);
    if (world->capture.context == s) {
        world->capture = (ksi_capture){ 0 };
        ksi_tree_release_held(world);
    }
    s->stage = STAGE_DONE;
}

static void write_groups(ksi_slicer *s, size_t first, size_t end)
{
    ksi_writing *w = &s->writing;
    while (ksi_past_file_shadows(&s->past))
        continue;
    ksi_crew_work(&w->crew, first, end);
    for (const ksi_object_group *g = w->groups.items + first; g < w->groups.items + end; g++) {
        const uint32_t *nodes = w->gathering.roster.types.items[g->type].nodes.items + g->first;
        for (uint32_t i = 0; i < g->count; i++)
            ksi_bitset_add(&s->past.kept, nodes[i]);
    }
}

static size_t unit_end(size_t first, size_t count, size_t end)
{
    return end - first > count ? first + count : end;
}

static void do_unit(ksi_slicer *s)
{
    ksi_writing *w = &s->writing;
    ksi_roster *roster = &w->gathering.roster;
    const size_t first = s->next;
    if (!ksi_ok(w->error) || (s->stage == STAGE_WRITE && first == w->groups.count)) {
        end_capture(s);
    } else if (s->stage == STAGE_ENROL && first < s->past.end) {
        s->next = unit_end(first, UNIT_COUNT, s->past.end);
        ksi_roster_add_stretch(roster, first, s->next, w->error);
    } else if (s->stage == STAGE_ENROL) {
        ksi_roster_seal(roster, w->error);
        ksi_writing_begin_blocks(w);
        s->stage = STAGE_WRITE;
        s->next = 0;
    } else if (!ksi_past_file_shadows(&s->past)) {
        s->next = unit_end(first, w->crew.thread_count, w->groups.count);
        write_groups(s, first, s->next);
    }
}

/* The game may be in the middle of anything, and its callbacks may touch objects in turn. */
static ksi_phase begin_work(ksi_slicer *s)
{
    ks_world *world = s->writing.request.world;
    ksi_phase phase = world->phase;
    world->phase = KSI_PHASE_FROZEN;
    s->is_working = true;
    return phase;
}

static void end_work(ksi_slicer *s, ksi_phase phase)
{
    s->writing.request.world->phase = phase;
    s->is_working = false;
}

bool ksi_slicer_step(ksi_slicer *s, double deadline)
{
    if (s->stage == STAGE_DONE || s->is_working)
        return s->stage == STAGE_DONE;
    ksi_phase phase = begin_work(s);
    do
        do_unit(s);
    while (s->stage != STAGE_DONE && ksi_clock_steady() < deadline);
    end_work(s, phase);
    return s->stage == STAGE_DONE;
}

static void complete(void *slicer)
{
    ksi_slicer_step(slicer, INFINITY);
}

/* Writes, out of turn, the groups that hold `node`, or if that is 0 those with these traits. */
static void write_early(ksi_slicer *s, uint32_t node, uint32_t traits)
{
    ksi_writing *w = &s->writing;
    const ks_world *world = w->request.world;
    ksi_phase phase = begin_work(s);
    while (s->stage < STAGE_WRITE)
        do_unit(s);
    const uint32_t type = world->families.items[ksi_past_node(&s->past, node)->type].mark;
    const uint32_t mark = world->marks[node];
    /* After a failure the groups' plans may be gone. */
    bool is_due = ksi_ok(w->error) && (!node || mark - 1 < w->gathering.roster.filled_count);
    for (size_t i = s->next; is_due && s->stage == STAGE_WRITE && i < w->groups.count; i++) {
        const ksi_object_group *g = &w->groups.items[i];
        if (node ? g->type + 1 != type || g->last_entry < mark
                 : !(ksi_plan_traits(g->plan, w->gathering.filter) & traits))
            continue;
        write_groups(s, i, i + 1);
        is_due = !node;
    }
    ksi_bitset_add(&s->past.kept, node);
    end_work(s, phase);
}

static bool name_assets(ksi_slicer *s, const ksi_shadow_plan *plan, char *shadow)
{
    const ksi_phase phase = begin_work(s);
    const bool are_named = ksi_past_name_assets(&s->past, plan->shape, shadow, plan->filter);
    end_work(s, phase);
    return are_named;
}

static bool make_shadow(ksi_slicer *s, uint32_t node, const ksi_node *self)
{
    ksi_past *past = &s->past;
    const ksi_shadow_plan *plan = &s->shadow_plans[self->type];
    if (!plan->shape)
        return false;
    ksi_shadow shadow = { ksi_shadow_make(plan, self->address, &past->arena), node };
    const bool has_assets = past->world->host.identify && (plan->shape->traits & KSI_TRAIT_ASSET);
    return shadow.address && (!has_assets || name_assets(s, plan, shadow.address)) &&
           (!past->world->parked_count ||
            ksi_gathering_add_parked(&s->writing.gathering, node, shadow.address)) &&
           ksi_past_add_shadow(past, shadow);
}

/* A node that is not kept is not displaced either, so the world has it as it was. */
static void keep_values(void *slicer, uint32_t node)
{
    ksi_slicer *s = slicer;
    const ksi_past *past = &s->past;
    if (s->is_working || !ksi_ok(s->writing.error) || ksi_bitset_has(&past->kept, node))
        return;
    const ksi_node *self = ksi_node_at(past->world, node);
    if (self->position < past->end && !ksi_is_left_out(past->world, self) &&
        !make_shadow(s, node, self))
        write_early(s, node, 0);
}

static void keep_node(void *slicer, uint32_t node)
{
    ksi_slicer *s = slicer;
    if (ksi_bitset_has(&s->past.displaced, node) || !ksi_past_had(&s->past, node))
        return;
    if (ksi_node_is_left_out(s->past.world, node))
        ksi_bitset_add(&s->past.kept, node);
    keep_values(s, node);
    if (s->stage != STAGE_DONE && !ksi_past_displace(&s->past, node))
        ksi_fail_memory(s->writing.error);
}

static bool plan_shadows(ksi_slicer *s)
{
    const ks_world *world = s->past.world;
    const uint8_t filter = s->writing.gathering.filter;
    s->shadow_plans =
        ksi_arena_array(&s->past.arena, world->families.count, sizeof *s->shadow_plans);
    for (size_t i = 0; s->shadow_plans && i < world->families.count; i++) {
        const ksi_shape *shape = world->families.items[i].shape;
        if (!(ksi_shape_stored_traits(shape, filter) & KSI_TRAIT_CONTAINER) &&
            !ksi_shadow_plan_make(&s->shadow_plans[i], shape, filter, &s->past.arena))
            return false;
    }
    return s->shadow_plans;
}

static bool has_volatile_types(const ksi_slicer *s)
{
    const ks_world *world = s->writing.request.world;
    for (size_t i = 0; i < world->families.count; i++) {
        if (ksi_shape_stored_traits(world->families.items[i].shape, s->writing.gathering.filter) &
            KSI_TRAIT_VOLATILE)
            return true;
    }
    return false;
}

static void begin_capture(ksi_slicer *s)
{
    ksi_writing *w = &s->writing;
    ks_world *world = w->request.world;
    if (!ksi_past_open(&s->past, world) || !plan_shadows(s))
        ksi_fail_memory(w->error);
    w->gathering.roster.past = &s->past;
    world->capture = (ksi_capture){ s, keep_values, keep_node, complete };
    if (has_volatile_types(s))
        write_early(s, 0, KSI_TRAIT_VOLATILE);
}

static void capture_at_once(ksi_slicer *s)
{
    ksi_writing *w = &s->writing;
    ksi_phase phase = begin_work(s);
    ksi_writing_enrol(w);
    ksi_writing_begin_blocks(w);
    ksi_crew_work(&w->crew, 0, w->groups.count);
    end_capture(s);
    end_work(s, phase);
}

ksi_slicer *ksi_slicer_begin(const ksi_write_request *request, ksi_drafts *drafts)
{
    const ks_world *world = request->world;
    ksi_slicer *s = ksi_allocate_zeroed(&world->allocator, 1, sizeof *s);
    if (!s) {
        ksi_fail_memory(&request->report->error);
        return NULL;
    }
    ksi_writing_open(&s->writing, request);
    s->writing.drafts = drafts;
    if (world->tracking == KS_TRACK_HASHES || request->objects || world->host.locate)
        capture_at_once(s);
    else
        begin_capture(s);
    return s;
}

double ksi_slicer_progress(const ksi_slicer *s)
{
    const double enrolling = 0.2; /* of the whole */
    if (s->stage == STAGE_ENROL)
        return enrolling * (double)s->next / (double)(s->past.end + 1);
    if (s->stage == STAGE_WRITE)
        return enrolling +
               (1 - enrolling) * (double)s->next / (double)(s->writing.groups.count + 1);
    return s->stage == STAGE_DONE;
}

void ksi_slicer_free(ksi_slicer *s)
{
    if (!s)
        return;
    const ks_allocator *allocator = s->writing.arena.allocator;
    if (s->past.world)
        ksi_past_free(&s->past);
    ksi_writing_free(&s->writing);
    ksi_release(allocator, s);
}
