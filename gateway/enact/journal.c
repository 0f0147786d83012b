#include "enact/journal.h"

#include "graph/notation.h"

#include <jansson.h>
#include <stdlib.h>

static const char *status_of(const dg_operation *operation)
{
    if (operation->phase != DG_CLOSING)
        return operation->phase == DG_UNDOING ? "undoing" : "running";
    if (!operation->failure.cause)
        return "done";
    return operation->acknowledged || operation->remains.size ? "failed" : "undone";
}

static json_t *graph_json(const dg_operation *operation, dg_arena *scratch, const dg_triples *facts)
{
    dg_buffer text = {.arena = scratch};
    DG_EACH (fact, *facts)
        dg_write_ntriple(&text, operation->terms, *fact);
    return json_string(dg_buffer_string(&text));
}

static json_t *gone_json(const dg_operation *operation, dg_arena *scratch,
                         const dg_term_list *nodes)
{
    dg_triples facts = {0};
    DG_EACH (node, *nodes)
        DG_PUSH(scratch, facts, {*node, DG_GONE, DG_TRUE});
    return graph_json(operation, scratch, &facts);
}

static json_t *goal_json(const dg_operation *operation, dg_arena *scratch)
{
    const dg_goal *goal = &operation->goal;
    return json_pack("{sb so so so so so}", "losses_last", goal->losses_last, "wanted",
                     graph_json(operation, scratch, &goal->wanted), "kept",
                     graph_json(operation, scratch, &goal->kept), "remembered",
                     graph_json(operation, scratch, &goal->remembered), "gone",
                     gone_json(operation, scratch, &goal->gone), "auxiliaries",
                     gone_json(operation, scratch, &goal->auxiliaries));
}

static json_t *undo_json(const dg_operation *operation, dg_arena *scratch)
{

    return json_pack("{so so}", "wanted", graph_json(operation, scratch, &operation->before),
                     "gone", gone_json(operation, scratch, &operation->creations));
}

static json_t *steps_json(const dg_operation *operation, dg_arena *scratch)
{
    static const char *const STATES[] = {
        [DG_UNSENT] = "sending", [DG_AWAITED] = "accepted", [DG_UNCERTAIN] = "uncertain"};
    json_t *steps = json_array();
    DG_EACH (flight, operation->flights)
        if (flight->state != DG_LANDED)
            json_array_append_new(steps,
                                  json_pack("{ss ss so}", "action", flight->step.action->name,
                                            "state", STATES[flight->state], "effects",
                                            graph_json(operation, scratch, &flight->step.effects)));
    return steps;
}

static json_t *document_of(const dg_operation *operation, dg_arena *scratch)
{
    static const char *const INTENTS[] = {[DG_CREATE] = "create",
                                          [DG_UPDATE] = "update",
                                          [DG_REPLACE] = "update",
                                          [DG_INVOKE] = "action",
                                          [DG_DELETE] = "delete"};
    json_t *calls = json_array();
    DG_EACH (call, operation->log)
        json_array_append_new(calls, json_string(*call));
    bool open = operation->phase != DG_CLOSING;
    return json_pack("{ss ss ss* sb so ss* so* so* so*}", "intent",
                     INTENTS[operation->request->intent], "kind",
                     operation->request->entity.kind->rendered.term, "entity", operation->entity_id,
                     "acknowledged", operation->acknowledged, "calls", calls, "failure",
                     operation->failure.cause ? operation->failure.message : NULL, "goal",
                     open ? goal_json(operation, scratch) : NULL, "undo",
                     open ? undo_json(operation, scratch) : NULL, "steps",
                     open ? steps_json(operation, scratch) : NULL);
}

void dg_journal(dg_operation *operation, void (*done)(void *operation, const dg_error *error))
{
    dg_store *store = operation->site->engine->store;
    dg_arena *scratch = dg_arena_new();
    json_t *document = document_of(operation, scratch);
    char *text = dg_allocated(json_dumps(document, JSON_COMPACT));
    dg_store_put_operation(store,
                           &(dg_operation_row){operation->id, operation->site->account->name,
                                               operation->user->name, status_of(operation), text});
    dg_store_commit(store, done, operation);
    free(text);
    json_decref(document);
    dg_arena_free(scratch);
}
