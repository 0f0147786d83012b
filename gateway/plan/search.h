/* The search for one item of an agenda: cheapest first, and bounded. In each state it tries only
 * the actions that could set an unmet fact, or remove an obstacle to one that could. */
#ifndef DG_PLAN_SEARCH_H
#define DG_PLAN_SEARCH_H

#include "plan/step.h"

enum {
    DG_SEARCH_BOUND = 2000
};

/* Facts about one node. Several values of one property mean any of them. */
typedef struct {
    dg_term node;
    dg_triples facts;
} dg_item;

typedef enum {
    DG_PLANNED,
    DG_IMPOSSIBLE,
    DG_GAVE_UP,
} dg_verdict;

/* A fact for each property of the item that is not yet as wanted. */
dg_triples dg_item_unmet(const dg_world *world, const dg_state *state, const dg_item *item);

/* Whether the laws allow the move at all, whatever its conditions say. */
bool dg_move_allowed(const dg_world *world, const dg_state *state, dg_move move);

/* Gives the steps, or appends to `reason` why there are none. */
dg_verdict dg_search(const dg_world *world, const dg_state *start, const dg_item *item,
                     dg_steps *steps, dg_buffer *reason);

#endif
