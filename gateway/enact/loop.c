#include "enact/loop.h"

#include "base/clock.h"
#include "base/log.h"
#include "enact/aftermath.h"
#include "enact/aim.h"
#include "enact/answer.h"
#include "enact/ending.h"
#include "enact/expect.h"
#include "enact/first_format.h"
#include "enact/flight.h"
#include "enact/footprint.h"
#include "enact/history.h"
#include "enact/journal.h"
#include "enact/ledger.h"
#include "enact/liens.h"
#include "enact/locks.h"
#include "enact/made.h"
#include "enact/narrate.h"
#include "enact/notes.h"
#include "enact/orders.h"
#include "enact/overtake.h"
#include "enact/resume.h"
#include "enact/undo.h"
#include "provider/observe.h"

#include <math.h>

/* More than any refusal is given: this stops a world that keeps undoing a step's effect. */
enum {
    MOST_TRIES = 12
};

static const double RECHECK_INTERVAL = 1;

/* What came up while the operation was busy must not wait for the alarm. */
static bool is_interrupted(const dg_operation *operation)
{
    return operation->deposed || operation->abandoner;
}

/* The deadline counts only once there is an observation to undo from. */
static bool is_out_of_time(const dg_operation *operation)
{
    return operation->sight && dg_now() >= operation->deadline;
}

static void wait_for(dg_operation *operation, double seconds)
{
    operation->waiting = true;
    if (operation->sight)
        seconds = fmin(seconds, operation->deadline - dg_now());
    dg_timer_set(operation->alarm, is_interrupted(operation) ? 0 : seconds);
}

static void back_off(dg_operation *operation)
{
    wait_for(operation, dg_backoff(operation->setbacks++));
}

/* For a pause or a freeze, during which the operation's clock stands still. */
static void stand_still(dg_operation *operation)
{
    if (operation->still_since == 0)
        operation->still_since = dg_now();
    operation->stalled = operation->waiting = true;
    dg_timer_set(operation->alarm, RECHECK_INTERVAL);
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
    if (operation->has_news)
        dg_journal(operation, NULL);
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
    } else if (operation->durable || operation->deposed || operation->phase == DG_UNDOING) {
        dg_wave_abandon(operation);
        back_off(operation);
    } else {
        give_up(operation, error);
    }
}

