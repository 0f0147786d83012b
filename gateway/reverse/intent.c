#include "reverse/intent.h"

#include "base/clock.h"
#include "base/json.h"
#include "graph/notation.h"
#include "graph/ntriples.h"
#include "store/records.h"

static const char CARRIERS[] = "served-carriers";

/* DG_NONE, which a pattern may have, is null. */
static json_t *term_to_json(const dg_served_call *call, dg_term term)
{
    dg_buffer text = {.arena = call->arena};
    if (term)
        dg_write_nterm(&text, call->terms, term);
    return term ? json_string(dg_buffer_string(&text)) : json_null();
}

static dg_term term_at(const dg_served_call *call, const json_t *array, size_t index)
{
    const char *text = json_string_value(json_array_get(array, index));
    return text ? dg_read_nterm(call->arena, call->terms, &text) : DG_NONE;
}

static void append_triple(const dg_served_call *call, json_t *array, dg_triple fact)
{
    json_array_append_new(array, term_to_json(call, fact.subject));
    json_array_append_new(array, term_to_json(call, fact.predicate));
    json_array_append_new(array, term_to_json(call, fact.object));
}

static dg_triples triples_in(const dg_served_call *call, const json_t *array)
{
    dg_triples facts = {0};
    for (size_t i = 0; i < json_array_size(array); i += 3)
        DG_PUSH(
            call->arena, facts,
            {term_at(call, array, i), term_at(call, array, i + 1), term_at(call, array, i + 2)});
    return facts;
}

static json_t *inputs_to_json(const dg_served_call *call)
{
    json_t *inputs = json_object();
    DG_EACH (input, call->inputs)
        if (!dg_strings_match(&call->serving->secret, input->name))
            json_object_set_new(inputs, input->name, json_string(input->text));
    return inputs;
}

/* With them goes what the world says of where their records lie. */
static void add_keepings(const dg_served_call *call, json_t *intent)
{
    const dg_term whereabouts[] = {OCCI_ID, OCCI_PROVIDER, call->serving->word.keptAt};
    json_t *keepings = json_array(), *world = json_array();
    DG_EACH (keeping, call->keepings) {
        json_t *facts = json_array();
        DG_EACH (fact, keeping->facts)
            append_triple(call, facts, *fact);
        json_array_append_new(keepings,
                              json_pack("{so}", keeping->forgets ? "forget" : "keep", facts));
        dg_term node = keeping->facts.items[0].subject;
        for (size_t i = 0; node && i < DG_COUNT(whereabouts); i++)
            DG_EACH_MATCH (match, call->world, node, whereabouts[i], DG_NONE)
                append_triple(call, world, match.triple);
    }
    json_object_set_new(intent, "keepings", keepings);
    json_object_set_new(intent, "world", world);
}

static void add_changes(const dg_served_call *call, json_t *intent)
{
    json_t *changes = json_array(), *made = json_array(), *unborn = json_array();
    DG_EACH (change, call->changes)
        json_array_append_new(changes, json_pack("[os]", term_to_json(call, change->node),
                                                 change->kind->rendered.term));
    DG_EACH (node, call->made)
        json_array_append_new(made, term_to_json(call, *node));
    DG_EACH (birth, call->births)
        json_array_append_new(unborn, term_to_json(call, birth->stand_in));
    json_object_set_new(intent, "changes", changes);
    json_object_set_new(intent, "made", made);
    json_object_set_new(intent, "unborn", unborn);
}

static json_t *intent_of(const dg_served_call *call)
{
    json_t *intent =
        json_pack("{ss ss ss so sI sf}", "user", call->user->name, "operation", call->served->name,
                  "region", call->received.region, "inputs", inputs_to_json(call), "least",
                  (json_int_t)call->least, "at", dg_date());
    if (call->outlasting.count)
        json_object_set_new(intent, "outlasting", dg_strings_to_json(&call->outlasting));
    add_keepings(call, intent);
    add_changes(call, intent);
    return intent;
}

