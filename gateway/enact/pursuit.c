#include "enact/pursuit.h"

#include "base/clock.h"
#include "base/log.h"
#include "enact/aftermath.h"
#include "enact/aim.h"
#include "enact/answer.h"
#include "enact/discretion.h"
#include "enact/ending.h"
#include "enact/expect.h"
#include "enact/flight.h"
#include "enact/footprint.h"
#include "enact/history.h"
#include "enact/journal.h"
#include "enact/ledger.h"
#include "enact/liens.h"
#include "enact/locks.h"
#include "enact/loop.h"
#include "enact/narrate.h"
#include "enact/notes.h"
#include "enact/overtake.h"
#include "enact/resume.h"
#include "enact/undo.h"
#include "enact/waiting.h"

#include <math.h>

/* More than any refusal is given: this stops a world that keeps undoing a step's effect. */
enum {
    MOST_TRIES = 12
};

static void admit(dg_operation *operation)
{
    if (operation->accepted)
        return;
    operation->accepted = true;
    dg_note_under_way(operation, true);
}

static void on_calls_returned(dg_operation *operation)
{
    /* An id that no stamp would find again cannot wait for the next commit. */
    DG_EACH (flight, operation->flights)
        if (flight->step.action->kind == DG_CREATES && !flight->step.action->stamp &&
            !flight->step.key.count && operation->has_news && !operation->deposed)
            dg_journal(operation, NULL);
    if (operation->setbacks)
        dg_wait_for(operation, dg_backoff(operation->setbacks - 1));
    else
        dg_loop_resume(operation);
}

static void on_wave_journalled(void *context, const dg_error *error)
{
    dg_operation *operation = context;
    dg_operation_warm(operation);
    if (!error) {
        dg_acknowledge_if_due(operation);
        dg_wave_send(operation, on_calls_returned);
    } else if (operation->durable || operation->deposed || operation->phase == DG_UNDOING) {
        dg_wave_abandon(operation);
        dg_back_off(operation);
    } else {
        dg_give_up(operation, error);
    }
}

static bool goes_in_circles(const dg_operation *operation, const dg_plan *plan, dg_error *error)
{
    DG_EACH (step, plan->steps)
        if (dg_tries_of(operation, step) >= MOST_TRIES)
            return !dg_fail(error, DG_CONFLICT, "%s: gave up after %d tries of %s",
                            operation->site->account->name, MOST_TRIES, step->action->name);
    return false;
}

static void carry_out(dg_operation *operation, const dg_plan *plan)
{
    dg_error error;
    if (goes_in_circles(operation, plan, &error)) {
        dg_give_up(operation, &error);
        return;
    }
    admit(operation);
    dg_override_liens(operation);
    operation->holds_locks = true;
    operation->spares_auxiliaries = plan->reason;
    if (operation->phase == DG_AIMING) {
        operation->phase = DG_RUNNING;
        operation->setbacks = 0;
        dg_expect_subject(operation);
    }
    if (plan->steps.count && dg_is_out_of_time(operation)) {
        dg_time_out(operation);
    } else if (plan->steps.count) {
        dg_wave_prepare(operation, plan);
        dg_journal(operation, on_wave_journalled);
    } else if (operation->phase == DG_UNDOING) {
        dg_retreat(operation);
    } else if (operation->request->intent == DG_CREATE && !dg_subject_is_shown(operation)) {
        dg_fail(&error, DG_CONFLICT, "%s does not show what was made as a %s",
                operation->site->account->name, operation->request->entity.kind->rendered.term);
        dg_give_up(operation, &error);
    } else {
        if (plan->reason)
            dg_log_line(DG_WARNING, "operation", operation->user->request,
                        "operation %s left what was made for %s, since %s", operation->id,
                        operation->entity_id, plan->reason);
        dg_conclude(operation, NULL);
    }
}

