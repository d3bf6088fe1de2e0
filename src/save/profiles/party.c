/* Decides when a batch is cut, and whose changes go in it. */
#include "save/profiles/state.h"

enum {
    /* Hooks that go on marking each other's objects are left for the next batch. */
    MAX_CAPTURE_ROUND_COUNT = 8,
    /* About as many can be gathered in the time of one capture. */
    PLAYERS_PER_CAPTURE = 32
};

/* A tick with time to spare cuts a batch this far into its interval, which spreads them out. */
#define EARLY_SHARE 0.75

void ksi_player_plan_write(ks_player *player)
{
    ks_profiles *p = player->profiles;
    if (player->write_link.next || player->state == KSI_PLAYER_GONE)
        return;
    player->write_at = ksi_profiles_clock(p) + p->options.write_seconds;
    ksi_list_push(&p->due, &player->write_link);
}

void ksi_players_tie(ks_player *player, ks_player *other)
{
    const ks_player *tied = player;
    do {
        if (tied == other)
            return;
        tied = tied->next_tied;
    } while (tied != player);
    ks_player *next = player->next_tied;
    player->next_tied = other->next_tied;
    other->next_tied = next;
}

static void invite(ks_player *player, ks_player **last)
{
    if (player->party == player->profiles->party_count)
        return;
    player->party = player->profiles->party_count;
    player->next_in_party = NULL;
    *last = (*last)->next_in_party = player;
}

static void bring_profile(ksi_party *party, ks_player *player, ksi_profile *profile,
                          ks_player **last)
{
    if (!profile || profile->state != KSI_PROFILE_LIVE)
        return;
    party->is_blocked |= profile->writing;
    if (profile->lost && !party->loss)
        party->loss = &player->error;
    if (!profile->changed || profile->party == player->party)
        return;
    profile->party = player->party;
    profile->next_in_party = party->profiles;
    party->profiles = profile;
    for (ksi_link *link = profile->holders.next; link != &profile->holders; link = link->next)
        invite(ksi_holder_of(link), last);
}

static ksi_party gather(ks_player *first)
{
    ksi_party party = { .players = first };
    first->party = ++first->profiles->party_count;
    first->next_in_party = NULL;
    ks_player *last = first;
    for (ks_player *player = first; player; player = player->next_in_party) {
        invite(player->next_tied, &last);
        for (size_t i = 0; i < player->seat_count; i++)
            bring_profile(&party, player, player->seats[i].profile, &last);
    }
    return party;
}

static bool has_queued(const ksi_party *party)
{
    const ksi_profile *profile = party->profiles;
    while (profile && !ksi_profile_awaits_capture(profile))
        profile = profile->next_in_party;
    return profile != NULL;
}

/* Hooks may mark and tie, so the party is gathered again after each round. */
static bool gather_and_capture(ks_player *first, ksi_party *party)
{
    *party = gather(first);
    for (int round = 0; round < MAX_CAPTURE_ROUND_COUNT; round++) {
        if (party->loss || party->is_blocked || !has_queued(party))
            break;
        bool captured = true;
        for (ksi_profile *profile = party->profiles; profile; profile = profile->next_in_party)
            captured &= ksi_profile_capture(first->profiles, profile, false);
        *party = gather(first);
        if (!captured && !party->loss)
            return false;
    }
    return true;
}

/* Those who are leaving keep their place in the queue, or get one if they were to try later. */
static void disband(ks_profiles *p, const ksi_party *party)
{
    for (ks_player *player = party->players; player; player = player->next_in_party) {
        p->budget--;
        player->next_tied = player;
        ksi_link_remove(&player->write_link);
        if (player->state == KSI_PLAYER_LEAVING)
            ksi_player_hurry(player);
        else
            ksi_link_remove(&player->hurry_link);
    }
    for (ksi_profile *profile = party->profiles; profile; profile = profile->next_in_party) {
        profile->changed = false;
        if (profile->claim.ledger.queued_count > 0 && !profile->lost)
            ksi_profile_note_change(p, profile);
    }
}

/* Receipts that no batch has taken are answered last of all, once the party is in order. */
static void answer_receipts(const ks_profiles *p, const ksi_party *party, const ks_error *error)
{
    for (ks_player *player = party->players; player; player = player->next_in_party) {
        player->answerable = player->receipts;
        player->receipts = (ksi_receipts){ 0 };
    }
    for (ks_player *player = party->players; player; player = player->next_in_party)
        ksi_receipts_answer(p, &player->answerable, error);
}

