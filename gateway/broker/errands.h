/* What a reservation asks of the world, once its record says so. Both are ordinary
 * operations, and may be repeated by any gateway. */
#ifndef DG_BROKER_ERRANDS_H
#define DG_BROKER_ERRANDS_H

#include "broker/book.h"

#define DG_MAY_NOT_LAUNCH " may no longer create this machine"

/* Whether its slot is a spill to this site, which no longer takes any. */
bool dg_has_lost_burst(const dg_reservation *reservation, const dg_site *site);

/* Its user's rights as they are now; NULL if they no longer reach to a machine in its slot. */
const dg_user *dg_launcher_of(const dg_office *office, dg_arena *arena,
                              const dg_reservation *reservation);

void dg_launch(dg_office *office, const dg_reservation *reservation);
void dg_release(dg_office *office, const dg_reservation *reservation);

/* After a try that has left nothing. Its provider goes last; once all have refused, the next try
 * waits a while. */
bool dg_may_try_again(const dg_reservation *reservation, dg_cause cause);
void dg_wait_again(dg_office *office, dg_reservation *reservation, const char *reason);

#endif
