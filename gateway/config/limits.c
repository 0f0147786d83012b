#include "config/limits.h"

const dg_unit DG_UNITS[DG_MEASURES] = {
    [DG_MACHINES] = {"machines", 1}, [DG_CORES] = {"cores", 100}, [DG_MEMORY] = {"memory", 1024}};

const dg_load DG_NO_LIMIT = {{DG_UNLIMITED, DG_UNLIMITED, DG_UNLIMITED}};

const dg_quota DG_DEFAULT_QUOTA = {.most = {{DG_UNLIMITED, DG_UNLIMITED, DG_UNLIMITED}},
                                   .reservations = 1000};

const dg_quota *dg_quota_in(const dg_table *quotas, const char *name)
{
    const dg_quota *own = dg_table_get(quotas, name);
    return own ? own : dg_table_get(quotas, "*");
}
