/* Writes values as XML, in the order and the namespaces of their schema. */
#ifndef DG_WIRE_XML_BODY_H
#define DG_WIRE_XML_BODY_H

#include "wire/values.h"

/* One element with no declaration before it. With `is_encoded` every element names its type, as
 * SOAP's encoding has it. Text that XML cannot carry is DG_INVALID. */
const char *dg_xml_body(dg_arena *arena, const dg_shape *root, const json_t *values,
                        bool is_encoded, dg_error *error);

#endif
