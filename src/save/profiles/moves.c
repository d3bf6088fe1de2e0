/* Destroys and moves objects together with their records. All is marked first: a mark that turns
 * out needless does no harm, whereas one that failed afterwards would. */
#include "format/container.h"
#include "reflect/name.h"
#include "reflect/walk.h"
#include "save/profiles/state.h"
#include "world/objects.h"
#include "world/paths.h"

static ks_status refuse_root(const ks_profiles *p, const ksi_whereabouts *at, const char *call)
{
    if (!at->profile || ksi_node_at(p->world, at->node)->outer != KSI_TOP)
        return KS_OK;
    return ksi_world_fail(p->world, KS_ERROR_ARGUMENT, "%s: %s is the root of a profile", call,
                          at->profile->name);
}

/* For an object that is to go from its path. If that is another record's, it has none to delete. */
static bool mark_departure(ks_profiles *p, const ksi_whereabouts *at)
{
    uint32_t row = ksi_profile_mark(p, at->profile, ksi_profiles_path(p, at->node));
    if (row != KSI_NONE)
        ksi_ledger_queue_inners(&at->profile->claim.ledger, row);
    return row != KSI_NONE || ks_world_error(p->world)->status == KS_ERROR_DUPLICATE;
}

ks_status ks_record_destroy(ks_profiles *profiles, void *object)
{
    ksi_whereabouts at;
    ks_status status = ksi_profiles_locate(profiles, object, "ks_record_destroy", &at);
    if (status == KS_OK)
        status = refuse_root(profiles, &at, "ks_record_destroy");
    if (status == KS_OK)
        status = ksi_world_allow(profiles->world, KSI_PHASE_HOOKS, "ks_record_destroy");
    if (status == KS_OK && at.profile && !mark_departure(profiles, &at))
        status = ks_world_error(profiles->world)->status;
    return status == KS_OK ? ks_destroy(profiles->world, object) : status;
}

typedef struct move {
    ks_profiles *p;
    ksi_whereabouts from;
    ksi_whereabouts to; /* of the new outer */
    char name[KS_MAX_NAME_SIZE + 1];
    bool is_referred_to;
} move;

static ks_status check_end(const ks_profiles *p, const ksi_profile *profile)
{
    if (profile && profile->state != KSI_PROFILE_LIVE)
        return ksi_world_fail(p->world, KS_ERROR_BUSY, "%s is not loaded yet", profile->name);
    return ksi_profile_check(p, profile);
}

static ks_status check_cargo(const move *m)
{
    const ksi_ledger *ledger = m->from.profile ? &m->from.profile->claim.ledger : NULL;
    uint32_t row = ledger ? ksi_index_find(&ledger->paths, m->from.path) : KSI_NONE;
    uint32_t aside = row == KSI_NONE ? KSI_NONE : ksi_ledger_find_aside(ledger, row);
    if (aside == KSI_NONE)
        return KS_OK;
    return ksi_world_fail(m->p->world, KS_ERROR_LOSS,
                          "ks_record_move: it holds %.200s, which this program cannot load",
                          ksi_ledger_path(ledger, aside).data);
}

static ks_status find_ends(move *m, const void *object, const void *outer)
{
    ks_status status = ksi_world_allow(m->p->world, KSI_PHASE_HOOKS, "ks_record_move");
    if (status == KS_OK && outer)
        status = ksi_profiles_locate(m->p, outer, "ks_record_move", &m->to);
    if (status == KS_OK)
        status = ksi_profiles_locate(m->p, object, "ks_record_move", &m->from);
    if (status == KS_OK)
        status = refuse_root(m->p, &m->from, "ks_record_move");
    if (status == KS_OK)
        status = check_end(m->p, m->from.profile);
    if (status == KS_OK)
        status = check_end(m->p, m->to.profile);
    return status == KS_OK ? check_cargo(m) : status;
}

/* Appends the path that the object would have under its chosen name. */
static void spell_arrival(move *m, ksi_out *path)
{
    ksi_path_append(m->p->world, m->to.node, path);
    ksi_out_byte(path, '.');
    ksi_name_append(path, ksi_text_of(m->name), 0);
}

/* Sets `is_taken` if a record that this program cannot load is in the way. False without memory. */
static bool look_for_record_aside(move *m, bool *is_taken)
{
    const ksi_ledger *ledger = &m->to.profile->claim.ledger;
    ksi_out path = { .allocator = m->p->allocator };
    spell_arrival(m, &path);
    uint32_t row = ksi_index_find(&ledger->paths, ksi_out_as_text(&path));
    bool is_spelled = !path.failed;
    ksi_out_free(&path);
    *is_taken = row != KSI_NONE && ledger->rows.items[row].aside;
    return is_spelled;
}

/* Servers make up names each on their own, so a traded item often meets its namesake. */
static ks_status choose_name(move *m, const void *object, const void *outer, const char *name)
{
    ks_world *world = m->p->world;
    const char *fault = name ? ksi_name_fault(ksi_text_of(name)) : NULL;
    if (fault)
        return ksi_world_fail(world, KS_ERROR_ARGUMENT, "ks_record_move: the name %s", fault);
    if (name) {
        ksi_text_copy(m->name, ksi_text_of(name));
        return KS_OK;
    }
    ks_object_name(world, object, m->name, sizeof m->name);
    const void *namesake = ks_find_in(world, outer, m->name);
    bool is_taken = namesake && namesake != object;
    if (!namesake && m->to.profile && !look_for_record_aside(m, &is_taken))
        return ksi_profiles_fail_memory(m->p);
    if (!is_taken)
        return KS_OK;
    ksi_name made;
    ks_status status =
        ksi_tree_make_name(world, ksi_node_at(world, m->from.node)->type, m->to.node, &made);
    if (status == KS_OK)
        ks_name_text((ks_name){ ksi_world_base(world, made.base).data, (int32_t)made.suffix - 1 },
                     m->name, sizeof m->name);
    return status;
}

