#include "enact/flight.h"

#include "base/clock.h"
#include "enact/footprint.h"
#include "enact/history.h"
#include "enact/ledger.h"
#include "enact/liens.h"
#include "enact/made.h"
#include "enact/waiting.h"
#include "plan/progress.h"
#include "provider/call.h"
#include "store/operations.h"

/* A refusal may only mean that the world has moved on, or that the provider lags behind itself.
 * The latter is likely after the operation's own changes, and a removal can afford to wait it out.
 */
enum {
    TRIES = 4,
    PATIENT_TRIES = 9
};

/* For a call that is harmless to repeat, since its preconditions are checked again. */
static const double BRIEF_SETTLE = 1;

bool dg_shows_failure(const dg_operation *operation, const dg_step *step)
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
                 .failed_already = dg_shows_failure(operation, step)});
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

void dg_flight_fail(dg_flight *flight, const dg_error *error)
{
    flight->state = DG_LANDED;
    dg_history_update(flight, "failed", error);
    dg_record_failure(flight->operation, &flight->step, error);
}

void dg_flight_accept(dg_flight *flight, dg_term made)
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
        dg_flight_fail(flight, flight->doubt);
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
    dg_flight_fail(flight, &refusal);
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
    dg_operation_warm(operation);
    dg_term class = self->flight->step.action->classes.items[0];
    if (!result->error.cause)
        DG_EACH_MATCH (job, self->jobs, DG_NONE, RDF_TYPE, DG_NONE)
            DG_PUSH(operation->wave_arena, self->flight->step.jobs, job.triple.subject);
    if (operation->deposed)
        self->flight->state = DG_LANDED;
    else if (!result->error.cause)
        dg_flight_accept(self->flight, result->captured ? dg_resource(operation->terms, class,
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
                    .records = {.graph = context->jobs},
                    .may_send = may_send,
                    .done = on_returned,
                    .context = context,
                    .sponsors.first = operation->user->request};
    DG_EACH (input, flight->step.inputs)
        DG_PUSH(operation->wave_arena, call.inputs,
                {input->name, dg_spelling(operation->terms, input->value)});
    operation->calls_out++;
    dg_call_start(operation->site->account, operation->wave_arena, &call);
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
