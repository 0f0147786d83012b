/* Gives a catalog's images and sizes their OCCI names. */
#ifndef DG_PROVIDER_TEMPLATES_H
#define DG_PROVIDER_TEMPLATES_H

#include "provider/catalog.h"

/* Fills the catalog's templates, and tells its graph each one's
 * occi:term and occi:scheme. An image that the configuration names goes by that portable name
 * first. */
void dg_name_templates(dg_arena *arena, const dg_account *account, dg_graph *graph,
                       dg_catalog *catalog);

/* A complaint, with its place in the configuration, for each image that is named there and that the
 * catalog lacks. */
dg_strings dg_missing_images(dg_arena *arena, const dg_account *account, const dg_catalog *catalog);

/* Makes the index that finding one needs. */
void dg_index_templates(dg_arena *arena, dg_catalog *catalog);

/* The term and scheme that a template of the account's own has, or will have. */
dg_occi_category dg_template_name(dg_arena *arena, const dg_account *account,
                                  const dg_category *base, const char *native_id);

/* NULL if the catalog has none of this type identifier. */
const dg_template *dg_template_find(const dg_catalog *catalog, const char *type_id);

dg_occi_category dg_template_category(dg_arena *arena, const dg_account *account,
                                      const dg_catalog *catalog, const dg_template *template);

#endif
