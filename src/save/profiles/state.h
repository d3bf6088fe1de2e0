/* What the game's thread keeps. Three rules hold it together:
 *
 * 1. A profile is in at most one batch at a time, so batches need no order among themselves, and a
 *    store that is down costs at most one batch and one snapshot for each record.
 * 2. A batch takes all the changes of a party: players who are tied, or who hold a changed profile
 *    together. It is cut within a tick, so it is a state that the game really had.
 * 3. A profile whose batch was refused is lost: memory is ahead of the store for good. A party that
 *    holds a lost profile writes nothing, and loses its other changed profiles too. */
#ifndef KSI_SAVE_PROFILES_STATE_H
#define KSI_SAVE_PROFILES_STATE_H

#include "save/profiles/workers.h"
#include "world/world.h"

typedef enum ksi_profile_state {
    KSI_PROFILE_FETCHING, /* its claim is a worker's */
    KSI_PROFILE_APPLYING,
    KSI_PROFILE_LIVE,
    KSI_PROFILE_CLOSING /* it has no holders and no objects, and its lease is to be released */
} ksi_profile_state;

typedef struct ksi_profile {
    ksi_claim claim;
    const ks_scope *scope;
    const char *name; /* of its root */
    ksi_name key;     /* the same, as the world has it */
    uint32_t root;    /* where ksi_profile_root last found it */
    struct ksi_profile *next_alike;
    ksi_profile_state state;
    ksi_link holders;       /* seats */
    ks_player *last_holder; /* who waits for it to close */
    ks_status lost;
    bool has_root;
    bool has_newcomers; /* that its join lacked the memory to mark */
    bool is_fresh;      /* it has just become live */
    bool changed;       /* since its last batch was cut */
    bool writing;       /* that batch has not come back */
    bool renewing;      /* `lease_job` has not */

    uint32_t *ranks; /* by row: the group in which it is applied */
    uint32_t rank;
    size_t next_arrival;

    ksi_link pass_link;
    double pass_at;
    ksi_link renewal_link;
    double renew_at;
    ksi_job lease_job;
    ksi_claim *lease_job_claim;

    uint64_t party; /* the last that it was in */
    struct ksi_profile *next_in_party;
} ksi_profile;

/* A player's place among the holders of one profile. */
typedef struct ksi_seat {
    ksi_link link;
    ks_player *player;
    ksi_profile *profile; /* NULL until it is taken */
    const ks_scope *scope;
    const char *name; /* the scope's, a colon and the id */
} ksi_seat;

typedef enum ksi_player_state {
    KSI_PLAYER_WAITING,
    KSI_PLAYER_FETCHING,
    KSI_PLAYER_APPLYING,
    KSI_PLAYER_LOADED,
    KSI_PLAYER_LEAVING,
    KSI_PLAYER_GONE /* but for the answers that it waits for */
} ksi_player_state;

typedef KSI_ARRAY(ksi_receipt) ksi_receipts;

struct ks_player {
    ks_profiles *profiles;
    void *context;
    ksi_player_state state;
    bool is_dismissed;
    bool was_loaded;
    bool was_warned; /* with KS_PROFILE_LEAVING */
    ksi_link link;   /* among all players */

    ksi_link join_link;
    double join_deadline;
    double retry_at;
    ksi_receipts waiters; /* for it to load */

    ksi_link write_link; /* among the due */
    double write_at;
    ksi_link hurry_link;     /* among the urgent or the blocked */
    ksi_receipts receipts;   /* for its next batch */
    ksi_receipts answerable; /* while a party that needs no batch is being answered */
    size_t awaited_count;    /* receipts in jobs, and closing profiles */
    ks_player *next_tied;    /* a ring */
    uint64_t party;
    ks_player *next_in_party;

    ks_error error; /* why it has to leave */
    size_t seat_count;
    ksi_seat seats[];
};

struct ks_profiles {
    ks_world *world;
    ks_profiles_options options; /* resolved */
    ksi_backend backend;
    ksi_workers workers;
    const ks_allocator *allocator;
    uint32_t group_count;

