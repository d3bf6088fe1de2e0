/* What lies between one server and a store, with all that can go wrong there. For one thread. */
#ifndef TESTS_PROFILES_WIRE_H
#define TESTS_PROFILES_WIRE_H

#include "base/arena.h"

#include <keepsake/store.h>

typedef enum wire_fault {
    WIRE_SOUND,
    WIRE_DOWN,          /* every call fails */
    WIRE_LOSES_WRITES,  /* reads work */
    WIRE_LOSES_ANSWERS, /* a write is applied, and seems to have failed */
    WIRE_DELAYS_WRITES, /* a write seems to have failed, and arrives with wire_deliver */
    WIRE_LOSES_LISTINGS,
    WIRE_LAGS /* listings and receipts come from a replica that has nothing yet */
} wire_fault;

typedef struct wire {
    ks_store *store; /* the server's end */
    ks_store *far_end;
    wire_fault fault;
    size_t largest_value; /* that it takes; 0 for any */
    /* Either may be NULL. The first is asked at each call that the fault would spoil, and spares it
     * by returning false. The second follows each write that is applied. */
    bool (*strikes)(void);
    void (*on_write)(void);

    size_t call_count;
    size_t write_count;  /* that were applied */
    size_t record_count; /* put or removed by those */

    ks_allocator allocator;
    ksi_arena arena;
    KSI_ARRAY(ks_store_batch) delayed;
} wire;

/* The server's end has the allocator of the far one. */
void wire_open(wire *w, ks_store *far_end);
void wire_close(wire *w);

/* Lets one delayed write arrive at last. */
ks_status wire_deliver(wire *w, size_t index);

#endif
