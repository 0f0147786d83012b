#include "cli/server.h"

#include "base/clock.h"
#include "front/front.h"

#include <malloc.h>

enum {
    KEPT_HEAP_SIZE = 32 * 1024 * 1024
};

static const double TIDY_INTERVAL = 1;

/* Freed memory is kept while requests come, which spares a large list its page faults, and goes
 * back to the system when they stop. */
static void tidy(void *context)
{
    dg_server *server = context;
    dg_core_sweep(server->core);
    if (!server->visited)
        malloc_trim(0);
    server->visited = false;
    dg_timer_set(server->tidy_check, TIDY_INTERVAL);
}

static void handle(void *context, dg_exchange *exchange)
{
    dg_server *server = context;
    server->visited = true;
    dg_engine_hold(server->core->current, exchange->arena);
    dg_front_handle(server->core->current, exchange);
}

static void free_listener(void *listener)
{
    dg_listener_free(listener);
}

dg_server *dg_server_open(dg_arena *arena, const dg_config *config, const char *address,
                          dg_error *error)
{
    dg_engine *engine = dg_engine_open(arena, config, DG_STORE_SERVE, error);
    if (!engine)
        return NULL;
    dg_server *server = DG_NEW(arena, dg_server);
    server->core = engine->core;
    server->listener = dg_listen(engine->loop, address, DG_SERVER_NAME, handle, server, error);
    if (!server->listener)
        return NULL;
    dg_arena_defer(arena, free_listener, server->listener);
    server->tidy_check = dg_timer_new(arena, engine->loop, tidy, server);
    mallopt(M_MMAP_THRESHOLD, KEPT_HEAP_SIZE);
    mallopt(M_TRIM_THRESHOLD, KEPT_HEAP_SIZE);
    tidy(server);
    dg_engine_load_catalogs(engine);
    return server;
}

bool dg_server_idle(const dg_server *server)
{
    return dg_listener_idle(server->listener) && dg_core_idle(server->core);
}
