/* The ranking of a user's offers for a create, by the matching rules and the user's policies. */
#ifndef DG_BROKER_RANKING_H
#define DG_BROKER_RANKING_H

#include "broker/offer.h"
#include "occi/request.h"

typedef struct {
    dg_offer offer;
    const char *reason; /* why it is rejected, or comes after the one before; NULL for the best */
    dg_cause cause;     /* of a rejection */
} dg_verdict;

typedef DG_VECTOR(dg_verdict) dg_verdicts;

typedef struct {
    dg_verdicts ranked; /* best first */
    dg_verdicts rejected;
} dg_ranking;

typedef struct {
    dg_arena *arena; /* holds the ranking, and keeps its catalogs */
    dg_engine *engine;
    const dg_user *user;
    const dg_request *request;
    /* How many offers of each provider to rank, and to give as rejected. A provider that is
     * rejected as a whole is given once, without a size. */
    size_t depth;
    /* `error` is for rules that fail; a ranking may be empty without one. */
    void (*done)(void *context, const dg_ranking *ranking, const dg_error *error);
    void *context;
} dg_inquiry;

/* Waits only for catalogs that have never been loaded. `done` may run before this returns. */
void dg_rank_offers(const dg_inquiry *inquiry);

#endif
