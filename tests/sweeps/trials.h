/* Goes through the calls of one kind, with a trial for each way in which it can fail. */
#ifndef TESTS_SWEEPS_TRIALS_H
#define TESTS_SWEEPS_TRIALS_H

#include "faults.h"

#include <keepsake/status.h>

/* The fault to try, as fault_arm takes it. */
typedef struct trial_fault {
    fault_kind kind;
    size_t number;
    bool lasts;
} trial_fault;

/* FAULT_NONE outside trials_run. */
extern trial_fault trial;

/* Has each call fail in turn, once and from then on. `run` arms the trial's fault, and returns how
 * many calls there were. Fails the test if there were fewer than `least_count` faults to try. */
void trials_run(fault_kind kind, size_t (*run)(void), size_t least_count);

/* Fails the test unless `condition` holds, and tells of the trial and of `error`. */
void trial_expect(bool condition, const char *complaint, const ks_error *error);

/* Whether the trial's kind of fault is reported as `status`. */
bool trial_explains(ks_status status);

/* Prints how many faults the current test has tried, and fails it if they are too few. */
void sweep_report(const char *what, size_t count, size_t least_count);

#endif
