/* Forward rules: read from files, compiled once into indexed joins, then run on any number of
 * graphs. docs/rules.md defines the language. A compiled rule set is immutable. */
#ifndef DG_RULES_RULES_H
#define DG_RULES_RULES_H

#include "rules/clause.h"

typedef struct {
    const char *name; /* FILE:LINE if it was given none */
    dg_place place;
    dg_strings variables;
    dg_clauses body, head;
} dg_rule;

typedef DG_VECTOR(dg_rule) dg_rule_list;

/* Appends a file's rules to `forward`. An equivalence `A <-> B` gives `A -> B` to `forward` and
 * `B -> A` to `backward`, which may be the same list. With no `backward` it is an error. */
bool dg_rules_read(dg_arena *arena, dg_terms *terms, const char *path, dg_rule_list *forward,
                   dg_rule_list *backward, dg_error *error);

/* Adds the rule's name to an error's message, and returns false. */
bool dg_rule_blame(const dg_rule *rule, dg_error *error);

typedef struct dg_ruleset dg_ruleset;

/* Fails on an unbound variable, or on recursion through a negation or an aggregate. */
dg_ruleset *dg_ruleset_compile(dg_arena *arena, const dg_rule_list *rules, dg_error *error);

/* One conclusion of one match of a rule's body. */
typedef struct {
    const dg_rule *rule;
    dg_triple conclusion;
    dg_triples
        premises; /* what its patterns matched; for an aggregate, in each match that counts */
} dg_firing;

typedef DG_VECTOR(dg_firing) dg_firings;

/* Adds every deduction to the graph, whose terms extend those that the rules were read in. Unless
 * it is NULL, `firings` gains every firing in order, also of conclusions already known. Fails only
 * when the rules keep deducing past a limit. */
bool dg_infer(const dg_ruleset *rules, dg_graph *graph, dg_arena *arena, dg_firings *firings,
              dg_error *error);

#endif
