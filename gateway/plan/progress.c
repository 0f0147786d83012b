#include "plan/progress.h"

static bool all_hold(const dg_world *world, const dg_triples *facts, const dg_terms *from)
{
    dg_terms *terms = dg_world_terms(world);
    DG_EACH (fact, *facts) {
        dg_triple imported = {dg_import(terms, from, fact->subject), fact->predicate,
                              dg_import(terms, from, fact->object)};
        if (!dg_terms_have(&world->domain->remembered, fact->predicate) &&
            !dg_state_holds(world, NULL, imported))
            return false;
    }
    return true;
}

static bool shows_failure(const dg_world *world, const dg_step *step, const dg_terms *from)
{
    const dg_clauses *signs = &step->action->fails_when;
    dg_bindings bindings = step->bindings;
    bindings.of[DG_SUBJECT_VARIABLE] = step->node;
    for (size_t i = 0; signs->count && i < step->action->variables.count; i++)
        bindings.of[i] = dg_import(dg_world_terms(world), from, bindings.of[i]);
    return signs->count && dg_match_clauses(world, NULL, signs, 0, &bindings, 1, NULL).count;
}

static bool has_job_in(const dg_world *world, const dg_step *step, const dg_terms *from,
                       const char *state)
{
    dg_terms *terms = dg_world_terms(world);
    DG_EACH (job, step->jobs)
        if (dg_graph_has(world->observed, dg_import(terms, from, *job), OCCI_STATE,
                         dg_string(terms, dg_text_of(state))))
            return true;
    return false;
}

dg_progress dg_step_progress(const dg_step *step, const dg_terms *step_terms,
                             const dg_domain *domain, const dg_graph *observed, dg_arena *scratch)
{
    const dg_action *action = step->action;
    const dg_goal no_goal = {0};
    dg_world world = {.arena = scratch, .domain = domain, .goal = &no_goal, .observed = observed};
    dg_term node = dg_import(dg_world_terms(&world), step_terms, step->node);
    bool holds = all_hold(&world, &step->effects, step_terms);
    /* What reads show counts for more than what a job says. */
    if (holds && dg_step_is_observable(step, domain))
        return DG_REACHED;
    if (has_job_in(&world, step, step_terms, "error"))
        return DG_MISCARRIED;
    if (holds)
        return has_job_in(&world, step, step_terms, "active") ? DG_UNDER_WAY : DG_REACHED;
    /* A wait is over once the state has moved on, wherever to; the next plan starts from there. */
    if (action->kind == DG_WAITS && !all_hold(&world, &step->reads, step_terms))
        return DG_REACHED;
    if (dg_graph_has(observed, node, DG_GONE, DG_TRUE))
        return DG_LOST;
    if (shows_failure(&world, step, step_terms))
        return DG_MISCARRIED;
    return dg_state_exists(&world, NULL, node) ? DG_UNDER_WAY : DG_UNSEEN;
}

static bool has_effect(const dg_step *step, const dg_domain *domain, bool remembered)
{
    DG_EACH (effect, step->effects)
        if (dg_terms_have(&domain->remembered, effect->predicate) == remembered)
            return true;
    return false;
}

bool dg_step_is_observable(const dg_step *step, const dg_domain *domain)
{
    return has_effect(step, domain, false);
}

bool dg_step_has_unseen_effect(const dg_step *step, const dg_domain *domain)
{
    return has_effect(step, domain, true);
}
