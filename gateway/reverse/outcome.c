#include "reverse/outcome.h"

#include "broker/broker.h"
#include "config/audit.h"
#include "enact/whereabouts.h"
#include "reverse/apply.h"
#include "reverse/intent.h"
#include "reverse/kept.h"
#include "reverse/names.h"
#include "reverse/results.h"
#include "reverse/tokens.h"
#include "reverse/world.h"

void dg_change_fail(dg_change *change, const dg_error *error)
{
    dg_served_call *call = change->call;
    change->progress = DG_CHANGE_FAILED;
    call->failure = dg_duplicate(call->arena, error, sizeof *error);
    call->has_failed |= !dg_terms_have(&call->made, change->node);
}

void dg_change_succeed(dg_change *change, const char *id)
{
    dg_served_call *call = change->call;
    change->progress = DG_CHANGE_DONE;
    change->id = dg_copy(call->arena, id);
    if (change->intent != DG_CREATE)
        return;
    const dg_served_class *class = dg_serving_class_for(call->serving, change->kind->node);
    dg_term node = class ? dg_name_entity(call, class, id) : DG_NONE;
    DG_EACH (birth, call->births)
        if (birth->stand_in == change->node) {
            birth->node = node;
            return;
        }
    DG_PUSH(call->arena, call->births, {change->node, node});
}

void dg_outcome_await(dg_served_call *call, const char *operation)
{
    if (call->served->patient)
        DG_PUSH(call->arena, call->outlasting, dg_copy(call->arena, operation));
}

static void refuse_dry_run(dg_served_call *call)
{
    dg_call_fail(call, "dryRun", "Request would have succeeded, but %s flag is set",
                 call->serving->dry_run);
}

static void add_results(void *call)
{
    dg_apply_notes(call);
    dg_results_add(call);
}

static void on_results(void *context)
{
    dg_served_call *call = context;
    dg_term result = dg_graph_object(call->world, DG_NONE, call->serving->word.result);
    if (call->is_dry)
        refuse_dry_run(call);
    else if (call->served->aspect && result)
        dg_world_read_aspect(call, result, dg_call_reply);
    else
        dg_call_reply(call);
}

void dg_outcome_reply(dg_served_call *call)
{
    dg_call_toil(call, add_results, on_results);
}

static void on_last_kept(void *call, const dg_error *error)
{
    if (error)
        dg_call_fail_with(call, error);
    else
        dg_outcome_reply(call);
}

/* While operations outlast it, its intent stays, and recovery comes here again. */
static void on_changed_world(dg_served_call *call)
{
    dg_apply_steps(call, &call->served->thens);
    if (!call->served->keeps_last || call->outlasting.count) {
        dg_outcome_reply(call);
        return;
    }
    dg_kept_write(call);
    dg_intent_drop(call);
    dg_store_commit(call->engine->store, on_last_kept, call);
}

/* What it made, and what its inputs name. */
static const char *targets_of(const dg_served_call *call)
{
    dg_buffer ids = {.arena = call->arena};
    DG_EACH (node, call->made)
        dg_appendf(&ids, "%s%s", ids.size ? " " : "", dg_spelling(call->terms, *node));
    DG_EACH (input, call->inputs)
        if (input->class && !dg_terms_have(&call->made, input->value))
            dg_appendf(&ids, "%s%s", ids.size ? " " : "", input->text);
    return dg_buffer_string(&ids);
}

static void on_kept(void *context, const dg_error *error)
{
    dg_served_call *call = context;
    dg_audit_change(call->user, call->served->name, targets_of(call),
                    error ? dg_concat(call->arena, "failed: ", error->message, "") : "done");
    if (error)
        dg_call_fail_with(call, error);
    else
        dg_outcome_finish(call);
}

void dg_outcome_finish(dg_served_call *call)
{
    call->has_ordered = true;
    if (call->served->records || call->served->thens.count)
        dg_world_read(call, on_changed_world);
    else
        dg_outcome_reply(call);
}

static void keep(dg_served_call *call)
{
    dg_kept_write(call);
    DG_EACH (each, call->changes)
        if (each->intent == DG_DELETE)
            dg_kept_drop(call, dg_site_of(call->engine, call->user, each->id), each->node);
    dg_token_remember(call);
    dg_intent_drop(call);
    if (call->served->keeps_last)
        dg_intent_put(call);
    dg_store_commit(call->engine->store, on_kept, call);
}

static void on_failure_noted(void *context, const dg_error *error)
{
    (void)error;
    dg_served_call *call = context;
    dg_call_fail_with(call, call->failure);
}

static bool has_created(const dg_change *change)
{
    return change->progress == DG_CHANGE_DONE && change->intent == DG_CREATE;
}

/* After a passing failure the intent stays, so that the undo is tried again. */
static void on_undone(void *context, const dg_answer *answer)
{
    dg_served_call *call = context;
    dg_cause cause = answer && answer->error ? answer->error->cause : DG_OK;
    call->is_in_doubt |= cause == DG_UNAVAILABLE || cause == DG_THROTTLED;
    if (--call->unanswered)
        return;
    if (!call->is_in_doubt) {
        bool has_undone = false;
        DG_EACH (each, call->changes)
            has_undone |= has_created(each);
        dg_token_release(call, has_undone);
        dg_intent_drop(call);
    }
    dg_store_commit(call->engine->store, on_failure_noted, call);
}

static void undo(dg_served_call *call)
{
    call->unanswered = 1;
    DG_EACH (each, call->changes) {
        if (!has_created(each))
            continue;
        dg_arena *arena = dg_arena_new();
        dg_request *request = DG_NEW(arena, dg_request);
        *request = (dg_request){DG_DELETE, dg_copy(arena, each->id), .entity.kind = each->kind};
        call->unanswered++;
        dg_broker_order(call->engine, arena,
                        &(dg_order){.site = dg_site_of(call->engine, call->user, each->id),
                                    .user = call->user,
                                    .request = request,
                                    .answer = on_undone,
                                    .context = call});
    }
    on_undone(call, NULL);
}

void dg_outcome_reach(dg_served_call *call)
{
    dg_term_list made = {0};
    DG_EACH (node, call->made)
        if (dg_call_born(call, *node))
            DG_PUSH(call->arena, made, dg_call_born(call, *node));
    bool fails = call->failure && (call->has_failed || call->is_dry || made.count < call->least);
    if (fails && (call->is_dry || call->is_in_doubt)) {
        dg_call_fail_with(call, call->failure);
    } else if (fails) {
        undo(call);
    } else if (call->is_dry) {
        refuse_dry_run(call);
    } else {
        call->made = made;
        keep(call);
    }
}
