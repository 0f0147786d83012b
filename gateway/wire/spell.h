/* Spells a call as its description binds it: for REST its inputs become a path, a query, headers
 * and a body, and for SOAP the element in the envelope's body. */
#ifndef DG_WIRE_SPELL_H
#define DG_WIRE_SPELL_H

#include "plugin.h"
#include "wire/shape.h"

/* An input of any REST operation: the link that its last reply gave to the next page. */
#define DG_LINK_INPUT "dg:link"

/* The inputs' names have passed dg_input_check. A structure in a query is written as JSON. A value
 * that is not of its type, or would not stay text in its place, is DG_INVALID. */
bool dg_spell(dg_arena *arena, const dg_signature *operation, const dg_pairs *inputs,
              dg_plugin_rest *request, dg_error *error);

#endif
