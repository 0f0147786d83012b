#include "provider/call.h"

#include "base/clock.h"
#include "base/log.h"
#include "wire/reply.h"
#include "wire/spell.h"

#include <math.h>

enum {
    TRIES = 3,
    THROTTLED_TRIES = 6,
    MOST_CALLS = 6000 /* of one account, so that a slow one cannot hold every client's connection */
};

/* How long a call may wait for its turn, or because the provider says so. */
static const double PATIENCE = 20;
static const double PROBE_CHECK_INTERVAL = 0.02;

typedef struct {
    const dg_account *account;
    dg_arena *scratch;
    dg_call call;
    dg_channel_call carried;
    const dg_signature *signature; /* if the call is spelled for its plugin */
    dg_reply *reader;              /* from the first byte of the payload */
    dg_call_result *refusal;       /* if it is not to be sent at all */
    unsigned tries;
    dg_admission admission;
    double sent_at;
} attempt;

static void take_turn(void *context);

static bool consume(void *context, dg_text bytes, dg_error *error)
{
    attempt *self = context;
    if (!self->reader)
        self->reader =
            dg_reply_begin(self->scratch, self->signature, self->call.reading, &self->call.records);
    return dg_reply_feed(self->reader, bytes, error);
}

static bool end_payload(attempt *self, const dg_outcome *outcome, dg_call_result *result)
{
    return consume(self, (dg_text){"", 0}, &result->error) &&
           dg_reply_end(self->reader, outcome->header, &result->captured, &result->error);
}

static void fail(const attempt *self, dg_call_result *result, dg_cause cause, const char *code,
                 const char *message)
{
    dg_fail(&result->error, cause, "%s: %s failed: %s%s%s", self->account->name,
            self->call.operation, code, *code ? ": " : "", message);
}

static void judge(attempt *self, const dg_outcome *outcome, dg_call_result *result)
{
    if (outcome->delivery == DG_CALL_ANSWERED) {
        result->uncertain = !end_payload(self, outcome, result);
        if (result->uncertain)
            fail(self, result, DG_UPSTREAM, "", result->error.message);
    } else if (outcome->delivery == DG_CALL_FAULT) {
        const dg_fault_meaning *meaning = dg_fault_meaning_of(
            &self->account->mapping->faults, outcome->code, outcome->message, outcome->status);
        result->uncertain = meaning->uncertain;
        fail(self, result, meaning->cause, outcome->code, outcome->message);
    } else {
        result->uncertain = outcome->delivery == DG_CALL_UNCERTAIN;
        dg_cause lost = outcome->timed_out ? DG_TIMEOUT : DG_UPSTREAM;
        fail(self, result, result->uncertain ? lost : DG_UNAVAILABLE, "", outcome->message);
    }
}

static bool may_repeat(const attempt *self, const dg_outcome *outcome, const dg_call_result *result)
{
    if (self->reader || outcome->timed_out || outcome->retry_after > PATIENCE ||
        dg_health_is_down(self->account->health))
        return false;
    if (result->error.cause == DG_THROTTLED)
        return self->tries < THROTTLED_TRIES;
    return self->tries < TRIES &&
           (outcome->delivery == DG_CALL_UNSENT || (result->uncertain && !self->carried.changes));
}

static dg_try_result result_of(const dg_outcome *outcome, const dg_call_result *result)
{
    if (!result->error.cause)
        return DG_TRY_OK;
    if (outcome->timed_out)
        return DG_TRY_TIMEOUT;
    if (outcome->delivery == DG_CALL_UNSENT)
        return DG_TRY_UNSENT;
    if (result->uncertain)
        return DG_TRY_UNCERTAIN;
    return result->error.cause == DG_THROTTLED ? DG_TRY_THROTTLED : DG_TRY_REFUSED;
}

/* Inputs and messages stay out of the log, since they may hold secrets. */
static void record(const attempt *self, const char *code, dg_try_result result, double seconds)
{
    self->account->tally->by_result[result]++;
    dg_histogram_add(&self->account->tally->durations, seconds);
    if (dg_log_settings_now()->calls)
        dg_log_fields("call", self->call.sponsors.first,
                      (dg_log_field[]){{"provider", .text = self->account->name},
                                       {"call", .text = self->call.operation},
                                       {"result", .text = DG_TRY_RESULT_NAMES[result]},
                                       {"code", .text = *code ? code : NULL},
                                       {"seconds", .is_number = true, .number = seconds},
                                       {"shared_with", .text = self->call.sponsors.others},
                                       {0}});
}

