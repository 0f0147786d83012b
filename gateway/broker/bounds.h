/* Bounds: what rules demand of all of a provider's offers. They are concluded once, and the search
 * holds each row against them, which is what spares the rules a join over every offer. */
#ifndef DG_BROKER_BOUNDS_H
#define DG_BROKER_BOUNDS_H

#include "broker/stock.h"

typedef struct {
    double least[DG_COLUMNS], most[DG_COLUMNS];
    dg_strings architectures, sizes; /* an offer must have each */
} dg_bounds;

/* Bounds that every offer is within. */
dg_bounds dg_no_bounds(void);

/* Adds those that the graph has for the provider, and says whether any was new. */
bool dg_tighten(dg_arena *arena, dg_bounds *bounds, const dg_graph *graph, dg_term provider);

bool dg_is_within(const dg_bounds *bounds, const dg_stock *stock, size_t row);

/* Why a row is not within them. */
const char *dg_shortfall(dg_arena *arena, const dg_bounds *bounds, const dg_stock *stock,
                         size_t row);

/* As in "2 cores, 4 GiB of memory". */
const char *dg_bounds_in_words(dg_arena *arena, const dg_bounds *bounds);

#endif
