/* Brings fetched records into the world, a few in each tick. */
#include "save/profiles/state.h"
#include "world/tree.h"

typedef struct applier {
    ks_profiles *p;
    ks_player *player;
    ksi_profile *profile;
    ks_error error;
} applier;

static uint32_t group_of(const ks_profiles *p, const ks_type *type)
{
    for (uint32_t i = 0; type && i < p->group_count; i++) {
        if (ks_type_is(type, p->options.groups[i]))
            return i + 1;
    }
    return 0;
}

/* Else a hook could spawn an object under the name of a record that is yet to be applied. */
static void rule_out_name(ks_world *world, const ks_type *type, const ksi_ledger *ledger,
                          uint32_t row)
{
    const ksi_shape *shape = type ? ksi_registry_object(&world->registry, type) : NULL;
    ksi_text path = ksi_ledger_path(ledger, row);
    size_t skipped = ksi_ledger_path(ledger, ledger->rows.items[row].outer).size + 1;
    ksi_name name;
    if (shape &&
        ksi_tree_spell(world, (ksi_text){ path.data + skipped, path.size - skipped }, &name))
        ksi_family_rule_out(&world->families.items[shape->number], name);
}

static bool survey_arrivals(const ks_profiles *p, ksi_profile *profile)
{
    ksi_claim *claim = &profile->claim;
    uint32_t *ranks = ksi_arena_array(&claim->arena, claim->ledger.rows.count, sizeof *ranks);
    for (size_t i = 0; ranks && i < claim->arrival_count; i++) {
        uint32_t row = claim->arrivals[i].row;
        uint32_t outer = claim->ledger.rows.items[row].outer;
        if (outer != KSI_NONE) {
            const char *type_name = claim->arrivals[i].type_name;
            const ks_type *type = type_name ? ks_world_type(p->world, type_name) : NULL;
            rule_out_name(p->world, type, &claim->ledger, row);
            uint32_t group = group_of(p, type);
            ranks[row] = group > ranks[outer] ? group : ranks[outer];
        }
    }
    profile->ranks = ranks;
    return ranks != NULL;
}

static void begin(applier *a)
{
    ks_world *world = a->p->world;
    ksi_profile *profile = a->profile;
    const ksi_claim *claim = &profile->claim;
    if (ks_find_in(world, NULL, profile->name)) {
        ksi_fail(&a->error, KS_ERROR_DUPLICATE, "the world has an object called %s already",
                 profile->name);
        return;
    }
    profile->has_root = true;
    bool root_arrives = claim->arrival_count > 0 && claim->arrivals[0].row == 0;
    if (!survey_arrivals(a->p, profile))
        ksi_fail_memory(&a->error);
    else if (!root_arrives && !ks_spawn(world, profile->scope->root, NULL, profile->name))
        a->error = *ks_world_error(world);
}

const ksi_arrival *ksi_profile_next_arrival(const ks_profiles *p, ksi_profile *profile)
{
    const ksi_claim *claim = &profile->claim;
    for (; profile->rank <= p->group_count; profile->rank++, profile->next_arrival = 0) {
        for (; profile->next_arrival < claim->arrival_count; profile->next_arrival++) {
            ksi_arrival *arrival = &claim->arrivals[profile->next_arrival];
            if (profile->ranks[arrival->row] == profile->rank)
                return arrival;
        }
    }
    return NULL;
}

static void discard(const applier *a, uint32_t row)
{
    ksi_ledger_queue(&a->profile->claim.ledger, row);
    ksi_ledger_queue_inners(&a->profile->claim.ledger, row);
}

static bool has_note(const ks_report *report, ks_note_kind kind)
{
    for (size_t i = 0; i < report->note_count; i++) {
        if (report->notes[i].kind == kind)
            return true;
    }
    return false;
}

static void tell(const applier *a, ks_profile_event event)
{
    event.player = a->player;
    ksi_profiles_tell(a->p, event);
}

