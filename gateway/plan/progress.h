/* Accepted is not done: judges from an observation whether a step has had its effect. */
#ifndef DG_PLAN_PROGRESS_H
#define DG_PLAN_PROGRESS_H

#include "plan/step.h"

typedef enum {
    DG_UNDER_WAY,
    DG_UNSEEN, /* its node is not in the observation */
    DG_REACHED,
    DG_LOST,       /* its node is gone */
    DG_MISCARRIED, /* the action's dg:failsWhen holds, or one of its jobs has failed */
} dg_progress;

/* The step's terms are those of `step_terms`, which need not be the observation's. */
dg_progress dg_step_progress(const dg_step *step, const dg_terms *step_terms,
                             const dg_domain *domain, const dg_graph *observed, dg_arena *scratch);

/* Whether the step has an effect that some read shows; one that none does. */
bool dg_step_is_observable(const dg_step *step, const dg_domain *domain);
bool dg_step_has_unseen_effect(const dg_step *step, const dg_domain *domain);

#endif