static void condemn(ks_profiles *p, const ksi_party *party)
{
    const ks_error loss = *party->loss;
    for (ksi_profile *profile = party->profiles; profile; profile = profile->next_in_party)
        ksi_profile_lose(profile, &loss);
    disband(p, party);
    answer_receipts(p, party, &loss);
}

static bool cut(ks_profiles *p, const ksi_party *party)
{
    if (party->profiles && !ksi_batch_cut(p, party)) {
        ks_error error = { 0 };
        ksi_fail_memory(&error);
        ksi_profiles_tell(p, (ks_profile_event){ .kind = KS_PROFILE_SAVE_FAILED,
                                                 .player = party->players,
                                                 .error = &error });
        return false;
    }
    disband(p, party);
    answer_receipts(p, party, NULL);
    return true;
}

/* Where no batch was cut, callbacks have run, and may have marked, tied or committed once more. */
static bool is_done(const ks_player *player, bool has_batch)
{
    bool is_changed = false;
    for (size_t i = 0; !has_batch && i < player->seat_count; i++) {
        const ksi_profile *profile = player->seats[i].profile;
        is_changed |= profile && profile->changed;
    }
    return player->was_warned && !is_changed && player->next_tied == player &&
           player->receipts.count == 0;
}

/* All wait together, or each would gather the whole party again, only to learn the same. */
static void block(ks_profiles *p, const ksi_party *party)
{
    int64_t count = 0;
    for (ks_player *player = party->players; player; player = player->next_in_party, count++) {
        bool is_pending = player->write_link.next || player->hurry_link.next;
        if (player == party->players ||
            (is_pending && (player->state != KSI_PLAYER_LEAVING || player->was_warned))) {
            ksi_link_remove(&player->write_link);
            ksi_list_push(&p->blocked, &player->hurry_link);
        }
    }
    p->budget -= count / PLAYERS_PER_CAPTURE;
}

static void settle(ks_player *player)
{
    ks_profiles *p = player->profiles;
    if (player->state == KSI_PLAYER_LEAVING)
        ksi_player_warn(player);
    ksi_party party;
    bool is_captured = gather_and_capture(player, &party);
    ksi_link_remove(&player->write_link);
    ksi_link_remove(&player->hurry_link);
    if (party.is_blocked && !party.loss) {
        block(p, &party);
        return;
    }
    if (party.loss) {
        condemn(p, &party);
    } else if (!is_captured || !cut(p, &party)) {
        ksi_player_plan_write(player);
        return;
    }
    if (is_done(player, party.profiles && !party.loss))
        ksi_player_depart(player);
    else if (player->state == KSI_PLAYER_LEAVING)
        ksi_player_hurry(player);
}

/* A player with more to capture than the tick allows keeps its place, and goes on in the next. */
static void settle_within_budget(ks_player *player)
{
    ks_profiles *p = player->profiles;
    if (player->state == KSI_PLAYER_LEAVING)
        ksi_player_warn(player);
    for (size_t i = 0; i < player->seat_count; i++) {
        ksi_profile *profile = player->seats[i].profile;
        if (profile && profile->changed && !profile->lost &&
            (int64_t)profile->claim.ledger.queued_count > p->budget &&
            ksi_profile_capture(p, profile, true) && p->budget <= 0)
            return;
    }
    settle(player);
}

static ks_player *first_due(const ks_profiles *p, double until)
{
    ks_player *first =
        ksi_list_is_empty(&p->due) ? NULL : KSI_OWNER(p->due.next, ks_player, write_link);
    return first && first->write_at <= until ? first : NULL;
}

void ksi_parties_settle(ks_profiles *p)
{
    for (ks_player *player; (player = first_due(p, p->now));)
        settle(player);
    /* A run of batches that are due must not hold up all commits and logouts. */
    const int64_t least_budget = p->options.capture_count / 4 + 1;
    if (p->budget < least_budget && !ksi_list_is_empty(&p->urgent))
        p->budget = least_budget;

    /* Those who are hurried meanwhile wait for the next tick. */
    ksi_link urgent;
    ksi_list_init(&urgent);
    ksi_list_append(&urgent, &p->urgent);
    while (p->budget > 0 && !ksi_list_is_empty(&urgent))
        settle_within_budget(KSI_OWNER(urgent.next, ks_player, hurry_link));
    ksi_list_append(&urgent, &p->urgent);
    ksi_list_append(&p->urgent, &urgent);

    const double soon = p->now + (1 - EARLY_SHARE) * p->options.write_seconds;
    for (ks_player *player; p->budget > 0 && (player = first_due(p, soon));)
        settle_within_budget(player);
}
