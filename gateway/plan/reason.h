/* Puts into words why there is no plan. */
#ifndef DG_PLAN_REASON_H
#define DG_PLAN_REASON_H

#include "plan/step.h"

/* A resource as its id, or as "CLASS#ID" if that could be taken for an amount; a node yet to be
 * made as "new-CLASS"; anything else as in a rule. */
void dg_write_node(dg_buffer *out, const dg_world *world, dg_term term);

/* "(subject property value)", with a secret's value left out. */
void dg_write_fact(dg_buffer *out, const dg_world *world, dg_triple fact);

/* With the values that its variables have, unless `bindings` is NULL. */
void dg_write_condition(dg_buffer *out, const dg_world *world, const dg_clause *clause,
                        const dg_strings *variables, const dg_term *bindings);

void dg_write_obstacle(dg_buffer *out, const dg_world *world, const dg_obstacle *obstacle);

/* For a wanted fact that no action brings about. */
void dg_write_unreachable(dg_buffer *out, const dg_world *world, const dg_state *state,
                          dg_triple fact);

#endif
