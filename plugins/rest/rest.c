/* The plugin for any REST API. Its mapping's dg:protocol says how to sign in and what a fault looks
 * like; the gateway spells each call, and reads each payload, as the description has it. */
#include "web/account.h"
#include "web/fault.h"
#include "web/protocol.h"
#include "web/request.h"

enum {
    FIRST_ERROR_STATUS = 400
};

/* Unless the mapping says where a code is, the status is the code. */
static dg_plugin_step read_fault(dg_web_context *context, const dg_web_document *document)
{
    int status = document->reply->status;
    const char *code = dg_web_pick_by(context, document, "dg:faultCode");
    const char *message = dg_web_pick_by(context, document, "dg:faultMessage");
    if (!context->host->find(document->settings, "dg:faultCode"))
        code = DG_WEB_FORMAT(context, "%d", status);
    if (status < FIRST_ERROR_STATUS)
        code = NULL;
    if (!message)
        message = DG_WEB_FORMAT(context, "the endpoint answered HTTP %d%s", status,
                                code ? "" : " without an error of the provider's");
    return dg_web_fault(context, status, code, message);
}

static void begin(void *state, dg_plugin_scope *scope, const dg_plugin_call *call,
                  dg_plugin_step *step)
{
    const dg_web_account *account = state;
    dg_web_context context = {.host = account->host, .scope = scope};
    dg_web_route route;
    if (!call->rest.method)
        *step = dg_web_failure("the rest plugin needs a description in OpenAPI, WADL or hRESTS");
    else if (dg_web_find_route(&context, account, call->rest.service, &route, step))
        *step = dg_web_send(&context, route.address, route.headers, &call->rest);
}

static void signed_in(void *state, dg_plugin_scope *scope, const dg_plugin_reply *reply,
                      dg_plugin_step *step)
{
    dg_web_account *account = state;
    dg_web_context context = {.host = account->host, .scope = scope};
    *step = dg_web_take_login(&context, account, reply, read_fault);
}

static void decode(void *state, dg_plugin_scope *scope, const dg_plugin_call *call,
                   const dg_plugin_reply *reply, dg_plugin_step *step)
{
    (void)call;
    dg_web_account *account = state;
    dg_web_context context = {.host = account->host, .scope = scope};
    *step = dg_web_decode_fault(&context, account, reply, read_fault);
}

const dg_plugin_descriptor dragoman_plugin = {
    .abi_major = DG_PLUGIN_ABI_MAJOR,
    .abi_minor = DG_PLUGIN_ABI_MINOR,
    .open = dg_web_open,
    .close = dg_web_close,
    .begin = begin,
    .signed_in = signed_in,
    .is_payload = dg_web_is_success,
    .decode = decode,
    .set_up = dg_web_set_up,
};
