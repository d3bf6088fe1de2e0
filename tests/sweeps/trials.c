#include "trials.h"

#include <criterion/criterion.h>

#include <stdio.h>

trial_fault trial;

static const char *const kind_names[] = { [FAULT_NONE] = "no fault",
                                          [FAULT_ALLOCATION] = "failed allocations",
                                          [FAULT_STORE_ALLOCATION] = "failed store allocations",
                                          [FAULT_IO] = "failed I/O calls",
                                          [FAULT_STORE_CALL] = "failed store calls",
                                          [FAULT_LOST_ANSWER] = "lost answers",
                                          [FAULT_LATE_WRITE] = "late writes" };

/* One trial frees a few megabytes. A larger quarantine only makes each fork and page slower. */
const char *sanitizer_options(void) __asm__("__asan_default_options");
const char *sanitizer_options(void)
{
    return "quarantine_size_mb=16:malloc_context_size=10";
}

void trials_run(fault_kind kind, size_t (*run)(void), size_t least_count)
{
    size_t count = 0;
    for (size_t number = 1;; number++) {
        trial = (trial_fault){ kind, number, .lasts = false };
        const size_t call_count = run();
        if (call_count < number)
            break;
        count++;
        /* If no call came after it, a fault that lasts would be the same trial again. */
        trial.lasts = call_count > number;
        if (trial.lasts) {
            run();
            count++;
        }
    }
    trial = (trial_fault){ 0 };
    sweep_report(kind_names[kind], count, least_count);
}

void trial_expect(bool condition, const char *complaint, const ks_error *error)
{
    if (!condition) {
        cr_assert_fail("%s, at call %zu %s: %s (%s: %s)", kind_names[trial.kind], trial.number,
                       trial.lasts ? "and from then on" : "alone", complaint,
                       ks_status_text(error->status), error->message);
    }
}

bool trial_explains(ks_status status)
{
    switch (trial.kind) {
    case FAULT_ALLOCATION:
    case FAULT_STORE_ALLOCATION:
        return status == KS_ERROR_MEMORY;
    case FAULT_IO:
        return status == KS_ERROR_IO || status == KS_ERROR_UNAVAILABLE;
    case FAULT_STORE_CALL:
    case FAULT_LOST_ANSWER:
    case FAULT_LATE_WRITE:
        return status == KS_ERROR_UNAVAILABLE;
    default:
        return false;
    }
}

void sweep_report(const char *what, size_t count, size_t least_count)
{
    printf("%6zu %s: %s/%s\n", count, what, criterion_current_test->category,
           criterion_current_test->name);
    fflush(stdout);
    cr_assert_geq(count, least_count, "only %zu %s", count, what);
}
