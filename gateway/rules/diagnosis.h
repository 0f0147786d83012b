/* Finds out why a rule does not fire. */
#ifndef DG_RULES_DIAGNOSIS_H
#define DG_RULES_DIAGNOSIS_H

#include "rules/rules.h"

typedef struct {
    const dg_clause *clause; /* the first that cannot hold along with those before; or NULL */
    size_t progress;         /* how many those are */
    const dg_term *bindings; /* of one match of those; DG_NONE for the other variables */
} dg_miss;

/* Takes the body's patterns first, and then its other clauses. The rule has been compiled before,
 * and the graph holds all deductions. */
dg_miss dg_rule_diagnose(dg_arena *arena, const dg_rule *rule, dg_graph *graph);

#endif
