/* What every part of the OpenStack plugin works with: the host's memory, and a place for a refusal.
 * A function that can fail returns false or NULL after filling that in. */
#ifndef DG_OS_CONTEXT_H
#define DG_OS_CONTEXT_H

#include "plugin.h"

typedef struct {
    const dg_plugin_host *host;
    dg_plugin_scope *scope;
    dg_plugin_refusal refusal;
} dg_os_context;

#define DG_OS_FORMAT(context, ...) ((context)->host->format((context)->scope, __VA_ARGS__))

/* Is false. */
#define DG_OS_FAIL(context, ...) !((context)->refusal.message = DG_OS_FORMAT(context, __VA_ARGS__))

#endif
