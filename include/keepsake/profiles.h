/* Player persistence for game servers. docs/servers.md is the guide.
 *
 * A profile is what one scope keeps under one id. In the world it is an object at the top, called
 * "character:42", with all inside it. In the store each of those objects is a record, and a lease
 * lets one server at a time write them. A player is the profiles that were joined together.
 *
 * Make every call but ks_profiles_work on the thread that uses the world. None but that one and
 * ks_profiles_close waits for the store. A failed call leaves its message in ks_world_error.
 * Callbacks run on the same thread, and may make any call but those two and ks_profiles_tick. */
#ifndef KEEPSAKE_PROFILES_H
#define KEEPSAKE_PROFILES_H

#include <keepsake/archive.h>
#include <keepsake/store.h>

KS_BEGIN_C

#define KS_MAX_PROFILE_ID_SIZE 256

typedef struct ks_profiles ks_profiles;
typedef struct ks_player ks_player;

typedef struct ks_scope {
    const char *name;    /* "character", "account", "guild": 1 to 64 letters, digits or '_' */
    const ks_type *root; /* of the object that stands for a profile */
    /* A base, or NULL. Each object type that derives from it, and has none that derives from it in
     * turn, is a component of this scope: a profile that lacks one gets it, named after its type.
     */
    const ks_type *component;
    bool shared; /* players on one server may hold the same profile, as with an account */
    KS_RESERVED(2);
} ks_scope;

typedef enum ks_profile_event_kind {
    /* A join, in this order. */
    KS_PROFILE_RECORD_LOADED,      /* `object` has its values; later records are not there yet */
    KS_PROFILE_VERSION_CHANGED,    /* and it was saved at `old_version`; it will be saved anew */
    KS_PROFILE_RECORD_POST_LOADED, /* for each `object` again, once all are there */
    KS_PROFILE_CREATED,            /* `object` is the root of a profile that had no records */
    KS_PROFILE_BEFORE_ALL_LOADED,  /* objects that are spawned up to here need no mark */
    KS_PROFILE_AFTER_ALL_LOADED,
    /* Each comes once for every player, with an `error` if the join failed or a lease was lost. */
    KS_PROFILE_LEAVING, /* its objects are about to go: mark what is left, and drop pointers */
    KS_PROFILE_LEFT,    /* without an error all was written; the player is freed after this */
    /* `object`, or with NULL a batch, could not be captured. Nothing of the batch is written until
     * it can be, and that is tried again at each interval. */
    KS_PROFILE_SAVE_FAILED,
    /* These have no player. Meanwhile joins wait, and writes are retried. A worker that is out of
     * memory counts as a store that is down. */
    KS_PROFILE_STORE_DOWN,
    KS_PROFILE_STORE_UP
} ks_profile_event_kind;

/* It lasts only for the call. */
typedef struct ks_profile_event {
    ks_profile_event_kind kind;
    ks_player *player;
    void *object;
    uint32_t old_version;
    const ks_report *report; /* of the load, with RECORD_LOADED and VERSION_CHANGED */
    const ks_error *error;   /* NULL unless something failed */
} ks_profile_event;

/* What the pointers lead to must outlive the ks_profiles. Zero means the default. */
typedef struct ks_profiles_options {
    const ks_scope *scopes;
    size_t scope_count;
    /* The order in which a profile's records are applied: those of no listed type, such as
     * components, and then each type with what derives from it. An outer always comes before what
     * is inside it. Ends with NULL. */
    const ks_type *const *groups;

    void (*listener)(void *context, const ks_profile_event *event);
    double (*clock)(void *context); /* steady seconds, for intervals; never for leases */
    void *context;

    /* The most objects that the players will have together. The world makes room for them now, at
     * about 60 bytes each, rather than in a long tick whenever their number has doubled. */
    size_t object_count;
    uint32_t apply_count;   /* records that one tick loads: 32 */
    uint32_t capture_count; /* records after which a tick puts off what can wait: 128 */
    double pass_seconds;    /* from a queued mark to its capture: 2 */
    double write_seconds;   /* the longest from a mark to its batch being sent: 10 */
    double lease_seconds;   /* how long a dead server keeps its profiles: 30 */
    double join_seconds;    /* how long a join waits for the store or for a lease: 60 */

    const char *server_name; /* noted in leases, for people to read; UTF-8 */
    /* How records and leases are written: MessagePack, or with &ks_encoding_json as JSON. */
    const ks_encoding *encoding;
    ks_filter filter;
    bool allow_loss;
    ks_limits limits; /* for each record */

    uint32_t thread_count;  /* that talk to the store: 2 */
    bool no_threads;        /* start none: the game calls ks_profiles_work */
    ks_allocator allocator; /* must be thread_safe, unless one thread makes every call */
    KS_RESERVED(8);
} ks_profiles_options;