/* What is to go takes its links along, and each is read for itself to be sure that it has gone. */
static void name_losses(dg_operation *operation, dg_term_list *nodes)
{
    for (size_t i = 0; i < nodes->count; i++) {
        dg_add_links_of(operation, nodes->items[i], nodes);
        dg_ask_about(operation, nodes->items[i], &operation->footprint);
    }
}

/* What the journal has never had is promised to nobody, and can still be refused. */
static void on_admitted(void *context, const dg_error *error)
{
    dg_operation *operation = context;
    if (operation->durable) {
        dg_acknowledge_if_due(operation);
    } else if (error && !operation->failure.cause && !operation->leaving) {
        operation->failure = *error;
        dg_operation_wake(operation);
    }
}

static void admit_for_later(dg_operation *operation)
{
    admit(operation);
    dg_journal(operation, on_admitted);
}

static void join_queue(dg_operation *operation)
{
    admit_for_later(operation);
    dg_wait_for(operation, INFINITY);
}

static dg_plan make_plan(dg_operation *operation)
{
    dg_arena_free(operation->wave_arena);
    operation->wave_arena = dg_arena_new();
    memset(&operation->flights, 0, sizeof operation->flights);
    dg_history_trim(operation);
    name_losses(operation, &operation->goal.gone);
    name_losses(operation, &operation->goal.auxiliaries);
    dg_world world = dg_world_of(operation, operation->wave_arena);
    world.consult = dg_footprint_consult;
    world.context = operation;
    return dg_plan_for(&world, operation->site->memo);
}

/* Whether the observation lacks what has since been asked for, or came before the operation's turn.
 */
static bool must_look_again(const dg_operation *operation)
{
    return operation->footprint.count > operation->queries_seen ||
           (!operation->holds_locks && operation->looked_while_blocked &&
            !dg_is_blocked(operation));
}

static void plan_next(dg_operation *operation)
{
    dg_plan plan = make_plan(operation);
    dg_world world = dg_world_of(operation, operation->wave_arena);
    dg_error error;
    if (must_look_again(operation)) {
        dg_loop_resume(operation);
    } else if (dg_has_just_failed(operation)) {
        dg_retreat(operation);
    } else if (plan.steps.count && operation->suspect) {
        dg_hold(operation, "it comes from a backup, or is long past its deadline");
    } else if (plan.steps.count && operation->former_locks.count) {
        dg_want_former_locks(operation); /* after a sleep, only when there is something to do */
        dg_loop_resume(operation);
    } else if (dg_is_blocked(operation)) {
        /* Only what looks possible may cut short the work before it. */
        if (plan.verdict == DG_PLANNED && operation->phase == DG_AIMING)
            dg_overtake(operation);
        join_queue(operation);
    } else if (plan.verdict != DG_PLANNED) {
        dg_fail(&error, DG_CONFLICT, "%s: %s", operation->site->account->name, plan.reason);
        dg_give_up(operation, &error);
    } else if (operation->dry_run) {
        dg_conclude(operation, dg_conceal_others(operation->site, operation->user,
                                                 dg_narrate_plan(&world, &plan), world.arena));
    } else if (plan.steps.count && dg_is_frozen(operation)) {
        dg_stand_still(operation);
        admit_for_later(operation);
    } else {
        carry_out(operation, &plan);
    }
}

/* A conflict proves nothing while another operation is changing the same entities. */
static void take_aim(dg_operation *operation)
{
    dg_error error;
    bool aimed = dg_aim(operation, &error);
    if (must_look_again(operation))
        dg_loop_resume(operation);
    else if (aimed)
        plan_next(operation);
    else if (error.cause == DG_CONFLICT && dg_is_blocked(operation))
        join_queue(operation);
    else
        dg_give_up(operation, &error);
}

void dg_pursue(dg_operation *operation)
{
    if (operation->phase == DG_AIMING) {
        take_aim(operation);
        return;
    }
    if (operation->outcome)
        dg_aftermath_review(operation);
    plan_next(operation);
}
