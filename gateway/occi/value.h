/* Attribute values: checked when a request gives them, and turned into terms. */
#ifndef DG_OCCI_VALUE_H
#define DG_OCCI_VALUE_H

#include "occi/hub.h"

/* The value in the form that dg_value_term takes, or NULL if the attribute cannot have it. A
 * reference, given as a URL or a path to an entity of the kind `end`, becomes that entity's id. */
const char *dg_value_check(dg_arena *arena, const dg_attribute *attribute, const dg_category *end,
                           const char *given, dg_error *error);

/* For any attribute but a reference. An empty string is dg:nothing. */
dg_term dg_value_term(dg_terms *terms, const dg_attribute *attribute, const char *checked);

/* The kind that a reference of this link leads to, or NULL for other attributes. */
const dg_category *dg_link_end(const dg_category *link, const dg_attribute *attribute);

#endif
