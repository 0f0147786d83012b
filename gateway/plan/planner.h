/* The planner: finds the steps from an observation to a goal. It works through an agenda, one node
 * at a time: deletions, then each node's facts, then the kept properties such as power states. It
 * makes no call and changes neither the goal nor the observation. */
#ifndef DG_PLAN_PLANNER_H
#define DG_PLAN_PLANNER_H

#include "plan/memo.h"

typedef struct {
    dg_verdict verdict;
    dg_steps steps;
    /* Why there is no plan; or with one, why part of a best-effort goal or the auxiliaries were
     * left out; otherwise NULL. */
    const char *reason;
    unsigned searches; /* items that the memo could not answer */
} dg_plan;

dg_plan dg_plan_for(const dg_world *world, dg_memo *memo);

#endif
