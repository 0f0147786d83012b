/* Matches an action's conditions against a goal and a state, in the written order, and when they
 * fail says which facts are to blame. */
#ifndef DG_PLAN_MATCH_H
#define DG_PLAN_MATCH_H

#include "plan/state.h"

typedef struct {
    dg_term of[DG_MAX_VARIABLES];
} dg_bindings;

typedef struct {
    dg_bindings bindings;
    dg_triples premises; /* the facts of the state that patterns matched */
} dg_match;

typedef DG_VECTOR(dg_match) dg_matches;

/* The furthest condition that failed. */
typedef struct {
    const dg_clause *clause; /* NULL if the goal does not want this */
    dg_bindings bindings;
    dg_triples blamed; /* a change to one of these subjects' properties might help */
    size_t progress;   /* how many conditions were tried, this one included */
} dg_mismatch;

/* Up to `limit` matches that extend `bindings`. The first `wants` clauses are matched in the goal.
 * `mismatch` may be NULL, and means something only if there is no match. */
dg_matches dg_match_clauses(const dg_world *world, const dg_state *state, const dg_clauses *clauses,
                            size_t wants, const dg_bindings *bindings, size_t limit,
                            dg_mismatch *mismatch);

/* A pattern with its variables filled in; DG_NONE where they are unbound. */
dg_triple dg_instance_of(const dg_clause *pattern, const dg_bindings *bindings);

#endif
