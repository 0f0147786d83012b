/* What a reservation asks of the world, once its record says so. Both are ordinary
 * operations, and may be repeated by any gateway. */
#ifndef DG_BROKER_ERRANDS_H
#define DG_BROKER_ERRANDS_H

#include "broker/book.h"

void dg_launch(dg_office *office, const dg_reservation *reservation);
void dg_release(dg_office *office, const dg_reservation *reservation);

#endif
