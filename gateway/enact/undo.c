#include "enact/undo.h"

#include "base/clock.h"
#include "enact/aim.h"
#include "enact/ending.h"
#include "enact/flight.h"
#include "enact/history.h"
#include "enact/ledger.h"
#include "enact/loop.h"
#include "enact/made.h"
#include "enact/oversight.h"
#include "plan/reason.h"

static dg_term_list spared_by(const dg_operation *operation)
{
    dg_term_list spared = {0};
    bool shown = dg_subject_is_shown(operation);
    /* One that is merely out of sight may be there all the same. */
    bool unseen = !operation->request->entity.kind->source &&
                  dg_is_resource(operation, operation->subject) &&
                  !dg_is_seen(operation, operation->subject);
    if (!operation->acknowledged || operation->superseded || !(shown || unseen) ||
        dg_is_to_move(operation))
        return spared;
    DG_PUSH(operation->arena, spared, operation->subject);
    dg_add_auxiliaries_of(operation, operation->subject, &spared);
    for (size_t i = 0; i < spared.count; i++)
        dg_add_links_of(operation, spared.items[i], &spared);
    return spared;
}

static dg_goal way_back(const dg_operation *operation)
{
    dg_goal goal = {.best_effort = true};
    dg_term_list spared = spared_by(operation);
    /* The subject goes first, since it may take the others along. */
    if (dg_terms_have(&operation->creations, operation->subject) && !spared.count)
        DG_PUSH(operation->arena, goal.gone, operation->subject);
    for (size_t i = operation->creations.count; i-- > 0;) {
        dg_term made = operation->creations.items[i];
        if (dg_terms_have(&spared, made))
            continue;
        dg_terms_include(operation->arena, &goal.gone, made);
        dg_add_auxiliaries_of(operation, made, &goal.gone);
    }
    DG_EACH (old, operation->before)
        if (!dg_terms_have(&operation->destroyed, old->subject))
            DG_PUSH(operation->arena, goal.wanted, *old);
    return goal;
}

static dg_term_list losses_of(const dg_operation *operation)
{
    dg_term_list losses = operation->goal.gone;
    for (size_t i = 0; !operation->spares_auxiliaries && i < operation->goal.auxiliaries.count; i++)
        DG_PUSH(operation->arena, losses, operation->goal.auxiliaries.items[i]);
    return losses;
}

/* The failed step gets another chance, and no longer holds up the others. */
static dg_goal way_on(dg_operation *operation)
{
    operation->failure.cause = DG_OK;
    return (dg_goal){
        .gone = losses_of(operation), .kept = operation->goal.kept, .best_effort = true};
}

static void begin_undo(dg_operation *operation)
{
    bool too_late = operation->request->intent == DG_DELETE && !dg_subject_is_shown(operation);
    if (!too_late &&
        dg_triples_have(&operation->doubts, (dg_triple){operation->subject, DG_GONE, DG_TRUE}))
        operation->aftermath.losses = losses_of(operation);
    dg_history_remark(operation, "%s, since %s", too_late ? "removing what it can" : "undoing",
                      operation->failure.message);
    operation->goal = too_late ? way_on(operation) : way_back(operation);
    operation->phase = DG_UNDOING;
    operation->tried.count = 0;
    operation->deadline = dg_now() + operation->site->engine->config->finish_within;
}

static void report(dg_operation *operation, const dg_world *world, dg_term node, const char *what)
{
    dg_write_node(dg_record_remainder(operation), world, node);
    dg_append(&operation->remains, what);
}

/* Notes whatever of the goal the newest observation does not show. Kept values become wanted. */
static void report_remains(dg_operation *operation)
{
    dg_world world = dg_world_of(operation, operation->sight_arena);
    DG_EACH (node, operation->goal.gone)
        if (dg_state_exists(&world, NULL, *node)) {
            report(operation, &world, *node, " remains");
            DG_PUSH(operation->arena, operation->leftovers, *node);
        }
    DG_EACH (node, operation->destroyed)
        if (!operation->outcome && !dg_terms_have(&operation->goal.gone, *node) &&
            !dg_state_exists(&world, NULL, *node))
            report(operation, &world, *node, " is already deleted");
    DG_EACH (fact, operation->goal.kept)
        DG_PUSH(operation->arena, operation->goal.wanted, *fact);
    operation->goal.kept.count = 0;
    DG_EACH (fact, operation->goal.wanted)
        if (dg_state_exists(&world, NULL, fact->subject) && !dg_state_holds(&world, NULL, *fact)) {
            dg_write_fact(dg_record_remainder(operation), &world, *fact);
            dg_append(&operation->remains, " was not restored");
        }
}

bool dg_has_just_failed(const dg_operation *operation)
{
    return operation->failure.cause && operation->phase != DG_UNDOING;
}

void dg_retreat(dg_operation *operation)
{
    if (operation->phase == DG_UNDOING) {
        report_remains(operation);
        dg_report_strays(operation);
    }
    if (operation->phase == DG_UNDOING || !(operation->touched || operation->before.count)) {
        dg_conclude_or_move(operation);
        return;
    }
    begin_undo(operation);
    dg_loop_resume(operation);
}

void dg_give_up(dg_operation *operation, const dg_error *error)
{
    dg_wave_abandon(operation);
    dg_record_failure(operation, NULL, error);
    dg_retreat(operation);
}

void dg_time_out(dg_operation *operation)
{
    dg_error error;
    dg_fail(&error, DG_TIMEOUT, "%s did not finish within %g s", operation->site->account->name,
            operation->site->engine->config->finish_within);
    dg_give_up(operation, &error);
}
