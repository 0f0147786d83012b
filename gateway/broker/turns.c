#include "broker/turns.h"

#include "base/clock.h"

#include <stdio.h>
#include <stdlib.h>

static const char LOCK[] = "the broker's turn";
static const double CHECK_EVERY = 0.25; /* a ticket of a lost lease is not woken */

typedef struct asker {
    STAILQ_ENTRY(asker) peers;
    void (*act)(void *context);
    void (*done)(void *context, const dg_error *error);
    void *context;
} asker;

typedef STAILQ_HEAD(, asker) askers;

struct dg_turns {
    dg_core *core;
    askers waiting, committing;
    dg_ticket *ticket;
    char ticket_id[32];
    unsigned term;
    struct event *check;
};

static void check_soon(void *turns)
{
    dg_timer_set(((dg_turns *)turns)->check, 0);
}

static void finish(void *context, const dg_error *error)
{
    dg_turns *self = context;
    for (asker *each; (each = STAILQ_FIRST(&self->committing)); free(each)) {
        STAILQ_REMOVE_HEAD(&self->committing, peers);
        each->done(each->context, error);
    }
    check_soon(self);
}

static void queue_up(dg_turns *self)
{
    dg_tickets *tickets = self->core->tickets;
    dg_ticket_give_up(tickets, self->ticket_id);
    (void)snprintf(self->ticket_id, sizeof self->ticket_id, "turn-%08x%08x", arc4random(),
                   arc4random());
    self->term = dg_store_term(self->core->store);
    dg_ticket_take(tickets, self->ticket_id, &self->ticket, check_soon, self);
    dg_ticket_want(tickets, self->ticket, LOCK, false, false);
}

static void check(void *context)
{
    dg_turns *self = context;
    dg_store *store = self->core->store;
    if (STAILQ_EMPTY(&self->waiting) || !STAILQ_EMPTY(&self->committing))
        return;
    dg_error error;
    bool possible = dg_store_is_writable(store, &error);
    if (possible && (!self->ticket || self->term != dg_store_term(store)))
        queue_up(self);
    if (possible && (!dg_ticket_is_placed(self->ticket) || dg_ticket_is_behind(self->ticket))) {
        dg_timer_set(self->check, CHECK_EVERY);
        return;
    }
    STAILQ_CONCAT(&self->committing, &self->waiting);
    for (asker *each = STAILQ_FIRST(&self->committing); each && possible;
         each = STAILQ_NEXT(each, peers))
        each->act(each->context);
    dg_ticket_give_up(self->core->tickets, self->ticket_id);
    if (possible)
        dg_store_commit(store, finish, self);
    else
        finish(self, &error);
}

static void free_askers(void *context)
{
    dg_turns *self = context;
    STAILQ_CONCAT(&self->waiting, &self->committing);
    for (asker *each; (each = STAILQ_FIRST(&self->waiting)); free(each))
        STAILQ_REMOVE_HEAD(&self->waiting, peers);
}

dg_turns *dg_turns_new(dg_core *core)
{
    dg_turns *self = DG_NEW(core->arena, dg_turns);
    self->core = core;
    self->check = dg_timer_new(core->arena, core->loop, check, self);
    STAILQ_INIT(&self->waiting);
    STAILQ_INIT(&self->committing);
    dg_arena_defer(core->arena, free_askers, self);
    return self;
}

void dg_take_turn(dg_turns *turns, void (*act)(void *context),
                  void (*done)(void *context, const dg_error *error), void *context)
{
    asker *added = dg_allocated(malloc(sizeof *added));
    *added = (asker){.act = act, .done = done, .context = context};
    STAILQ_INSERT_TAIL(&turns->waiting, added, peers);
    check_soon(turns);
}

bool dg_turns_idle(const dg_turns *turns)
{
    return STAILQ_EMPTY(&turns->waiting) && STAILQ_EMPTY(&turns->committing);
}
