#include "cli/server.h"

#include "access/access.h"
#include "base/clock.h"
#include "broker/broker.h"
#include "cli/heap.h"
#include "deploy/deployer.h"
#include "deploy/supervision.h"
#include "enact/steward.h"
#include "front/api.h"
#include "front/front.h"
#include "front/metrics.h"
#include "front/reservations.h"
#include "front/traffic.h"
#include "provider/trail.h"
#include "reverse/reverse.h"

static const double TIDY_INTERVAL = 1;

static void tidy(void *context)
{
    dg_server *server = context;
    dg_core_sweep(server->core);
    if (!server->visited)
        dg_heap_trim();
    server->visited = false;
    dg_timer_set(server->tidy_check, TIDY_INTERVAL);
}

static void route(void *engine, const dg_user *user, dg_exchange *exchange)
{
    const char *trail = dg_exchange_header(exchange, DG_TRAIL_HEADER);
    dg_error error;
    if (trail && !dg_trail_join(exchange->arena, trail, &error))
        dg_reply_error(exchange, &error);
    else if (dg_after(exchange->path, DG_API_ROOT))
        dg_api_handle(engine, user, exchange);
    else
        dg_front_handle(engine, user, exchange);
}

typedef struct {
    dg_engine *engine;
    dg_exchange *exchange;
} arrival;

static void authenticate(void *context)
{
    const arrival *self = context;
    if (!dg_reverse_handle(self->engine, self->exchange))
        dg_authenticate(self->engine->access, self->exchange, route, self->engine);
}

static void handle(void *context, dg_exchange *exchange)
{
    dg_server *server = context;
    dg_engine *engine = server->core->current;
    server->visited = true;
    dg_heap_hoard();
    dg_engine_hold(engine, exchange->arena);
    if (dg_api_serve_openly(engine, exchange))
        return;
    arrival *self = DG_NEW(exchange->arena, arrival);
    *self = (arrival){engine, exchange};
    dg_store_catch_up(engine->store, authenticate, self);
}

bool dg_server_equip(dg_engine *engine, dg_error *error)
{
    engine->access =
        dg_access_open(engine->arena, engine->config, engine->loop, engine->store, error);
    return engine->access && dg_broker_open(engine, error) && dg_reverse_open(engine, error);
}

static void free_listener(void *listener)
{
    dg_listener_free(listener);
}

dg_server *dg_server_open(dg_arena *arena, const dg_config *config, const char *address,
                          bool recovery_paused, dg_error *error)
{
    dg_heap_open();
    dg_engine *engine = dg_engine_open(arena, config, DG_STORE_SERVE, error);
    if (!engine || !dg_server_equip(engine, error))
        return NULL;
    dg_server *server = DG_NEW(arena, dg_server);
    server->core = engine->core;
    server->listener = dg_listen(engine->loop, address, DG_SERVER_NAME, handle, server, error);
    if (!server->listener)
        return NULL;
    dg_arena_defer(arena, free_listener, server->listener);
    const dg_reach *reach = dg_listener_prepare(arena, server->listener, &config->listener, error);
    if (!reach)
        return NULL;
    dg_listener_apply(server->listener, reach);
    dg_listener_watch(server->listener, dg_traffic_note);
    dg_metrics_note_start();
    server->tidy_check = dg_timer_new(arena, engine->loop, tidy, server);
    tidy(server);
    dg_engine_load_catalogs(engine);
    dg_steward_open(server->core, recovery_paused);
    dg_office_open(server->core, dg_renew_rights);
    dg_deployer_open(server->core);
    dg_supervision_open(server->core);
    return server;
}

bool dg_server_idle(const dg_server *server)
{
    bool is_deploying = !dg_deployer_wind_down(server->core);
    return dg_office_wind_down(server->core) && !is_deploying &&
           dg_listener_idle(server->listener) && dg_steward_idle(server->core->steward);
}
