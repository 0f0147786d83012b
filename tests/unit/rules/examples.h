/* Runs rules that are given as text. Their facts are axioms. */
#ifndef DG_TESTS_RULES_EXAMPLES_H
#define DG_TESTS_RULES_EXAMPLES_H

#include "../scratch.h"
#include "graph/notation.h"
#include "rules/rules.h"

static dg_terms *terms;
static const dg_pairs PREFIXES = {(dg_pair[]){{"", "urn:x#"}}, 1, 1};

/* NULL if they are refused. */
static inline const dg_ruleset *compile(const char *text)
{
    dg_rule_list *rules = DG_NEW(arena, dg_rule_list);
    terms = dg_terms_new(arena);
    write_file("a.rules", dg_format(arena, "@prefix : <urn:x#>. %s", text));
    return dg_rules_read(arena, terms, "a.rules", rules, rules, &error)
               ? dg_ruleset_compile(arena, rules, &error)
               : NULL;
}

static inline dg_graph *deduce(const char *text, dg_firings *firings)
{
    const dg_ruleset *rules = compile(text);
    dg_graph *graph = dg_graph_new(arena, terms, NULL);
    if (!rules || !dg_infer(rules, graph, arena, firings, &error))
        fail_msg("%s: %s", text, error.message);
    return graph;
}

static inline int alphabetically(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The objects of :out, sorted. A real is marked with an r. */
static inline const char *output_of(const dg_graph *graph)
{
    dg_terms *own = dg_graph_terms(graph);
    dg_strings values = {0};
    DG_EACH_MATCH (found, graph, DG_NONE, dg_iri(own, "urn:x#out"), DG_NONE) {
        dg_buffer value = {.arena = arena};
        dg_write_term(&value, own, &PREFIXES, found.triple.object);
        dg_append(&value, dg_kind_of(own, found.triple.object) == DG_REAL ? "r" : "");
        DG_PUSH(arena, values, dg_buffer_string(&value));
    }
    if (values.count)
        qsort(values.items, values.count, sizeof *values.items, alphabetically);
    dg_buffer all = {.arena = arena};
    DG_EACH (value, values)
        dg_appendf(&all, "%s%s", all.size ? " " : "", *value);
    return dg_buffer_string(&all);
}

static inline void assert_output(const char *rules, const char *expected)
{
    const char *output = output_of(deduce(rules, NULL));
    if (!dg_same(output, expected))
        fail_msg("%s gives <%s>, not <%s>", rules, output, expected);
}

#endif
