/* Replies as RDF in the hub's vocabulary. They are written from the message, like every rendering,
 * so neither a secret nor a fact in a provider's vocabulary can get into one. */
#ifndef DG_OCCI_TURTLE_H
#define DG_OCCI_TURTLE_H

#include "occi/rendering.h"

void dg_occi_render_turtle(const dg_occi_message *message, dg_occi_style style, dg_buffer *body);

#endif
