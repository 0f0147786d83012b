/* Replies. A refusal comes inside HTTP 200, and its code becomes the daemon's own name for it. A
 * result becomes <METHODResponse>, which holds the daemon's document or a <value>, and <next> if a
 * pool has more pages. */
#ifndef DG_OPENNEBULA_REPLY_H
#define DG_OPENNEBULA_REPLY_H

#include "opennebula/context.h"

/* Fills in the context's step. */
void dg_one_decode(const dg_one_context *context, const dg_plugin_call *call,
                   const dg_plugin_reply *reply);

#endif
