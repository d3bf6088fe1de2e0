/* Marks, and the passes that capture them. */
#include "archive/roster.h"
#include "save/profiles/layout.h"
#include "save/profiles/state.h"
#include "world/objects.h"

ksi_text ksi_profiles_path(ks_profiles *p, uint32_t node)
{
    ksi_out *path = &p->path;
    ksi_out_reset(path);
    size_t size = ksi_tree_path(p->world, node, (char *)path->data, path->capacity);
    if (size >= path->capacity && ksi_out_reserve(path, size + 1))
        ksi_tree_path(p->world, node, (char *)path->data, size + 1);
    path->size = path->failed ? 0 : size;
    return (ksi_text){ path->failed ? "" : (const char *)path->data, path->size };
}

void ksi_profile_note_change(ks_profiles *p, ksi_profile *profile)
{
    if (profile->state != KSI_PROFILE_LIVE)
        return;
    profile->changed = true;
    if (!profile->pass_link.next && !profile->lost) {
        profile->pass_at = ksi_profiles_clock(p) + p->options.pass_seconds;
        ksi_list_push(&p->passes, &profile->pass_link);
    }
    ksi_player_plan_write(ksi_holder_of(profile->holders.next));
}

uint32_t ksi_profile_mark(ks_profiles *p, ksi_profile *profile, ksi_text path)
{
    if (path.size > KSI_MAX_RECORD_PATH_SIZE) {
        ksi_world_fail(p->world, KS_ERROR_LIMIT, "%.200s...: a record's path has at most %d bytes",
                       path.data, KSI_MAX_RECORD_PATH_SIZE);
        return KSI_NONE;
    }
    ksi_ledger *ledger = &profile->claim.ledger;
    uint32_t row = path.size ? ksi_ledger_row_at(ledger, path) : KSI_NONE;
    if (row == KSI_NONE) {
        ksi_profiles_fail_memory(p);
        return KSI_NONE;
    }
    uint32_t aside = ksi_ledger_aside_around(ledger, row);
    if (aside != KSI_NONE) {
        ksi_world_fail(
            p->world, KS_ERROR_DUPLICATE,
            "%.200s is the path of a record that this program cannot load: use another name",
            ksi_ledger_path(ledger, aside).data);
        return KSI_NONE;
    }
    ksi_ledger_queue(ledger, row);
    ksi_profile_note_change(p, profile);
    return row;
}

static bool is_saved(const ks_world *world, uint32_t node)
{
    uint32_t outer = node;
    while (outer != KSI_TOP && !ksi_node_is_transient(world, outer))
        outer = ksi_node_at(world, outer)->outer;
    return node && outer == KSI_TOP;
}

/* A subscription that runs out must not take its account along. */
static bool can_expire(const ks_world *world, const ks_scope *scope, uint32_t node)
{
    return ksi_node_at(world, node)->outer != KSI_TOP &&
           !(scope->component && ks_type_is(ksi_node_shape(world, node)->type, scope->component));
}

/* NULL leaves a message in the world. */
static ksi_snapshot *take_snapshot(ks_profiles *p, const ks_scope *scope, uint32_t node,
                                   void *object)
{
    ks_lifespan lifespan = { 0 };
    const char *field = ksi_lifespan_in(ksi_node_shape(p->world, node), object);
    if (field && can_expire(p->world, scope, node))
        memcpy(&lifespan, field, sizeof lifespan);
    ks_metadata_entry end = { lifespan.pauses ? KSI_EXPIRES_IN_PLAY_KEY : KSI_EXPIRES_KEY,
                              ks_integer(lifespan.end) };
    ks_save_options options = { .filter = p->options.filter,
                                .root = object,
                                .root_only = true,
                                .metadata = &end,
                                .metadata_count = lifespan.end != 0,
                                .limits = p->options.limits };
    if (ks_save_memory(p->world, &p->archive, &options, NULL) != KS_OK)
        return NULL;
    ksi_snapshot *snapshot = ksi_allocate(p->allocator, 1, sizeof *snapshot + p->archive.size);
    if (!snapshot) {
        ksi_profiles_fail_memory(p);
        return NULL;
    }
    snapshot->size = p->archive.size;
    memcpy(snapshot->bytes, p->archive.data, p->archive.size);
    return snapshot;
}

/* To take a missing root for a deletion would wipe the profile. */
static ks_status check_root(ks_profiles *p, ksi_profile *profile)
{
    uint32_t root = ksi_profile_root(p, profile);
    if (is_saved(p->world, root) && ksi_node_locate(p->world, root))
        return KS_OK;
    ksi_world_fail(p->world, KS_ERROR_NOT_FOUND,
                   "%s was destroyed or moved while it was held: use ks_player_leave",
                   profile->name);
    ksi_profile_lose(profile, ks_world_error(p->world));
    return KS_ERROR_NOT_FOUND;
}

