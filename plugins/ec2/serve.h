/* The Query protocol from the server's side. */
#ifndef DG_EC2_SERVE_H
#define DG_EC2_SERVE_H

#include "plugin.h"

bool dg_ec2_receive(const dg_plugin_host *host, dg_plugin_scope *scope,
                    const dg_plugin_arrival *arrival, dg_plugin_received *received,
                    dg_plugin_step *fault);

dg_plugin_envelope dg_ec2_respond(const dg_plugin_host *host, dg_plugin_scope *scope,
                                  const dg_plugin_received *received, const dg_plugin_step *fault);

#endif
