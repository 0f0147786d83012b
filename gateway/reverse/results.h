/* A call's results: what it made or names, or a page of what passes its filters. */
#ifndef DG_REVERSE_RESULTS_H
#define DG_REVERSE_RESULTS_H

#include "reverse/call.h"

typedef struct dg_selection dg_selection;

/* Takes the inputs that choose results. NULL if it has refused the call. */
const dg_selection *dg_selection_take(dg_served_call *call);

/* Tells the world each dg:result, and the next page's token. */
void dg_results_add(dg_served_call *call, const dg_selection *selection);

#endif
