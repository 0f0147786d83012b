#include "reverse/changes.h"

#include "broker/broker.h"
#include "enact/steward.h"
#include "enact/whereabouts.h"
#include "enact/work.h"
#include "reverse/intent.h"
#include "reverse/outcome.h"
#include "reverse/tokens.h"
#include "reverse/wish.h"

static void advance(dg_served_call *call);

static void on_begun(void *change, const char *operation)
{
    if (!((const dg_change *)change)->call->is_dry)
        dg_intent_put_carrier(change, operation);
}

static bool is_under_way(const dg_served_call *call, const char *id)
{
    const dg_operation *operation = dg_table_get(&call->engine->core->steward->awake, id);
    return !operation || !operation->outcome;
}

static void on_answer(void *context, const dg_answer *answer)
{
    dg_change *change = context;
    dg_served_call *call = change->call;
    if (answer->error) {
        call->is_in_doubt |=
            answer->operation && !answer->traceless && answer->error->cause == DG_UNAVAILABLE;
        dg_change_fail(change, answer->error);
    } else if (call->is_dry) {
        change->progress = DG_CHANGE_DONE;
    } else {
        if (!answer->operation)
            dg_intent_put_carrier(change, NULL);
        else if (is_under_way(call, answer->operation))
            dg_outcome_await(call, answer->operation);
        dg_change_succeed(change, change->id ? change->id : answer->entity.id);
    }
    advance(call);
}

static void start(dg_change *change)
{
    dg_served_call *call = change->call;
    dg_arena *arena = dg_arena_new();
    dg_error error;
    dg_request *request = dg_wish_request(call, change->node, arena, &error);
    change->progress = DG_CHANGE_RUNNING;
    call->unanswered++;
    if (!request) {
        dg_arena_free(arena);
        on_answer(change, &(dg_answer){.error = &error});
        return;
    }
    change->intent = request->intent;
    change->id = dg_copy(call->arena, request->id);
    if (!request->id && (call->is_pinned || !(request->provider || call->served->brokered)))
        request->provider = call->sites.items[0]->account->name;
    const char *key =
        call->token ? dg_format(arena, "%s %td", dg_token_stem(call), change - call->changes.items)
                    : NULL;
    dg_broker_order(
        call->engine, arena,
        &(dg_order){.site = request->id ? dg_site_of(call->engine, call->user, request->id) : NULL,
                    .user = call->user,
                    .request = request,
                    .dry_run = call->is_dry,
                    .answer = on_answer,
                    .context = change,
                    .key = key,
                    .witness = on_begun,
                    .witness_context = change});
}

/* A dry run cannot try what rests on another change. */
static bool may_start(const dg_served_call *call, const dg_change *one)
{
    DG_EACH (other, call->changes)
        if (one->awaits.count && dg_terms_have(&one->awaits, other->node) &&
            (other->progress != DG_CHANGE_DONE || call->is_dry))
            return false;
    return !call->has_failed;
}

/* The caller has one of `unanswered`, and gives it up. */
static void advance(dg_served_call *call)
{
    DG_EACH (each, call->changes)
        if (each->progress == DG_CHANGE_WAITING && may_start(call, each))
            start(each);
    if (!--call->unanswered)
        dg_outcome_reach(call);
}

void dg_changes_order(dg_served_call *call)
{
    dg_error error;
    if (!dg_infer(call->serving->up, call->goal, call->arena, NULL, &error)) {
        dg_call_fail_with(call, &error);
        return;
    }
    dg_triples wanted = dg_graph_own(call->goal, call->arena);
    dg_term_list nodes = {0};
    DG_EACH (fact, wanted)
        if (dg_terms_include(call->arena, &nodes, fact->subject) &&
            dg_wish_is_for(call, fact->subject))
            DG_PUSH(call->arena, call->changes,
                    {.call = call,
                     .node = fact->subject,
                     .awaits = dg_wish_awaits(call, fact->subject),
                     .kind = dg_wish_kind(call, fact->subject)});
    if (call->changes.count && !call->is_dry) {
        if (!dg_store_is_writable(call->engine->store, &error)) {
            dg_call_fail_with(call, &error);
            return;
        }
        dg_intent_put(call);
        dg_token_reserve(call);
    }
    call->unanswered = 1;
    advance(call);
}
