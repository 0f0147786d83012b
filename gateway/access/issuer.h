/* An OpenID Connect issuer. Its tokens are checked here, with the keys that it publishes, and are
 * sent nowhere. */
#ifndef DG_ACCESS_ISSUER_H
#define DG_ACCESS_ISSUER_H

#include "access/attempt.h"
#include "access/jwt.h"

#include <event2/event.h>

typedef struct dg_issuer dg_issuer;

dg_issuer *dg_issuer_open(dg_arena *arena, const dg_config *config,
                          const dg_issuer_config *settings, struct event_base *loop,
                          dg_error *error);

/* Whether the token says that it comes from there. */
bool dg_issuer_is_named(const dg_issuer *issuer, const dg_jwt *jwt);

/* `jwt` is the attempt's token. */
void dg_issuer_check(dg_issuer *issuer, dg_attempt *attempt, const dg_jwt *jwt);

#endif
