/* What a sign-in gave: a token, its time, and the catalog of services. A zeroed session has none.
 * Times are seconds on a clock that never steps back. */
#ifndef DG_OS_SESSION_H
#define DG_OS_SESSION_H

#include "openstack/login.h"

#include <jansson.h>

typedef struct {
    json_t *token, *catalog;
    double renew_at, expires;
} dg_os_session;

/* Takes Keystone's successful reply. A failure leaves the session as it was. */
bool dg_os_session_renew(dg_os_context *context, dg_os_session *session,
                         const dg_plugin_reply *reply, double now);

/* The call as a request to its service, with the token and the microversion. */
bool dg_os_session_address(dg_os_context *context, const dg_os_session *session,
                           const dg_os_login *login, const dg_plugin_rest *call,
                           dg_plugin_request *request);

void dg_os_session_clear(dg_os_session *session);

#endif
