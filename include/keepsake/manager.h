/* Runs a game's saves and loads from its tick, one at a time, while the game plays on.
 * docs/manager.md is the guide.
 *
 * Every call but ks_manager_confirm belongs on the thread that uses the world, and every callback
 * runs there. A callback may make any call but ks_manager_tick, ks_manager_wait and
 * ks_manager_free. A call that fails leaves its message in ks_world_error. */
#ifndef KEEPSAKE_MANAGER_H
#define KEEPSAKE_MANAGER_H

#include <keepsake/slots.h>

KS_BEGIN_C

typedef struct ks_manager ks_manager;

typedef enum ks_activity {
    KS_ACTIVITY_IDLE,
    KS_ACTIVITY_SAVING,
    KS_ACTIVITY_LOADING
} ks_activity;

typedef enum ks_log_level {
    KS_LOG_INFO,
    KS_LOG_WARNING,
    KS_LOG_ERROR
} ks_log_level;

/* All of it is optional. Its strings are copied; what else it points to must last. */
typedef struct ks_manager_options {
    const char *entry; /* of a slot, for the world; NULL means "world" */
    /* It saves KS_SLOT_DATA, such as settings, and has an `autosave_slot`. If that fails to load,
     * and is neither missing nor damaged, autosaves stop until a save or a load succeeds. */
    bool data;
    ks_save_options save; /* without a root, a baseline or metadata */
    ks_load_options load; /* without an outer, a name or a baseline */

    /* Since the last save or load; 0 for only on request. It needs `allow`, unless for `data`. */
    double autosave_seconds;
    const char *autosave_slot; /* NULL means KS_AUTOSAVE, the rotation */
    bool autosave_deltas;      /* write only what has changed; it needs an `autosave_slot` */

    double tick_seconds;          /* of a tick to spend on the world's values: 0.002 */
    uint32_t chunk_count;         /* participants that a load applies in a tick: 32 */
    double timeout_seconds;       /* to wait for a participant: 60, or KS_NO_TIMEOUT */
    double level_timeout_seconds; /* and for a level: the same */
    /* Use the slots in the tick, and not on a worker, as is done anyway unless the allocators of
     * the world, the slots and the store are all thread-safe. */
    bool slots_in_tick;

    void *context;
    /* Seconds since any moment, never going back. NULL asks the system. */
    double (*clock)(void *context);
    /* Calls ks_manager_collect for each participant that is not registered. It runs again in each
     * tick that has business with participants, so their contexts need last only for the tick. */
    void (*collect)(void *context, ks_manager *manager);
    /* Whether the game can be saved, or loaded, just now. Refuse saves while no game is under way,
     * or autosaves of an empty world replace the player's. It must not call the manager. */
    bool (*allow)(void *context, ks_activity activity);
    /* Completes the details of a save, in the tick whose state it holds. They are copied as soon as
     * it returns. */
    void (*describe)(void *context, ks_slot_details *details);
    /* A save belongs to another level: open that, now or later, and call ks_manager_set_level.
     * Returns false if it cannot. Without this callback the level is only a label. */
    bool (*open_level)(void *context, ks_manager *manager, const ks_slot_details *details);
    void (*log)(void *context, ks_log_level level, const char *line);
    KS_RESERVED(8);
} ks_manager_options;

/* `world` and `slots` must outlive the result, which is NULL on failure. A world has one manager,
 * whose memory comes from its allocator; slots may serve several. `options` may be NULL. */
KS_API ks_manager *ks_manager_new(ks_world *world, ks_slots *slots,
                                  const ks_manager_options *options);

/* Ends the operation first, with its callbacks: a save that has begun to capture is written, and
 * anything else is cancelled. So to save on quitting, call ks_manager_wait first. Accepts NULL. */
KS_API void ks_manager_free(ks_manager *manager);

/* Call it once a tick, at a point where the game's state is whole. All the work is done here. */
KS_API void ks_manager_tick(ks_manager *manager);

/* Ticks, with no budget, until the manager is idle and no autosave that was asked for can begin.
 * Returns the first failure among the operations that it ended, or KS_ERROR_BUSY if such an
 * autosave is still waiting. The game does not run meanwhile, so what waits for its next tick times
 * out. */
KS_API ks_status ks_manager_wait(ks_manager *manager);

KS_API ks_activity ks_manager_activity(const ks_manager *manager);

/* Whether the manager is idle, the world is not busy, and the game allows it. */
KS_API bool ks_manager_can(const ks_manager *manager, ks_activity activity);

