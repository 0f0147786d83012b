#include "enact/made.h"

#include "enact/history.h"
#include "enact/ledger.h"

dg_term dg_foreseen(const dg_flight *flight)
{
    const dg_operation *operation = flight->operation;
    dg_buffer id = {.arena = operation->sight_arena};
    DG_EACH (part, flight->step.key)
        dg_appendf(&id, "%s%s", id.size ? "+" : "", dg_spelling(operation->terms, *part));
    return id.size ? dg_resource(operation->terms, flight->step.action->classes.items[0],
                                 (dg_text){id.data, id.size})
                   : DG_NONE;
}

/* Passes over the nodes in `known`, which are terms of the observation. */
static dg_term find_other(const dg_flight *flight, const dg_graph *observed,
                          const dg_term_list *known)
{
    const dg_action *action = flight->step.action;
    dg_terms *terms = dg_graph_terms(observed);
    dg_term foreseen = dg_import(terms, flight->operation->terms, dg_foreseen(flight));
    if (foreseen)
        return dg_graph_has(observed, foreseen, RDF_TYPE, DG_NONE) &&
                       !dg_terms_have(known, foreseen)
                   ? foreseen
                   : DG_NONE;
    dg_term stamp = dg_import(terms, flight->operation->terms, flight->stamp);
    DG_EACH_MATCH (hit, observed, DG_NONE, action->stamp, stamp)
        if (dg_value_of(terms, hit.triple.subject)->qualifier == action->classes.items[0] &&
            !dg_terms_have(known, hit.triple.subject))
            return hit.triple.subject;
    return DG_NONE;
}

dg_term dg_find_made(const dg_flight *flight, const dg_graph *observed)
{
    return find_other(flight, observed, &(dg_term_list){0});
}

void dg_add_stray(const dg_flight *flight)
{
    dg_operation *operation = flight->operation;
    const dg_step *step = &flight->step;
    if (step->action->kind != DG_CREATES) {
        DG_EACH (effect, step->effects)
            if (step->action->call &&
                !dg_terms_have(&operation->mapping->domain->remembered, effect->predicate))
                DG_PUSH(operation->arena, operation->doubts, *effect);
        return;
    }
    /* Its wave's arena will not last. */
    dg_flight stray = {.operation = operation,
                       .step = {.action = step->action, .node = step->node},
                       .state = dg_flight_is_unnamed(flight) ? DG_UNCERTAIN : DG_AWAITED,
                       .stamp = flight->stamp};
    DG_EACH (part, step->key)
        DG_PUSH(operation->arena, stray.step.key, *part);
    DG_EACH (effect, step->effects)
        DG_PUSH(operation->arena, stray.step.effects, *effect);
    DG_PUSH(operation->arena, operation->strays, stray);
}

void dg_adopt_strays(dg_operation *operation)
{
    DG_EACH (stray, operation->strays) {
        dg_term made = find_other(stray, operation->sight, &operation->creations);
        if (!made)
            continue;
        bool unwanted = operation->outcome || !dg_flight_is_unnamed(stray);
        dg_history_remark(operation, "%s, which %s made, has appeared late",
                          dg_spelling(operation->terms, made), stray->step.action->name);
        if (unwanted) {
            DG_PUSH(operation->arena, operation->creations, made);
        } else {
            dg_record_creation(operation, &stray->step, made);
            dg_record_acceptance(operation, &stray->step);
        }
        bool spared =
            made == operation->subject && operation->acknowledged && !operation->superseded;
        if (unwanted || (operation->phase == DG_UNDOING && !spared))
            DG_PUSH(operation->arena, operation->goal.gone, made);
    }
}

void dg_resolve_doubts(dg_operation *operation)
{
    dg_world world = dg_world_of(operation, operation->sight_arena);
    size_t kept = 0;
    DG_EACH (doubt, operation->doubts)
        if (dg_triples_have(&operation->repeated, *doubt) || !dg_state_holds(&world, NULL, *doubt))
            operation->doubts.items[kept++] = *doubt;
    operation->doubts.count = kept;
}

bool dg_is_overturned(const dg_flight *flight, const dg_graph *observed)
{
    const dg_operation *operation = flight->operation;
    dg_terms *terms = dg_graph_terms(observed);
    DG_EACH (doubt, operation->doubts) {
        dg_term awaited =
            dg_triples_object(&flight->step.effects, doubt->subject, doubt->predicate);
        if (awaited && awaited != doubt->object &&
            dg_graph_has(observed, dg_import(terms, operation->terms, doubt->subject),
                         dg_import(terms, operation->terms, doubt->predicate),
                         dg_import(terms, operation->terms, doubt->object)))
            return true;
    }
    return false;
}

bool dg_repeats_lost_call(const dg_flight *flight)
{
    DG_EACH (effect, flight->step.effects)
        if (dg_triples_have(&flight->operation->repeated, *effect))
            return true;
    return false;
}

static bool is_out_of_sight(const dg_flight *stray)
{
    return !dg_is_seen(stray->operation, stray->step.node) &&
           !dg_terms_have(&stray->operation->destroyed, stray->step.node);
}

bool dg_stray_may_appear(const dg_flight *stray)
{
    const dg_operation *operation = stray->operation;
    dg_world world = dg_world_of(operation, operation->sight_arena);
    dg_term foreseen = dg_foreseen(stray);
    if (stray->state != DG_UNCERTAIN)
        return is_out_of_sight(stray);
    /* An id that is taken cannot be made again. */
    return !foreseen || !dg_state_exists(&world, NULL, foreseen);
}

void dg_report_strays(dg_operation *operation)
{
    dg_term_list reported = {0};
    DG_EACH (stray, operation->strays)
        if (is_out_of_sight(stray) &&
            dg_terms_include(operation->sight_arena, &reported, stray->stamp))
            dg_appendf(dg_record_remainder(operation),
                       "what %s made may yet appear, with the stamp %s", stray->step.action->call,
                       dg_spelling(operation->terms, stray->stamp));
}
