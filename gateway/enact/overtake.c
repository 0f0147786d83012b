#include "enact/overtake.h"

#include "enact/locks.h"

static bool is_forced(const dg_request *request)
{
    DG_EACH (given, request->entity.values)
        if (dg_same(given->attribute->name, "method") && dg_same(given->text, "poweroff"))
            return request->intent == DG_INVOKE;
    return false;
}

/* What two operations must have in common, for the one to give way to the other. */
static const char *purpose_of(const dg_operation *operation, dg_bidding bidding)
{
    const dg_request *request = operation->request;
    return dg_format(operation->arena, "%s/%s %s", request->entity.kind->rendered.term,
                     operation->entity_id ? operation->entity_id : "",
                     bidding == DG_OVERTAKE && request->action ? request->action->id : "");
}

void dg_give_way_to(dg_operation *operation, dg_bidding bidding, const char *purpose)
{
    if (operation->outcome || !dg_same(purpose, purpose_of(operation, bidding)))
        return;
    if (bidding == DG_SUPERSEDE && operation->request->intent != DG_DELETE)
        operation->superseded = true;
    if (bidding == DG_OVERTAKE && operation->phase == DG_RUNNING && !is_forced(operation->request))
        operation->overtaken = true;
}

/* Should the delete fail, it is for the delete to put back what the older one had changed. */
static void inherit_undo(dg_operation *heir, dg_operation *older)
{
    size_t kept = 0;
    DG_EACH (old, older->before) {
        dg_term subject = dg_import(heir->terms, older->terms, old->subject);
        if (old->subject != older->subject)
            older->before.items[kept++] = *old;
        else if (!dg_triples_object(&heir->before, subject, old->predicate))
            DG_PUSH(heir->arena, heir->before,
                    {subject, dg_import(heir->terms, older->terms, old->predicate),
                     dg_import(heir->terms, older->terms, old->object)});
    }
    older->before.count = kept;
}

static void ask_to_give_way(dg_operation *operation, const char *id, dg_operation *ahead)
{
    dg_bidding bidding = operation->request->intent == DG_DELETE ? DG_SUPERSEDE : DG_OVERTAKE;
    const char *purpose = purpose_of(operation, bidding);
    if (!ahead) {
        dg_tell(dg_store_of(operation), id, bidding, purpose);
        return;
    }
    if (ahead->superseded || ahead->overtaken)
        return;
    dg_give_way_to(ahead, bidding, purpose);
    if (ahead->superseded)
        inherit_undo(operation, ahead);
    if (ahead->superseded || ahead->overtaken)
        dg_operation_wake(ahead);
}

void dg_overtake(dg_operation *operation)
{
    if (operation->request->intent == DG_DELETE || is_forced(operation->request))
        dg_each_ahead(operation, ask_to_give_way);
}
