/* Keystone tokens, each validated by the configured Keystone on the token's own authority. */
#ifndef DG_ACCESS_KEYSTONE_H
#define DG_ACCESS_KEYSTONE_H

#include "access/checks.h"
#include "access/jwt.h"

#include <event2/event.h>

dg_checks *dg_keystone_open(dg_arena *arena, const dg_config *config, struct event_base *loop,
                            dg_error *error);

/* Whether the token has one of Keystone's two forms, Fernet and JWS. No other may be sent there: it
 * could be a secret meant for somebody else. `jwt` is the token parsed, or NULL. */
bool dg_is_keystone_token(const char *token, const dg_jwt *jwt);

#endif
