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

static bool explain(dg_arena *arena, const dg_options *options, dg_error *error)
{
    const dg_config *config = dg_config_read(arena, options->config, error);
    dg_engine *engine = config ? dg_engine_open(arena, config, DG_STORE_INSPECT, error) : NULL;
    dg_exchange *exchange = engine ? dg_exchange_read(options->operands[0], error) : NULL;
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

int dg_explain_command(int argc, char **argv)
{
    dg_options options;
    if (!dg_options_read(argc, argv, "c", &options))
        return DG_EXIT_USAGE;
    if (!options.config || options.operand_count != 1)
        return dg_cli_misuse(argv[0], "give -c FILE and a file that holds an HTTP request");
    (void)signal(SIGPIPE, SIG_IGN);
    dg_arena *arena = dg_arena_new();
    dg_error error;
    bool served = explain(arena, &options, &error);
    dg_arena_free(arena);
    return served ? EXIT_SUCCESS : dg_cli_fail(&error);
}
