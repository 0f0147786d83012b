/* The OpenStack plugin: REST calls to the services of a Keystone v3 catalog, with a token that it
 * keeps fresh. */
#include "openstack/fault.h"
#include "openstack/session.h"

#include <stdio.h>
#include <time.h>

enum {
    RETRY_SECONDS = 30, /* between tries at renewal, while the old token lasts */
    PAUSE_SECONDS = 10, /* after refused credentials, since many tries may lock the user out */
    REFUSAL_SIZE = 1024,
    UNAUTHORIZED = 401,
};

typedef struct {
    const dg_plugin_host *host;
    dg_os_login login;
    dg_os_session session;
    double paused_until;
    char refusal[REFUSAL_SIZE]; /* what Keystone said before the pause */
} account;

static double steady_time(void)
{
    struct timespec now;
    /* This clock goes on while the machine sleeps, as a token's life does. */
    clock_gettime(CLOCK_BOOTTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void *open_account(const dg_plugin_host *host, dg_plugin_scope *scope,
                          dg_plugin_pairs settings, dg_plugin_refusal *refusal)
{
    dg_os_context context = {.host = host, .scope = scope};
    account *self = host->alloc(scope, sizeof *self);
    self->host = host;
    if (dg_os_find_login(&context, settings, &self->login))
        return self;
    *refusal = context.refusal;
    return NULL;
}

static void close_account(void *state)
{
    account *self = state;
    dg_os_session_clear(&self->session);
}

static dg_plugin_step failure(const char *message)
{
    return (dg_plugin_step){.move = DG_PLUGIN_FAIL, .message = message};
}

static dg_plugin_step refused(dg_os_context *context, const account *self)
{
    return (dg_plugin_step){
        .move = DG_PLUGIN_FAULT,
        .status = UNAUTHORIZED,
        .message = DG_OS_FORMAT(context, "Keystone refused the credentials: %s", self->refusal)};
}

static void begin(void *state, dg_plugin_scope *scope, const dg_plugin_call *call,
                  dg_plugin_step *step)
{
    account *self = state;
    dg_os_context context = {.host = self->host, .scope = scope};
    double now = steady_time();
    if (!call->rest.service)
        *step = failure("the OpenStack plugin needs a description in WADL");
    else if (now < self->paused_until)
        *step = refused(&context, self);
    else if (now >= self->session.renew_at)
        *step =
            (dg_plugin_step){.move = DG_PLUGIN_SIGN_IN_BY_REQUEST, .request = self->login.request};
    else if (dg_os_session_address(&context, &self->session, &self->login, &call->rest,
                                   &step->request))
        step->move = DG_PLUGIN_SEND;
    else
        *step = failure(context.refusal.message);
}

static bool is_success(void *state, const dg_plugin_reply *reply)
{
    (void)state;
    return reply->status / 100 == 2;
}

/* NULL on success, or else why not. */
static const char *take_sign_in(dg_os_context *context, account *self, const dg_plugin_reply *reply,
                                double now)
{
    if (reply->failure)
        return reply->failure;
    if (is_success(self, reply))
        return dg_os_session_renew(context, &self->session, reply, now) ? NULL
                                                                        : context->refusal.message;
    dg_plugin_step fault;
    dg_os_read_fault(context, "identity", reply, &fault);
    return fault.message;
}

static void signed_in(void *state, dg_plugin_scope *scope, const dg_plugin_reply *reply,
                      dg_plugin_step *step)
{
    account *self = state;
    dg_os_context context = {.host = self->host, .scope = scope};
    dg_os_session *session = &self->session;
    double now = steady_time();
    const char *why = take_sign_in(&context, self, reply, now);
    step->move = DG_PLUGIN_BEGIN_AGAIN;
    if (!why)
        return;
    if (now < session->expires) {
        self->host->log("keeping the present OpenStack token: %s", why);
        session->renew_at =
            now + RETRY_SECONDS < session->expires ? now + RETRY_SECONDS : session->expires;
    } else if (reply->status == UNAUTHORIZED) {
        (void)snprintf(self->refusal, sizeof self->refusal, "%s", why);
        self->paused_until = now + PAUSE_SECONDS;
        *step = refused(&context, self);
    } else {
        *step = failure(DG_OS_FORMAT(&context, "cannot sign in to Keystone: %s", why));
    }
}

static void decode(void *state, dg_plugin_scope *scope, const dg_plugin_call *call,
                   const dg_plugin_reply *reply, dg_plugin_step *step)
{
    account *self = state;
    dg_os_read_fault(&(dg_os_context){.host = self->host, .scope = scope}, call->rest.service,
                     reply, step);
    if (reply->status != UNAUTHORIZED)
        return;
    dg_os_session_clear(&self->session);
    step->move = DG_PLUGIN_BEGIN_AGAIN;
}

const dg_plugin_descriptor dragoman_plugin = {
    .abi_major = DG_PLUGIN_ABI_MAJOR,
    .abi_minor = DG_PLUGIN_ABI_MINOR,
    .settings = dg_os_settings,
    .open = open_account,
    .close = close_account,
    .begin = begin,
    .signed_in = signed_in,
    .is_payload = is_success,
    .decode = decode,
};
