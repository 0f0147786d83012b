/* Tenants: whose account a site's credentials lead to, where its mapping's catalog says. That
 * something is missing proves nothing under another tenant than the one that it was made under, so
 * what outlasts a configuration records its own. NULL is unknown, and matches any. */
#ifndef DG_ENACT_TENANT_H
#define DG_ENACT_TENANT_H

#include "enact/engine.h"

/* By the catalog that the site has now, and valid until the loop's next turn. */
const char *dg_tenant_of(const dg_site *site);

bool dg_has_other_tenant(const dg_site *site, const char *recorded);

/* For one who is about to believe an absence: keys can change without a reload. Unless the tenant
 * is known to be another, the catalog's next users wait for a new one. */
void dg_recheck_tenant(const dg_site *site, const char *recorded);

#endif
