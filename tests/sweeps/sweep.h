/* Fails each call of one kind in turn, once and from then on. */
#ifndef TESTS_SWEEPS_SWEEP_H
#define TESTS_SWEEPS_SWEEP_H

#include "samples.h"
#include "trials.h"

typedef struct scene {
    void (*prepare)(void);     /* sets an empty stage */
    ks_status (*act)(void);    /* what is swept */
    uint64_t (*product)(void); /* a digest of what it writes; may be NULL */
} scene;

/* Each fault must either do no harm, or be reported with its own status and leave the world and the
 * product as they were; the act must then work at the next try. Nothing may leak. Fails the test
 * if there were fewer than `least_count` faults to try. */
void sweep(scene played, fault_kind kind, size_t least_count);

/* trial_expect, with the stage's error. */
void sweep_expect(bool condition, const char *complaint);

#endif
