/* What a mapping can do, found without a provider: each kind's create, delete and actions are
 * mapped down and given to the planner, in a world where what the calls refer to exists. */
#ifndef DG_AUTHOR_REACH_H
#define DG_AUTHOR_REACH_H

#include "author/review.h"

/* A line for each kind, and if `with_plans`, one under it for each plan. What the rules offer but
 * no plan reaches always gets a line, with the reason. */
void dg_write_reach(dg_buffer *out, const dg_review *review, bool with_plans);

#endif
