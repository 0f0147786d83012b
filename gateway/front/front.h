/* The front: routes each HTTP request to the engine and renders what comes back. */
#ifndef DG_FRONT_FRONT_H
#define DG_FRONT_FRONT_H

#include "enact/engine.h"
#include "http/exchange.h"

#define DG_SERVER_NAME                                                                             \
    "Dragoman/" PACKAGE_VERSION " OCCI/1.1 OCCI/1.2 OCCI-CRTP/1.1 OCCI-CRTP-EP/1.1"

/* Serves an OCCI request of a user who has signed in. */
void dg_front_handle(dg_engine *engine, const dg_user *user, dg_exchange *exchange);

/* Serves a request on a user's behalf, with any change as a dry run. */
void dg_front_rehearse(dg_engine *engine, const dg_user *user, dg_exchange *exchange);

#endif
