/* What a rule set could conclude, without running it. */
#ifndef DG_RULES_CONCLUSIONS_H
#define DG_RULES_CONCLUSIONS_H

#include "rules/rules.h"

/* One pattern in the head of a rule. */
typedef struct {
    const dg_rule *rule;
    dg_operand subject, object;
} dg_conclusion;

typedef DG_VECTOR(dg_conclusion) dg_conclusions;

/* Those that may give this property this value, or with DG_NONE any. */
dg_conclusions dg_conclusions_of(const dg_ruleset *rules, dg_term property, dg_term value,
                                 dg_arena *arena);

#endif
