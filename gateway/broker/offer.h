/* Offers: what an account can make, and at what price. */
#ifndef DG_BROKER_OFFER_H
#define DG_BROKER_OFFER_H

#include "enact/engine.h"

/* An amount for an hour. An unknown price has no currency, and is not zero. */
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
    bool billed;  /* not one of the user's own clouds */
    bool imposed; /* a create must have this size, and not one that the mapping picks */
} dg_offer;

/* The offer of a machine that has this size or, if that is NULL, these cores and GiB. `catalog` is
 * the site's, and the offer's texts last as long. A size that it lacks has no known price. */
dg_offer dg_offer_of_size(dg_site *site, const dg_catalog *catalog, const char *size, double cores,
                          double memory);

/* The same for a machine in a view. */
dg_offer dg_offer_of_machine(dg_site *site, const dg_catalog *catalog, const dg_graph *graph,
                             dg_term machine);

#endif
