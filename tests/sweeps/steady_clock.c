/* The linker gives the library a steady clock that only its own sleeps advance. So a server that
 * is closing gets just as far each time, and waits for nothing. */
#define _XOPEN_SOURCE 700

#include "wrap.h"

#include <stdint.h>
#include <time.h>

/* A sleep may last longer than was asked. These add up without rounding, wherever they begin. */
enum {
    SLEEPS_PER_SECOND = 16,
    NANOSECONDS_PER_SLEEP = 1000000000 / SLEEPS_PER_SECOND
};

static int64_t sleep_count;

WRAP(int, nanosleep, const struct timespec *span, struct timespec *left)
{
    (void)left;
    sleep_count += span->tv_sec * SLEEPS_PER_SECOND + span->tv_nsec / NANOSECONDS_PER_SLEEP + 1;
    return 0;
}

WRAP(int, clock_gettime, clockid_t clock, struct timespec *now)
{
    if (clock != CLOCK_MONOTONIC)
        return real_clock_gettime(clock, now);
    now->tv_sec = sleep_count / SLEEPS_PER_SECOND;
    now->tv_nsec = sleep_count % SLEEPS_PER_SECOND * NANOSECONDS_PER_SLEEP;
    return 0;
}
