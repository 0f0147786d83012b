/* Orders a rule's conditions for one run, by the sizes that the graph's relations have then. */
#ifndef DG_RULES_ORDER_H
#define DG_RULES_ORDER_H

#include "rules/compile.h"
#include "rules/parser.h"

typedef struct dg_join_step {
    const dg_condition *condition;
    const struct dg_join_step *next;    /* NULL after the last */
    const struct dg_join_step *negated; /* the first step of a negation's own join */
    dg_variable_set fresh;              /* what it is the first to bind */
    dg_relation *relation;              /* of a constant predicate */
    size_t size;                        /* how many triples fit the pattern's constants */
    uint32_t since, until;              /* the serials of the triples that a pattern may match */
} dg_join_step;

typedef struct {
    const dg_join_step *first;
    size_t used;
    dg_join_step steps[2 * DG_MAX_CLAUSES]; /* noValue is one clause, but two conditions */
} dg_rule_order;

/* The part of a body's matches that one run finds. With `since` 0 it is all those among the triples
 * before `until`. Otherwise it is those in which the pattern at position `lead` is the first to
 * match a triple from `since` on, so that over all leads each new match is found once. */
typedef struct {
    uint32_t since, until;
    size_t lead;
} dg_window;

/* False if it is plain that nothing matches. */
bool dg_order_body(dg_rule_order *order, const dg_graph *graph, const dg_conjunction *body,
                   dg_window window);

#endif
