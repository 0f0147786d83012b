/* What every part of the plugins that speak plain HTTP (rest, soap and openstack) works with: the
 * host's memory, and a place for a refusal. A function that can fail returns false or NULL after
 * filling that in. */
#ifndef DG_WEB_CONTEXT_H
#define DG_WEB_CONTEXT_H

#include "plugin.h"

#include <string.h>

typedef struct {
    const dg_plugin_host *host;
    dg_plugin_scope *scope;
    dg_plugin_refusal refusal;
} dg_web_context;

#define DG_WEB_FORMAT(context, ...) ((context)->host->format((context)->scope, __VA_ARGS__))

/* Is false. */
#define DG_WEB_FAIL(context, ...)                                                                  \
    !((context)->refusal.message = DG_WEB_FORMAT(context, __VA_ARGS__))

/* Strings that end with NULL, once there is one. A zeroed list is empty. */
typedef struct {
    const char **items;
    size_t count;
} dg_web_list;

static inline void dg_web_append(dg_web_context *context, dg_web_list *list, const char *item)
{
    const char **items = context->host->alloc(context->scope, (list->count + 2) * sizeof *items);
    if (list->count)
        memcpy(items, list->items, list->count * sizeof *items);
    items[list->count++] = item;
    list->items = items;
}

static inline dg_plugin_step dg_web_failure(const char *message)
{
    return (dg_plugin_step){.move = DG_PLUGIN_FAIL, .message = message};
}

#endif
