/* What every part of the EC2 plugin works with: the host's memory, and a place for a refusal. A
 * function that can fail returns false or NULL after filling that in. */
#ifndef DG_EC2_CONTEXT_H
#define DG_EC2_CONTEXT_H

#include "plugin.h"

#include <stdlib.h>

typedef struct {
    const dg_plugin_host *host;
    dg_plugin_scope *scope;
    dg_plugin_refusal refusal;
} dg_ec2_context;

#define DG_EC2_ALLOC(context, size) ((context)->host->alloc((context)->scope, size))
#define DG_EC2_FORMAT(context, ...) ((context)->host->format((context)->scope, __VA_ARGS__))

/* Is false. The arguments may include the old refusal's message. */
#define DG_EC2_FAIL(context, ...) dg_ec2_refuse(context, DG_EC2_FORMAT(context, __VA_ARGS__))

static inline bool dg_ec2_refuse(dg_ec2_context *context, const char *message)
{
    context->refusal.message = message;
    return false;
}

/* Refuses a client's request, and is false. */
static inline bool dg_ec2_turn_away(dg_plugin_step *fault, int status, const char *code,
                                    const char *message)
{
    *fault = (dg_plugin_step){
        .move = DG_PLUGIN_FAULT, .status = status, .code = code, .message = message};
    return false;
}

/* An environment variable, or NULL if it is unset or empty. */
static inline const char *dg_ec2_variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* The first of two choices that is not NULL. */
static inline const char *dg_ec2_either(const char *preferred, const char *fallback)
{
    return preferred ? preferred : fallback;
}

#endif
