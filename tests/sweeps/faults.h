/* Decides which call fails. For one thread. */
#ifndef TESTS_SWEEPS_FAULTS_H
#define TESTS_SWEEPS_FAULTS_H

#include <keepsake/memory.h>

typedef enum fault_kind {
    FAULT_NONE,
    FAULT_ALLOCATION,       /* of a world, a document or a server */
    FAULT_STORE_ALLOCATION, /* of a store or its slots, and SQLite's own */
    FAULT_IO,               /* a system call, or one of a stream, blobs or SQLite's files */
    FAULT_STORE_CALL,       /* from a server to its store, which it never reaches */
    FAULT_LOST_ANSWER,      /* a server's write, which is applied all the same */
    FAULT_LATE_WRITE        /* the same, but it arrives when all else is over */
} fault_kind;

/* Fails the call of that kind whose `number` this is, from 1, and with `lasts` all after it. */
void fault_arm(fault_kind kind, size_t number, bool lasts);
/* That call is the process's last, as if it were killed there. */
void fault_arm_fatal(fault_kind kind, size_t number);
/* Returns how many calls of that kind there were. */
size_t fault_disarm(void);
/* While it is paused, calls neither count nor fail. */
void fault_pause(bool is_paused);
/* Counts a call, and says whether it is to fail. */
bool fault_strikes(fault_kind kind);

/* Its allocations are calls of that kind. Each can release the blocks of the others. */
ks_allocator fault_allocator(fault_kind kind);
size_t fault_live_block_count(void);

#endif
