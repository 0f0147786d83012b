/* Attribute values: checked when a request gives them, and turned into terms. */
#ifndef DG_OCCI_VALUE_H
#define DG_OCCI_VALUE_H

#include "occi/hub.h"

typedef struct {
    const dg_attribute *attribute;
    const char *text;       /* of a reference: the id in the URL or path that was given */
    const dg_category *end; /* of a reference: the kind that it leads to */
} dg_given;

/* Checks a value for this attribute of this kind, and copies it. */
bool dg_value_check(dg_arena *arena, const dg_category *kind, const dg_attribute *attribute,
                    const char *text, dg_given *given, dg_error *error);

/* For a value that is neither a reference nor rules. An empty string is dg:nothing. */
dg_term dg_value_term(dg_terms *terms, const dg_given *given);

/* The path of a URL, or a path itself, as a request for it would have it. */
const char *dg_path_of(const char *location);

/* The kind that a reference of this entity leads to; NULL if the property is no reference. */
const dg_category *dg_end_kind(const dg_graph *graph, const dg_category *kind, dg_term node,
                               dg_term property);

#endif
