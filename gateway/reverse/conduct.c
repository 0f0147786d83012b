#include "reverse/conduct.h"

#include "config/audit.h"
#include "reverse/apply.h"
#include "reverse/changes.h"
#include "reverse/inputs.h"
#include "reverse/kept.h"
#include "reverse/results.h"
#include "reverse/tokens.h"
#include "reverse/world.h"

enum {
    MOST_MADE = 100,
    MOST_KEPT = 5000,
    MOST_KEEPINGS = 10000,
    LONGEST_KEY = 255
};

static const char *token_of(dg_served_call *call)
{
    const dg_served_input *token = dg_input_use(call, call->served->token);
    return token ? token->text : NULL;
}

static void refuse_dry_run(dg_served_call *call)
{
    dg_call_fail(call, "dryRun", "Request would have succeeded, but %s flag is set",
                 call->serving->dry_run);
}

static void reply(dg_served_call *call)
{
    dg_apply_notes(call);
    dg_results_add(call, call->selection);
    dg_term result = dg_graph_object(call->world, DG_NONE, call->serving->word.result);
    if (call->is_dry)
        refuse_dry_run(call);
    else if (call->served->aspect && result)
        dg_world_read_aspect(call, result, dg_call_reply);
    else
        dg_call_reply(call);
}

static void on_last_kept(void *call, const dg_error *error)
{
    if (error)
        dg_call_fail_with(call, error);
    else
        reply(call);
}

static void on_changed_world(dg_served_call *call)
{
    dg_apply_steps(call, &call->served->thens);
    if (!call->keepings.count) {
        reply(call);
        return;
    }
    dg_kept_write(call);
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
    else if (call->served->records || call->served->thens.count)
        dg_world_read(call, on_changed_world);
    else
        reply(call);
}

static void on_changed(dg_served_call *call)
{
    if (call->is_dry) {
        refuse_dry_run(call);
        return;
    }
    if (token_of(call))
        dg_token_remember(call, token_of(call));
    dg_store_commit(call->engine->store, on_kept, call);
}

static bool add_made(dg_served_call *call)
{
    const dg_served *served = call->served;
    const dg_served_class *class = dg_serving_class(call->serving, served->makes);
    size_t most = class != NULL;
    call->least = most;
    if (!dg_input_count(call, served->least, MOST_MADE, &call->least) ||
        !dg_input_count(call, served->most, MOST_MADE, &most))
        return false;
    if (call->least > most)
        return dg_call_fail(call, "invalid", "%s is more than %s", served->least, served->most);
    if (class && !class->hub_class && dg_kept_count(call, *call->sites.items) >= MOST_KEPT)
        return dg_call_fail(call, "quota", "The gateway keeps at most %d things for a user",
                            MOST_KEPT);
    const dg_served_input *key = dg_input_use(call, served->key);
    if (key && (strlen(key->text) > LONGEST_KEY || dg_class_of_id(call->serving, key->text)))
        return dg_call_fail(call, "invalid", "%s must have at most %d bytes, and not be an id",
                            key->name, LONGEST_KEY);
    for (size_t i = 0; class && i < most; i++) {
        dg_term node = key ? key->value : dg_apply_new(call, class);
        DG_PUSH(call->arena, call->made, node);
        dg_triples typed = {0};
        DG_PUSH(call->arena, typed, {node, RDF_TYPE, class->node});
        if (class->hub_class)
            dg_graph_add(call->goal, node, RDF_TYPE, class->node);
        else
            DG_PUSH(call->arena, call->keepings, {typed, false});
        if (class->kind)
            dg_graph_add(call->goal, node, RDF_TYPE, class->hub_class);
    }
    return true;
}

static void on_world(dg_served_call *call)
{
    if (!dg_inputs_check_named(call) || !add_made(call) || !dg_apply_guards(call))
        return;
    dg_apply_steps(call, &call->served->steps);
    if (!dg_inputs_check_used(call))
        return;
    if (call->keepings.count > MOST_KEEPINGS)
        dg_call_fail(call, "invalid", "A call may set at most %d values", MOST_KEEPINGS);
    else if (call->served->changes)
        dg_changes_order(call, token_of(call), on_changed);
    else
        reply(call);
}

void dg_call_conduct(dg_served_call *call)
{
    call->terms = dg_terms_over(call->arena, call->serving->terms);
    call->goal = dg_graph_new(call->arena, call->terms, call->serving->catalog);
    const dg_selection *selection = dg_inputs_take(call) ? dg_selection_take(call) : NULL;
    if (!selection)
        return;
    call->selection = selection;
    const char *token = token_of(call);
    dg_repetition repetition = token ? dg_token_recall(call, token) : DG_FIRST_CALL;
    if (repetition == DG_ALTERED_CALL)
        dg_call_fail(call, "token", "The %s '%s' has been used with other parameters",
                     call->served->token, token);
    else
        dg_world_read(call, repetition == DG_REPEATED_CALL ? reply : on_world);
}
