/* The end of a join, once all its records are in the world. */
#include "archive/roster.h"
#include "save/profiles/state.h"
#include "world/objects.h"

void *ksi_profile_part(const ks_profiles *p, ksi_profile *profile, const ks_type *type)
{
    ks_world *world = p->world;
    uint32_t root = profile && profile->has_root ? ksi_profile_root(p, profile) : 0;
    for (uint32_t part = root; part; part = ksi_tree_next_within(world, root, part, part == root)) {
        if (ksi_node_is_live(world, part) && ks_type_is(ksi_node_shape(world, part)->type, type))
            return ksi_node_locate(world, part);
    }
    return NULL;
}

static bool is_component(const ksi_shape *shape, const ks_scope *scope)
{
    return shape->type != scope->component && shape->variant_count <= 1 &&
           ks_type_is(shape->type, scope->component);
}

static void add_components(ks_player *player, ksi_profile *profile)
{
    const ks_profiles *p = player->profiles;
    ks_world *world = p->world;
    for (size_t i = 0; profile->scope->component && i < world->registry.objects.count; i++) {
        const ksi_shape *shape = world->registry.objects.items[i];
        if (is_component(shape, profile->scope) && !ksi_profile_part(p, profile, shape->type) &&
            !ks_spawn(world, shape->type, ksi_profile_object(p, profile, 0), shape->type->name))
            ksi_profile_lose(profile, ks_world_error(world));
    }
}

static void tell(ks_player *player, ks_profile_event_kind kind, void *object)
{
    ksi_profiles_tell(player->profiles,
                      (ks_profile_event){ .kind = kind, .player = player, .object = object });
}

static void tell_post_loaded(ks_player *player, ksi_profile *profile)
{
    const ks_profiles *p = player->profiles;
    profile->rank = 0;
    profile->next_arrival = 0;
    for (const ksi_arrival *arrival; (arrival = ksi_profile_next_arrival(p, profile));) {
        profile->next_arrival++;
        void *object = ksi_profile_object(p, profile, arrival->row);
        if (object && arrival->archive)
            tell(player, KS_PROFILE_RECORD_POST_LOADED, object);
    }
}

static void tell_created(ks_player *player, ksi_profile *profile)
{
    if (profile->claim.arrival_count == 0)
        tell(player, KS_PROFILE_CREATED, ksi_profile_object(player->profiles, profile, 0));
}

static bool mark_unrecorded(ks_profiles *p, ksi_profile *profile)
{
    ks_world *world = p->world;
    const ksi_ledger *ledger = &profile->claim.ledger;
    uint32_t root = ksi_profile_root(p, profile);
    for (uint32_t node = root; node;) {
        bool is_saved = ksi_node_is_live(world, node) && !ksi_node_is_transient(world, node);
        ksi_text path = ksi_profiles_path(p, node);
        uint32_t row = ksi_index_find(&ledger->paths, path);
        bool is_new =
            row == KSI_NONE || !ledger->rows.items[row].exists || ledger->rows.items[row].aside;
        if (is_saved && is_new && ksi_profile_mark(p, profile, path) == KSI_NONE)
            return false;
        node = ksi_tree_next_within(world, root, node, is_saved);
    }
    return true;
}

bool ksi_profile_mark_newcomers(ks_profiles *p, ksi_profile *profile)
{
    bool is_marked = mark_unrecorded(p, profile);
    profile->has_newcomers = !is_marked && ks_world_error(p->world)->status == KS_ERROR_MEMORY;
    if (!is_marked && !profile->has_newcomers)
        ksi_profile_lose(profile, ks_world_error(p->world));
    return !profile->has_newcomers;
}

static void open_profile(ks_player *player, ksi_profile *profile)
{
    ks_profiles *p = player->profiles;
    ksi_profile_mark_newcomers(p, profile);
    /* Visiting an object is a few times as quick as capturing it. */
    p->budget -= (int64_t)profile->claim.ledger.rows.count / 4;
    ksi_arena_free(&profile->claim.arena);
    profile->is_fresh = false;
    if (ksi_profile_awaits_capture(profile))
        ksi_profile_note_change(p, profile);
}

static void for_each_fresh(ks_player *player, void (*step)(ks_player *player, ksi_profile *profile))
{
    for (size_t i = 0; i < player->seat_count; i++) {
        if (player->seats[i].profile->is_fresh && !player->seats[i].profile->lost)
            step(player, player->seats[i].profile);
    }
}

void ksi_join_complete(ks_player *player)
{
    ks_profiles *p = player->profiles;
    /* A profile that is lost before it is live takes no other player's changes along. */
    for (size_t i = 0; i < player->seat_count && !player->is_dismissed; i++) {
        if (player->seats[i].profile->state == KSI_PROFILE_APPLYING)
            add_components(player, player->seats[i].profile);
    }
    if (player->is_dismissed)
        return;
    for (size_t i = 0; i < player->seat_count; i++) {
        ksi_profile *profile = player->seats[i].profile;
        profile->is_fresh = profile->state == KSI_PROFILE_APPLYING;
        profile->state = KSI_PROFILE_LIVE;
    }
    player->was_loaded = true;
    for_each_fresh(player, tell_post_loaded);
    for_each_fresh(player, tell_created);
    if (ksi_ok(&player->error))
        tell(player, KS_PROFILE_BEFORE_ALL_LOADED, NULL);
    for_each_fresh(player, open_profile);
    if (player->is_dismissed)
        return;
    ksi_link_remove(&player->join_link);
    p->admitted_count--;
    player->state = KSI_PLAYER_LOADED;
    ksi_receipts_answer(p, &player->waiters, NULL);
    tell(player, KS_PROFILE_AFTER_ALL_LOADED, NULL);
}
