#include "cli/commands.h"

#include "base/clock.h"
#include "base/log.h"
#include "cli/options.h"
#include "front/front.h"
#include "http/listener.h"

#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    KEPT_HEAP_SIZE = 32 * 1024 * 1024
};

static const double DRAIN_CHECK_INTERVAL = 0.02;
static const double TIDY_INTERVAL = 1;

typedef struct {
    dg_engine *engine;
    dg_listener *listener;
    struct event *drain_check, *tidy_check;
    bool draining, visited;
} server;

/* Freed memory is kept while requests come, which spares a large list its page faults, and goes
 * back to the system when they stop. */
static void tidy(void *context)
{
    server *self = context;
    if (!self->visited)
        malloc_trim(0);
    self->visited = false;
    dg_timer_set(self->tidy_check, TIDY_INTERVAL);
}

static void handle(void *context, dg_exchange *exchange)
{
    server *self = context;
    self->visited = true;
    dg_front_handle(self->engine, exchange);
}

static void check_drained(void *context)
{
    server *self = context;
    if (dg_listener_idle(self->listener) && dg_core_idle(self->engine->core))
        event_base_loopbreak(self->engine->loop);
    else
        dg_timer_set(self->drain_check, DRAIN_CHECK_INTERVAL);
}

static void on_signal(evutil_socket_t number, short events, void *context)
{
    (void)events;
    server *self = context;
    if (number == SIGHUP) {
        dg_log("the configuration is read only at start; restart to apply a change");
    } else if (self->draining) {
        dg_log("stopping at once; open operations stay in the journal");
        _exit(EXIT_FAILURE);
    } else {
        if (!dg_core_idle(self->engine->core))
            dg_log("finishing the open operations; a second signal stops at once");
        self->draining = true;
        dg_listener_drain(self->listener);
        check_drained(self);
    }
}

static void free_listener(void *listener)
{
    dg_listener_free(listener);
}

static void watch_signals(dg_arena *arena, server *self)
{
    static const int SIGNALS[] = {SIGTERM, SIGINT, SIGHUP};
    for (size_t i = 0; i < DG_COUNT(SIGNALS); i++) {
        struct event *watch =
            dg_event_keep(arena, evsignal_new(self->engine->loop, SIGNALS[i], on_signal, self));
        event_add(watch, NULL);
    }
}

static void report_interrupted(void *context, const dg_operation_row *row)
{
    (void)context;
    dg_log("operation %s of %s on %s was interrupted, and is not resumed; what it made has stamps "
           "that start with its id",
           row->id, row->user, row->provider);
}

static bool serve(dg_arena *arena, const dg_config *config, const char *address, dg_error *error)
{
    server *self = DG_NEW(arena, server);
    dg_engine *engine = self->engine = dg_engine_open(arena, config, DG_STORE_SERVE, error);
    if (!engine || !dg_store_each_open_operation(engine->store, report_interrupted, NULL, error))
        return false;
    self->listener = dg_listen(engine->loop, address, DG_SERVER_NAME, handle, self, error);
    if (!self->listener)
        return false;
    dg_arena_defer(arena, free_listener, self->listener);
    self->drain_check = dg_timer_new(arena, engine->loop, check_drained, self);
    self->tidy_check = dg_timer_new(arena, engine->loop, tidy, self);
    mallopt(M_MMAP_THRESHOLD, KEPT_HEAP_SIZE);
    mallopt(M_TRIM_THRESHOLD, KEPT_HEAP_SIZE);
    tidy(self);
    watch_signals(arena, self);
    DG_EACH (site, engine->sites)
        dg_catalogs_renew((*site)->catalogs, (*site)->account);

    if (config->open)
        dg_log("this is the demo: its sandbox clouds are imaginary, and it asks for no token");
    else if (!dg_listener_is_loopback(self->listener))
        dg_log("tokens travel unencrypted: let only a TLS proxy reach this address");
    (void)printf("Dragoman is listening on http://%s\n", dg_listener_address(self->listener));
    (void)fflush(stdout);
    event_base_dispatch(engine->loop);
    return true;
}

static int run(int argc, char **argv)
{
    const char *path = NULL;
    const char *address = NULL;
    bool demo = false;
    const dg_option options[] = {
        {"config", .value = &path}, {"listen", .value = &address}, {"demo", .flag = &demo}, {0}};
    dg_strings operands;
    if (!dg_options_read(argc, argv, options, &operands))
        return DG_EXIT_USAGE;
    if (operands.count || demo == (path != NULL))
        return dg_cli_misuse(argv[0], "give either -c FILE or --demo");
    (void)signal(SIGPIPE, SIG_IGN);
    dg_arena *arena = dg_arena_new();
    dg_error error;
    const dg_config *config = demo ? dg_config_demo(arena) : dg_config_read(arena, path, &error);
    bool served = config && serve(arena, config, address ? address : config->listen, &error);
    dg_arena_free(arena);
    return served ? EXIT_SUCCESS : dg_cli_fail(&error);
}

const dg_subcommand dg_serve_command = {"serve", "(-c FILE | --demo) [--listen HOST:PORT]",
                                        "run the gateway", run};