/* The world and the store must outlive it. It does not touch the store yet. NULL on failure. */
KS_API ks_profiles *ks_profiles_open(ks_world *world, ks_store *store,
                                     const ks_profiles_options *options);

/* Has every player leave, waits up to `seconds`, or KS_NO_TIMEOUT, for the store to take it all,
 * and frees `profiles`. A call to the store that is under way is waited for. Fails if anything
 * marked may be unwritten; and with KS_ERROR_BUSY, doing nothing, from a callback or while the
 * world is busy. Accepts NULL. */
KS_API ks_status ks_profiles_close(ks_profiles *profiles, double seconds);

/* Call it once a frame, where the world is consistent: batches are cut only here. */
KS_API ks_status ks_profiles_tick(ks_profiles *profiles);

/* Does one piece of the store's work, and says whether there was any. It blocks. Any
 * thread, but not during ks_profiles_close. */
KS_API bool ks_profiles_work(ks_profiles *profiles);

/* Those from ks_player_join to KS_PROFILE_LEFT. */
KS_API size_t ks_profiles_player_count(const ks_profiles *profiles);

/* Players. */

typedef struct ks_profile_id {
    const char *scope;
    const char *id; /* any UTF-8 text of 1 to KS_MAX_PROFILE_ID_SIZE bytes */
} ks_profile_id;

/* `error` is NULL on success. */
typedef void ks_player_callback(void *context, ks_player *player, const ks_error *error);

/* Begins to take the leases of these profiles and to load them, in this order. NULL on failure. */
KS_API ks_player *ks_player_join(ks_profiles *profiles, const ks_profile_id *ids, size_t count,
                                 void *context);

/* Begins to write what is marked, destroy the player's objects and free the leases. It also cancels
 * a join. Repeating it is harmless. */
KS_API void ks_player_leave(ks_player *player);

/* What was given to ks_player_join. */
KS_API void *ks_player_context(const ks_player *player);

/* From just before KS_PROFILE_AFTER_ALL_LOADED until it begins to leave. */
KS_API bool ks_player_is_loaded(const ks_player *player);

/* Calls back now if the player is loaded or leaving; otherwise when it is loaded, or never will be.
 */
KS_API ks_status ks_player_when_loaded(ks_player *player, ks_player_callback *callback,
                                       void *context);

/* The first root of the player's profiles, or object directly inside one, that is a `type`. */
KS_API void *ks_player_find(ks_player *player, const ks_type *type);

/* Puts both players' marked changes in one batch, with all that is marked before it is cut: for a
 * trade. It holds even if it fails because one has lost a lease, so that neither side is written.
 */
KS_API ks_status ks_player_tie(ks_player *player, ks_player *other);

/* Has the player's batch cut without waiting for the interval. Unless this fails, `callback`, which
 * may be NULL, is called once: when the store has all that was marked, or with KS_ERROR_CONFLICT or
 * another refusal when it never will. Only KS_ERROR_TIMEOUT leaves that open. At most 1,024 may
 * wait for one batch. */
KS_API ks_status ks_player_commit(ks_player *player, ks_player_callback *callback, void *context);

/* Records. */

typedef enum ks_capture {
    KS_CAPTURE_QUEUED, /* by the next pass, or for its batch if that comes first */
    KS_CAPTURE_NOW     /* as it is now; but queued from a hook of a save, and during a join */
} ks_capture;

/* Marks one object of a profile, new or changed, to be saved. Repeats collapse into one write. */
KS_API ks_status ks_record_mark(ks_profiles *profiles, const void *object, ks_capture capture);

/* ks_destroy, and the records of the object and of all inside it are deleted. What a plain
 * ks_destroy or ks_move does to a profile's object is undone at the next join. */
KS_API ks_status ks_record_destroy(ks_profiles *profiles, void *object);

/* ks_move within a profile, between two, into one or out of one. The records follow in one batch,
 * with those of the players' objects that refer to it. A NULL `name` keeps the present one if that
 * is free, and otherwise makes one up. After a failure nothing has moved. */
KS_API ks_status ks_record_move(ks_profiles *profiles, void *object, void *outer, const char *name);

/* Timed effects. An object with a saved field of this type is one: a join that finds it run out
 * deletes its record instead of loading it, unless it is a root or a component. Only an object's
 * first such field counts. All zero never runs out. */
typedef struct ks_lifespan {
    int64_t end; /* in milliseconds of the store's clock, less the time away if it pauses */
    bool pauses; /* while no server holds its profile */
} ks_lifespan;

/* Sets the effect's lifespan, and marks it. */
KS_API ks_status ks_lifespan_start(ks_profiles *profiles, void *effect, double seconds,
                                   bool pauses);

/* In seconds: 0 once it has run out, and infinity for an object that never will. */
KS_API double ks_lifespan_left(ks_profiles *profiles, const void *effect);

KS_END_C

#endif
