#include "broker/cap.h"

#include "broker/vocabulary.h"

#include <math.h>

static const dg_term PROPERTIES[DG_MEASURES] = {
    [DG_MACHINES] = AL_CAP_MACHINES, [DG_CORES] = AL_CAP_CORES, [DG_MEMORY] = AL_CAP_MEMORY};

static bool is_discovered(const dg_account *account)
{
    return account->config->cap && account->config->cap->discovered;
}

bool dg_cap_check(const dg_account *account, dg_error *error)
{
    for (int i = 0; i < DG_MEASURES; i++)
        if (dg_counterpart(account->mapping->terms, PROPERTIES[i]))
            return true;
    return !is_discovered(account) ||
           dg_fail_at(error, account->config->place,
                      "%s cannot have cap: discovered, since the mapping %s tells no cap",
                      account->name, account->mapping->title);
}

bool dg_cap_is_known(const dg_site *site)
{
    return !is_discovered(site->account) || dg_catalogs_peek(site->catalogs, site->account);
}

dg_load dg_cap_of(const dg_site *site)
{
    const dg_capacity *cap = site->account->config->cap;
    if (!is_discovered(site->account))
        return cap ? cap->most : DG_NO_LIMIT;
    const dg_catalog *catalog = dg_catalogs_peek(site->catalogs, site->account);
    dg_load most = {0};
    for (int i = 0; catalog && i < DG_MEASURES; i++) {
        double told = dg_listed_number(catalog, DG_ACCOUNT, PROPERTIES[i], INFINITY);
        most.of[i] = llround(fmin(told * DG_UNITS[i].scale, (double)DG_UNLIMITED));
    }
    return most;
}
