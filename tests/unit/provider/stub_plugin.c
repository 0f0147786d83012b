/* A plugin for tests. It posts the operation's name to `url`, after logging in there if `login` is
 * set. Status 401 means a stale token, and a reply with a Fault header is a fault. */
#include "plugin.h"

#include <stdio.h>
#include <string.h>

#ifndef MAJOR_AHEAD
#define MAJOR_AHEAD 0
#endif
#ifndef MINOR_AHEAD
#define MINOR_AHEAD 0
#endif

typedef struct {
    const dg_plugin_host *host;
    const char *url, *login;
    char token[64];
} account;

static void *open_account(const dg_plugin_host *host, dg_plugin_scope *scope,
                          dg_plugin_pairs settings, dg_plugin_refusal *refusal)
{
    account *self = host->alloc(scope, sizeof *self);
    *self = (account){host, host->find(settings, "url"), host->find(settings, "login"), ""};
    *refusal = (dg_plugin_refusal){"needs a url", "url"};
    return self->url && *self->url ? self : NULL;
}

static void begin(void *state, dg_plugin_scope *scope, const dg_plugin_call *call,
                  dg_plugin_step *step)
{
    account *self = state;
    if (!strcmp(call->operation, "Echo")) {
        const char *text = self->host->find(call->inputs, "Text");
        *step = (dg_plugin_step){.move = DG_PLUGIN_PAYLOAD, .payload = {text, strlen(text)}};
        return;
    }
    bool logs_in = self->login && !*self->token;
    const char *body = logs_in ? self->login : call->operation;
    const char **headers = self->host->alloc(scope, 2 * sizeof *headers);
    headers[0] = self->host->format(scope, "Token: %s", self->token);
    step->move = logs_in ? DG_PLUGIN_SIGN_IN_BY_REQUEST : DG_PLUGIN_SEND;
    step->request = (dg_plugin_request){"POST", self->url, headers, {body, strlen(body)}};
    if (!strcmp(body, "Get"))
        step->request = (dg_plugin_request){.method = "GET", .url = self->url};
}

static void signed_in(void *state, dg_plugin_scope *scope, const dg_plugin_reply *reply,
                      dg_plugin_step *step)
{
    (void)scope;
    account *self = state;
    if (reply->failure || reply->status != 200) {
        step->move = reply->failure ? DG_PLUGIN_FAIL : DG_PLUGIN_FAULT;
        step->status = reply->status;
        step->message = reply->failure ? reply->failure : reply->body.data;
        return;
    }
    (void)snprintf(self->token, sizeof self->token, "%s", reply->body.data);
    step->move = DG_PLUGIN_BEGIN_AGAIN;
}

static bool is_payload(void *state, const dg_plugin_reply *reply)
{
    const account *self = state;
    return reply->status == 200 && !self->host->header(reply, "fault");
}

static void decode(void *state, dg_plugin_scope *scope, const dg_plugin_call *call,
                   const dg_plugin_reply *reply, dg_plugin_step *step)
{
    (void)call;
    account *self = state;
    const char *code = self->host->header(reply, "fault");
    *step = (dg_plugin_step){.move = reply->status == 202 ? DG_PLUGIN_PAYLOAD : DG_PLUGIN_FAULT,
                             .payload = reply->body,
                             .status = reply->status,
                             .code = code ? self->host->format(scope, "%s", code) : NULL,
                             .message = reply->body.data};
    if (reply->status == 401) {
        *self->token = '\0';
        step->move = DG_PLUGIN_BEGIN_AGAIN;
    }
}

const dg_plugin_descriptor dragoman_plugin = {
    .abi_major = DG_PLUGIN_ABI_MAJOR + MAJOR_AHEAD,
    .abi_minor = DG_PLUGIN_ABI_MINOR + MINOR_AHEAD,
    .settings = (const char *const[]){"url", "login", NULL},
    .open = open_account,
    .begin = begin,
    .signed_in = signed_in,
    .is_payload = is_payload,
    .decode = decode,
    .takes_soap = true,
};
