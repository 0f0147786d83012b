#include "cli/commands.h"

#include "cli/options.h"
#include "front/front.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    dg_buffer trace;
    int status; /* 0 until the request is answered */
} hearing;

static void on_reply(dg_exchange *exchange, int status)
{
    hearing *self = exchange->carrier;
    self->status = status;
    dg_appendf(&self->trace, "Answer: %d %s\n", status, dg_status_phrase(status));
    dg_append_text(&self->trace, (dg_text){exchange->reply_body.data, exchange->reply_body.size});
    if (self->trace.data[self->trace.size - 1] != '\n')
        dg_append(&self->trace, "\n");
}

/* Whoever can read the configuration has every token, so the request is an administrator's. */
static dg_user administrator_of(dg_arena *arena, const dg_config *config)
{
    dg_user user = {.name = "explain", .role = DG_ROLE_ADMIN};
    DG_EACH (provider, config->providers)
        DG_PUSH(arena, user.providers, provider->name);
    return user;
}

static bool explain(dg_arena *arena, const char *config_path, const char *request_path,
                    dg_error *error)
{
    const dg_config *config = dg_config_read(arena, config_path, error);
    dg_engine *engine = config ? dg_engine_open(arena, config, DG_STORE_INSPECT, error) : NULL;
    dg_exchange *exchange = engine ? dg_exchange_read(request_path, error) : NULL;
    if (!exchange)
        return false;
    hearing self = {.trace.arena = arena};
    dg_user user = administrator_of(arena, config);
    DG_EACH (site, engine->sites)
        (*site)->account->trace = &self.trace;
    exchange->deliver = on_reply;
    exchange->carrier = &self;
    dg_front_rehearse(engine, &user, exchange);
    while (!self.status)
        event_base_loop(engine->loop, EVLOOP_ONCE);
    (void)fputs(dg_buffer_string(&self.trace), stdout);
    return self.status < 400 || dg_fail(error, DG_INVALID, "the request would be refused");
}

static int run(int argc, char **argv)
{
    const char *config = NULL;
    dg_strings operands;
    if (!dg_options_read(argc, argv, (dg_option[]){{"config", .value = &config}, {0}}, &operands))
        return DG_EXIT_USAGE;
    if (!config || operands.count != 1)
        return dg_cli_misuse(argv[0], "give -c FILE and a file that holds an HTTP request");
    (void)signal(SIGPIPE, SIG_IGN);
    dg_arena *arena = dg_arena_new();
    dg_error error;
    bool served = explain(arena, config, operands.items[0], &error);
    dg_arena_free(arena);
    return served ? EXIT_SUCCESS : dg_cli_fail(&error);
}

const dg_subcommand dg_explain_command = {
    "explain", "-c FILE REQUEST.http",
    "print a request's triples, rules fired, plan and calls; change nothing", run};
