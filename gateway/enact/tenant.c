#include "enact/tenant.h"

const char *dg_tenant_of(const dg_site *site)
{
    const dg_catalog *catalog = dg_catalogs_peek(site->catalogs, site->account);
    return catalog ? catalog->tenant : NULL;
}

bool dg_has_other_tenant(const dg_site *site, const char *recorded)
{
    const char *present = recorded ? dg_tenant_of(site) : NULL;
    return present && !dg_same(present, recorded);
}

void dg_recheck_tenant(const dg_site *site, const char *recorded)
{
    if (recorded && !dg_has_other_tenant(site, recorded))
        dg_catalogs_outdate(site->catalogs, site->account);
}
