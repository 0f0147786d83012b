/* Reservations, as clients make them and as the broker asks after their users. */
#ifndef DG_FRONT_RESERVATIONS_H
#define DG_FRONT_RESERVATIONS_H

#include "broker/terms.h"
#include "front/visit.h"

/* For a create that dg_asks_to_reserve. It replies, now or later. */
void dg_serve_reserve(dg_visit *visit, const dg_request *request, bool has_tags);

dg_rights_renewer dg_renew_rights;

#endif
