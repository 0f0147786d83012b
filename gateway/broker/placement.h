/* Placement: the way of one order down the ranking of its offers. */
#ifndef DG_BROKER_PLACEMENT_H
#define DG_BROKER_PLACEMENT_H

#include "broker/ranking.h"
#include "enact/operation.h"

enum {
    DG_OFFERS_TRIED = 3 /* at most, of each provider */
};

/* The offer that an operation has been started for, given its order's context; NULL unless it is a
 * create. */
const dg_offer *dg_offer_in_hand(const void *context);

/* Why an operation may not begin, given its order's context; or NULL. */
const dg_error *dg_veto_on(const void *context);

/* The type identifiers of what a create must be given to be this offer. */
dg_strings dg_templates_for(dg_arena *arena, const dg_offer *offer);

#endif
