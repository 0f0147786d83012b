/* Finds out what a mapping can do, by mapping made-up requests down through its rules. */
#ifndef DG_PROVIDER_SUPPORT_H
#define DG_PROVIDER_SUPPORT_H

#include "provider/mapping.h"

/* Fills the mapping's `support`. Fails if something that it creates or lists cannot be read. */
bool dg_find_support(dg_arena *arena, dg_mapping *mapping, dg_error *error);

/* The made-up resource of a class. */
dg_term dg_probe_node(dg_terms *terms, dg_term class);

/* What the rules want of the kind's made-up resource when the action is invoked on it. */
bool dg_probe_action(const dg_mapping *mapping, dg_arena *arena, dg_terms *terms,
                     const dg_category *kind, const dg_category *action, dg_triples *wanted,
                     dg_error *error);

#endif
