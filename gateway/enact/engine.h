/* The engine: a configuration made ready to serve, on one event loop. */
#ifndef DG_ENACT_ENGINE_H
#define DG_ENACT_ENGINE_H

#include "enact/overlay.h"
#include "enact/poller.h"
#include "plan/memo.h"
#include "provider/catalog.h"

#include <sys/queue.h>

typedef struct dg_engine dg_engine;

/* An account, with all that the engine keeps for it. */
typedef struct {
    dg_engine *engine;
    dg_account *account;
    dg_catalogs *catalogs;
    dg_poller *poller;
    dg_memo *memo;
    TAILQ_HEAD(, dg_operation) operations; /* the open ones, oldest first */
    size_t operation_count;
} dg_site;

struct dg_engine {
    const dg_config *config;
    const dg_hub *hub;
    struct event_base *loop;
    dg_store *store;
    dg_overlay *overlay;
    DG_VECTOR(dg_site *) sites; /* in the configuration's order */
};

/* Loads the mappings and opens the store; makes no call. Freeing the arena closes it all, and is
 * allowed once the engine is idle and no lookup is under way. */
dg_engine *dg_engine_open(dg_arena *arena, const dg_config *config, dg_store_mode mode,
                          dg_error *error);

/* NULL unless the user has a provider of this name. */
dg_site *dg_engine_site(const dg_engine *engine, const dg_user *user, dg_text name);

/* Whether no operation is open. */
bool dg_engine_idle(const dg_engine *engine);

#endif
