/* Calls as XML-RPC. An input is named PARAMETER.TYPE, and parameters go in the order in which they
 * are first named, after the credentials. wsdl/opennebula.wsdl defines the types. */
#ifndef DG_OPENNEBULA_REQUEST_H
#define DG_OPENNEBULA_REQUEST_H

#include "opennebula/context.h"

/* False after filling in a fault, if some input may not be sent. */
bool dg_one_encode(const dg_one_context *context, const char *credentials,
                   const dg_plugin_call *call, dg_plugin_bytes *body);

#endif
