/* Idempotency-Key: a user's request with a key is carried out once, and a repeat gets the first's
 * reply. Until there is one, repeats are served too, and meet the first's operations by its key. */
#ifndef DG_FRONT_ONCE_H
#define DG_FRONT_ONCE_H

#include "enact/engine.h"
#include "http/exchange.h"

/* For a request that changes something. Either replies, or calls `serve` with the key to give its
 * orders: at once, and with NULL, if the request has none. */
void dg_serve_once(dg_engine *engine, const dg_user *user, dg_exchange *exchange,
                   void (*serve)(void *context, const char *key), void *context);

#endif
