#include "enact/flight.h"

#include "base/clock.h"
#include "enact/expect.h"
#include "enact/footprint.h"
#include "enact/history.h"
#include "enact/ledger.h"
#include "enact/liens.h"
#include "enact/made.h"
#include "enact/narrate.h"
#include "enact/waiting.h"
#include "plan/progress.h"
#include "plan/reason.h"
#include "provider/call.h"
#include "store/operations.h"

/* A refusal may only mean that the world has moved on, or that the provider lags behind itself.
 * The latter is likely after the operation's own changes, and a removal can afford to wait it out.
 */
enum {
    TRIES = 4,
    PATIENT_TRIES = 9,
    UNCERTAIN_TRIES = 3
};

/* For a call that is harmless to repeat, since its preconditions are checked again. */
static const double BRIEF_SETTLE = 1;

/* For which a read may show the state from before a call that was accepted. */
static const double USUAL_LAG = 3;

static bool shows_failure(const dg_operation *operation, const dg_step *step)
{
    return step->action->fails_when.count &&
           dg_step_progress(step, operation->terms, operation->mapping->domain, operation->sight,
                            operation->sight_arena) == DG_MISCARRIED;
}

void dg_wave_prepare(dg_operation *operation, const dg_plan *plan)
{
    DG_EACH (step, plan->steps) {
        if (step->after.count)
            continue;
        dg_record_intent(operation, step);
        DG_PUSH(operation->wave_arena, operation->flights,
                {.operation = operation,
                 .step = *step,
                 .stamp = dg_triples_object(&operation->goal.wanted, step->node, DG_STAMP),
                 .deed = dg_history_add_step(operation, step),
                 .failed_already = shows_failure(operation, step)});
    }
    DG_EACH (flight, operation->flights)
        dg_override_liens_for(flight);
}

void dg_ask_about_flight(const dg_flight *flight, dg_queries *queries)
{
    const dg_operation *operation = flight->operation;
    DG_EACH (lock, flight->step.locks)
        dg_ask_about(operation, *lock, queries);
    DG_EACH (job, flight->step.jobs)
        dg_ask_about(operation, *job, queries);
    if (!dg_flight_is_unnamed(flight) || !dg_ask_about(operation, dg_foreseen(flight), queries))
        dg_ask_about_step(operation, &flight->step, queries);
}

static void await(dg_flight *flight, dg_flight_state state, double seconds)
{
    flight->state = state;
    flight->since = dg_now();
    flight->deadline = flight->since + seconds;
    dg_ask_about_flight(flight, &flight->operation->footprint);
}

static void fail(dg_flight *flight, const dg_error *error)
{
    flight->state = DG_LANDED;
    dg_history_update(flight, "failed", error);
    dg_record_failure(flight->operation, &flight->step, error);
}

/* `made` is DG_NONE if it made nothing, or if that has still to be found. */
static void on_accepted(dg_flight *flight, dg_term made)
{
    dg_operation *operation = flight->operation;
    if (made && dg_flight_is_unnamed(flight))
        dg_record_creation(operation, &flight->step, made);
    dg_record_acceptance(operation, &flight->step);
    dg_history_update(flight, "accepted", NULL);
    await(flight, DG_AWAITED, flight->step.action->within);
    operation->setbacks = 0;
}

static void on_uncertain(dg_flight *flight, const dg_error *error)
{
    dg_operation *operation = flight->operation;
    const dg_action *action = flight->step.action;
    operation->touched = true;
    flight->doubt = DG_NEW(operation->wave_arena, dg_error);
    dg_fail(flight->doubt, error->cause, "%s; it may have been carried out all the same",
            error->message);
    dg_history_update(flight, "uncertain", error);
    /* Nothing would show whether it happened, and twice is not what was asked for. */
    if (action->kind == DG_CHANGES &&
        dg_step_has_unseen_effect(&flight->step, operation->mapping->domain)) {
        fail(flight, flight->doubt);
        return;
    }
    double usual = action->kind == DG_CREATES ? operation->mapping->settle : BRIEF_SETTLE;
    await(flight, DG_UNCERTAIN, action->settle > 0 ? action->settle : usual);
}

static size_t tries_allowed(const dg_operation *operation, dg_cause cause)
{
    bool removing = operation->phase == DG_UNDOING || operation->request->intent == DG_DELETE;
    if (operation->outcome) /* it holds locks, and has a next round */
        return 1;
    if (cause == DG_MISSING)
        return operation->creations.count ? PATIENT_TRIES : TRIES;
    if (cause == DG_CONFLICT)
        return removing && operation->destroyed.count ? PATIENT_TRIES : TRIES;
    return cause == DG_UNAVAILABLE && removing && operation->touched ? PATIENT_TRIES : 1;
}

