#include "enact/queues.h"

#include "base/text.h"

#include <stdlib.h>

typedef dg_place_in_queue place;

typedef struct {
    TAILQ_HEAD(places, dg_place_in_queue) places;
    size_t exclusive; /* how many of them are not shared */
    char name[];
} queue;

struct dg_place_in_queue {
    TAILQ_ENTRY(dg_place_in_queue) neighbours;
    SLIST_ENTRY(dg_place_in_queue) siblings;
    queue *in;
    dg_ticket *ticket;
    bool shared;
};

static bool precedes(dg_rank one, dg_rank other)
{
    return one.revision != other.revision ? one.revision < other.revision
                                          : one.serial < other.serial;
}

static void insert(place *added)
{
    place *ahead = TAILQ_LAST(&added->in->places, places);
    while (ahead && precedes(added->ticket->rank, ahead->ticket->rank))
        ahead = TAILQ_PREV(ahead, places, neighbours);
    if (ahead)
        TAILQ_INSERT_AFTER(&added->in->places, ahead, added, neighbours);
    else
        TAILQ_INSERT_HEAD(&added->in->places, added, neighbours);
}

static void wake(const place *waiting)
{
    if (waiting->ticket->wake)
        waiting->ticket->wake(waiting->ticket->holder);
}

/* Takes it out of its queue, and wakes those at the front that it may have kept waiting. */
static void step_out(place *leaving)
{
    TAILQ_REMOVE(&leaving->in->places, leaving, neighbours);
    const place *next = TAILQ_FIRST(&leaving->in->places);
    if (next && !next->shared)
        wake(next);
    for (; !leaving->shared && next && next->shared; next = TAILQ_NEXT(next, neighbours))
        wake(next);
}

static const place *place_of(const dg_ticket *ticket, const char *name)
{
    const place *each = SLIST_FIRST(&ticket->places);
    while (each && !dg_same(each->in->name, name))
        each = SLIST_NEXT(each, siblings);
    return each;
}

bool dg_queue_join(dg_table *queues, dg_ticket *ticket, const char *name, bool shared)
{
    if (place_of(ticket, name))
        return false;
    queue *in = dg_table_get(queues, name);
    if (!in) {
        in = dg_allocated(calloc(1, sizeof *in + strlen(name) + 1));
        TAILQ_INIT(&in->places);
        dg_table_put(queues, memcpy(in->name, name, strlen(name) + 1), in);
    }
    place *added = dg_allocated(malloc(sizeof *added));
    *added = (place){.in = in, .ticket = ticket, .shared = shared};
    SLIST_INSERT_HEAD(&ticket->places, added, siblings);
    in->exclusive += !shared;
    insert(added);
    return true;
}

void dg_queues_leave(dg_table *queues, dg_ticket *ticket)
{
    for (place *each; (each = SLIST_FIRST(&ticket->places));) {
        SLIST_REMOVE_HEAD(&ticket->places, siblings);
        step_out(each);
        each->in->exclusive -= !each->shared;
        if (TAILQ_EMPTY(&each->in->places)) {
            dg_table_remove(queues, each->in->name);
            free(each->in);
        }
        free(each);
    }
}

void dg_ticket_move(dg_ticket *ticket, dg_rank rank)
{
    ticket->rank = rank;
    for (place *each = SLIST_FIRST(&ticket->places); each; each = SLIST_NEXT(each, siblings)) {
        step_out(each);
        insert(each);
    }
}

static bool must_wait(const place *own)
{
    const place *ahead = TAILQ_FIRST(&own->in->places);
    if (!own->in->exclusive)
        return false;
    while (ahead != own && own->shared && ahead->shared)
        ahead = TAILQ_NEXT(ahead, neighbours);
    return ahead != own;
}

bool dg_ticket_is_behind(const dg_ticket *ticket)
{
    const place *each = SLIST_FIRST(&ticket->places);
    while (each && !must_wait(each))
        each = SLIST_NEXT(each, siblings);
    return each;
}

void dg_ticket_each_lock(const dg_ticket *ticket,
                         void (*visit)(void *context, const char *name, bool shared), void *context)
{
    for (const place *each = SLIST_FIRST(&ticket->places); each; each = SLIST_NEXT(each, siblings))
        visit(context, each->in->name, each->shared);
}

void dg_ticket_each_ahead(const dg_ticket *ticket, const char *name,
                          void (*visit)(void *context, const dg_ticket *ahead), void *context)
{
    const place *own = place_of(ticket, name);
    for (const place *ahead = own ? TAILQ_FIRST(&own->in->places) : NULL; ahead != own;
         ahead = TAILQ_NEXT(ahead, neighbours))
        visit(context, ahead->ticket);
}
