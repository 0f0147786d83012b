#include "provider/trace.h"

#include "plan/reason.h"
#include "rules/diagnosis.h"

static dg_world world_of(const dg_account *account, const dg_graph *graph)
{
    static const dg_goal NO_GOAL = {0};
    return (dg_world){.domain = account->mapping->domain, .goal = &NO_GOAL, .observed = graph};
}

static void write_fact(const dg_account *account, const dg_graph *graph, dg_triple fact)
{
    dg_world world = world_of(account, graph);
    dg_write_fact(account->trace, &world, fact);
}

static void write_rule(const dg_account *account, const dg_rule *rule)
{
    dg_appendf(account->trace, "  [%s] %s:%d ", rule->name, basename(rule->place.file),
               rule->place.line);
}

void dg_trace_call(const dg_account *account, const char *operation, const dg_pairs *inputs)
{
    if (!account->trace)
        return;
    dg_appendf(account->trace, "Call to %s: %s", account->name, operation);
    DG_EACH (input, *inputs)
        dg_appendf(account->trace, " %s=%s", input->name, input->value);
    dg_append(account->trace, "\n");
}

void dg_trace_facts(const dg_account *account, const char *heading, const dg_graph *graph,
                    const dg_triples *facts)
{
    if (!account->trace || !facts->count)
        return;
    dg_appendf(account->trace, "%s:\n", heading);
    DG_EACH (fact, *facts) {
        dg_append(account->trace, "  ");
        write_fact(account, graph, *fact);
        dg_append(account->trace, "\n");
    }
}

static void write_firings(const dg_account *account, const char *heading, const dg_graph *graph,
                          const dg_firings *firings)
{
    if (firings->count)
        dg_appendf(account->trace, "%s:\n", heading);
    DG_EACH (firing, *firings) {
        write_rule(account, firing->rule);
        write_fact(account, graph, firing->conclusion);
        DG_EACH (premise, firing->premises) {
            dg_append(account->trace, premise == firing->premises.items ? " from " : ", ");
            write_fact(account, graph, *premise);
        }
        dg_append(account->trace, "\n");
    }
}

/* Rules that did not fire */

static bool reads_secret(const dg_domain *domain, const dg_rule *rule)
{
    DG_EACH (clause, rule->body)
        if (dg_terms_have(&domain->secrets, dg_pattern_constants(clause).predicate))
            return true;
    return false;
}

/* The facts that come closest to a pattern, or that break a noValue. */
static void write_evidence(const dg_account *account, const dg_graph *graph, const dg_miss *miss)
{
    const dg_clause *clause = miss->clause;
    const dg_clause *pattern = clause->negated.count == 1 ? clause->negated.items : clause;
    if (pattern->kind != DG_PATTERN)
        return;
    dg_term terms[3];
    for (size_t i = 0; i < DG_COUNT(terms); i++)
        terms[i] = dg_operand_value(pattern->operands.items[i], miss->bindings);
    bool is_negated = pattern != clause;
    dg_cursor found = dg_graph_match(graph, terms[0], terms[1], is_negated ? terms[2] : DG_NONE);
    if ((terms[0] || is_negated) && dg_cursor_next(&found)) {
        dg_append(account->trace, ", but there is ");
        write_fact(account, graph, found.triple);
    }
}

static void write_miss(const dg_account *account, const dg_graph *graph, const dg_rule *rule,
                       const dg_miss *miss)
{
    write_rule(account, rule);
    if (!miss->clause) {
        dg_append(account->trace, "matches, but only what the request leaves as it is\n");
        return;
    }
    dg_world world = world_of(account, graph);
    /* A value that was computed from a secret would give it away. */
    const dg_term *bindings = reads_secret(world.domain, rule) ? NULL : miss->bindings;
    dg_append(account->trace, "needs ");
    dg_write_condition(account->trace, &world, miss->clause, &rule->variables, bindings);
    if (bindings)
        write_evidence(account, graph, miss);
    dg_append(account->trace, "\n");
}

static bool has_fired(const dg_rule *rule, const dg_firings *firings)
{
    DG_EACH (firing, *firings)
        if (firing->rule == rule)
            return true;
    return false;
}

/* Going down, a rule matters if it reads something asked for. */
static bool reads_any(const dg_rule *rule, const dg_triples *asked)
{
    DG_EACH (clause, rule->body)
        if (clause->kind == DG_PATTERN && dg_triples_have(asked, dg_pattern_constants(clause)))
            return true;
    return false;
}

/* Going up, it matters if it would give an attribute that no other rule did. */
static bool would_add(const dg_rule *rule, const dg_graph *graph)
{
    DG_EACH (clause, rule->head) {
        dg_triple fact = dg_pattern_constants(clause);
        if (fact.predicate && fact.predicate != RDF_TYPE &&
            dg_is_hub_fact(dg_graph_terms(graph), fact) &&
            !dg_graph_has(graph, DG_NONE, fact.predicate, DG_NONE))
            return true;
    }
    return false;
}

/* `asked` is NULL going up. */
static void write_misses(const dg_account *account, const dg_graph *graph,
                         const dg_firings *firings, const dg_triples *asked)
{
    const char *named = ((const dg_trace *)account->trace)->rule;
    dg_arena *scratch = dg_arena_new();
    dg_graph *own = dg_graph_new(scratch, dg_graph_terms(graph), graph);
    bool has_heading = false;
    DG_EACH (rule, *(asked ? &account->mapping->down_rules : &account->mapping->up_rules)) {
        bool matters = named   ? dg_same(named, rule->name)
                       : asked ? reads_any(rule, asked)
                               : would_add(rule, graph);
        if (!matters || has_fired(rule, firings))
            continue;
        dg_miss miss = dg_rule_diagnose(scratch, rule, own);
        if (!named && !(miss.clause && (asked || miss.progress)))
            continue;
        if (!has_heading)
            dg_appendf(account->trace, "Rules that did not fire, going %s:\n",
                       asked ? "down" : "up");
        has_heading = true;
        write_miss(account, graph, rule, &miss);
    }
    dg_arena_free(scratch);
}

void dg_trace_firings(const dg_account *account, const char *heading, const dg_graph *graph,
                      const dg_firings *firings)
{
    if (!account->trace)
        return;
    write_firings(account, heading, graph, firings);
    write_misses(account, graph, firings, NULL);
}

void dg_trace_lowering(const dg_account *account, const dg_triples *asked,
                       const dg_lowering *lowering)
{
    if (!account->trace)
        return;
    dg_trace_facts(account, "Triples asked for", lowering->graph, asked);
    write_firings(account, "Rules fired, going down", lowering->graph, &lowering->firings);
    write_misses(account, lowering->graph, &lowering->firings, asked);
}
