/* What a request must keep to, whichever rendering it comes in. */
#ifndef DG_OCCI_INTAKE_H
#define DG_OCCI_INTAKE_H

#include "occi/rendering.h"

/* Whether a list of `count` may have one more. `items` names them in an error. */
bool dg_intake_has_room(size_t count, const char *items, dg_error *error);

/* Whether the text is UTF-8 that any provider can store. */
bool dg_intake_check_encoding(dg_text text, dg_error *error);

/* The size of the term or attribute name at the start of `text`; 0 if there is none. */
size_t dg_intake_name_size(const char *text);

/* Sets a value that may be repeated, but not contradicted. */
bool dg_intake_set(const char **slot, dg_occi_attribute given, dg_error *error);

bool dg_intake_add_attribute(dg_arena *arena, dg_occi_attributes *attributes,
                             dg_occi_attribute attribute, dg_error *error);

#endif
