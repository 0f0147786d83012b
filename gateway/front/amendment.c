#include "front/amendment.h"

#include "config/audit.h"
#include "config/reader.h"

typedef struct {
    const dg_amendment *amendment;
    int status;
    json_t *document;
} answer;

static void audit(const dg_amendment *self, const char *status, const dg_error *error)
{
    const dg_api_call *call = self->call;
    dg_audit_change(call->user, self->action, self->target,
                    error ? dg_concat(call->exchange->arena, status, ": ", error->message)
                          : status);
}

dg_amendment *dg_amendment_begin(const dg_api_call *call, const char *action, const char *target)
{
    dg_amendment *self = DG_NEW(call->exchange->arena, dg_amendment);
    *self = (dg_amendment){.call = call, .action = action, .target = target};
    if (call->user->role == DG_ROLE_ADMIN)
        return self;
    dg_amendment_refuse(self, &(dg_error){DG_FORBIDDEN, "this needs the role admin"});
    return NULL;
}

void dg_amendment_refuse(const dg_amendment *amendment, const dg_error *error)
{
    audit(amendment, "refused", error);
    dg_reply_error(amendment->call->exchange, error);
}

static void on_committed(void *context, const dg_error *error)
{
    const answer *self = context;
    const dg_api_call *call = self->amendment->call;
    if (error && self->amendment->undo)
        self->amendment->undo(self->amendment->context);
    audit(self->amendment, error ? "failed" : "done", error);
    if (error)
        dg_reply_error(call->exchange, error);
    else
        dg_api_reply(call, self->status, json_incref(self->document));
}

void dg_amendment_commit(const dg_amendment *amendment, int status, json_t *document)
{
    dg_arena *arena = amendment->call->exchange->arena;
    answer *self = DG_NEW(arena, answer);
    *self = (answer){amendment, status, dg_json_keep(arena, document)};
    dg_store_commit(amendment->call->engine->store, on_committed, self);
}

bool dg_amendment_takes(const dg_amendment *amendment, const char *const *members, dg_error *error)
{
    json_t *body = amendment->call->body;
    for (void *each = json_object_iter(body); each; each = json_object_iter_next(body, each))
        if (!dg_is_among(json_object_iter_key(each), members))
            return dg_fail(error, DG_INVALID, "the body's member '%s' is not understood here",
                           json_object_iter_key(each));
    return true;
}

bool dg_amendment_text(const dg_amendment *amendment, const char *member, const char **text,
                       dg_error *error)
{
    const json_t *value = json_object_get(amendment->call->body, member);
    if (value)
        *text = json_string_value(value);
    return !value || *text || json_is_null(value) ||
           dg_fail(error, DG_INVALID, "%s must be a string", member);
}
