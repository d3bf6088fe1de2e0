/* Servers with no threads and no real clock, so that each test decides what happens when.
 * A suite has .init = fixture_begin and .fini = fixture_end. */
#ifndef TESTS_PROFILES_FIXTURE_H
#define TESTS_PROFILES_FIXTURE_H

#include "profiles/rules.h"
#include "profiles/wire.h"

#include <criterion/criterion.h>

typedef struct server {
    ks_world *world;
    ks_profiles *profiles;
    wire wire;
    double clock; /* its own, which has nothing to do with the store's */
    size_t event_counts[KS_PROFILE_STORE_UP + 1];
    char events[8192];
    void (*on_event)(struct server *s, const ks_profile_event *event);
} server;

/* What became of a player, or of a callback. */
typedef struct outcome {
    int count;
    ks_error error;
} outcome;

extern ks_store *store;
extern int64_t store_clock;
extern ks_world_options world_options; /* for servers that are started from now on */
extern server a, b;                    /* `a` is started */

void fixture_begin(void);
void fixture_end(void);
/* For the options of a store. */
int64_t read_store_clock(void *context);

void start(server *s, ks_profiles_options options);
/* Ends it as a power cut would. */
void crash(server *s);
ks_status stop(server *s, double seconds);

/* Ticks, and does the store's work, until there is no more. No time passes. */
void run(server *s);
/* The same while time passes, for this server and for the store. */
void run_for(server *s, double seconds);

/* `left`, which may be NULL, receives KS_PROFILE_LEFT. */
ks_player *enter(server *s, const char *account, const char *character, outcome *left);
void leave(server *s, ks_player *player);
void note_outcome(void *context, ks_player *player, const ks_error *error);

/* Spawns and marks. */
void *add(server *s, const ks_type *type, void *outer, const char *name);

/* The events since the last call, joined by "; ". */
const char *take_events(server *s);

/* The keys in the store under `prefix`, without it and joined by spaces. */
const char *stored_keys(const char *prefix);
int64_t stored_number(const char *key, const char *member);
int64_t stored_gold(const char *character);
void edit_record(const char *key, void (*edit)(ks_document *record, ks_item object));

#define assert_ok(call) cr_assert_eq(call, KS_OK, "%s", ks_world_error(a.world)->message)
#define assert_text(actual, expected)                                                              \
    do {                                                                                           \
        const char *text_ = (actual);                                                              \
        cr_assert_str_eq(text_, expected, "got: %s", text_);                                       \
    } while (0)

#endif
