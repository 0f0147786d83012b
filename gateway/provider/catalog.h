/* Catalogs: what an account offers (images, sizes, zones), with its configuration as facts. Each is
 * an immutable snapshot that requests lay their own terms and graphs over. */
#ifndef DG_PROVIDER_CATALOG_H
#define DG_PROVIDER_CATALOG_H

#include "provider/account.h"

typedef struct {

    const dg_category *base; /* the mixin that it depends on */
    dg_term node, scheme, term;
    bool portable;
} dg_template;

typedef struct {
    const dg_terms *terms;
    const dg_graph *graph;
    DG_VECTOR(dg_template) templates;
    const uint32_t *by_term; /* their indices, in the order of their terms */
    unsigned edition;        /* counts its account's catalogs, from 1 */
    const char *tenant;      /* whose account it is; NULL unless the rules conclude just one */
} dg_catalog;

/* Keeps an account's newest catalog, and renews it in the background when an old one is used. */
typedef struct dg_catalogs dg_catalogs;

/* Loads nothing yet. The account must be closed before the arena's earlier cleanups run. */
dg_catalogs *dg_catalogs_new(dg_arena *arena);

/* `catalog` is NULL if and only if there is an error. */
typedef void dg_catalog_user(void *context, const dg_catalog *catalog, const dg_error *error);

/* Calls `user` with the catalog, at once if there is one. The catalog lasts as long as `holder`,
 * and freeing that ends the wait. */
void dg_catalogs_get(dg_catalogs *catalogs, const dg_account *account, dg_arena *holder,
                     dg_catalog_user *user, void *context);

/* For one who cannot wait: the catalog, until the loop's next turn, or NULL if there is none yet.
 */
const dg_catalog *dg_catalogs_peek(dg_catalogs *catalogs, const dg_account *account);

/* Starts loading a catalog, unless that is under way. */
void dg_catalogs_renew(dg_catalogs *catalogs, const dg_account *account);

/* After a change to what the catalog lists: its users wait for a new one. */
void dg_catalogs_outdate(dg_catalogs *catalogs, const dg_account *account);

/* Whether loading has been tried, and has never worked. */
bool dg_catalogs_are_failing(const dg_catalogs *catalogs);

#endif
