/* Which variables a clause needs, and which it binds. `bound` has a flag per variable. */
#ifndef DG_RULES_FLOW_H
#define DG_RULES_FLOW_H

#include "rules/clause.h"

static inline bool dg_is_known(dg_operand operand, const bool *bound)
{
    return operand.constant || bound[operand.variable];
}

/* Whether the clause binds the operand at this position if it finds it unbound. */
bool dg_is_result(const dg_clause *clause, size_t position);

/* The first operand that the clause needs and that is not bound, or NULL. */
const dg_operand *dg_missing_operand(const dg_clause *clause, const bool *bound);

void dg_mark_results(const dg_clause *clause, bool *bound);

#endif
