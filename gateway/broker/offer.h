/* Offers: what an account can make, and at what price. */
#ifndef DG_BROKER_OFFER_H
#define DG_BROKER_OFFER_H

#include "enact/engine.h"
#include "occi/request.h"

/* An amount for an hour, in the gateway's currency if there is an exchange rate for its own. An
 * unknown price has no currency, and is not zero. */
typedef struct {
    double hourly;
    const char *currency; /* such as "USD" */
} dg_price;

/* For a kind other than compute, only the site, the region and `billed` are set. */
typedef struct {
    dg_site *site;
    const char *size;     /* the provider's name for it; NULL where sizes are free */
    double cores, memory; /* GiB */
    double gpus;
    const char *architecture, *region; /* NULL if not known */
    dg_price price;
    bool billed;       /* not one of the user's own clouds */
    bool imposed;      /* a create must be given this size, which its mapping might not pick */
    const char *image; /* the type identifier of one that a create must be given, or NULL */
    const char *bid;   /* the id of the peer's firm bid that it is, or NULL */
} dg_offer;

/* What all of a site's offers have in common. `catalog` may be NULL. */
dg_offer dg_offer_at(dg_site *site, const dg_catalog *catalog);

/* The offer of one of the catalog's sizes. */
dg_offer dg_offer_of_template(dg_site *site, const dg_catalog *catalog, dg_term size);

/* The offer of a machine that has this size or, if that is NULL, these cores and GiB. `catalog` is
 * the site's, and the offer's texts last as long. A size that it lacks has no known price. */
dg_offer dg_offer_of_size(dg_site *site, const dg_catalog *catalog, const char *size, double cores,
                          double memory);

/* The same for a machine in a view. */
dg_offer dg_offer_of_machine(dg_site *site, const dg_catalog *catalog, const dg_graph *graph,
                             dg_term machine);

/* The offer for what a request says of its size, where the mapping is left to round that up.
 * `present` gives what it leaves out, and is the result if it says nothing. */
dg_offer dg_offer_after(dg_site *site, const dg_catalog *catalog, const dg_request *request,
                        const dg_offer *present);

/* Gives it the configuration's price, or else its provider's `own`. */
void dg_price_offer(dg_offer *offer, dg_price own);

/* Whether its price is known, and in the gateway's currency. */
bool dg_is_priced(const dg_offer *offer);

/* The order in which mappings round up to sizes, as for qsort. */
int dg_compare_sizes(const dg_catalog *catalog, dg_term one, dg_term other);

static inline bool dg_is_size(const dg_template *template)
{
    return template->base->chosen_by != OCCI_OS_TEMPLATE;
}

#endif
