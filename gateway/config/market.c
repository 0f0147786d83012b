#include "config/market.h"

#include "base/file.h"

bool dg_amount_find(const dg_amounts *amounts, const char *name, double *amount)
{
    DG_EACH (each, *amounts)
        if (dg_same(each->name, name)) {
            *amount = each->amount;
            return true;
        }
    return false;
}

const char *dg_installed_policy(dg_arena *arena, const char *name)
{
    return dg_format(arena, "%s/mappings/policies/%s.rules", dg_data_dir(), name);
}
