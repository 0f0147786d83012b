/* Slices: the part of a rule set that some facts depend on. */
#ifndef DG_RULES_SLICE_H
#define DG_RULES_SLICE_H

#include "rules/rules.h"

/* Appends the predicate and object of each pattern, negated or not; DG_NONE for a variable. */
void dg_clauses_consult(dg_arena *arena, const dg_clauses *clauses, dg_triples *patterns);

/* A set that deduces the same of these patterns, and may deduce less of others. `patterns` gains
 * those that its rules consult. */
const dg_ruleset *dg_ruleset_slice(dg_arena *arena, const dg_ruleset *rules, dg_arena *scratch,
                                   dg_triples *patterns);

#endif
