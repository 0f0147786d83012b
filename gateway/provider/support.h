/* Finds out what a mapping can do, by mapping made-up requests down through its rules. */
#ifndef DG_PROVIDER_SUPPORT_H
#define DG_PROVIDER_SUPPORT_H

#include "provider/mapping.h"

/* Fills the mapping's `support`. Fails if something that it creates or lists cannot be read. */
bool dg_find_support(dg_arena *arena, dg_mapping *mapping, dg_error *error);

#endif
