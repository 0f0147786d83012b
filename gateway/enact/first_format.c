#include "enact/first_format.h"

#include "enact/expect.h"
#include "enact/footprint.h"

static json_t *history_of(const json_t *calls)
{
    json_t *history = json_array();
    for (size_t i = 0; i < json_array_size(calls); i++) {
        const char *call = json_string_value(json_array_get(calls, i));
        if (call)
            json_array_append_new(history,
                                  json_pack("{ss% sb ss}", "action", call, strcspn(call, " "),
                                            "is_call", true, "text", call));
    }
    return history;
}

/* Its user's rights were checked when it was accepted. */
static json_t *work_of(const dg_operation_row *row, json_t *document, const char *phase)
{
    json_t *entity = json_object_get(document, "entity");
    dg_user user = {.name = row->user ? row->user : "",
                    .role = DG_ROLE_ADMIN,
                    .providers = {(const char *[]){row->provider ? row->provider : ""}, 1, 1}};
    bool begun = !dg_same(phase, "aiming");
    json_t *locks =
        entity ? json_pack("[{sO* sO}]", "kind", json_object_get(document, "kind"), "id", entity)
               : NULL;
    return json_pack("{so ss sO* so* sb sb}", "user", dg_user_to_json(&user), "phase", phase, "id",
                     entity, "locks", locks, "holds_locks", begun, "touched", begun);
}

static void add_means_to_resume(const dg_operation_row *row, json_t *document)
{
    json_t *goal = json_object_get(document, "goal");
    json_t *undo = json_object_get(document, "undo");
    json_t *steps = json_object_get(document, "steps");
    bool undoing = dg_same(row->status, "undoing");
    bool begun =
        undoing || json_array_size(steps) || json_array_size(json_object_get(document, "calls"));
    /* Only of a delete is the whole request known. */
    if (!begun && !dg_same(dg_json_string(document, "intent"), "delete"))
        json_object_set_new(document, "failure",
                            json_string("it was queued when release 0.1.0 stopped, which did not "
                                        "keep its request"));
    json_object_set_new(goal, "best_effort", json_boolean(undoing));
    json_object_set_new(document, "work",
                        work_of(row, document,
                                undoing ? "undoing"
                                : begun ? "running"
                                        : "aiming"));
    json_object_set_new(document, "graphs",
                        json_pack("{sb sO* sO* sO* sO*}", "incomplete", true, "goal", goal, "steps",
                                  steps, "before", json_object_get(undo, "wanted"), "creations",
                                  json_object_get(undo, "gone")));
}

void dg_upgrade_document(const dg_operation_row *row, json_t *document)
{
    json_object_set_new(document, "account", json_string(row->provider));
    json_object_set_new(document, "history", history_of(json_object_get(document, "calls")));
    if (json_object_get(document, "goal"))
        add_means_to_resume(row, document);
    static const char *const OUTDATED[] = {"calls", "goal", "undo", "steps"};
    for (size_t i = 0; i < DG_COUNT(OUTDATED); i++)
        json_object_del(document, OUTDATED[i]);
}

/* The parts of a new id come from the goal, or are the ids of resources that it names. */
static bool infer_key(dg_operation *operation, dg_step *step)
{
    const dg_action *action = step->action;
    dg_world world = dg_world_of(operation, operation->arena);
    world.observed = dg_graph_new(operation->arena, operation->terms, operation->catalog->graph);
    dg_clauses wants = action->main.conditions;
    wants.count = action->main.wants;
    step->bindings.of[DG_SUBJECT_VARIABLE] = step->node;
    dg_matches matches =
        dg_match_clauses(&world, NULL, &wants, wants.count, &step->bindings, 1, NULL);
    if (!matches.count)
        return false;
    step->bindings = matches.items[0].bindings;
    DG_EACH (clause, action->main.conditions) {
        const dg_operand *parts = clause->operands.items;
        if (clause->kind == DG_PATTERN && parts[1].constant == world.domain->identity &&
            !parts[2].constant)
            step->bindings.of[parts[2].variable] = dg_operand_value(parts[0], step->bindings.of);
    }
    DG_EACH (variable, action->key)
        DG_PUSH(operation->arena, step->key, step->bindings.of[*variable]);
    return !dg_terms_have(&step->key, DG_NONE);
}

/* False if what it makes could not be recognised. The next plan then starts from what is there. */
static bool complete_flight(dg_operation *operation, dg_flight *flight)
{
    dg_step *step = &flight->step;
    if (!step->effects.count)
        return false;
    step->node = step->effects.items[0].subject;
    step->writes = step->effects;
    flight->stamp = dg_triples_object(&operation->goal.wanted, step->node, DG_STAMP);
    flight->failed_already = true; /* for all that is known */
    return !step->action->key.count || dg_is_resource(operation, step->node) ||
           infer_key(operation, step);
}

/* The history has the step's call, but has no wait. */
static unsigned deed_of(dg_operation *operation, const dg_action *action)
{
    for (size_t i = operation->history.count; action->call && i-- > 0;)
        if (dg_same(operation->history.items[i].action, action->call))
            return (unsigned)i;
    DG_PUSH(operation->arena, operation->history, {.action = action->name});
    return (unsigned)operation->history.count - 1;
}

void dg_infer_missing_graphs(dg_operation *operation)
{
    const char *first_stamp = dg_concat(operation->arena, operation->id, "-0", "");
    DG_EACH (fact, operation->goal.wanted)
        if (operation->request->intent == DG_CREATE && fact->predicate == DG_STAMP &&
            dg_same(dg_spelling(operation->terms, fact->object), first_stamp))
            operation->subject = fact->subject;
    if (operation->entity_id)
        dg_view_queries(operation->site, operation->request->entity.kind, operation->entity_id,
                        operation->terms, operation->arena, &operation->footprint);
    DG_EACH (made, operation->creations) {
        dg_ask_about(operation, *made, &operation->footprint);
        if (operation->phase == DG_RUNNING)
            dg_expect(operation, *made, operation->mapping->settle);
    }
    DG_EACH (flight, operation->flights)
        if (complete_flight(operation, flight))
            flight->deed = deed_of(operation, flight->step.action);
        else
            flight->state = DG_LANDED;
}

void dg_find_subject(dg_operation *operation)
{
    if (operation->subject || !operation->entity_id)
        return;
    dg_view view = dg_own_view(operation);
    operation->subject =
        dg_view_find(&view, operation->request->entity.kind, operation->entity_id).node;
}
