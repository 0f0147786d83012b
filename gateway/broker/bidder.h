/* The seller's side of bidding: the bids that this gateway has made, and is bound by until they are
 * accepted, are rejected or expire. They are in memory only. */
#ifndef DG_BROKER_BIDDER_H
#define DG_BROKER_BIDDER_H

#include "broker/bidding.h"

/* Whether a call may go on to this gateway's peers: only the first time that it comes. It is
 * remembered for so many seconds. */
bool dg_call_may_go_on(dg_engine *engine, const char *call, double within);

/* Records a bid of this offer for the request. Returns its id, which lasts until the loop next
 * runs; or NULL if too many are open. */
const char *dg_bid_open(const dg_user *user, const dg_request *request, const dg_offer *offer);

/* False if the user has no such open bid. */
bool dg_bid_close(dg_core *core, const dg_user *user, const char *id);

typedef struct {
    dg_offer terms;            /* with no site */
    const dg_request *request; /* the create, with what only the call has said: that to rank by */
} dg_promise;

/* Closes the bid for a create that accepts it. NULL if the user has no such open bid. */
const dg_promise *dg_bid_redeem(dg_arena *arena, dg_core *core, const dg_user *user, const char *id,
                                const dg_request *create, dg_error *error);

/* Whether an offer is as good as the one that was bid. */
bool dg_keeps_promise(const dg_promise *promise, const dg_offer *offer);

#endif