/* What a migration has split is saved anew, so that it is not split a second time. */
static void welcome(const applier *a, const ksi_arrival *arrival, void *object,
                    const ks_report *report)
{
    bool has_changed = ks_object_type(a->p->world, object)->version > arrival->version;
    if (has_changed || report->object_count > 1)
        ksi_ledger_queue(&a->profile->claim.ledger, arrival->row);
    ks_profile_event event = { .kind = KS_PROFILE_RECORD_LOADED,
                               .object = object,
                               .report = report };
    tell(a, event);
    event.kind = KS_PROFILE_VERSION_CHANGED;
    event.old_version = arrival->version;
    if (has_changed && ks_object_type(a->p->world, object))
        tell(a, event);
}

/* A record that brings no object is deleted if the game has retired, moved or removed that. It is
 * left as it is if the cause is an unknown type, or an outer that is missing. */
static void apply(applier *a, const ksi_arrival *arrival)
{
    const ks_profiles *p = a->p;
    ksi_ledger *ledger = &a->profile->claim.ledger;
    const char *path = ksi_ledger_path(ledger, arrival->row).data;
    ks_load_options options = { .allow_loss = p->options.allow_loss, .limits = p->options.limits };
    ks_report report;
    ks_status status = ks_load_memory(p->world, arrival->archive, arrival->size, &options, &report);
    void *object = status == KS_OK ? ksi_profile_object(p, a->profile, arrival->row) : NULL;
    if (object) {
        welcome(a, arrival, object, &report);
    } else if (status == KS_ERROR_NOT_FOUND ||
               (status == KS_OK && !report.object_count && has_note(&report, KS_NOTE_CARRIED))) {
        ledger->rows.items[arrival->row].aside = true;
    } else if (status == KS_OK) {
        discard(a, arrival->row);
    } else {
        a->error = report.error;
        ksi_error_prefix(&a->error, path);
    }
    ks_report_free(&report);
}

static void check_root(applier *a)
{
    ks_world *world = a->p->world;
    ksi_profile *profile = a->profile;
    const ks_type *type = ks_object_type(world, ksi_profile_object(a->p, profile, 0));
    if (!type || !ks_type_is(type, profile->scope->root))
        ksi_fail(&a->error, KS_ERROR_LOSS, "%s: its record does not load as a %s", profile->name,
                 profile->scope->root->name);
}

/* Returns whether the profile is all there. */
static bool advance(applier *a, uint32_t *allowance)
{
    ksi_profile *profile = a->profile;
    if (!profile->has_root)
        begin(a);
    while (ksi_ok(&a->error) && a->player->state == KSI_PLAYER_APPLYING) {
        const ksi_arrival *arrival = ksi_profile_next_arrival(a->p, profile);
        if (!arrival) {
            check_root(a);
            return ksi_ok(&a->error);
        }
        if (*allowance == 0)
            break;
        --*allowance;
        a->p->budget--;
        profile->next_arrival++;
        if (arrival->archive)
            apply(a, arrival);
        else
            discard(a, arrival->row);
    }
    return false;
}

static bool advance_player(ks_player *player, uint32_t *allowance)
{
    applier a = { .p = player->profiles, .player = player };
    for (size_t i = 0; i < player->seat_count; i++) {
        a.profile = player->seats[i].profile;
        if (a.profile->state == KSI_PROFILE_APPLYING && !advance(&a, allowance)) {
            if (!ksi_ok(&a.error))
                ksi_profile_lose(a.profile, &a.error);
            return false;
        }
    }
    return true;
}

void ksi_joins_apply(ks_profiles *p)
{
    uint32_t allowance = p->options.apply_count;
    while (allowance > 0 && !ksi_list_is_empty(&p->applying)) {
        ks_player *player = KSI_OWNER(p->applying.next, ks_player, join_link);
        if (!advance_player(player, &allowance))
            continue;
        ksi_join_complete(player);
        allowance -= allowance > 0;
    }
}
