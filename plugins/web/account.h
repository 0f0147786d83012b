/* An account of the rest or the soap plugin: its settings in its mapping's protocol. */
#ifndef DG_WEB_ACCOUNT_H
#define DG_WEB_ACCOUNT_H

#include "web/document.h"
#include "web/session.h"

typedef struct {
    const dg_plugin_host *host;
    dg_plugin_pairs words; /* the settings and the protocol, completed */
    const char *endpoint;  /* NULL for the description's */
    dg_web_session session; /* without an authority unless it logs in */
} dg_web_account;

/* These have the forms of a descriptor's entries. */
void *dg_web_open(const dg_plugin_host *host, dg_plugin_scope *scope, dg_plugin_pairs settings,
                  dg_plugin_refusal *refusal);
void dg_web_close(void *account);

/* What a call needs of its account. */
typedef struct {
    const char *address;
    dg_web_list headers;
    const char *soap_header; /* XML, or NULL */
} dg_web_route;

/* False after filling in the step, with a sign-in or with why there is no route. */
bool dg_web_find_route(dg_web_context *context, const dg_web_account *account, const char *service,
                       dg_web_route *route, dg_plugin_step *step);

/* The first value that one of this word's paths gives, or NULL. */
const char *dg_web_pick_by(dg_web_context *context, const dg_web_document *document,
                           const char *word);

/* Tells a plugin's faults from a reply that has been read. */
typedef dg_plugin_step dg_web_fault_reader(dg_web_context *context, const dg_web_document *reply);

/* For `decode`: the fault, which begins the call again if a new token may help. */
dg_plugin_step dg_web_decode_fault(dg_web_context *context, dg_web_account *account,
                                   const dg_plugin_reply *reply, dg_web_fault_reader *read_fault);

/* For `signed_in`. */
dg_plugin_step dg_web_take_login(dg_web_context *context, dg_web_account *account,
                                 const dg_plugin_reply *reply, dg_web_fault_reader *read_fault);

#endif
