/* The Query protocol's request body: a form. */
#ifndef DG_EC2_QUERY_H
#define DG_EC2_QUERY_H

#include "ec2/context.h"

/* Spaces become '+', hex is upper case, and only letters, digits and "-_.~" stay bare. EC2 takes
 * any spelling, but some of its imitations check the signature against this one. */
dg_plugin_bytes dg_ec2_encode(dg_ec2_context *context, const dg_plugin_call *call);

#endif
