/* Text in addresses and forms, and the links that replies give. */
#ifndef DG_WIRE_URL_H
#define DG_WIRE_URL_H

#include "base/text.h"

void dg_append_url_text(dg_buffer *url, const char *text);

/* Adds name=value to a query or a form, after an ampersand unless it is the first. */
void dg_append_parameter(dg_buffer *query, const char *name, const char *value);

/* Undoes the escapes of a query or a form. The result may hold any bytes, and a NUL follows it. */
dg_text dg_form_text(dg_arena *arena, dg_text escaped);

/* These give NULL for what is absent or empty. */

/* The decoded value of a parameter in a link's query. */
const char *dg_link_parameter(dg_arena *arena, const char *link, const char *name);

/* The decoded last segment of a link's path. */
const char *dg_link_last_segment(dg_arena *arena, const char *link);

/* The target whose relation is "next", in the value of a Link header (RFC 8288). */
const char *dg_link_next(dg_arena *arena, const char *header);

#endif
