/* A change that an admin makes to the gateway's own records. However it ends, it is audited. */
#ifndef DG_FRONT_AMENDMENT_H
#define DG_FRONT_AMENDMENT_H

#include "access/directory.h"
#include "front/api.h"

static inline dg_directory dg_callers_directory(const dg_api_call *call)
{
    return (dg_directory){call->exchange->arena, call->engine->config, call->engine->store,
                          call->user};
}

typedef struct {
    const dg_api_call *call;
    const char *action, *target; /* for the audit line */
    /* If set, takes back what the store does not when a commit fails. */
    void (*undo)(void *context);
    void *context;
} dg_amendment;

/* NULL after refusing anybody but an admin. */
dg_amendment *dg_amendment_begin(const dg_api_call *call, const char *action, const char *target);

void dg_amendment_refuse(const dg_amendment *amendment, const dg_error *error);

/* Commits what is staged, and once that is durable replies with the document, which it takes over.
 */
void dg_amendment_commit(const dg_amendment *amendment, int status, json_t *document);

/* Refuses a member of the body that is not among these, which end with NULL. */
bool dg_amendment_takes(const dg_amendment *amendment, const char *const *members, dg_error *error);

/* Reads a member of the body, if it is there: a string, or null for NULL. */
bool dg_amendment_text(const dg_amendment *amendment, const char *member, const char **text,
                       dg_error *error);

#endif
