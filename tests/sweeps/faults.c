#define _XOPEN_SOURCE 700

#include "faults.h"

#include "support/counting_allocator.h"

#include <signal.h>

static struct {
    fault_kind kind;
    size_t number;
    bool lasts;
    bool is_fatal;
    bool is_paused;
    size_t call_count;
} armed;

static allocation_counts counts;

void fault_arm(fault_kind kind, size_t number, bool lasts)
{
    armed.kind = kind;
    armed.number = number;
    armed.lasts = lasts;
    armed.is_fatal = false;
    armed.call_count = 0;
}

void fault_arm_fatal(fault_kind kind, size_t number)
{
    fault_arm(kind, number, false);
    armed.is_fatal = true;
}

size_t fault_disarm(void)
{
    armed.kind = FAULT_NONE;
    return armed.call_count;
}

void fault_pause(bool is_paused)
{
    armed.is_paused = is_paused;
}

bool fault_strikes(fault_kind kind)
{
    if (kind == FAULT_NONE || kind != armed.kind || armed.is_paused)
        return false;
    if (++armed.call_count == armed.number && armed.is_fatal)
        raise(SIGKILL);
    return armed.lasts ? armed.call_count >= armed.number : armed.call_count == armed.number;
}

static void *allocate(void *context, size_t size, size_t alignment)
{
    const fault_kind *kind = context;
    return fault_strikes(*kind) ? NULL : counting_allocate(&counts, size, alignment);
}

static void release(void *context, void *memory)
{
    (void)context;
    counting_release(&counts, memory);
}

ks_allocator fault_allocator(fault_kind kind)
{
    static fault_kind kinds[] = { FAULT_NONE, FAULT_ALLOCATION, FAULT_STORE_ALLOCATION, FAULT_IO };
    return (ks_allocator){ .allocate = allocate, .release = release, .context = &kinds[kind] };
}

size_t fault_live_block_count(void)
{
    return counts.live_count;
}
