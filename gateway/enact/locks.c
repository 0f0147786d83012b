#include "enact/locks.h"

static dg_tickets *tickets_of(const dg_operation *operation)
{
    return operation->site->engine->core->tickets;
}

static const char *known_as(const dg_operation *operation, const dg_category *kind, const char *id)
{
    return dg_overlay_draft(operation->site->overlay, kind, id).row.id;
}

static const char *name_of(const dg_operation *operation, const dg_category *kind, const char *id)
{
    const char *entity = dg_concat(operation->arena, kind->rendered.term, "/", id);
    return dg_concat(operation->arena, operation->site->account->key, " ", entity);
}

static void wake(void *context)
{
    dg_operation *operation = context;
    if (!operation->holds_locks && (!operation->accepted || !dg_is_blocked(operation)))
        dg_operation_wake(operation);
}

static void put_down_ticket(void *context)
{
    dg_operation *operation = context;
    if (operation->ticket)
        dg_ticket_put_down(tickets_of(operation), operation->ticket);
}

/* The aim of an action that leads to a state: "KIND ID STATE". */
static const char *aim_of(const dg_operation *operation)
{
    const dg_request *request = operation->request;
    if (!request->action || !request->action->to || !request->id)
        return NULL;
    return dg_format(operation->arena, "%s %s %s", request->entity.kind->rendered.term, request->id,
                     dg_spelling(operation->site->engine->hub->terms, request->action->to));
}

void dg_want_lock(dg_operation *operation, const dg_category *kind, const char *id, bool as_target)
{
    dg_lock wanted = {{kind, known_as(operation, kind, id)}, as_target && kind->shared};
    DG_EACH (lock, operation->locks)
        if (lock->of.kind == kind && dg_same(lock->of.id, wanted.of.id))
            return;
    wanted.of.id = dg_copy(operation->arena, wanted.of.id);
    DG_PUSH(operation->arena, operation->locks, wanted);
    if (operation->dry_run)
        return;
    if (!operation->ticket) {
        dg_ticket_take(tickets_of(operation), operation->id, &operation->ticket, wake, operation);
        dg_arena_defer(operation->arena, put_down_ticket, operation);
        dg_ticket_aim(operation->ticket, aim_of(operation));
    }
    dg_ticket_want(tickets_of(operation), operation->ticket, name_of(operation, kind, wanted.of.id),
                   wanted.shared, operation->holds_locks);
}

bool dg_awaits_ticket(const dg_operation *operation)
{
    return operation->ticket && !dg_ticket_is_placed(operation->ticket);
}

bool dg_is_blocked(const dg_operation *operation)
{
    return operation->ticket && !operation->holds_locks &&
           (dg_awaits_ticket(operation) || dg_ticket_is_behind(operation->ticket));
}

typedef struct {
    dg_operation *operation;
    void (*visit)(dg_operation *operation, const char *id, dg_operation *ahead);
} visitor;

static void visit_ticket(void *context, const dg_ticket *ahead)
{
    const visitor *self = context;
    self->visit(self->operation, ahead->id, ahead->holder);
}

void dg_each_ahead(dg_operation *operation,
                   void (*visit)(dg_operation *operation, const char *id, dg_operation *ahead))
{
    const dg_category *kind = operation->request->entity.kind;
    if (operation->ticket && operation->entity_id)
        dg_ticket_each_ahead(
            operation->ticket,
            name_of(operation, kind, known_as(operation, kind, operation->entity_id)), visit_ticket,
            &(visitor){operation, visit});
}

void dg_release_locks(dg_operation *operation)
{
    dg_ticket_give_up(tickets_of(operation), operation->id);
}
