#include "enact/loop.h"

#include "base/clock.h"
#include "base/log.h"
#include "enact/aim.h"
#include "enact/answer.h"
#include "enact/expect.h"
#include "enact/flight.h"
#include "enact/footprint.h"
#include "enact/journal.h"
#include "enact/ledger.h"
#include "enact/locks.h"
#include "enact/made.h"
#include "enact/narrate.h"
#include "enact/notes.h"
#include "enact/undo.h"
#include "provider/observe.h"

#include <math.h>

/* More than any refusal is given: this stops a world that keeps undoing a step's effect. */
enum {
    MOST_TRIES = 12
};

static void wait_for(dg_operation *operation, double seconds)
{
    operation->waiting = true;
    dg_timer_set(operation->alarm, fmin(seconds, operation->deadline - dg_now()));
}

static void back_off(dg_operation *operation)
{
    wait_for(operation, dg_backoff(operation->setbacks++));
}

void dg_operation_wake(dg_operation *operation)
{
    if (operation->waiting)
        dg_timer_set(operation->alarm, 0);
}

static void examine(void *context, const dg_graph *observed, dg_arena *scratch)
{
    dg_operation *operation = context;
    if (dg_wave_has_news(operation, observed, scratch))
        dg_operation_wake(operation);
}

static void wait_for_wave(dg_operation *operation)
{
    dg_site *site = operation->site;
    double soonest = INFINITY;
    operation->watch = (dg_watch){.account = site->account,
                                  .catalogs = site->catalogs,
                                  .terms = operation->terms,
                                  .examine = examine,
                                  .context = operation};
    DG_EACH (flight, operation->flights)
        if (flight->state != DG_LANDED) {
            dg_ask_about_flight(flight, &operation->watch.queries);
            soonest = fmin(soonest, flight->deadline);
        }
    dg_poller_watch(site->poller, &operation->watch);
    wait_for(operation, soonest - dg_now());
}

static bool has_just_failed(const dg_operation *operation)
{
    return operation->failure.cause && operation->phase != DG_UNDOING;
}

/* Turns a failure into an undo, or into the end if there is nothing to undo. */
static void retreat(dg_operation *operation)
{
    if (operation->phase == DG_UNDOING) {
        dg_undo_report(operation);
        dg_report_strays(operation);
    }
    if (operation->phase == DG_UNDOING || !(operation->touched || operation->before.count)) {
        dg_conclude(operation, NULL);
        return;
    }
    dg_undo_begin(operation);
    dg_loop_resume(operation);
}

static void give_up(dg_operation *operation, const dg_error *error)
{
    dg_wave_abandon(operation);
    dg_record_failure(operation, NULL, error);
    retreat(operation);
}

static void admit(dg_operation *operation)
{
    if (operation->accepted)
        return;
    operation->accepted = true;
    if (operation->request->intent == DG_DELETE)
        dg_note_deleting(operation);
}

static void on_calls_returned(dg_operation *operation)
{
    /* New ids and their owners are made durable while the effects are awaited. */
    if (operation->creations.count)
        dg_journal(operation, NULL);
    if (operation->setbacks)
        wait_for(operation, dg_backoff(operation->setbacks - 1));
    else
        dg_loop_resume(operation);
}

