/* Who is asking. docs/access.md describes the credentials. */
#ifndef DG_ACCESS_ACCESS_H
#define DG_ACCESS_ACCESS_H

#include "config/config.h"
#include "http/exchange.h"
#include "store/store.h"

typedef struct dg_access dg_access;

/* One for each configuration; it makes no call. It ends with the arena, which must outlast its
 * exchanges and not the loop. */
dg_access *dg_access_open(dg_arena *arena, const dg_config *config, struct event_base *loop,
                          dg_store *store, dg_error *error);

/* The user lasts until the exchange is answered. */
typedef void dg_admitted(void *context, const dg_user *user, dg_exchange *exchange);

/* Calls `admitted` or answers with a refusal: at once, unless a credential is new and slow to
 * check. */
void dg_authenticate(dg_access *access, dg_exchange *exchange, dg_admitted *admitted,
                     void *context);

#endif
