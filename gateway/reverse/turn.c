#include "reverse/turn.h"

#include "base/clock.h"

static const double RECHECK_INTERVAL = 0.25;

typedef struct {
    dg_served_call *call;
    dg_call_stage *next; /* NULL once its turn has come */
    dg_tickets *tickets;
    dg_ticket *ticket;
    const char *id;
    unsigned term;
    struct event *check;
} turn;

static void check(void *context)
{
    turn *self = context;
    dg_store *store = self->call->engine->store;
    dg_call_stage *next = self->next;
    dg_error error;
    if (!self->ticket || self->term != dg_store_term(store)) {
        dg_call_fail(self->call, "unavailable", "This gateway has lost its lease; try again");
    } else if (!dg_ticket_is_placed(self->ticket) && !dg_store_is_writable(store, &error)) {
        dg_call_fail_with(self->call, &error);
    } else if (!dg_ticket_is_placed(self->ticket) || dg_ticket_is_behind(self->ticket)) {
        dg_timer_set(self->check, RECHECK_INTERVAL);
    } else {
        self->next = NULL;
        next(self->call);
    }
}

static void wake(void *context)
{
    const turn *self = context;
    if (self->next)
        dg_timer_set(self->check, 0);
}

static void end(void *context)
{
    const turn *self = context;
    dg_ticket_give_up(self->tickets, self->id);
}

static void want(const turn *self, const char *kind, const char *name, bool shared)
{
    dg_ticket_want(self->tickets, self->ticket, dg_concat(self->call->arena, kind, "\n", name),
                   shared, false);
}

void dg_turn_take(dg_served_call *call, dg_call_stage *next)
{
    turn *self = DG_NEW(call->arena, turn);
    *self = (turn){.call = call,
                   .next = next,
                   .tickets = call->engine->core->tickets,
                   .id = dg_spelling(call->terms, dg_call_node(call, "call-", NULL)),
                   .term = dg_store_term(call->engine->store),
                   .check = dg_timer_new(call->arena, call->engine->loop, check, self)};
    dg_ticket_take(self->tickets, self->id, &self->ticket, wake, self);
    dg_arena_defer(call->arena, end, self);
    want(self, "intent", call->intent, false);
    if (call->served->exclusive)
        want(self, "caller", call->user->name, false);
    if (call->served->relies_on)
        want(self, call->served->relies_on, call->user->name, true);
    if (call->served->upsets)
        want(self, call->served->upsets, call->user->name, false);
    check(self);
}
