/* A running gateway: its listener, and the way of each request to the current engine. */
#ifndef DG_CLI_SERVER_H
#define DG_CLI_SERVER_H

#include "enact/engine.h"
#include "http/listener.h"

typedef struct {
    dg_core *core;
    dg_listener *listener;
    struct event *tidy_check;
    bool visited; /* since the last tidy check */
} dg_server;

/* Listens, starts loading the catalogs, and takes up the open operations. It all ends with the
 * arena. */
dg_server *dg_server_open(dg_arena *arena, const dg_config *config, const char *address,
                          bool recovery_paused, dg_error *error);

/* Gives an engine what it needs to take requests. Makes no call. */
bool dg_server_equip(dg_engine *engine, dg_error *error);

/* Whether no request is under way, and no operation that is worth waiting for. */
bool dg_server_idle(const dg_server *server);

#endif
