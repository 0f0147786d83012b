/* A site's offers as RDF, in the allocation ontology. */
#ifndef DG_BROKER_EXPORT_H
#define DG_BROKER_EXPORT_H

#include "broker/offer.h"

/* As N-Triples: the provider, and each of its sizes with its price in its currency. */
void dg_export_offers(dg_buffer *out, dg_site *site, const dg_catalog *catalog);

#endif
