/* Passwords, hashed by libxcrypt away from the event loop, one at a time. */
#ifndef DG_ACCESS_PASSWORDS_H
#define DG_ACCESS_PASSWORDS_H

#include "access/checks.h"
#include "config/config.h"

#include <event2/event.h>

extern const dg_error DG_WRONG_PASSWORD;

/* NULL if no user has a password. */
dg_checks *dg_passwords_open(dg_arena *arena, const dg_config *config, struct event_base *loop);

/* A new hash, by libxcrypt's preferred method. It blocks. */
const char *dg_password_hash(dg_arena *arena, const char *password, dg_error *error);

#endif
