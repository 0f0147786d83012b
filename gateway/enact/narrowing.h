/* Narrowing: reading only those of a kind that may have a value, where the provider can select
 * them. The up rules are followed backwards, so a mapping says nothing more than its selectors. */
#ifndef DG_ENACT_NARROWING_H
#define DG_ENACT_NARROWING_H

#include "provider/mapping.h"

/* Adds queries whose answers hold every resource of the kind for which the up rules can conclude
 * this value of this hub property, and perhaps others. If the mapping's selectors cannot promise
 * that, it adds nothing and returns false. */
bool dg_narrow(const dg_mapping *mapping, const dg_category *kind, dg_term property, dg_term value,
               const dg_terms *terms, dg_arena *arena, dg_queries *queries);

#endif
