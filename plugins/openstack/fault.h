/* The services' fault envelopes. */
#ifndef DG_OS_FAULT_H
#define DG_OS_FAULT_H

#include "openstack/context.h"

/* Makes the step a fault. Its code is the envelope's key, Neutron's type or Glance's title, and is
 * empty if the reply is not the service's own word, as from a proxy or for an unknown path. */
void dg_os_read_fault(dg_os_context *context, const char *service, const dg_plugin_reply *reply,
                      dg_plugin_step *step);

#endif
