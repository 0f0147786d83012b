/* Liens: an operation that has its outcome acts on a resource only for as long as nobody has asked
 * for something else since. It places a lien on each (resource, property) that it may yet set, or
 * with dg:gone remove, and any later operation that names the same overrides it. Liens are shared
 * between gateways; the caller commits. */
#ifndef DG_ENACT_LIENS_H
#define DG_ENACT_LIENS_H

#include "enact/work.h"

/* A lien that has been overridden is not placed again. */
void dg_place_lien(dg_operation *operation, dg_term resource, dg_term property);

bool dg_lien_is_lost(const dg_operation *operation, dg_term resource, dg_term property);

/* Overrides the liens on all that the operation's goal names; on all that a flight sets or makes.
 */
void dg_override_liens(const dg_operation *operation);
void dg_override_liens_for(const dg_flight *flight);

void dg_lift_liens(const dg_operation *operation);

/* The same for one whose graphs cannot be read. It looks at every lien. */
void dg_lift_liens_by_id(dg_store *store, const char *id);

#endif
