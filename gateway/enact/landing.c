#include "enact/landing.h"

#include "base/clock.h"
#include "enact/expect.h"
#include "enact/flight.h"
#include "enact/history.h"
#include "enact/ledger.h"
#include "enact/made.h"
#include "enact/narrate.h"
#include "plan/progress.h"
#include "plan/reason.h"

enum {
    UNCERTAIN_TRIES = 3
};

/* For which a read may show the state from before a call that was accepted. */
static const double USUAL_LAG = 3;

static dg_progress progress_of(const dg_flight *flight, const dg_graph *observed, dg_arena *scratch)
{
    const dg_operation *operation = flight->operation;
    const dg_step *step = &flight->step;
    dg_progress progress =
        dg_step_progress(step, operation->terms, operation->mapping->domain, observed, scratch);
    bool creates = step->action->kind == DG_CREATES;
    /* What is about to be undone need only be within reach, not ready. */
    bool given_up = operation->phase == DG_RUNNING &&
                    (operation->superseded || (creates && operation->failure.cause));
    /* The signs of failure may be just the state from before the call. */
    if (progress == DG_MISCARRIED &&
        (flight->state == DG_UNCERTAIN ||
         (flight->failed_already && dg_now() < flight->since + USUAL_LAG)))
        return DG_UNDER_WAY;
    if (progress == DG_UNSEEN)
        return creates || dg_is_expected(operation, step->node) ? DG_UNDER_WAY : DG_LOST;
    bool is_moot =
        given_up || (flight->state == DG_AWAITED && dg_now() > flight->since + USUAL_LAG &&
                     dg_is_overturned(flight, observed));
    return progress == DG_UNDER_WAY && is_moot ? DG_REACHED : progress;
}

bool dg_wave_has_news(const dg_operation *operation, const dg_graph *observed, dg_arena *scratch)
{
    DG_EACH (flight, operation->flights)
        if (flight->state != DG_LANDED &&
            ((dg_flight_is_unnamed(flight) && dg_find_made(flight, observed)) ||
             progress_of(flight, observed, scratch) != DG_UNDER_WAY))
            return true;
    return false;
}

/* A mapping may class a late failure like a refusal, with the action's name for its code. */
static dg_cause cause_of_miscarriage(const dg_flight *flight, const char *why)
{
    dg_operation *operation = flight->operation;
    dg_cause cause =
        dg_fault_meaning_of(&operation->mapping->faults, flight->step.action->name, why, 0)->cause;
    if (!dg_means_no_room(cause))
        return DG_UPSTREAM;
    if (flight->step.node == operation->subject && !operation->failure.cause)
        operation->found_no_room = true;
    return cause;
}

static void miscarry(dg_flight *flight, dg_cause cause, const char *how)
{
    const dg_operation *operation = flight->operation;
    dg_world world = dg_world_of(operation, operation->sight_arena);
    dg_buffer awaited = {.arena = world.arena};
    dg_write_awaited(&awaited, &world, &flight->step);
    dg_term why = DG_NONE;
    DG_EACH (job, flight->step.jobs)
        why = why ? why : dg_graph_object(operation->sight, *job, OCCI_MESSAGE);
    why = why ? why : dg_graph_object(operation->sight, flight->step.node, OCCI_MESSAGE);
    DG_EACH (lock, flight->step.locks)
        why = why ? why : dg_graph_object(operation->sight, *lock, OCCI_MESSAGE);
    if (cause == DG_UPSTREAM && why)
        cause = cause_of_miscarriage(flight, dg_spelling(operation->terms, why));
    dg_error error;
    dg_fail(&error, cause, "%s: %s %s%s%s; waited until %s", operation->site->account->name,
            flight->step.action->name, how, why ? ": " : "", dg_spelling(operation->terms, why),
            dg_buffer_string(&awaited));
    dg_flight_fail(flight, &error);
}

static void expire(dg_flight *flight)
{
    dg_operation *operation = flight->operation;
    bool wanted =
        operation->phase == DG_UNDOING || !(operation->failure.cause || operation->superseded);
    dg_add_stray(flight);
    if (flight->state == DG_UNCERTAIN && wanted &&
        dg_tries_of(operation, &flight->step) < UNCERTAIN_TRIES) {
        flight->state = DG_LANDED;
        return;
    }
    if (flight->state == DG_UNCERTAIN)
        dg_flight_fail(flight, flight->doubt);
    else
        miscarry(flight, DG_TIMEOUT, "did not take effect in time");
}

static void review(dg_flight *flight)
{
    dg_operation *operation = flight->operation;
    dg_arena *scratch = operation->sight_arena;
    dg_term made = dg_flight_is_unnamed(flight) ? dg_find_made(flight, operation->sight) : DG_NONE;
    if (made)
        dg_flight_accept(flight, made);
    dg_progress progress = progress_of(flight, operation->sight, scratch);
    flight->failed_already = flight->failed_already && dg_shows_failure(operation, &flight->step);
    if (progress == DG_MISCARRIED && flight->failed_already)
        dg_add_stray(flight);
    /* What has failed to come about is not worth waiting to see. */
    if (progress == DG_MISCARRIED && flight->step.action->kind == DG_CREATES)
        dg_expect(operation, flight->step.node, 0);
    if (progress == DG_REACHED && flight->state == DG_UNCERTAIN)
        dg_record_acceptance(operation, &flight->step);
    if (progress == DG_REACHED) {
        flight->state = DG_LANDED;
        dg_history_update(flight, "done", NULL);
    } else if (progress != DG_UNDER_WAY) {
        miscarry(flight, DG_UPSTREAM, "was accepted, but failed");
    } else if (dg_now() >= flight->deadline) {
        expire(flight);
    }
}

bool dg_wave_review(dg_operation *operation)
{
    bool out = false;
    DG_EACH (flight, operation->flights) {
        if (flight->state != DG_LANDED)
            review(flight);
        out = out || flight->state != DG_LANDED;
    }
    return out;
}
