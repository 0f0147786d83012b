#include "reverse/recovery.h"

#include "broker/office.h"
#include "enact/journal.h"
#include "enact/saved.h"
#include "reverse/inputs.h"
#include "reverse/intent.h"
#include "reverse/outcome.h"
#include "reverse/results.h"
#include "reverse/turn.h"
#include "store/records.h"

/* What an older call made may be in use by now, and is not deleted. */
static const double UNDONE_WITHIN = 3600;
static const double ORPHAN_LIFE = 24 * 3600;

/* Nothing more is done for it now, and its intent stays. */
static void put_off(dg_served_call *call)
{
    dg_call_fail(call, "unavailable", "The call has not ended");
}

static void conclude(dg_served_call *call)
{
    if (--call->unanswered)
        return;
    if (call->is_in_doubt) {
        put_off(call);
    } else if (call->is_stale && call->has_failed) {
        dg_intent_drop(call);
        dg_store_commit(call->engine->store, NULL, NULL);
        put_off(call);
    } else {
        call->least = call->is_stale ? 0 : call->least;
        dg_outcome_reach(call);
    }
}

static void fail(dg_change *change)
{
    dg_change_fail(change, &(dg_error){DG_CONFLICT, "a change was not made"});
}

/* It counts as its client would have been told: once it has an outcome, or has been acknowledged.
 */
static void take_row(dg_change *change, const dg_operation_row *row)
{
    dg_served_call *call = change->call;
    const json_t *summary = dg_document_in(call->arena, row);
    const char *outcome = dg_json_string(summary, "outcome"),
               *id = dg_json_string(summary, "entity");
    const char *intent = dg_json_string(summary, "intent");
    bool is_acknowledged = json_is_true(json_object_get(summary, "acknowledged"));
    change->intent = dg_same(intent, DG_INTENT_NAMES[DG_CREATE])   ? DG_CREATE
                     : dg_same(intent, DG_INTENT_NAMES[DG_DELETE]) ? DG_DELETE
                                                                   : DG_UPDATE;
    call->is_stale |= dg_same(outcome, "abandoned");
    if (row->restored || dg_json_string(summary, "held") || !(outcome || is_acknowledged))
        call->is_in_doubt = true;
    else if (id && (is_acknowledged || dg_same(outcome, "done")))
        dg_change_succeed(change, id);
    else
        fail(change);
    if (!outcome)
        dg_outcome_await(call, dg_intent_carrier(change));
}

static void on_row(void *context, const dg_operation_rows *rows, const dg_error *error)
{
    dg_change *change = context;
    if (error)
        change->call->is_in_doubt = true;
    else if (rows->count)
        take_row(change, rows->items);
    else
        fail(change);
    conclude(change->call);
}

static void look_into(dg_change *change)
{
    dg_served_call *call = change->call;
    const char *operation = dg_copy(call->arena, dg_intent_carrier(change));
    change->intent = DG_UPDATE;
    if (!operation) {
        fail(change);
    } else if (*operation) {
        call->unanswered++;
        dg_store_find_operations(call->engine->store,
                                 &(dg_operation_filter){.id = operation, .limit = 1}, on_row,
                                 change);
    }
}

static void finish_at_rest(dg_served_call *call);

static void on_outlasting_row(void *context, const dg_operation_rows *rows, const dg_error *error)
{
    dg_served_call *call = context;
    const json_t *summary = !error && rows->count ? dg_document_in(call->arena, rows->items) : NULL;
    if (error || (summary && dg_is_open(summary) && !dg_json_string(summary, "outcome")))
        put_off(call);
    else
        finish_at_rest(call);
}

static void finish_at_rest(dg_served_call *call)
{
    if (!call->outlasting.count) {
        dg_outcome_finish(call);
        return;
    }
    dg_operation_filter last = {.id = call->outlasting.items[--call->outlasting.count], .limit = 1};
    dg_store_find_operations(call->engine->store, &last, on_outlasting_row, call);
}

static void on_turn(dg_served_call *call)
{
    const json_t *intent = dg_records_get(call->engine->store, DG_INTENTS, call->intent);
    if (!intent) {
        put_off(call);
        return;
    }
    dg_intent_read_work(call, intent);
    if (!call->changes.count) {
        finish_at_rest(call);
        return;
    }
    call->is_stale = dg_intent_age(intent) > UNDONE_WITHIN;
    call->unanswered = 1;
    DG_EACH (change, call->changes)
        look_into(change);
    conclude(call);
}

static void recover(void *context, const char *key, json_t *intent)
{
    const dg_served_call *blank = context;
    dg_arena *arena = dg_errand_begin(dg_office_of(blank->engine->core), key);
    if (!arena)
        return;
    dg_served_call *call = dg_call_new(arena, blank->engine, blank->serving);
    call->intent = dg_copy(arena, key);
    if (!dg_intent_read_call(call, intent) || !dg_call_find_sites(call)) {
        if (dg_intent_age(intent) > ORPHAN_LIFE) {
            dg_intent_read_work(call, intent);
            dg_intent_drop(call);
            dg_store_commit(call->engine->store, NULL, NULL);
        }
        put_off(call);
    } else if (dg_inputs_take(call) && dg_selection_take(call)) {
        dg_turn_take(call, on_turn);
    }
}

void dg_recover_calls(dg_engine *engine, const dg_serving *serving)
{
    dg_records_each(engine->store, DG_INTENTS, recover,
                    &(dg_served_call){.engine = engine, .serving = serving});
}
