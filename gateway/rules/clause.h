/* Clauses: the patterns, built-in calls and negations that rules and actions are written in. */
#ifndef DG_RULES_CLAUSE_H
#define DG_RULES_CLAUSE_H

#include "base/error.h"
#include "graph/graph.h"

/* A constant, or if that is DG_NONE the variable with this index in its scope. */
typedef struct {
    dg_term constant;
    uint32_t variable;
} dg_operand;

typedef enum {
    DG_PATTERN,   /* (s p o) */
    DG_BUILTIN,   /* ge(?a, ?b) */
    DG_CHOICE,    /* oneOf(?x, a, b, ...): tests ?x, or binds it to each value in turn */
    DG_NEGATION,  /* noValue(s, p), noValue(s, p, o) or none(clause, ...) */
    DG_AGGREGATE, /* only in rules */
} dg_clause_kind;

typedef struct dg_clause dg_clause;
typedef DG_VECTOR(dg_clause) dg_clauses;

struct dg_clause {
    dg_clause_kind kind;
    dg_place place;
    DG_VECTOR(dg_operand) operands;
    dg_clauses negated; /* what must have no match; a left-out object is a fresh variable */
    const struct dg_builtin *builtin;
    const void *prepared; /* what the built-in compiled from its constants */
};

/* What clause texts are read in. Texts read in one scope share its variables. */
typedef struct {
    dg_arena *arena;
    dg_terms *terms;
    const dg_pairs *prefixes;
    dg_strings variables; /* with their question marks */
} dg_scope;

/* Appends the clauses of `text`, which starts at `place`. Refuses aggregates. */
bool dg_clauses_parse(dg_scope *scope, const char *text, dg_place place, dg_clauses *clauses,
                      dg_error *error);

/* Checks that, taken in the written order, each clause has the variables that it needs. `bound` has
 * a flag per variable of the scope, and gains those that the clauses bind. */
bool dg_clauses_check(const dg_scope *scope, const dg_clauses *clauses, bool *bound,
                      dg_error *error);

/* Ends the message about an unbound variable with what might mend it. Returns false. */
bool dg_suggest_binding(const dg_strings *variables, const char *unbound, dg_error *error);

typedef struct {
    const char *name;
    dg_operand value;
} dg_assignment;

typedef DG_VECTOR(dg_assignment) dg_assignments;

/* Appends "Name=operand, Other.1.Name=operand". Names hold letters, digits and . _ - : * only. */
bool dg_assignments_parse(dg_scope *scope, const char *text, dg_place place,
                          dg_assignments *assignments, dg_error *error);

/* Bindings hold a term per variable, DG_NONE while it is unbound. */
static inline dg_term dg_operand_value(dg_operand operand, const dg_term *bindings)
{
    return operand.constant ? operand.constant : bindings[operand.variable];
}

/* The property and value of a pattern, where they are constants; all DG_NONE for another clause. */
static inline dg_triple dg_pattern_constants(const dg_clause *clause)
{
    const dg_operand *operands = clause->operands.items;
    return clause->kind == DG_PATTERN
               ? (dg_triple){DG_NONE, operands[1].constant, operands[2].constant}
               : (dg_triple){0};
}

/* Runs a DG_BUILTIN clause: tests its bound operands and binds its unbound results. */
bool dg_builtin_call(const dg_clause *clause, dg_terms *terms, dg_term *bindings);

/* A built-in's name as it is written. */
const char *dg_builtin_name(const dg_clause *clause);

#endif