static void time_out(dg_operation *operation)
{
    dg_error error;
    dg_fail(&error, DG_TIMEOUT, "%s did not finish within %g s", operation->site->account->name,
            operation->site->engine->config->finish_within);
    give_up(operation, &error);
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
    dg_override_liens(operation);
    operation->holds_locks = true;
    operation->spares_auxiliaries = plan->reason;
    if (operation->phase == DG_AIMING) {
        operation->phase = DG_RUNNING;
        operation->setbacks = 0;
        dg_expect_subject(operation);
    }
    if (plan->steps.count && is_out_of_time(operation)) {
        time_out(operation);
    } else if (plan->steps.count) {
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

static void admit_for_later(dg_operation *operation)
{
    admit(operation);
    dg_journal(operation, NULL);
    dg_acknowledge_if_due(operation);
}

static void join_queue(dg_operation *operation)
{
    admit_for_later(operation);
    wait_for(operation, INFINITY);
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
    } else if (has_just_failed(operation)) {
        retreat(operation);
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
        give_up(operation, &error);
    } else if (operation->dry_run) {
        dg_conclude(operation, dg_narrate_plan(&world, &plan));
    } else if (plan.steps.count &&
               dg_freeze_of(dg_store_of(operation), operation->site->account->name)) {
        stand_still(operation);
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
        give_up(operation, &error);
}

static void pursue(dg_operation *operation)
{
    if (operation->phase == DG_AIMING) {
        take_aim(operation);
        return;
    }
    if (operation->outcome)
        dg_aftermath_review(operation);
    plan_next(operation);
}

/* The operation that overtakes it is after the same state, so nothing is undone or watched for. */
static void give_way(dg_operation *operation)
{
    dg_wave_abandon(operation);
    operation->doubts.count = 0;
    dg_history_remark(operation, "overtaken by a forced form of the same action");
    dg_conclude(operation, NULL);
}

static void advance(dg_operation *operation)
{
    dg_find_subject(operation);
    dg_note_absences(operation);
    bool wave_out = dg_wave_review(operation);
    dg_adopt_strays(operation);
    dg_resolve_doubts(operation);
    dg_note_identity(operation);
    if (operation->superseded && !operation->failure.cause && !operation->outcome)
        dg_fail(&operation->failure, DG_CONFLICT, "%s was deleted meanwhile", operation->entity_id);
    dg_acknowledge_if_due(operation);
    if (operation->overtaken && !operation->failure.cause && !operation->outcome)
        give_way(operation);
    else if (wave_out)
        wait_for_wave(operation);
    else if (has_just_failed(operation))
        retreat(operation);
    else if (operation->phase == DG_AIMING ? dg_looked_too_soon(operation)
                                           : dg_misses_expected(operation))
        back_off(operation);
    else
        pursue(operation);
}

static void on_unreachable(dg_operation *operation, const dg_error *error)
{
    if (!operation->touched && !operation->acknowledged &&
        (operation->sight || !operation->accepted)) {
        give_up(operation, error);
        return;
    }
    dg_history_remark(operation, "%s", error->message);
    /* Each awakening is on the newest configuration, which may have the credentials that work. */
    const dg_engine *engine = operation->site->engine;
    if (!operation->sight && (operation->outcome || engine != engine->core->current)) {
        dg_doze(operation);
        return;
    }
    operation->stalled = true;
    back_off(operation);
}

static void on_observed(void *context, const dg_error *error)
{
    dg_operation *operation = context;
    dg_error failure;
    if (error)
        failure = *error;
    dg_arena_free(error ? operation->next_arena : operation->sight_arena);
    if (!error) {
        operation->sight_arena = operation->next_arena;
        operation->sight = operation->next_sight;
    }
    if (is_interrupted(operation))
        dg_loop_resume(operation);
    else if (error)
        on_unreachable(operation, &failure);
    else
        advance(operation);
}

static void look(dg_operation *operation)
{
    const dg_account *account = operation->site->account;
    if (operation->phase == DG_AIMING)
        dg_footprint_add_request(operation);
    dg_error error;
    if (dg_awaits_ticket(operation)) {
        if (operation->accepted || dg_store_is_writable(dg_store_of(operation), &error))
            wait_for(operation, RECHECK_INTERVAL);
        else
            give_up(operation, &error);
        return;
    }
    operation->looked_while_blocked = dg_is_blocked(operation);
    operation->queries_seen = operation->footprint.count;
    operation->next_arena = dg_arena_new();
    operation->next_sight =
        dg_graph_new(operation->next_arena, operation->terms, operation->catalog->graph);
    dg_observe(&(dg_observation){account, operation->next_arena, operation->next_sight,
                                 account->mapping->up, on_observed, operation},
               &operation->footprint);
}

static void on_catalog(void *context, const dg_catalog *catalog, const dg_error *error)
{
    dg_operation *operation = context;
    dg_error unreadable;
    if (is_interrupted(operation))
        dg_loop_resume(operation);
    else if (error)
        on_unreachable(operation, error);
    else if (dg_take_catalog(operation, catalog, &unreadable))
        look(operation);
    else
        dg_hold(operation, unreadable.message);
}

static bool is_kept_still(const dg_operation *operation)
{
    return operation->paused ||
           (operation->still_since != 0 && !has_just_failed(operation) &&
            dg_freeze_of(dg_store_of(operation), operation->site->account->name));
}

void dg_loop_resume(dg_operation *operation)
{
    const dg_site *site = operation->site;
    operation->waiting = operation->stalled = false;
    dg_watch_cancel(&operation->watch);
    if (operation->still_since != 0 && !is_kept_still(operation)) {
        operation->deadline += dg_now() - operation->still_since;
        operation->still_since = 0;
    }
    if (operation->deposed)
        dg_let_go(operation);
    else if (operation->abandoner)
        dg_abandon(operation);
    else if (is_kept_still(operation))
        stand_still(operation);
    else if (!operation->catalog)
        dg_catalogs_get(site->catalogs, site->account, operation->arena, on_catalog, operation);
    else if (is_out_of_time(operation))
        time_out(operation);
    else
        look(operation);
}