static ks_status capture_row(ks_profiles *p, ksi_profile *profile, uint32_t row)
{
    ksi_ledger *ledger = &profile->claim.ledger;
    uint32_t node = ksi_profile_node(p, profile, row);
    void *object = ksi_node_locate(p->world, node);
    ksi_snapshot *snapshot = NULL;
    if (object && is_saved(p->world, node)) {
        p->is_capturing = true;
        snapshot = take_snapshot(p, profile->scope, node, object);
        p->is_capturing = false;
        if (!snapshot)
            return ks_world_error(p->world)->status;
    } else if (check_root(p, profile) == KS_OK) {
        ksi_ledger_queue_inners(ledger, row);
    } else {
        return KS_ERROR_NOT_FOUND;
    }
    ksi_ledger_set(ledger, row, snapshot);
    return KS_OK;
}

static void tell_failure(const ks_profiles *p, ksi_profile *profile, uint32_t row)
{
    ks_error error = *ks_world_error(p->world);
    ksi_profiles_tell(p, (ks_profile_event){ .kind = KS_PROFILE_SAVE_FAILED,
                                             .player = ksi_holder_of(profile->holders.next),
                                             .object = ksi_profile_object(p, profile, row),
                                             .error = &error });
}

bool ksi_profile_capture(ks_profiles *p, ksi_profile *profile, bool heeds_budget)
{
    if (profile->has_newcomers && !profile->lost && !ksi_profile_mark_newcomers(p, profile)) {
        tell_failure(p, profile, 0);
        return false;
    }
    ksi_ledger *ledger = &profile->claim.ledger;
    bool succeeded = true;
    for (uint32_t row = 0; ledger->queued_count && row < ledger->rows.count && !profile->lost;
         row++) {
        if (!ledger->rows.items[row].queued)
            continue;
        if (heeds_budget && p->budget <= 0)
            break;
        p->budget--;
        if (capture_row(p, profile, row) != KS_OK && !profile->lost) {
            succeeded = false;
            tell_failure(p, profile, row);
        }
    }
    if (ledger->queued_count == 0)
        ksi_link_remove(&profile->pass_link);
    ksi_ledger_prune(ledger);
    return succeeded;
}

void ksi_profiles_pass(ks_profiles *p)
{
    while (p->budget > 0 && !ksi_list_is_empty(&p->passes)) {
        ksi_profile *profile = KSI_OWNER(p->passes.next, ksi_profile, pass_link);
        if (profile->pass_at > p->now)
            break;
        bool is_cut_short = (int64_t)profile->claim.ledger.queued_count > p->budget;
        if (!is_cut_short)
            ksi_link_remove(&profile->pass_link);
        if (!ksi_profile_capture(p, profile, is_cut_short))
            ksi_link_remove(&profile->pass_link);
        p->budget--;
    }
}

ks_status ksi_profiles_locate(ks_profiles *p, const void *object, const char *call,
                              ksi_whereabouts *found)
{
    *found = (ksi_whereabouts){ 0 };
    ks_status status = ksi_world_require_node(p->world, object, false, call, &found->node);
    if (status != KS_OK)
        return status;
    found->path = ksi_profiles_path(p, found->node);
    found->profile = ksi_profile_around(p, found->node);
    return found->path.size ? KS_OK : ksi_profiles_fail_memory(p);
}

ks_status ksi_profile_check(const ks_profiles *p, const ksi_profile *profile)
{
    if (!profile || !profile->lost)
        return KS_OK;
    return ksi_world_fail(p->world, profile->lost, "%s is lost to this server: %s", profile->name,
                          ksi_holder_of(profile->holders.next)->error.message);
}

ks_status ks_record_mark(ks_profiles *profiles, const void *object, ks_capture capture)
{
    ksi_whereabouts at;
    ks_status status = ksi_profiles_locate(profiles, object, "ks_record_mark", &at);
    if (status != KS_OK)
        return status;
    if (!at.profile)
        return ksi_world_fail(profiles->world, KS_ERROR_ARGUMENT,
                              "ks_record_mark: %.200s is in no profile", at.path.data);
    uint32_t row = ksi_profile_mark(profiles, at.profile, at.path);
    if (row == KSI_NONE)
        return ks_world_error(profiles->world)->status;
    if (capture != KS_CAPTURE_NOW || at.profile->state != KSI_PROFILE_LIVE || at.profile->lost ||
        profiles->is_capturing || profiles->world->phase != KSI_PHASE_IDLE)
        return ksi_profile_check(profiles, at.profile);
    return capture_row(profiles, at.profile, row);
}
