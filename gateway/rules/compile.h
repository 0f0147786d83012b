/* A rule, checked and prepared for joins. */
#ifndef DG_RULES_COMPILE_H
#define DG_RULES_COMPILE_H

#include "rules/rules.h"

enum {
    DG_MAX_VARIABLES = 64
};

typedef uint64_t dg_variable_set;

typedef struct dg_condition dg_condition;

/* Conditions that must all hold, the patterns first. A join may take them in any order that gives
 * each what it needs. */
typedef struct {
    const dg_condition *conditions;
    size_t count, patterns;
} dg_conjunction;

struct dg_condition {
    dg_clause_kind kind;
    dg_operand subject, predicate, object; /* of a pattern */
    dg_variable_set needs, binds;
    dg_conjunction negated;
    const dg_clause *clause;
};

typedef struct {
    const dg_rule *source;
    dg_conjunction body;
    dg_clauses aggregates;    /* in their written order, without `per` */
    dg_variable_set grouping; /* the variables of `per` */
    bool tallies;             /* it has a count or a total */
    bool once_per_group;      /* it tallies, and its head is the same for all of a group */
} dg_compiled_rule;

bool dg_rule_compile(dg_arena *arena, const dg_rule *source, dg_compiled_rule *rule,
                     dg_error *error);

static inline dg_variable_set dg_variable_of(dg_operand operand)
{
    return operand.constant ? 0 : UINT64_C(1) << operand.variable;
}

/* The lowest variable of a set that is not empty. */
static inline unsigned dg_first_variable(dg_variable_set set)
{
    return (unsigned)__builtin_ctzll(set);
}

#endif
