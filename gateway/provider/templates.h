/* Gives a catalog's images and sizes their OCCI names. */
#ifndef DG_PROVIDER_TEMPLATES_H
#define DG_PROVIDER_TEMPLATES_H

#include "provider/catalog.h"

/* Fills the catalog's templates, and tells its graph each one's occi:term and occi:scheme. An image
 * that the configuration names goes by that portable name first. */
void dg_name_templates(dg_arena *arena, const dg_account *account, dg_graph *graph,
                       dg_catalog *catalog);

#endif
