/* Rate limits: token buckets for an account's operations, by its mapping's dg:Rate entries. */
#ifndef DG_PROVIDER_RATES_H
#define DG_PROVIDER_RATES_H

#include "graph/entry.h"

typedef struct {
    dg_strings calls; /* shell patterns */
    double burst, per_second;
    bool is_shared; /* its operations have one bucket together, instead of one each */
} dg_rate;

typedef DG_VECTOR(dg_rate) dg_rates;

bool dg_rates_read(dg_arena *arena, const dg_turtle *document, dg_rates *rates, dg_error *error);

typedef struct dg_buckets dg_buckets;

dg_buckets *dg_buckets_new(dg_arena *arena, const dg_rates *rates);

/* Takes the call's turn and gives the seconds until it comes; or false, taking nothing, if that
 * would be more than `patience`. */
bool dg_buckets_take(dg_buckets *buckets, const char *call, double patience, double *delay);

#endif
