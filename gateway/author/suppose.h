/* Makes up the circumstances of a move that no plan could bring about: the values that a request
 * would give, and the facts about other resources. */
#ifndef DG_AUTHOR_SUPPOSE_H
#define DG_AUTHOR_SUPPOSE_H

#include "author/review.h"
#include "plan/state.h"

/* A world for the goal, in which `start` holds unless it is all DG_NONE. Only what the mapping's
 * rules and reads could supply is supposed. */
dg_world dg_suppose(const dg_review *review, const dg_goal *goal, dg_move move, dg_triple start);

#endif
