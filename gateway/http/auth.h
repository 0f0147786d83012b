/* Who is asking: a bearer token or X-Auth-Token, compared in constant time. */
#ifndef DG_HTTP_AUTH_H
#define DG_HTTP_AUTH_H

#include "config/config.h"
#include "http/exchange.h"

/* The caller, or NULL after answering the exchange with a refusal. */
const dg_user *dg_authenticate(const dg_config *config, dg_exchange *exchange);

#endif