static void on_refused(dg_flight *flight, const dg_error *error)
{
    dg_operation *operation = flight->operation;
    flight->state = DG_LANDED;
    dg_history_update(flight, flight->withdrawn ? "unsent" : "refused", error);
    /* Once the work has begun or been promised, throttling only slows it down. */
    bool postponed = flight->withdrawn || (error->cause == DG_THROTTLED &&
                                           (operation->touched || operation->acknowledged));
    if (postponed)
        dg_forget_try(operation, &flight->step);
    dg_cause cause =
        error->cause == DG_INVALID && dg_repeats_lost_call(flight) ? DG_CONFLICT : error->cause;
    if (postponed || dg_tries_of(operation, &flight->step) < tries_allowed(operation, cause)) {
        operation->setbacks++;
        return;
    }
    dg_error refusal = *error;
    /* It is something that the request refers to that is missing, not its own URL. */
    if (refusal.cause == DG_MISSING && operation->request->intent == DG_CREATE)
        refusal.cause = DG_INVALID;
    fail(flight, &refusal);
}

typedef struct {
    dg_flight *flight;
    void (*returned)(dg_operation *operation);
    dg_graph *jobs; /* as the reply has them */
} errand;

static void on_returned(void *context, const dg_call_result *result)
{
    const errand *self = context;
    dg_operation *operation = self->flight->operation;
    dg_term class = self->flight->step.action->classes.items[0];
    if (!result->error.cause)
        DG_EACH_MATCH (job, self->jobs, DG_NONE, RDF_TYPE, DG_NONE)
            DG_PUSH(operation->wave_arena, self->flight->step.jobs, job.triple.subject);
    if (operation->deposed)
        self->flight->state = DG_LANDED;
    else if (!result->error.cause)
        on_accepted(self->flight, result->captured ? dg_resource(operation->terms, class,
                                                                 dg_text_of(result->captured))
                                                   : dg_foreseen(self->flight));
    else if (result->uncertain)
        on_uncertain(self->flight, &result->error);
    else
        on_refused(self->flight, &result->error);
    if (!--operation->calls_out)
        self->returned(operation);
}

/* Any time may have passed since the commit, and the operation may be another gateway's by now. */
static bool may_send(void *context)
{
    dg_flight *flight = ((errand *)context)->flight;
    const dg_operation *operation = flight->operation;
    flight->withdrawn = operation->deposed || operation->abandoner ||
                        (operation->cancelled && operation->phase == DG_RUNNING) ||
                        !dg_store_holds_lease(dg_store_of(operation)) || dg_is_frozen(operation);
    return !flight->withdrawn;
}

static void send_call(dg_flight *flight, void (*returned)(dg_operation *operation))
{
    dg_operation *operation = flight->operation;
    const dg_mapping *mapping = operation->mapping;
    const dg_action *action = flight->step.action;
    errand *context = DG_NEW(operation->wave_arena, errand);
    *context =
        (errand){flight, returned, dg_graph_new(operation->wave_arena, operation->terms, NULL)};
    dg_call call = {.operation = action->call,
                    .reading = mapping->replies[action - mapping->domain->actions.items],
                    .graph = context->jobs,
                    .done = on_returned,
                    .context = context};
    DG_EACH (input, flight->step.inputs)
        DG_PUSH(operation->wave_arena, call.inputs,
                {input->name, dg_spelling(operation->terms, input->value)});
    operation->calls_out++;
    dg_call_start_if(operation->site->account, operation->wave_arena, &call, may_send);
}

void dg_wave_send(dg_operation *operation, void (*returned)(dg_operation *operation))
{
    DG_EACH (flight, operation->flights)
        if (flight->step.action->call)
            send_call(flight, returned);
        else
            await(flight, DG_AWAITED, flight->step.action->within);
    if (!operation->calls_out)
        returned(operation);
}

void dg_wave_resume(dg_operation *operation)
{
    dg_error unheard;
    dg_fail(&unheard, DG_UPSTREAM, "%s: its gateway was stopped before a reply came",
            operation->site->account->name);
    DG_EACH (flight, operation->flights)
        if (flight->step.action->call &&
            (flight->state == DG_UNSENT || flight->state == DG_UNCERTAIN))
            on_uncertain(flight, &unheard);
        else if (flight->state != DG_LANDED)
            await(flight, DG_AWAITED,
                  flight->deadline != 0 ? flight->deadline - dg_now()
                                        : flight->step.action->within);
}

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
    fail(flight, &error);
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
        fail(flight, flight->doubt);
    else
        miscarry(flight, DG_TIMEOUT, "did not take effect in time");
}

static void review(dg_flight *flight)
{
    dg_operation *operation = flight->operation;
    dg_arena *scratch = operation->sight_arena;
    dg_term made = dg_flight_is_unnamed(flight) ? dg_find_made(flight, operation->sight) : DG_NONE;
    if (made)
        on_accepted(flight, made);
    dg_progress progress = progress_of(flight, operation->sight, scratch);
    flight->failed_already = flight->failed_already && shows_failure(operation, &flight->step);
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

void dg_wave_abandon(dg_operation *operation)
{
    DG_EACH (flight, operation->flights) {
        if (flight->state == DG_UNSENT) {
            dg_forget_try(operation, &flight->step);
            dg_history_update(flight, "unsent", NULL);
        } else if (flight->state != DG_LANDED) {
            dg_add_stray(flight);
        }
        flight->state = DG_LANDED;
    }
}