/* The level that is open, which saves record. NULL or "" for none. Copied. */
KS_API ks_status ks_manager_set_level(ks_manager *manager, const char *level);

/* Operations. */

typedef struct ks_failure {
    const char *name; /* of the participant, or the slot */
    ks_error error;
} ks_failure;

typedef struct ks_manager_report {
    ks_error error; /* the first failure that decided the outcome */
    ks_activity activity;
    const char *slot; /* empty if a stand-in such as KS_AUTOSAVE came to none */
    bool is_autosave;
    bool is_delta;
    /* The load opened a level or replaced the world. After a failed one that did, there are no
     * autosaves until a save or a load succeeds. */
    bool changed_game;
    double seconds; /* that it took */

    size_t collected_count; /* participants, registered or collected, that were asked */
    size_t declined_count;
    size_t duplicate_count; /* skipped: the name was taken */
    size_t invalid_count;   /* skipped: no name, no such object, or a model that is no KS_TYPE */
    size_t timeout_count;
    size_t missing_count; /* told that the save has no record of them */
    /* Records that none applied; in a save, rebuilt ones that none filled. */
    size_t unclaimed_count;

    size_t spawned_count; /* objects */
    size_t found_count;
    size_t migration_count; /* migrations that ran */
    size_t fallback_count;  /* versions that had none, and damaged generations passed over */

    const ks_failure *failures; /* every one, with those that were only skipped */
    size_t failure_count;
    ks_slot_outcome outcome;
    ks_slot_details details; /* those that it wrote or read; a load gives no thumbnail */
    ks_report archive;       /* the notes and counts of the world's save or load; do not free it */
} ks_manager_report;

/* All of it is optional, and its strings are copied. */
typedef struct ks_request {
    /* Only one part: the record of the participant with this name, or else the object at this path
     * and all inside it. No other participant, level or details are involved. To KS_AUTOSAVE or
     * KS_QUICK_SAVE it can only be staged. */
    const char *part;
    const char *entry; /* NULL means "parts/" and the part, or else the manager's entry */

    /* Saves; see ks_slot_save_options. */
    const char *title;
    ks_flush flush;
    bool replace;
    bool data;

    /* Loads; see ks_slot_load_options. */
    uint64_t generation;
    bool allow_loss;

    /* Runs exactly once if the request is accepted, and never within that call. The manager is
     * idle by then. */
    void (*done)(void *context, const ks_manager_report *report);
    void *context;
    KS_RESERVED(8);
} ks_request;

/* Each begins an operation, or fails with KS_ERROR_BUSY unless ks_manager_can. `slot` may be
 * KS_AUTOSAVE or KS_QUICK_SAVE, and KS_LAST_SAVE is Continue. `request` may be NULL. */
KS_API ks_status ks_manager_save(ks_manager *manager, const char *slot, const ks_request *request);
KS_API ks_status ks_manager_load(ks_manager *manager, const char *slot, const ks_request *request);

/* Asks for an autosave as soon as one can begin. Requests that come before then make one. */
KS_API void ks_manager_autosave(ks_manager *manager);

/* The operation ends in a later tick, with KS_ERROR_CANCELLED unless it was too late: the slot is
 * being written, or the world has been replaced. Participants are then applied, but not waited
 * for. Does nothing when idle. */
KS_API void ks_manager_cancel(ks_manager *manager);

/* Of the operation that ended last, until the next one ends; NULL before the first. */
KS_API const ks_manager_report *ks_manager_last_report(const ks_manager *manager);

/* Writes that report as text, replacing the file atomically. */
KS_API ks_status ks_manager_write_report(const ks_manager *manager, const char *path);

/* Listeners. */

/* A save goes through the first three, and a load through the rest and PREPARING. */
typedef enum ks_stage {
    KS_STAGE_PREPARING,
    KS_STAGE_CAPTURING,
    KS_STAGE_WRITING,
    KS_STAGE_READING,
    KS_STAGE_OPENING_LEVEL,
    KS_STAGE_RESTORING,
    KS_STAGE_APPLYING
} ks_stage;

typedef enum ks_event_kind {
    KS_EVENT_BEGIN,
    KS_EVENT_STAGE,       /* another has begun */
    KS_EVENT_PARTICIPANT, /* one has answered, or timed out */
    KS_EVENT_CHUNK,       /* a tick's share of the world, or of the participants, is done */
    KS_EVENT_END
} ks_event_kind;

typedef struct ks_event {
    ks_event_kind kind;
    ks_activity activity;
    ks_stage stage;
    double progress;                 /* from 0 to 1, and never falling */
    const char *participant;         /* with KS_EVENT_PARTICIPANT */
    const ks_manager_report *report; /* with KS_EVENT_END */
} ks_event;

