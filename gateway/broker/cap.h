/* An account's cap: the configured one, or the one that its catalog tells. */
#ifndef DG_BROKER_CAP_H
#define DG_BROKER_CAP_H

#include "enact/engine.h"

/* Refuses `cap: discovered` if the mapping has no way to tell it. */
bool dg_cap_check(const dg_account *account, dg_error *error);

/* False while it is to be discovered and there is no catalog yet. */
bool dg_cap_is_known(const dg_site *site);

/* DG_NO_LIMIT without a cap, and no room at all while it is not known. */
dg_load dg_cap_of(const dg_site *site);

#endif
