/* What owners are told of their reservations. */
#ifndef DG_BROKER_WEBHOOK_H
#define DG_BROKER_WEBHOOK_H

#include "broker/book.h"

/* Tells its webhook that it is about to end. */
void dg_announce(dg_office *office, const dg_reservation *reservation);

/* A reservation's record, open or ended, as its owner sees it. */
json_t *dg_reservation_describe(const char *id, const json_t *document);

#endif
