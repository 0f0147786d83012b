/* Runs the strata in order: a plain one once, a recursive one until it deduces nothing new. */
#include "base/toil.h"
#include "graph/sieve.h"
#include "rules/aggregate.h"
#include "rules/join.h"
#include "rules/ruleset.h"

enum {
    MAX_DEDUCTIONS = 2000000, /* also of the matches that one rule aggregates */
    MAX_NEW_TEXT = 64 * 1024 * 1024,
    STRIDE = 256, /* matches between chances to give way */
};

typedef struct {
    dg_graph *graph;
    dg_arena *arena;
    dg_firings *firings;
    size_t deductions, concluded;
    const dg_compiled_rule *rule; /* the one that is running */
    dg_binding_rows matches;      /* its matches so far, if it has aggregates */
    dg_term *bindings;
    dg_rule_order *order;
} inference;

static inline dg_triple instantiate(const dg_clause *pattern, const dg_term *bindings)
{
    const dg_operand *operands = pattern->operands.items;
    return (dg_triple){dg_operand_value(operands[0], bindings),
                       dg_operand_value(operands[1], bindings),
                       dg_operand_value(operands[2], bindings)};
}

static inline void add_premises(const inference *state, const dg_term *bindings,
                                dg_triples *premises)
{
    const dg_conjunction *body = &state->rule->body;
    for (size_t i = 0; state->firings && i < body->patterns; i++)
        DG_PUSH(state->arena, *premises, instantiate(body->conditions[i].clause, bindings));
}

static inline bool conclude(inference *state, const dg_term *bindings, const dg_triples *premises)
{
    const dg_rule *source = state->rule->source;
    DG_EACH (pattern, source->head) {
        dg_triple fact = instantiate(pattern, bindings);
        state->deductions += dg_graph_add(state->graph, fact.subject, fact.predicate, fact.object);
        if (state->firings)
            DG_PUSH(state->arena, *state->firings, {source, fact, *premises});
    }
    if (++state->concluded % STRIDE == 0)
        dg_give_way();
    return state->deductions <= MAX_DEDUCTIONS;
}

static bool fire(void *state, const dg_term *bindings)
{
    dg_triples premises = {0};
    add_premises(state, bindings, &premises);
    return conclude(state, bindings, &premises);
}

static bool gather(void *context, const dg_term *bindings)
{
    inference *state = context;
    size_t size = state->rule->source->variables.count * sizeof *bindings;
    DG_PUSH(state->arena, state->matches, memcpy(dg_alloc_raw(state->arena, size), bindings, size));
    return state->matches.count <= MAX_DEDUCTIONS;
}

/* A count or a total rests on the whole group; a least or greatest match on itself alone. */
static bool fire_group(inference *state, dg_binding_rows group)
{
    dg_triples premises = {0};
    for (size_t i = 0; state->rule->tallies && i < group.count; i++)
        add_premises(state, group.items[i], &premises);
    DG_EACH (match, group) {
        if (!(state->rule->tallies ? conclude(state, *match, &premises) : fire(state, *match)))
            return false;
        if (state->rule->once_per_group)
            break;
    }
    return true;
}

static bool fire_groups(inference *state)
{
    dg_terms *terms = dg_graph_terms(state->graph);
    dg_matches_group(state->rule, &state->matches);
    while (state->matches.count)
        if (!fire_group(state,
                        dg_matches_reduce(state->arena, state->rule, terms, &state->matches)))
            return false;
    return true;
}

static inline bool run_rule(inference *state, const dg_compiled_rule *rule, dg_window window)
{
    if (!dg_order_body(state->order, state->graph, &rule->body, window))
        return true;
    state->rule = rule;
    dg_give_way();
    dg_join join = {state->graph, state->bindings, rule->aggregates.count ? gather : fire, state};
    return dg_join_run(&join, state->order->first) && (!state->matches.count || fire_groups(state));
}

/* Finds the matches that use a triple from `since` on. */
static bool catch_up(inference *state, const dg_compiled_rule *rule, uint32_t since)
{
    dg_window window = {since, dg_graph_size(state->graph), 0};
    size_t leads = !since ? 1 : since < window.until ? rule->body.patterns : 0;
    for (; window.lead < leads; window.lead++)
        if (!run_rule(state, rule, window))
            return false;
    return true;
}

static bool run_to_fixpoint(inference *state, const dg_stratum *stratum)
{
    const dg_terms *terms = dg_graph_terms(state->graph);
    size_t text_limit = dg_terms_text_size(terms) + MAX_NEW_TEXT;
    uint32_t *seen = DG_NEW_ARRAY(state->arena, uint32_t, stratum->count);
    do {
        for (size_t i = 0; i < stratum->count; i++) {
            uint32_t since = seen[i];
            seen[i] = dg_graph_size(state->graph);
            if (!catch_up(state, &stratum->rules[i], since) ||
                dg_terms_text_size(terms) > text_limit)
                return false;
        }
    } while (seen[0] < dg_graph_size(state->graph));
    return true;
}

/* Most rules are about something else, and this spares them even a look at their conditions. */
static inline bool may_match(const dg_stratum *stratum, const dg_sieve *present)
{
    for (size_t i = 0; i < DG_COUNT(stratum->needs) && stratum->needs[i]; i++)
        if (!dg_sieve_may_have(present, stratum->needs[i]))
            return false;
    return true;
}

bool dg_infer(const dg_ruleset *rules, dg_graph *graph, dg_arena *arena, dg_firings *firings,
              dg_error *error)
{
    dg_term bindings[DG_MAX_VARIABLES] = {0};
    dg_rule_order order;
    inference state = {
        .graph = graph, .arena = arena, .firings = firings, .bindings = bindings, .order = &order};
    const dg_sieve *present = dg_graph_vocabulary(graph);
    DG_EACH (stratum, rules->strata) {
        if (!may_match(stratum, present))
            continue;
        if (stratum->recursive ? run_to_fixpoint(&state, stratum)
                               : run_rule(&state, stratum->rules, (dg_window){.until = UINT32_MAX}))
            continue;
        const dg_rule *culprit = (state.rule ? state.rule : stratum->rules)->source;
        dg_fail_at(error, culprit->place,
                   "the rules go on past %d deductions or %d MiB of new text", MAX_DEDUCTIONS,
                   MAX_NEW_TEXT >> 20);
        error->cause = DG_TOO_LARGE;
        return dg_rule_blame(culprit, error);
    }
    return true;
}
