/* How far a change to a whole collection may reach: only to what its user made through the gateway,
 * whatever else their role or group lets them change one by one. */
#ifndef DG_FRONT_REACH_H
#define DG_FRONT_REACH_H

#include "front/census.h"

/* A delete also reaches what it would detach, other than networks and the like that many share. */
bool dg_reach_check(const dg_members *members, bool deleting, dg_error *error);

#endif
