#include "enact/ledger.h"

#include "enact/expect.h"
#include "enact/notes.h"

void dg_record_intent(dg_operation *operation, const dg_step *step)
{
    dg_arena *arena = operation->arena;
    const dg_domain *domain = operation->mapping->domain;
    DG_PUSH(arena, operation->tried, {step->action, step->node});
    dg_step_keep(step, domain, arena, &operation->goal);
    DG_EACH (effect, step->effects)
        if (step->action->call && dg_triples_have(&operation->doubts, *effect))
            DG_PUSH(arena, operation->repeated, *effect);
    if (step->action->kind != DG_CHANGES || dg_terms_have(&operation->creations, step->node))
        return;
    DG_EACH (old, step->replaced)
        if (old->subject == step->node && !dg_terms_have(&domain->remembered, old->predicate) &&
            !dg_triples_object(&operation->before, old->subject, old->predicate))
            DG_PUSH(arena, operation->before, *old);
}

void dg_record_acceptance(dg_operation *operation, const dg_step *step)
{
    operation->touched = true;
    operation->has_news = operation->has_news || step->action->kind == DG_CREATES;
    DG_EACH (write, step->writes)
        if (write->predicate == DG_GONE)
            dg_terms_include(operation->arena, &operation->destroyed, write->subject);
    DG_EACH (effect, step->effects)
        if (dg_terms_have(&operation->mapping->domain->remembered, effect->predicate) &&
            !dg_triples_have(&operation->goal.remembered, *effect))
            DG_PUSH(operation->arena, operation->goal.remembered, *effect);
}

void dg_record_creation(dg_operation *operation, dg_step *step, dg_term resource)
{
    dg_triples *mentions[] = {&operation->goal.wanted, &operation->goal.kept,
                              &operation->goal.remembered, &step->effects, &step->writes};
    for (size_t i = 0; i < DG_COUNT(mentions); i++)
        dg_triples_rename(mentions[i], step->node, resource);
    if (operation->subject == step->node)
        operation->subject = resource;
    dg_term blank = step->node;
    DG_EACH (stray, operation->strays)
        if (stray->step.node == blank)
            stray->step.node = resource;
    step->node = resource;
    DG_PUSH(operation->arena, operation->creations, resource);
    dg_expect(operation, resource, operation->mapping->settle);
    dg_note_identity(operation);
}

dg_buffer *dg_record_remainder(dg_operation *operation)
{
    dg_append(&operation->remains, operation->remains.size ? "; " : "");
    return &operation->remains;
}

void dg_record_failure(dg_operation *operation, const dg_step *step, const dg_error *error)
{
    bool undoing = operation->phase == DG_UNDOING;
    if (!operation->failure.cause && !operation->outcome)
        operation->failure = *error;
    else if (undoing)
        dg_append(dg_record_remainder(operation), error->message);
    if (undoing && step)
        DG_PUSH(operation->arena, operation->banned, {step->action, step->node});
}

size_t dg_tries_of(const dg_operation *operation, const dg_step *step)
{
    size_t tries = 0;
    DG_EACH (move, operation->tried)
        tries += move->action == step->action && move->node == step->node;
    return tries;
}

void dg_forget_try(dg_operation *operation, const dg_step *step)
{
    DG_EACH (move, operation->tried)
        if (move->action == step->action && move->node == step->node) {
            *move = operation->tried.items[--operation->tried.count];
            return;
        }
}
