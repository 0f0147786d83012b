/* A queue for each named lock. A ticket stands in the queues of all its locks, and all queues keep
 * one order, so none can deadlock. */
#ifndef DG_ENACT_QUEUES_H
#define DG_ENACT_QUEUES_H

#include "base/table.h"

#include <stdbool.h>
#include <sys/queue.h>

/* The lower goes first. */
typedef struct {
    long long revision, serial;
} dg_rank;

typedef struct dg_place_in_queue dg_place_in_queue;

typedef struct dg_ticket {
    dg_rank rank;
    SLIST_HEAD(, dg_place_in_queue) places;
    void (*wake)(void *holder); /* when its turn may have come; NULL for another gateway's */
    void *holder;
    const char *id;
} dg_ticket;

/* `queues` is the table of them all, by name. False if the ticket stands there already. */
bool dg_queue_join(dg_table *queues, dg_ticket *ticket, const char *name, bool shared);
void dg_queues_leave(dg_table *queues, dg_ticket *ticket);

void dg_ticket_move(dg_ticket *ticket, dg_rank rank);

/* Whether one that it cannot share with is ahead of it in some queue. */
bool dg_ticket_is_behind(const dg_ticket *ticket);

void dg_ticket_each_lock(const dg_ticket *ticket,
                         void (*visit)(void *context, const char *name, bool shared),
                         void *context);

/* Those ahead of it in one of its queues, from the front. */
void dg_ticket_each_ahead(const dg_ticket *ticket, const char *name,
                          void (*visit)(void *context, const dg_ticket *ahead), void *context);

#endif
