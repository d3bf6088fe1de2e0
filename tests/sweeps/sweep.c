#define _XOPEN_SOURCE 700

#include "sweep.h"

#include <glob.h>

typedef struct state {
    uint64_t world;
    uint64_t product;
} state;

/* The scene that is swept, and how it goes with no fault. */
static struct {
    scene scene;
    state before;
    state after;
    size_t note_count;
} script;

void sweep_expect(bool condition, const char *complaint)
{
    trial_expect(condition, complaint, &stage.report.error);
}

static state observe(void)
{
    return (state){ settings.digest_game ? settings.digest_game() : digest_world(stage.world),
                    script.scene.product ? script.scene.product() : 0 };
}

static void expect_state(state found, state expected)
{
    sweep_expect(found.world == expected.world, "the world is wrong");
    sweep_expect(found.product == expected.product, "what is written is wrong");
}

static bool has_temporary_file(void)
{
    glob_t found;
    const bool has_one = glob(".*.tmp", 0, NULL, &found) == 0;
    globfree(&found);
    return has_one;
}

static ks_status act(void)
{
    ks_report_free(&stage.report);
    stage.report = (ks_report){ 0 };
    return script.scene.act();
}

static void check_failure(ks_status status, bool tries_again)
{
    const ks_error *error = &stage.report.error;
    sweep_expect(error->status == status && error->message[0], "the error does not tell of it");
    sweep_expect(!stage.world || !ks_world_is_busy(stage.world), "the world stays busy");
    sweep_expect(trial.lasts || !has_temporary_file(), "a temporary file is left");

    /* These two say that the change was made, and that it may have been. */
    const state found = observe();
    if (status == KS_ERROR_NOT_DURABLE ||
        (status == KS_ERROR_UNAVAILABLE && found.product != script.before.product)) {
        expect_state(found, script.after);
        return;
    }
    sweep_expect(trial_explains(status), "the status is wrong");
    expect_state(found, stage.has_failed_late ? script.after : script.before);
    if (tries_again) {
        sweep_expect(act() == KS_OK, "the next try fails");
        expect_state(observe(), script.after);
    }
}

static size_t run(void)
{
    script.scene.prepare();
    fault_arm(trial.kind, trial.number, trial.lasts);
    const ks_status status = act();
    const size_t call_count = fault_disarm();
    if (status == KS_OK) {
        sweep_expect(stage.report.note_count == script.note_count, "the notes are wrong");
        expect_state(observe(), script.after);
    } else {
        sweep_expect(call_count >= trial.number, "it fails for no reason");
        check_failure(status, trial.lasts || call_count == trial.number);
    }
    stage_clear();
    return call_count;
}

void sweep(scene played, fault_kind kind, size_t least_count)
{
    script.scene = played;
    played.prepare();
    script.before = observe();
    sweep_expect(act() == KS_OK, "it fails");
    script.note_count = stage.report.note_count;
    script.after = observe();
    sweep_expect(script.before.world != script.after.world ||
                     script.before.product != script.after.product,
                 "it changes nothing");
    stage_clear();
    trials_run(kind, run, least_count);
}
