/* A step: an action applied to one node in one state, with all that it reads and changes. */
#ifndef DG_PLAN_STEP_H
#define DG_PLAN_STEP_H

#include "plan/match.h"

typedef struct {
    const char *name;
    dg_term value;
} dg_input;

typedef struct {
    const dg_action *action;
    dg_term node;
    dg_bindings bindings;
    DG_VECTOR(dg_input) inputs;
    dg_term_list key, locks;
    dg_triples reads;
    DG_VECTOR(dg_triples) absences; /* for each negation, its patterns */
    dg_triples effects;             /* its own, which are waited for */
    dg_triples writes;              /* those and its side effects */
    dg_triples replaced;            /* the values that it ends, dg:nothing included */
    dg_term_list jobs;              /* that the reply to its call named */
    bool comes_last;                /* it follows every step that does not */
    dg_indices after;               /* the earlier steps of its plan that it must follow */
} dg_step;

typedef DG_VECTOR(dg_step) dg_steps;

/* Why a move cannot be made. With neither a failed clause nor a loss, the goal does not want it. */
typedef struct {
    dg_move move;
    dg_mismatch mismatch;
    dg_term loss; /* what it would lose though the goal does not name it */
} dg_obstacle;

bool dg_step_ground(const dg_world *world, const dg_state *state, dg_move move, dg_step *step,
                    dg_obstacle *obstacle);

/* Adds to the goal the kept values that the step disturbs, unless the goal mentions them. */
void dg_step_keep(const dg_step *step, const dg_domain *domain, dg_arena *arena, dg_goal *goal);

#endif
