#include "save/manager/tickets.h"

#include <stdio.h>
#include <stdlib.h>

static int compare_tickets(const void *key, const void *item)
{
    uint64_t wanted = *(const uint64_t *)key;
    uint64_t ticket = ((const ksi_answer *)item)->ticket;
    return (wanted > ticket) - (wanted < ticket);
}

static ksi_answer *find(const ksi_tickets *tickets, uint64_t ticket)
{
    if (tickets->open.count == 0)
        return NULL;
    return bsearch(&ticket, tickets->open.items, tickets->open.count, sizeof(ksi_answer),
                   compare_tickets);
}

bool ksi_tickets_reserve(ksi_tickets *tickets, size_t count)
{
    ksi_monitor_lock(tickets->monitor);
    bool reserved = KSI_RESERVE(tickets->allocator, &tickets->open, tickets->open.count + count);
    ksi_monitor_unlock(tickets->monitor);
    return reserved;
}

uint64_t ksi_tickets_issue(ksi_tickets *tickets)
{
    const ksi_answer awaited = { ++tickets->last, KS_REPLY_WAIT, "" };
    ksi_monitor_lock(tickets->monitor);
    bool issued = KSI_PUSH(tickets->allocator, &tickets->open, awaited);
    ksi_monitor_unlock(tickets->monitor);
    return issued ? awaited.ticket : 0;
}

void ksi_tickets_retract(ksi_tickets *tickets)
{
    ksi_monitor_lock(tickets->monitor);
    tickets->open.count--;
    ksi_monitor_unlock(tickets->monitor);
}

void ksi_tickets_close_all(ksi_tickets *tickets)
{
    ksi_monitor_lock(tickets->monitor);
    tickets->open.count = 0;
    ksi_monitor_unlock(tickets->monitor);
}

bool ksi_tickets_answer(ksi_tickets *tickets, uint64_t ticket, const char *failure)
{
    ksi_monitor_lock(tickets->monitor);
    ksi_answer *answer = find(tickets, ticket);
    bool is_awaited = answer && answer->reply == KS_REPLY_WAIT;
    if (is_awaited) {
        answer->reply = failure ? KS_REPLY_FAIL : KS_REPLY_READY;
        (void)snprintf(answer->reason, sizeof answer->reason, "%s", failure ? failure : "");
        ksi_monitor_wake(tickets->monitor);
    }
    ksi_monitor_unlock(tickets->monitor);
    return is_awaited;
}

ksi_answer ksi_tickets_read(ksi_tickets *tickets, uint64_t ticket)
{
    ksi_monitor_lock(tickets->monitor);
    const ksi_answer answer = *find(tickets, ticket);
    ksi_monitor_unlock(tickets->monitor);
    return answer;
}