    double now;          /* as the tick began */
    double store_offset; /* from that to the store's clock, in seconds */
    int64_t budget;      /* of captures in this tick */
    bool is_ticking;
    bool is_capturing;
    bool is_closing;
    ks_error closing_error;

    ksi_profile **buckets; /* by `key` */
    size_t bucket_count;
    size_t profile_count;
    ksi_link passes;   /* profiles with queued marks, by `pass_at` */
    ksi_link renewals; /* idle profiles, by `renew_at` */

    ksi_link players;
    size_t player_count;
    ksi_link waiting;      /* to be admitted */
    ksi_link retrying;     /* by `retry_at` */
    ksi_link applying;     /* in the order of their answers */
    size_t admitted_count; /* fetching or applying */
    ksi_link due;          /* with changes, by `write_at` */
    ksi_link urgent;       /* to be settled at once */
    ksi_link blocked;      /* the same, after some batch has come back */
    uint64_t party_count;
    size_t kept_move_count; /* when the world last forgot some */

    ksi_link outbox;
    ksi_link held;   /* batches that wait for a renewal of one of their leases */
    ksi_link parked; /* writes that wait for the store to come back */
    uint64_t job_count;
    bool is_down;
    bool refuses_writes;
    ks_error outage; /* the latest sign of that */
    double probe_at;
    double probe_delay;

    ksi_out path; /* scratch, which no callback of the game may come between uses of */
    ks_buffer archive;
};

static inline ksi_profile *ksi_profile_of(ksi_claim *claim)
{
    return KSI_OWNER(claim, ksi_profile, claim);
}

static inline bool ksi_profile_awaits_capture(const ksi_profile *profile)
{
    return profile->claim.ledger.queued_count > 0 || profile->has_newcomers;
}

static inline ks_player *ksi_holder_of(ksi_link *link)
{
    return KSI_OWNER(link, ksi_seat, link)->player;
}

static inline void ksi_profiles_tell(const ks_profiles *p, ks_profile_event event)
{
    if (p->options.listener)
        p->options.listener(p->options.context, &event);
}

static inline ks_status ksi_profiles_fail_memory(const ks_profiles *p)
{
    return ksi_world_fail(p->world, KS_ERROR_MEMORY, "out of memory");
}

/* profiles.c */

/* In seconds. It stands still during a tick. */
double ksi_profiles_clock(const ks_profiles *p);

/* profile.c */

/* The profile that a node lies in, or NULL. */
ksi_profile *ksi_profile_around(const ks_profiles *p, uint32_t node);
/* The profile of a seat: the one that there is, or NULL; or a new one, or NULL without memory. */
ksi_profile *ksi_profile_for(const ks_profiles *p, const ksi_seat *seat);
ksi_profile *ksi_profile_new(ks_profiles *p, const ksi_seat *seat);
/* The live node of its root, or of one of its rows; or 0. */
uint32_t ksi_profile_root(const ks_profiles *p, ksi_profile *profile);
uint32_t ksi_profile_node(const ks_profiles *p, ksi_profile *profile, uint32_t row);
/* The object of such a node, or NULL. */
void *ksi_profile_object(const ks_profiles *p, ksi_profile *profile, uint32_t row);
void ksi_seat_take(ksi_seat *seat, ksi_profile *profile);
/* The last holder closes the profile. */
void ksi_seat_vacate(ksi_seat *seat);
/* Dismisses its holders. */
void ksi_profile_lose(ksi_profile *profile, const ks_error *error);
/* If it is closing and no job of its own is away: releases its lease, or else frees it. */
void ksi_profile_resume(ks_profiles *p, ksi_profile *profile);
void ksi_profile_plan_renewal(ks_profiles *p, ksi_profile *profile, double written_at);
void ksi_profiles_renew(ks_profiles *p);

/* dispatch.c */

/* NULL when out of memory. */
ksi_job *ksi_job_new(ks_profiles *p, ksi_job_kind kind, size_t claim_count);
void ksi_job_free(const ks_profiles *p, ksi_job *job);
void ksi_job_submit(ks_profiles *p, ksi_job *job);
void ksi_jobs_collect(ks_profiles *p);
/* While the store is down, says whether it is time to try it again; and does, if a write waits. */
bool ksi_jobs_probe(ks_profiles *p);
void ksi_jobs_flush(ks_profiles *p);
/* Fails every job. The workers are stopped for good. */
void ksi_jobs_abandon(ks_profiles *p, const ks_error *error);