static void finish(const attempt *self, const dg_call_result *result)
{
    self->account->health->calls--;
    self->call.done(self->call.context, result);
}

static void on_outcome(void *context, const dg_outcome *outcome)
{
    attempt *self = context;
    dg_call_result result;
    result.error.cause = DG_OK;
    result.captured = NULL;
    bool replied =
        outcome->delivery == DG_CALL_ANSWERED || outcome->delivery == DG_CALL_FAULT || self->reader;
    double seconds = dg_now() - self->sent_at;
    dg_health_record(self->account->health, self->admission, replied ? NULL : outcome->message,
                     seconds);
    judge(self, outcome, &result);
    record(self, outcome->code, result_of(outcome, &result), seconds);
    if (may_repeat(self, outcome, &result))
        dg_after_delay(self->scratch, self->account->loop,
                       outcome->retry_after + dg_backoff(self->tries - 1), take_turn, self);
    else
        finish(self, &result);
}

static void report_refusal(void *context)
{
    attempt *self = context;
    dg_call_result result = *self->refusal;
    finish(self, &result);
}

static void turn_away(attempt *self, dg_cause cause, const char *message)
{
    self->refusal = DG_NEW(self->scratch, dg_call_result);
    fail(self, self->refusal, cause, "", message);
    dg_after_delay(self->scratch, self->account->loop, 0, report_refusal, self);
}

static bool is_still_wanted(void *context)
{
    const attempt *self = context;
    return !self->call.may_send || self->call.may_send(self->call.context);
}

static void send_now(void *context)
{
    attempt *self = context;
    if (!is_still_wanted(self)) {
        turn_away(self, DG_UNAVAILABLE, "it was withdrawn before it was sent");
        return;
    }
    self->admission = dg_health_admit(self->account->health);
    if (self->admission == DG_FAIL_FAST) {
        turn_away(
            self, DG_UNAVAILABLE,
            dg_concat(self->scratch,
                      "it has stopped answering, and is being tried again; the last failure: ",
                      self->account->health->last_silence, ""));
    } else if (self->admission == DG_AWAIT_PROBE) {
        dg_after_delay(self->scratch, self->account->loop, PROBE_CHECK_INTERVAL, send_now, self);
    } else {
        self->tries++;
        self->sent_at = dg_now();
        dg_channel_send(self->account->channel, &self->carried);
    }
}

static void take_turn(void *context)
{
    attempt *self = context;
    const dg_account *account = self->account;
    double delay = 0;
    if (account->buckets &&
        !dg_buckets_take(account->buckets, self->call.operation, PATIENCE, &delay))
        turn_away(self, DG_THROTTLED, "too many calls are waiting for its rate limit");
    else if (delay > 0)
        dg_after_delay(self->scratch, account->loop, delay, send_now, self);
    else
        send_now(self);
}

static bool spell(attempt *self, dg_error *error)
{
    const dg_mapping *mapping = self->account->mapping;
    if (!mapping->service->is_rest && !dg_plugin_entries(mapping->plugin)->takes_soap)
        return true;
    self->signature = dg_service_find(mapping->service, self->call.operation);
    return dg_spell(self->scratch, self->signature, &self->call.inputs, &self->carried.rest, error);
}

void dg_call_start(const dg_account *account, dg_arena *scratch, const dg_call *call)
{
    attempt *self = DG_NEW(scratch, attempt);
    *self = (attempt){.account = account,
                      .scratch = scratch,
                      .call = *call,
                      .carried = {.operation = call->operation,
                                  .inputs = call->inputs,
                                  .changes = !call->only_reads,
                                  .header = dg_reading_header(call->reading),
                                  .may_send = is_still_wanted,
                                  .consume = consume,
                                  .done = on_outcome,
                                  .context = self,
                                  .sponsors = dg_sponsors_lines(scratch, call->sponsors,
                                                                account->mapping->id_header)}};
    dg_error error;
    if (++account->health->calls > MOST_CALLS)
        turn_away(self, DG_UNAVAILABLE, "too many calls are waiting for it");
    else if (!spell(self, &error))
        turn_away(self, error.cause, error.message);
    else
        take_turn(self);
}
