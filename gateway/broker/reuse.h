/* Users' pools of idle machines. All of this happens during a turn. */
#ifndef DG_BROKER_REUSE_H
#define DG_BROKER_REUSE_H

#include "broker/book.h"

/* At the end of its slot. False if its machine is to be released instead. */
bool dg_put_in_pool(dg_office *office, const dg_reservation *reservation, dg_time now);

/* Starts a reservation that is due on the cheapest idle machine that suits it, if it asks to. */
bool dg_reuse(dg_office *office, dg_reservation *reservation, dg_time now);

/* Releases as many idle machines as it takes to make room at a berth. */
void dg_evict_idle(dg_office *office, const dg_berth *berth);

#endif
