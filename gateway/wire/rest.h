/* Spells a call to a REST operation: its dotted inputs become a path, a query and a JSON body, each
 * value of the type that its shape gives. */
#ifndef DG_WIRE_REST_H
#define DG_WIRE_REST_H

#include "plugin.h"
#include "wire/shape.h"

/* The inputs' names have passed dg_input_check, and each list's positions first appear in order.
 *
 * A structure in the query is written as JSON. A required top-level member of the body that no
 * input gives is null, or if it has members, an object whose required ones are null. A value that
 * is not of its type, or would change the path's form, is DG_INVALID. */
bool dg_rest_spell(dg_arena *arena, const dg_signature *operation, const dg_pairs *inputs,
                   dg_plugin_rest *request, dg_error *error);

/* The decoded value of a parameter in a link's query, or NULL if it is absent or empty. */
const char *dg_link_parameter(dg_arena *arena, const char *link, const char *name);

#endif