static bool mark_arrivals(move *m)
{
    ks_profiles *p = m->p;
    ksi_out path = { .allocator = p->allocator };
    spell_arrival(m, &path);
    const size_t size = path.size;
    const size_t old_size = m->from.path.size;
    bool marked = true;
    for (uint32_t node = m->from.node; node && marked;) {
        ksi_text old = ksi_profiles_path(p, node);
        path.size = size;
        path.failed |= old.size == 0;
        if (!path.failed)
            ksi_out_bytes(&path, old.data + old_size, old.size - old_size);
        marked = ksi_profile_mark(p, m->to.profile, ksi_text_of(ksi_out_string(&path))) != KSI_NONE;
        node = ksi_tree_next_within(p->world, m->from.node, node, true);
    }
    ksi_out_free(&path);
    return marked;
}

static bool look_at_pointer(ksi_walk *walk, const ksi_place *place)
{
    move *m = walk->context;
    ks_world *world = m->p->world;
    const ksi_shape *shape = place->member->shape;
    const ks_handle *handle = shape->type->handle;
    if (shape->kind == KS_KIND_REFERENCE) {
        void *target =
            handle ? handle->get(world, place->address) : ksi_load_pointer(place->address);
        uint32_t node = target ? ksi_addresses_find(world, target, shape->element) : 0;
        while (node && node != m->from.node)
            node = ksi_node_at(world, node)->outer;
        walk->stop = node != 0;
    } else if (shape->kind == KS_KIND_INTERIOR) {
        walk->stop = ksi_load_pointer(place->address) != NULL; /* it may lead anywhere */
    }
    m->is_referred_to |= walk->stop;
    return true;
}

static bool refers_to_cargo(move *m, void *object)
{
    ks_world *world = m->p->world;
    const ksi_shape *shape = ksi_node_shape(world, ksi_world_live_node(world, object));
    ksi_walk walk = { .allocator = m->p->allocator,
                      .traits = KSI_TRAIT_POINTS | KSI_TRAIT_HANDLE | KSI_TRAIT_SOFT,
                      .filter = (uint8_t)(1U << m->p->options.filter),
                      .depth_limit = ksi_limits_resolve(&m->p->options.limits).nesting,
                      .enter = look_at_pointer,
                      .context = m };
    m->is_referred_to = false;
    ksi_walk_run(&walk, ksi_place_of(shape, object));
    return m->is_referred_to;
}

static void mark_referrers_in(move *m, ksi_profile *profile)
{
    ks_profiles *p = m->p;
    if (!profile || profile->state != KSI_PROFILE_LIVE || profile->party == p->party_count)
        return;
    profile->party = p->party_count;
    ksi_ledger *ledger = &profile->claim.ledger;
    for (uint32_t row = 0; row < ledger->rows.count; row++) {
        if (!ledger->rows.items[row].may_refer || ledger->rows.items[row].queued)
            continue;
        void *object = ksi_profile_object(p, profile, row);
        if (object && refers_to_cargo(m, object)) {
            ksi_ledger_queue(ledger, row);
            ksi_profile_note_change(p, profile);
        }
    }
}

/* Stored references are paths, so those of the players who hold `profile` have to be rewritten. */
static void mark_referrers(move *m, const ksi_profile *profile)
{
    for (ksi_link *link = profile->holders.next; link != &profile->holders; link = link->next) {
        const ks_player *player = ksi_holder_of(link);
        for (size_t i = 0; i < player->seat_count; i++)
            mark_referrers_in(m, player->seats[i].profile);
    }
}

static bool mark_both_ends(move *m)
{
    ksi_profile *from = m->from.profile;
    ksi_profile *to = m->to.profile;
    if (from && to)
        ksi_players_tie(ksi_holder_of(from->holders.next), ksi_holder_of(to->holders.next));
    (void)ksi_addresses_update(m->p->world);
    m->p->party_count++;
    if (from)
        mark_referrers(m, from);
    if (to)
        mark_referrers(m, to);
    return (!from || mark_departure(m->p, &m->from)) && (!to || mark_arrivals(m));
}

static void move_lifespans(const move *m)
{
    ks_world *world = m->p->world;
    const uint32_t root = m->from.node;
    for (uint32_t node = root; node; node = ksi_tree_next_within(world, root, node, true)) {
        char *field = ksi_lifespan_in(ksi_node_shape(world, node), ksi_node_locate(world, node));
        if (field)
            ksi_lifespan_move(field, m->from.profile, m->to.profile);
    }
}

ks_status ks_record_move(ks_profiles *profiles, void *object, void *outer, const char *name)
{
    move m = { .p = profiles };
    ks_status status = find_ends(&m, object, outer);
    if (status == KS_OK)
        status = choose_name(&m, object, outer, name);
    if (status == KS_OK && !mark_both_ends(&m))
        status = ks_world_error(profiles->world)->status;
    if (status == KS_OK)
        status = ks_move(profiles->world, object, outer, m.name);
    if (status == KS_OK)
        move_lifespans(&m);
    return status;
}