static void on_wave_journalled(void *context, const dg_error *error)
{
    dg_operation *operation = context;
    if (!error) {
        dg_acknowledge_if_due(operation);
        dg_wave_send(operation, on_calls_returned);
    } else if (operation->phase == DG_UNDOING) {
        dg_wave_abandon(operation);
        back_off(operation);
    } else {
        give_up(operation, error);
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
        give_up(operation, &error);
        return;
    }
    admit(operation);
    operation->holds_locks = true;
    operation->spares_auxiliaries = plan->reason;
    if (operation->phase == DG_AIMING) {
        operation->phase = DG_RUNNING;
        operation->setbacks = 0;
        dg_expect_subject(operation);
    }
    if (plan->steps.count) {
        dg_wave_prepare(operation, plan);
        dg_journal(operation, on_wave_journalled);
    } else if (operation->phase == DG_UNDOING) {
        retreat(operation);
    } else if (operation->request->intent == DG_CREATE && !dg_subject_is_shown(operation)) {
        dg_fail(&error, DG_CONFLICT, "%s does not show what was made as a %s",
                operation->site->account->name, operation->request->entity.kind->rendered.term);
        give_up(operation, &error);
    } else {
        if (plan->reason)
            dg_log("operation %s left what was made for %s, since %s", operation->id,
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

static void join_queue(dg_operation *operation)
{
    admit(operation);
    dg_journal(operation, NULL);
    dg_acknowledge_if_due(operation);
    wait_for(operation, INFINITY);
}

static dg_plan make_plan(dg_operation *operation)
{
    dg_arena_free(operation->wave_arena);
    operation->wave_arena = dg_arena_new();
    memset(&operation->flights, 0, sizeof operation->flights);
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
           (operation->phase == DG_AIMING && operation->looked_while_blocked &&
            !dg_is_blocked(operation));
}

static void plan_next(dg_operation *operation)
{
    dg_plan plan = make_plan(operation);
    dg_world world = dg_world_of(operation, operation->wave_arena);
    dg_error error;
    if (must_look_again(operation)) {
        dg_loop_resume(operation);
    } else if (has_just_failed(operation)) {
        retreat(operation);
    } else if (dg_is_blocked(operation)) {
        /* Only a delete that looks possible may cancel the work before it. */
        if (plan.verdict == DG_PLANNED && operation->request->intent == DG_DELETE)
            dg_supersede(operation);
        join_queue(operation);
    } else if (plan.verdict != DG_PLANNED) {
        dg_fail(&error, DG_CONFLICT, "%s: %s", operation->site->account->name, plan.reason);
        give_up(operation, &error);
    } else if (operation->dry_run) {
        dg_conclude(operation, dg_narrate_plan(&world, &plan));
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
        give_up(operation, &error);
}

static void advance(dg_operation *operation)
{
    dg_note_absences(operation);
    bool wave_out = dg_wave_review(operation);
    dg_adopt_strays(operation);
    dg_note_identity(operation);
    if (operation->superseded && !operation->failure.cause)
        dg_fail(&operation->failure, DG_CONFLICT, "%s was deleted meanwhile", operation->entity_id);
    bool aiming = operation->phase == DG_AIMING;
    if (wave_out)
        wait_for_wave(operation);
    else if (has_just_failed(operation))
        retreat(operation);
    else if (aiming ? dg_looked_too_soon(operation) : dg_misses_expected(operation))
        back_off(operation);
    else if (aiming)
        take_aim(operation);
    else
        plan_next(operation);
}

static void on_observed(void *context, const dg_error *error)
{
    dg_operation *operation = context;
    dg_error failure = error ? *error : (dg_error){0};
    dg_arena_free(error ? operation->next_arena : operation->sight_arena);
    if (!error) {
        operation->sight_arena = operation->next_arena;
        operation->sight = operation->next_sight;
        advance(operation);
    } else if (operation->touched || operation->acknowledged) {
        back_off(operation);
    } else {
        give_up(operation, &failure);
    }
}

void dg_loop_resume(dg_operation *operation)
{
    const dg_account *account = operation->site->account;
    operation->waiting = false;
    dg_watch_cancel(&operation->watch);
    if (dg_now() >= operation->deadline) {
        dg_error error;
        dg_fail(&error, DG_TIMEOUT, "%s did not finish within %g s", account->name,
                operation->site->engine->config->finish_within);
        give_up(operation, &error);
        return;
    }
    if (operation->phase == DG_AIMING) {
        dg_footprint_add_request(operation);
        operation->looked_while_blocked = dg_is_blocked(operation);
    }
    operation->queries_seen = operation->footprint.count;
    operation->next_arena = dg_arena_new();
    operation->next_sight =
        dg_graph_new(operation->next_arena, operation->terms, operation->catalog->graph);
    dg_observe(&(dg_observation){account, operation->next_arena, operation->next_sight,
                                 account->mapping->up, on_observed, operation},
               &operation->footprint);
}
