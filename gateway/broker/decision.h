/* A decision: the ranking of the offers of providers whose catalogs are at hand. */
#ifndef DG_BROKER_DECISION_H
#define DG_BROKER_DECISION_H

#include "broker/situation.h"

/* The ranking lies in the inquiry's arena. Fails only if rules do. */
bool dg_decide(const dg_inquiry *inquiry, bool pinned, dg_candidates *candidates,
               dg_ranking *ranking, dg_error *error);

#endif
