#include "broker/ranking.h"

#include "base/clock.h"
#include "broker/bidding.h"
#include "broker/decision.h"
#include "broker/tender.h"
#include "enact/whereabouts.h"

#include <math.h>

/* A change that may not keep its client waiting still gives a catalog this long. */
static const double LEAST_PATIENCE = 2;

typedef struct {
    dg_inquiry inquiry;
    bool pinned;
    dg_candidates candidates;
    bool asking; /* catalogs that come meanwhile decide nothing yet */
    bool impatient, done;
} gathering;

typedef struct {
    gathering *whole;
    dg_candidate *candidate;
    const dg_catalog *catalog; /* which the candidate gets with its bid */
} errand;

const char *dg_pinned_provider(dg_arena *arena, const dg_engine *engine, const dg_user *user,
                               const dg_request *request)
{
    const dg_draft *draft = request->links.count ? request->links.items : &request->entity;
    DG_EACH (given, draft->values)
        if (given->end && !request->provider)
            return dg_copy_text(arena, dg_provider_of(engine, user, given->text));
    return request->provider;
}

static bool is_awaited(const dg_candidate *candidate)
{
    return !candidate->catalog && !candidate->failure;
}

/* A provider that is slow or known to be down holds up only what no other can serve. */
static void try_to_decide(gathering *self)
{
    bool is_complete = true;
    if (self->asking || self->done)
        return;
    DG_EACH (candidate, self->candidates) {
        if (!is_awaited(candidate))
            continue;
        if (!self->impatient && !dg_catalogs_are_failing(candidate->site->catalogs))
            return;
        is_complete = false;
    }
    dg_ranking *ranking = DG_NEW(self->inquiry.arena, dg_ranking);
    dg_error error;
    bool sound = dg_decide(&self->inquiry, self->pinned, &self->candidates, ranking, &error);
    self->done = !sound || is_complete || ranking->ranked.count;
    if (self->done)
        self->inquiry.done(self->inquiry.context, sound ? ranking : NULL, sound ? NULL : &error);
}

static void on_bid(void *context, const dg_offer *bid, const dg_error *error)
{
    const errand *self = context;
    if (bid && self->whole->done)
        dg_reject_bid(bid);
    self->candidate->catalog = error ? NULL : self->catalog;
    self->candidate->bid = bid;
    if (error)
        self->candidate->failure = dg_duplicate(self->whole->inquiry.arena, error, sizeof *error);
    try_to_decide(self->whole);
}

static void on_catalog(void *context, const dg_catalog *catalog, const dg_error *error)
{
    errand *self = context;
    self->catalog = catalog;
    if (error || self->whole->done ||
        !dg_call_for_bid(&self->whole->inquiry, self->candidate->site, catalog, on_bid, self))
        on_bid(self, NULL, error);
}

static double patience_with(const dg_inquiry *inquiry, const dg_site *site)
{
    return dg_may_bid(site) ? dg_bid_timeout(inquiry, site)
                            : fmax(inquiry->engine->config->reply_within, LEAST_PATIENCE);
}

static void lose_patience(void *context)
{
    gathering *self = context;
    self->impatient = true;
    try_to_decide(self);
}

void dg_rank_offers(const dg_inquiry *inquiry)
{
    dg_arena *arena = inquiry->arena;
    dg_engine *engine = inquiry->engine;
    const char *pin = dg_pinned_provider(arena, engine, inquiry->user, inquiry->request);
    gathering *self = DG_NEW(arena, gathering);
    *self = (gathering){.inquiry = *inquiry, .pinned = pin, .asking = true};
    DG_EACH (site, engine->sites)
        if ((!pin || dg_same(pin, (*site)->account->name)) &&
            dg_user_uses(inquiry->user, (*site)->account->config))
            DG_PUSH(arena, self->candidates, {.site = *site});
    double patience = 0;
    DG_EACH (candidate, self->candidates) {
        errand *fetching = DG_NEW(arena, errand);
        *fetching = (errand){.whole = self, .candidate = candidate};
        if (!self->inquiry.tender.call && dg_may_bid(candidate->site))
            self->inquiry.tender.call = dg_bidding_id(arena);
        dg_catalogs_get(candidate->site->catalogs, candidate->site->account, arena, on_catalog,
                        fetching);
        if (is_awaited(candidate))
            patience = fmax(patience, patience_with(inquiry, candidate->site));
    }
    if (inquiry->tender.within > 0)
        patience = fmin(patience, inquiry->tender.within);
    if (patience > 0)
        dg_after_delay(arena, engine->loop, patience, lose_patience, self);
    self->asking = false;
    try_to_decide(self);
}
