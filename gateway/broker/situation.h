/* The situation of one decision, as facts: the request, its user, and their providers with their
 * images. It has nothing of any offer. */
#ifndef DG_BROKER_SITUATION_H
#define DG_BROKER_SITUATION_H

#include "broker/ranking.h"
#include "broker/stock.h"

typedef struct {
    dg_site *site;
    const dg_catalog *catalog; /* NULL if it or a bid is lacking, and then so is the stock */
    const dg_error *failure;   /* why there is none; NULL while it is awaited */
    const dg_offer *bid;       /* a peer's, or NULL */
    dg_stock *stock;
    dg_term node; /* in the situation */
} dg_candidate;

typedef DG_VECTOR(dg_candidate) dg_candidates;

/* What all of its offers have in common. */
static inline dg_offer dg_common_offer(const dg_candidate *candidate)
{
    return candidate->bid ? *candidate->bid : dg_offer_at(candidate->site, candidate->catalog);
}

/* Gives each candidate its node. */
dg_graph *dg_situation_of(dg_arena *arena, const dg_inquiry *inquiry, bool pinned,
                          dg_candidates *candidates);

#endif
