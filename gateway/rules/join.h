/* Finds the matches of ordered steps in a graph, which may grow meanwhile. */
#ifndef DG_RULES_JOIN_H
#define DG_RULES_JOIN_H

#include "rules/order.h"

typedef struct {
    dg_graph *graph;
    dg_term *bindings; /* all DG_NONE before and after a run */
    /* Takes each match, and says whether to go on. With NULL, the first match ends the run. */
    bool (*on_match)(void *context, const dg_term *bindings);
    void *context;
} dg_join;

/* False if it was ended early. */
bool dg_join_run(const dg_join *join, const dg_join_step *step);

#endif
