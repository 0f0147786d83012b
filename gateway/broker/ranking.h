/* The ranking of a user's offers for a create, by the matching rules and the user's policies. */
#ifndef DG_BROKER_RANKING_H
#define DG_BROKER_RANKING_H

#include "broker/offer.h"
#include "occi/request.h"

typedef struct {
    dg_offer offer;
    const char *reason; /* why it is rejected, or comes after the one before; NULL for the best */
    dg_cause cause;     /* of a rejection */
    bool tentative;     /* the rejection is a forecast of what dg_admit or its mapping will say */
} dg_standing;

typedef DG_VECTOR(dg_standing) dg_standings;

typedef struct {
    dg_standings ranked; /* best first */
    dg_standings rejected;
    DG_VECTOR(dg_offer) bids; /* all that peers have made */
    bool may_spill; /* it is unpinned and suits an own cloud, so a billed offer needs `burst` */
} dg_ranking;

/* How peers are called for bids. */
typedef struct {
    bool firm;        /* a bid is to be accepted or rejected, and is not just a quote */
    const char *call; /* the id of a call that is passed on, or NULL */
    double within;    /* the most seconds that this may wait, or 0 */
    bool confined;    /* it is to go no further */
} dg_tender;

typedef struct {
    dg_arena *arena; /* holds the ranking, and keeps its catalogs */
    dg_engine *engine;
    const dg_user *user;
    const dg_request *request;
    /* How many offers of each provider to rank, and to give as rejected. A provider that is
     * rejected as a whole is given once, without a size. */
    size_t depth;
    bool terse;      /* gives only the reasons that would explain a refusal */
    bool impossible; /* each provider that was ranked before has refused it as such */
    dg_tender tender;
    /* `error` is for rules that fail; a ranking may be empty without one. */
    void (*done)(void *context, const dg_ranking *ranking, const dg_error *error);
    void *context;
} dg_inquiry;

/* Waits for peers' bids. Also for a catalog that is being loaded, but no longer than reply_within,
 * or a peer's bid_timeout, if another provider can serve. `done` may run before this returns. */
void dg_rank_offers(const dg_inquiry *inquiry);

/* The provider that a create is tied to, by its mixin or by what it refers to; or NULL. */
const char *dg_pinned_provider(dg_arena *arena, const dg_engine *engine, const dg_user *user,
                               const dg_request *request);

#endif
