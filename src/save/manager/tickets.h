/* The answers that participants give later, from any thread. */
#ifndef KSI_SAVE_MANAGER_TICKETS_H
#define KSI_SAVE_MANAGER_TICKETS_H

#include "base/threads.h"

#include <keepsake/manager.h>

typedef struct ksi_answer {
    uint64_t ticket;
    ks_reply reply; /* KS_REPLY_WAIT until it has come */
    char reason[256];
} ksi_answer;

/* A number is never issued twice, so that a late answer cannot be taken for another's. */
typedef struct ksi_tickets {
    const ks_allocator *allocator;
    ksi_monitor *monitor;
    uint64_t last;
    KSI_ARRAY(ksi_answer) open; /* by ticket */
} ksi_tickets;

/* Makes room to issue `count` more. False when out of memory. */
bool ksi_tickets_reserve(ksi_tickets *tickets, size_t count);
/* 0 when out of memory. */
uint64_t ksi_tickets_issue(ksi_tickets *tickets);
/* Takes back the one that was issued last. */
void ksi_tickets_retract(ksi_tickets *tickets);
void ksi_tickets_close_all(ksi_tickets *tickets);

/* False if the ticket is closed or has its answer. */
bool ksi_tickets_answer(ksi_tickets *tickets, uint64_t ticket, const char *failure);
/* The ticket must be open. */
ksi_answer ksi_tickets_read(ksi_tickets *tickets, uint64_t ticket);

#endif
