/* The buyer's side of bidding: a call to a peer, and the rejection of a bid that has lost. A bid is
 * accepted by the create that names it. */
#ifndef DG_BROKER_TENDER_H
#define DG_BROKER_TENDER_H

#include "broker/ranking.h"

/* Whether its mapping is one whose providers may bid. Only the catalog tells if this one does. */
bool dg_may_bid(const dg_site *site);

/* The seconds that a peer is given to answer. */
double dg_bid_timeout(const dg_inquiry *inquiry, const dg_site *site);

/* Gets a bid, a refusal, or neither if the peer turns out not to bid. */
typedef void dg_bid_taker(void *context, const dg_offer *bid, const dg_error *refusal);

/* False if there is no call to make. Otherwise `take` runs once, perhaps before this returns,
 * unless the inquiry's arena is freed first. A bid lies in that arena. */
bool dg_call_for_bid(const dg_inquiry *inquiry, dg_site *site, const dg_catalog *catalog,
                     dg_bid_taker *take, void *context);

/* Tells the peer, and waits for nothing. Does nothing for an offer that is not a firm bid. */
void dg_reject_bid(const dg_offer *offer);

/* The same for all of a ranking's bids but the winner's. Either may be NULL. */
void dg_reject_losers(const dg_ranking *ranking, const dg_offer *winner);

#endif
