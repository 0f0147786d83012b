/* The plugin for any SOAP service over HTTP. The gateway writes each call's element as the WSDL has
 * it, in the document or the rpc style, and its mapping's dg:protocol says how to sign in. */
#include "soap/envelope.h"
#include "web/account.h"
#include "web/protocol.h"
#include "web/request.h"

static void begin(void *state, dg_plugin_scope *scope, const dg_plugin_call *call,
                  dg_plugin_step *step)
{
    const dg_web_account *account = state;
    dg_web_context context = {.host = account->host, .scope = scope};
    dg_web_route route;
    if (!call->rest.soap.version) {
        *step = dg_web_failure("the soap plugin needs a WSDL description with a SOAP binding");
    } else if (dg_web_find_route(&context, account, call->rest.service, &route, step)) {
        dg_plugin_rest wrapped = dg_soap_wrap(&context, &call->rest, route.soap_header);
        *step = dg_web_send(&context, route.address, route.headers, &wrapped);
    }
}

static void signed_in(void *state, dg_plugin_scope *scope, const dg_plugin_reply *reply,
                      dg_plugin_step *step)
{
    dg_web_account *account = state;
    dg_web_context context = {.host = account->host, .scope = scope};
    *step = dg_web_take_login(&context, account, reply, dg_soap_read_fault);
}

static void decode(void *state, dg_plugin_scope *scope, const dg_plugin_call *call,
                   const dg_plugin_reply *reply, dg_plugin_step *step)
{
    (void)call;
    dg_web_account *account = state;
    dg_web_context context = {.host = account->host, .scope = scope};
    bool is_success = dg_web_is_success(account, reply);
    if (is_success)
        *step = dg_soap_unwrap(&context, reply->body);
    if (!is_success || step->move == DG_PLUGIN_FAULT)
        *step = dg_web_decode_fault(&context, account, reply, dg_soap_read_fault);
}

const dg_plugin_descriptor dragoman_plugin = {
    .abi_major = DG_PLUGIN_ABI_MAJOR,
    .abi_minor = DG_PLUGIN_ABI_MINOR,
    .open = dg_web_open,
    .close = dg_web_close,
    .begin = begin,
    .signed_in = signed_in,
    .decode = decode,
    .set_up = dg_web_set_up,
    .takes_soap = true,
};
