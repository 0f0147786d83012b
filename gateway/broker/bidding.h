/* Bidding between gateways: what its two sides share. docs/bidding.md defines the messages.
 *
 * The buyer (tender.h) calls for bids, and the seller (bidder.h) makes them. A bid promises terms
 * for a while, and holds no room: holds at every peer would turn creates away that have a place. */
#ifndef DG_BROKER_BIDDING_H
#define DG_BROKER_BIDDING_H

#include "base/json.h"
#include "broker/offer.h"

#define DG_BIDS_PATH "/dragoman/bids"
#define DG_BID_HEADER "Dragoman-Bid"

/* The part of a wait that one who passes a call on allows the next. */
#define DG_ONWARD_SHARE 0.75

/* The trading floor: what a gateway keeps of bidding. */
typedef struct dg_bidding {
    dg_table bids;  /* this gateway's open ones, by id */
    dg_table calls; /* those that it has passed on of late, by id */
    LIST_HEAD(, dg_matter) matters;
} dg_floor;

dg_floor *dg_floor_of(dg_core *core);

/* An arena for what outlasts its request. It is freed with the core at the latest. */
dg_arena *dg_bidding_arena(dg_core *core);

/* For a call or a bid. */
const char *dg_bidding_id(dg_arena *arena);
/* Accepts NULL. */
bool dg_is_bidding_id(const char *text);

/* Whether a call may tell this of a machine. All else is for the winner only. */
bool dg_is_told_to_bidders(const char *attribute);

/* What a bid says of an offer: nothing of its provider. */
json_t *dg_bid_to_json(const dg_offer *offer);

/* The reverse, with texts in the arena and the price as it is written. False if it is malformed. */
bool dg_bid_from_json(dg_arena *arena, json_t *bid, dg_offer *offer);

/* The answer of one who makes no bid, and the reverse, which is false if it is no such answer. */
json_t *dg_decline_to_json(dg_cause cause, const char *reason);
bool dg_decline_from_json(const json_t *answer, dg_error *reason);

#endif