typedef void ks_listener(void *context, const ks_event *event);

/* It hears of every operation, in the order of these calls, until it is taken off. */
KS_API ks_status ks_manager_listen(ks_manager *manager, ks_listener *listener, void *context);
KS_API void ks_manager_unlisten(ks_manager *manager, ks_listener *listener, void *context);

/* Participants. The world's objects are saved without any. Make one of what has to be waited for,
 * keeps its state outside the world, or must hear of a load in a certain order. */

typedef enum ks_reply {
    KS_REPLY_READY,
    KS_REPLY_WAIT,    /* the answer will come from `poll`, or through ks_manager_confirm */
    KS_REPLY_DECLINE, /* from `prepare` or its `poll`: make no more calls in this operation */
    KS_REPLY_FAIL
} ks_reply;

/* What a participant's callback is told. It lasts for the call. */
typedef struct ks_turn {
    ks_manager *manager;
    ks_activity activity;
    const char *name;
    void *context;
    void *object; /* where its object is now, or NULL */
    /* Its model, for `fill`, `apply` and the polls after that; NULL if a load has none. This is an
     * object of the world: it keeps what its KS(owned) fields point to, so copy those. */
    void *record;
    bool has_record;    /* the save held its part; in `fill`, the record is as it was left */
    uint64_t ticket;    /* for ks_manager_confirm, after KS_REPLY_WAIT */
    ks_status status;   /* for `finish`: the outcome of the operation */
    const char *reason; /* to be set with KS_REPLY_FAIL; copied as soon as the callback returns */
} ks_turn;

/* A callback that is NULL answers KS_REPLY_READY. */
typedef struct ks_participant {
    /* Of its record, and unique: an object's name. NULL means its object's path. */
    const char *name;
    /* The object of the world that it speaks for, or NULL. It is known by its path from then on,
     * and the participant takes no part while nothing is there. Its fields are saved as any
     * object's are, whatever the participant answers. */
    void *object;
    const ks_type *model; /* a KS_TYPE for its record; NULL if its object's fields are its part */
    /* Its record is kept while it is absent or declines. Any other is rebuilt by each save. */
    bool persistent;
    bool global;            /* it belongs to the game as a whole, and goes before all that do not */
    int32_t priority;       /* higher goes first; equals go in the order of their arrival */
    double timeout_seconds; /* for each answer: the manager's, or KS_NO_TIMEOUT */

    void *context;
    /* A save or a load is coming, and a failure here leaves the slot and the game as they are. */
    ks_reply (*prepare)(ks_turn *turn);
    /* After KS_REPLY_WAIT, once a tick. Without it, only ks_manager_confirm ends the wait. */
    ks_reply (*poll)(ks_turn *turn);
    /* Saves: bring its part up to date. All do so in the tick whose state the save holds, so none
     * may wait. */
    ks_reply (*fill)(ks_turn *turn);
    /* Loads: the world has been replaced. Lower priorities wait for the answer. After a failure
     * the others are still applied. */
    ks_reply (*apply)(ks_turn *turn);
    /* Follows every `prepare` that did not decline, if the participant is still there. */
    void (*finish)(ks_turn *turn);
    KS_RESERVED(8);
} ks_participant;

/* Copies `participant`, which takes part until it is removed; in a running operation too. */
KS_API ks_status ks_manager_register(ks_manager *manager, const ks_participant *participant);
/* It gets no more calls. This also serves for one that was collected in this tick. */
KS_API void ks_manager_unregister(ks_manager *manager, const char *name);

/* Only during `collect`. One that is a duplicate or invalid is skipped, and reported. */
KS_API void ks_manager_collect(ks_manager *manager, const ks_participant *participant);

/* Ends a wait: with a `failure`, as KS_REPLY_FAIL. Returns false, and does nothing, if the
 * operation is over or the ticket has been used. Any thread, while the manager exists. */
KS_API bool ks_manager_confirm(ks_manager *manager, uint64_t ticket, const char *failure);

/* Call one registered participant's `fill` or `apply` at once, beside any operation, and touch no
 * slot: for a player who leaves between saves, or joins after a load. It needs a model, and may not
 * wait. */
KS_API ks_status ks_manager_fill(ks_manager *manager, const char *name);
KS_API ks_status ks_manager_apply(ks_manager *manager, const char *name);

/* The record of that name, or NULL. ks_destroy drops it. */
KS_API void *ks_manager_record(ks_manager *manager, const char *name);

KS_END_C

#endif
