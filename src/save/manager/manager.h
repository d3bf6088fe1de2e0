/* The state of a manager, which its files share. */
#ifndef KSI_SAVE_MANAGER_MANAGER_H
#define KSI_SAVE_MANAGER_MANAGER_H

#include "save/manager/runner.h"
#include "save/manager/tickets.h"
#include "world/world.h"

#include <keepsake/manager.h>
#include <keepsake/task.h>

typedef struct ksi_registration {
    ks_participant given; /* its name is in `text`, and its object is NULL */
    const char *path;     /* of its object, in `text` too; or NULL */
    uint64_t arrival;
    char text[];
} ksi_registration;

/* How far a participant has come in one operation. */
typedef enum ksi_standing {
    KSI_PARTY_UNASKED,
    KSI_PARTY_PREPARING,
    KSI_PARTY_PREPARED,
    KSI_PARTY_FILLED,
    KSI_PARTY_APPLYING,
    KSI_PARTY_DONE, /* applied, or failed */
    KSI_PARTY_DECLINED
} ksi_standing;

/* A participant within one operation. */
typedef struct ksi_party {
    ks_participant given;
    uint64_t arrival;
    uint32_t node; /* of its object, or 0 */
    uint32_t stamp;
    uint32_t roll_call; /* the last that it answered; 0 once it is unregistered */
    ksi_standing standing;
    bool was_asked;
    uint64_t ticket;
    double wait_start;
} ksi_party;

typedef struct ksi_roster {
    ksi_index by_name;
    KSI_ARRAY(ksi_party *) parties; /* in the order of their turns */
    uint32_t roll_call;
    bool is_collecting;
    ksi_out path;
    size_t duplicate_count; /* in this roll call */
    size_t invalid_count;
} ksi_roster;

/* What the runner has to itself while an errand is under way, besides the request. */
typedef struct ksi_errand {
    ks_error error;
    ks_slot_outcome outcome;
    bool has_details;
    ks_buffer bytes;
    uint64_t tip;
    ks_slot_content content;
    uint32_t game_version; /* of the save; in a load, only if later than the world's */
} ksi_errand;

typedef struct ksi_run ksi_run;

/* Does some of a stage's work. Returns whether the next step can follow in this tick. */
typedef bool ksi_step(ksi_run *run);

/* One save or load. It outlives its end, as the last report. */
struct ksi_run {
    ks_manager *manager;
    ksi_arena arena;
    const char *slot;     /* as it was asked for */
    ks_request request;   /* with its entry, and what the options imply */
    bool defers_autosave; /* a load: one had been asked for, of the game that it is to replace */
    ks_manager_report report;
    KSI_ARRAY(ks_failure) failures;

    ksi_step *step; /* NULL once only the end is left */
    ks_stage stage;
    double progress;
    double start;
    double level_start;
    bool has_begun;
    bool is_cancelled;
    bool is_committed; /* the world has been replaced, so a failure no longer stops it */

    bool has_open_chunk;
    bool has_lost;
    size_t answer_count; /* in this stage */

    ksi_roster roster;
    ks_task *task;
    ksi_errand errand;
    uint32_t *restored; /* by node: the stamp of each that the load restored, or 0 */
    size_t restored_count;
};

typedef struct ksi_subscription {
    ks_listener *listener; /* NULL once it is taken off */
    void *context;
} ksi_subscription;

struct ks_manager {
    ks_world *world;
    ks_slots *slots;
    const ks_allocator *allocator;
    ks_manager_options options; /* with its defaults filled in */
    ksi_arena arena;
    ksi_monitor *monitor;
    ksi_runner runner;
    ksi_tickets tickets;

    KSI_ARRAY(ksi_registration *) registered; /* by name */
    uint64_t arrival_count;
    KSI_ARRAY(ksi_subscription) subscriptions;
    char *level; /* NULL for none */

    ksi_run *run;
    ksi_run *last;
    uint64_t ended_count;
    bool is_ticking;
    bool is_hurried; /* nothing else runs until the operation ends, so a step may block */
    bool is_closing;

    ks_baseline *baseline;
    double autosave_start; /* of the interval */
    bool wants_autosave;
    bool holds_autosaves;
};

double ksi_manager_now(const ks_manager *manager);

/* Whether a wait that began at `start` has outlasted `timeout`. */
static inline bool ksi_manager_is_overdue(const ks_manager *manager, double start, double timeout)
{
    return timeout >= 0 && ksi_manager_now(manager) - start >= timeout;
}

/* Tells a node from a later one of the same number. Never 0. */
static inline uint32_t ksi_node_stamp_of(const ks_world *world, uint32_t node)
{
    const ksi_node *self = ksi_node_at(world, node);
    return (((self->outer * 0x9E3779B1U) ^ self->name.base) * 0x85EBCA6BU + self->name.suffix)
               << 1 |
           1;
}

#endif
