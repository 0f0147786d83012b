/* Reloading: the configuration and all that it names are read into a new engine, which takes over
 * whole or not at all. The outcome is logged. */
#ifndef DG_CLI_RELOAD_H
#define DG_CLI_RELOAD_H

#include "cli/server.h"

typedef struct dg_reloader dg_reloader;

dg_reloader *dg_reloader_new(dg_arena *arena, dg_server *server, const char *path);

/* Starts a reload, in place of any that has not taken over yet. */
void dg_reload(dg_reloader *reloader);

#endif