/* players.c */

/* Makes it leave. `error` may be NULL, and only the first is kept. */
void ksi_player_dismiss(ks_player *player, const ks_error *error);
/* Has it settled without waiting for the interval. */
void ksi_player_hurry(ks_player *player);
/* Calls each back, and empties the list. */
void ksi_receipts_answer(const ks_profiles *p, ksi_receipts *receipts, const ks_error *error);
void ksi_player_warn(ks_player *player);
/* Once nothing of it is left to capture. */
void ksi_player_depart(ks_player *player);
/* One of the things that it waits for has happened. It may be freed. */
void ksi_player_release(ks_player *player);

/* join.c, apply.c and complete.c */

void ksi_joins_admit(ks_profiles *p, bool probes);
void ksi_join_answer(ks_profiles *p, ksi_job *job);
void ksi_joins_apply(ks_profiles *p);
/* The next to apply, which stays so until `next_arrival` is raised; NULL after the last. */
const ksi_arrival *ksi_profile_next_arrival(const ks_profiles *p, ksi_profile *profile);
void ksi_join_complete(ks_player *player);
/* Marks the objects that have no record: new components, and what hooks and migrations made. False
 * without memory, and the next capture tries again. Any other failure loses the profile. */
bool ksi_profile_mark_newcomers(ks_profiles *p, ksi_profile *profile);
/* Its root, or the first object directly inside that, that is a `type`. Accepts NULL. */
void *ksi_profile_part(const ks_profiles *p, ksi_profile *profile, const ks_type *type);

/* marks.c */

typedef struct ksi_whereabouts {
    uint32_t node;
    ksi_text path;        /* in `p->path` */
    ksi_profile *profile; /* NULL if it is in none */
} ksi_whereabouts;

/* Both leave a message in the world when they fail. The second fails if the profile is lost. */
ks_status ksi_profiles_locate(ks_profiles *p, const void *object, const char *call,
                              ksi_whereabouts *found);
ks_status ksi_profile_check(const ks_profiles *p, const ksi_profile *profile);
/* The path of a live node, in `p->path`; empty when out of memory. */
ksi_text ksi_profiles_path(ks_profiles *p, uint32_t node);
/* Queues the record at `path`, and returns its row. KSI_NONE leaves a message in the world. */
uint32_t ksi_profile_mark(ks_profiles *p, ksi_profile *profile, ksi_text path);
/* Plans a pass and a batch for what was queued in its ledger. */
void ksi_profile_note_change(ks_profiles *p, ksi_profile *profile);
/* Goes once through the queued records, or as far as the budget lasts. False if one failed, of
 * which the game has been told. */
bool ksi_profile_capture(ks_profiles *p, ksi_profile *profile, bool heeds_budget);
void ksi_profiles_pass(ks_profiles *p);

/* party.c and batch.c */

typedef struct ksi_party {
    ks_player *players;    /* through `next_in_party` */
    ksi_profile *profiles; /* the changed ones, likewise */
    const ks_error *loss;  /* if a player has lost a profile */
    bool is_blocked;       /* a batch that came before has not come back */
} ksi_party;

/* Has it settled within the interval. */
void ksi_player_plan_write(ks_player *player);
void ksi_players_tie(ks_player *player, ks_player *other);
/* Settles the players whose time has come. */
void ksi_parties_settle(ks_profiles *p);
/* Takes over the party's snapshots and receipts. False, with nothing changed, without memory. */
bool ksi_batch_cut(ks_profiles *p, const ksi_party *party);
void ksi_batch_answer(ks_profiles *p, ksi_job *job);

/* lifespan.c */

/* The object's lifespan, which may be unaligned; or NULL. */
char *ksi_lifespan_in(const ksi_shape *shape, void *object);
/* Keeps what is left of one that goes to another profile. Either may be NULL. */
void ksi_lifespan_move(char *field, const ksi_profile *from, const ksi_profile *to);

#endif
