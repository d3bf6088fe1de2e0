/* What a sweep works on: a world, a store with its slots, and the files of a scratch folder. Their
 * memory and their calls can fail. */
#ifndef TESTS_SWEEPS_STAGE_H
#define TESTS_SWEEPS_STAGE_H

#include "faults.h"
#include "must.h"
#include "support/fake_blobs.h"
#include "town.h"

#include <keepsake/delta.h>
#include <keepsake/manager.h>
#include <keepsake/slots.h>
#include <keepsake/task.h>

#include <criterion/criterion.h>

#define STAGE_SUITE(name) TestSuite(name, .init = stage_enter, .fini = stage_leave)

typedef enum store_kind {
    STORE_MEMORY,
    STORE_FOLDER,
    STORE_BLOBS,
    STORE_SQLITE
} store_kind;

/* Any of them may be missing. */
typedef struct stage_state {
    ks_world *world;
    ks_baseline *baseline;
    ks_document *document;
    ks_store *store;
    ks_slots *slots;
    ks_manager *manager;
    fake_blobs blobs;
    ks_buffer output;
    ks_report report;     /* of the call that is swept; one that has none sets its error */
    bool has_failed_late; /* that call says that it made its change, though it failed */
} stage_state;

/* How the test wants its stage. */
typedef struct stage_settings {
    bool has_shapes;
    ks_tracking tracking;
    store_kind store;
    uint64_t (*digest_game)(void); /* NULL means that of the world */
} stage_settings;

extern stage_state stage;
extern stage_settings settings;

void stage_enter(void);
void stage_leave(void);
/* Frees all, empties the folder, and fails the test if a block or a descriptor has leaked. */
void stage_clear(void);

/* The world's partitions rest in the store, if that is open. */
void stage_build_map(void);
void stage_play(int seed);
/* Both keep what the store holds, unless it is in memory. After a failure there are no slots. */
ks_status stage_open_store(void);
void stage_close_store(void);

/* Takes a task in the smallest steps to its end. One that did not begin gives the world's error. */
ks_status stage_finish(ks_task *task);

/* With metadata of each kind. */
ks_save_options stage_saving(void);
/* With the town's migrations, and every decoder. */
ks_load_options stage_loading(void);
ks_document_options stage_opening(void);
/* Writes to the stage's output, or reads `input` a little at a time. */
ks_stream stage_stream(const ks_buffer *input);

void file_write(const char *path, const void *data, size_t size);
/* Until the next call; empty if there is no such file. */
ks_buffer file_read(const char *path);

#endif
