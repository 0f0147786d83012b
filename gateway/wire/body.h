/* Writes a REST request's body in the encoding that its description names. */
#ifndef DG_WIRE_BODY_H
#define DG_WIRE_BODY_H

#include "wire/values.h"

/* `values` holds the body's members and no others. Text that the encoding cannot carry is
 * DG_INVALID.
 *
 * In JSON, a required top-level member that no input gives is an empty list, null, or if it has
 * members, an object whose required ones are null. */
const char *dg_rest_body(dg_arena *arena, const dg_signature *operation, json_t *values,
                         dg_error *error);

#endif
