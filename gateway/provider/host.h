/* The services that plugins get. A plugin's scope is an arena, and a reply's headers a transfer. */
#ifndef DG_PROVIDER_HOST_H
#define DG_PROVIDER_HOST_H

#include "base/arena.h"
#include "plugin.h"

extern const dg_plugin_host dg_host;

static inline dg_plugin_scope *dg_scope_of(dg_arena *arena)
{
    return (dg_plugin_scope *)arena;
}

#endif