/* Operations outlast a failed commit, so their intent must too. One that is only about a call's
 * last steps stands or falls with what the call has kept. */
void dg_intent_put(dg_served_call *call)
{
    (call->changes.count ? dg_records_insist : dg_records_put)(call->engine->store, DG_INTENTS,
                                                               call->intent, intent_of(call));
}

static const char *key_of(const dg_change *change)
{
    const dg_served_call *call = change->call;
    return dg_format(call->arena, "%s %td", call->intent, change - call->changes.items);
}

void dg_intent_put_carrier(const dg_change *change, const char *operation)
{
    dg_records_insist(change->call->engine->store, CARRIERS, key_of(change),
                      json_string(operation ? operation : ""));
}

const char *dg_intent_carrier(const dg_change *change)
{
    return json_string_value(dg_records_get(change->call->engine->store, CARRIERS, key_of(change)));
}

void dg_intent_drop(dg_served_call *call)
{
    DG_EACH (change, call->changes)
        dg_records_drop(call->engine->store, CARRIERS, key_of(change));
    call->changes.count = 0;
    dg_records_drop(call->engine->store, DG_INTENTS, call->intent);
}

bool dg_intent_read_call(dg_served_call *call, const json_t *intent)
{
    const dg_user_config *user =
        dg_config_user(call->engine->config, dg_json_string(intent, "user"));
    DG_VECTOR(dg_plugin_pair) inputs = {0};
    json_t *given = json_object_get(intent, "inputs"), *text = NULL;
    const char *name = NULL;
    json_object_foreach(given, name, text)
        DG_PUSH(call->arena, inputs,
                {dg_copy(call->arena, name), dg_copy(call->arena, json_string_value(text))});
    call->received.call.inputs = (dg_plugin_pairs){inputs.items, inputs.count};
    call->received.region = dg_copy(call->arena, dg_json_string(intent, "region"));
    call->served = dg_serving_operation(call->serving, dg_json_string(intent, "operation"));
    call->user = user ? &user->user : NULL;
    return call->user && call->served;
}

static void read_changes(dg_served_call *call, const json_t *intent)
{
    const json_t *changes = json_object_get(intent, "changes");
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *change = json_array_get(changes, i);
        const char *kind = json_string_value(json_array_get(change, 1));
        DG_PUSH(call->arena, call->changes,
                {.call = call,
                 .node = term_at(call, change, 0),
                 .kind = dg_hub_kind(call->engine->hub, dg_text_of(kind))});
    }
    const json_t *made = json_object_get(intent, "made");
    for (size_t i = 0; i < json_array_size(made); i++)
        DG_PUSH(call->arena, call->made, term_at(call, made, i));
    const json_t *unborn = json_object_get(intent, "unborn");
    for (size_t i = 0; i < json_array_size(unborn); i++)
        DG_PUSH(call->arena, call->births, {term_at(call, unborn, i), DG_NONE});
}

void dg_intent_read_work(dg_served_call *call, const json_t *intent)
{
    call->least = (size_t)json_integer_value(json_object_get(intent, "least"));
    call->world = dg_graph_new(call->arena, call->terms, call->serving->catalog);
    dg_triples world = triples_in(call, json_object_get(intent, "world"));
    DG_EACH (fact, world)
        dg_graph_add(call->world, fact->subject, fact->predicate, fact->object);
    const json_t *keepings = json_object_get(intent, "keepings");
    for (size_t i = 0; i < json_array_size(keepings); i++) {
        const json_t *keeping = json_array_get(keepings, i);
        const json_t *forgotten = json_object_get(keeping, "forget");
        DG_PUSH(call->arena, call->keepings,
                {triples_in(call, forgotten ? forgotten : json_object_get(keeping, "keep")),
                 forgotten != NULL});
    }
    read_changes(call, intent);
    dg_strings_from_json(call->arena, json_object_get(intent, "outlasting"), &call->outlasting);
}

double dg_intent_age(const json_t *intent)
{
    return dg_date() - dg_json_number(intent, "at");
}
