/* Finds the strata, as the strongly connected components of the rules (Tarjan's algorithm).
 * One rule feeds another if a conclusion could match a pattern, judged by predicate and object. */
#include "rules/ruleset.h"

#include "base/findings.h"
#include "rules/builtins.h"

enum {
    MAX_RULES = 5000
};

static const dg_term VARIABLE = UINT32_MAX;

typedef struct {
    dg_compiled_rule rule;
    size_t visit, lowest; /* when it was reached, from 1; the earliest open rule that it reaches */
    bool open, feeds_itself;
} node;

typedef struct {
    dg_arena *arena;
    dg_ruleset *ruleset;
    node *nodes;
    dg_graph *conclusions; /* (a node's position + 1, predicate or VARIABLE, object or VARIABLE) */
    DG_VECTOR(node *) open;
    size_t visits;
    dg_error *error;
} search;

static bool visit(search *state, node *reader);

/* `barrier` is the negation or aggregate, if any, that needs the feeder to have finished. */
static bool depend(search *state, node *reader, node *feeder, const dg_clause *barrier)
{
    if (!feeder->visit && !visit(state, feeder))
        return false;
    if (!feeder->open)
        return true;
    reader->feeds_itself = true;
    if (feeder->lowest < reader->lowest)
        reader->lowest = feeder->lowest;
    if (!barrier)
        return true;
    const dg_rule *other = feeder->rule.source;
    dg_fail_at(state->error, barrier->place,
               "recursion through %s: it reads what rule %s (%s:%d) concludes, which depends on "
               "its result",
               dg_builtin_name(barrier), other->name, other->place.file, other->place.line);
    return dg_rule_blame(reader->rule.source, state->error);
}

static bool follow_pattern(search *state, node *reader, const dg_condition *pattern,
                           const dg_clause *barrier)
{
    /* A variable of the pattern is DG_NONE here, which finds VARIABLE too. */
    const dg_term predicates[] = {pattern->predicate.constant, VARIABLE};
    const dg_term objects[] = {pattern->object.constant, VARIABLE};
    for (size_t p = 0; p < (predicates[0] ? 2U : 1U); p++)
        for (size_t o = 0; o < (objects[0] ? 2U : 1U); o++)
            DG_EACH_MATCH (found, state->conclusions, DG_NONE, predicates[p], objects[o])
                if (!depend(state, reader, &state->nodes[found.triple.subject - 1], barrier))
                    return false;
    return true;
}

static bool follow(search *state, node *reader, const dg_conjunction *conjunction,
                   const dg_clause *barrier)
{
    for (size_t i = 0; i < conjunction->count; i++) {
        const dg_condition *each = &conjunction->conditions[i];
        if (!(each->kind == DG_PATTERN ? follow_pattern(state, reader, each, barrier)
                                       : follow(state, reader, &each->negated, each->clause)))
            return false;
    }
    return true;
}

static void note_needs(dg_stratum *stratum)
{
    const dg_conjunction *body = &stratum->rules->body;
    for (size_t i = 0, noted = 0; i < body->patterns && noted < DG_COUNT(stratum->needs); i++) {
        dg_term predicate = body->conditions[i].predicate.constant;
        dg_term needed = predicate == RDF_TYPE ? body->conditions[i].object.constant : predicate;
        if (needed)
            stratum->needs[noted++] = (uint16_t)needed;
    }
}

/* Closes the open rules from `first` on. Those reached last feed the others, so they run first. */
static void add_stratum(search *state, size_t first)
{
    size_t count = state->open.count - first;
    bool recursive = state->open.items[first]->feeds_itself;
    dg_compiled_rule *rules = DG_NEW_ARRAY(state->arena, dg_compiled_rule, count);
    for (size_t i = 0; i < count; i++) {
        node *closed = state->open.items[--state->open.count];
        closed->open = false;
        rules[i] = closed->rule;
    }
    dg_stratum stratum = {.rules = rules, .count = count, .recursive = recursive};
    if (!recursive)
        note_needs(&stratum);
    DG_PUSH(state->arena, state->ruleset->strata, stratum);
}

static bool visit(search *state, node *reader)
{
    size_t position = state->open.count;
    reader->visit = reader->lowest = ++state->visits;
    reader->open = true;
    DG_PUSH(state->arena, state->open, reader);
    if (!follow(state, reader, &reader->rule.body, reader->rule.aggregates.items))
        return false;
    if (reader->lowest == reader->visit)
        add_stratum(state, position);
    return true;
}

static dg_term key_of(dg_operand operand)
{
    return operand.constant ? operand.constant : VARIABLE;
}

static bool add_node(search *state, const dg_rule *source, size_t position)
{
    if (position == MAX_RULES)
        return dg_fail_at(state->error, source->place, "there are more than %d rules", MAX_RULES);
    if (!dg_rule_compile(state->arena, source, &state->nodes[position].rule, state->error))
        return dg_rule_blame(source, state->error);
    DG_EACH (pattern, source->head)
        dg_graph_add(state->conclusions, (dg_term)position + 1, key_of(pattern->operands.items[1]),
                     key_of(pattern->operands.items[2]));
    return true;
}

dg_ruleset *dg_ruleset_compile(dg_arena *arena, const dg_rule_list *rules, dg_error *error)
{
    search state = {.arena = arena, .ruleset = DG_NEW(arena, dg_ruleset), .error = error};
    state.nodes = DG_NEW_ARRAY(arena, node, rules->count);
    state.conclusions = dg_graph_new(arena, NULL, NULL);
    size_t count = 0;
    DG_EACH (rule, *rules) {
        if (add_node(&state, rule, count))
            count++;
        else if (!dg_tolerate(error))
            return NULL;
    }
    for (size_t i = 0; i < count; i++)
        if (!state.nodes[i].visit && !visit(&state, &state.nodes[i]))
            return NULL;
    return state.ruleset;
}
