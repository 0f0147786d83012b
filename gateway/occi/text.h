/* The text renderings of OCCI: text/plain, text/occi and text/uri-list. */
#ifndef DG_OCCI_TEXT_H
#define DG_OCCI_TEXT_H

#include "occi/rendering.h"

/* Adds the OCCI headers among `headers`, and ignores the others. */
bool dg_occi_parse_headers(dg_arena *arena, const dg_pairs *headers, dg_occi_message *message,
                           dg_error *error);

/* Adds the lines of a text/plain body. Errors name the line. */
bool dg_occi_parse_body(dg_arena *arena, dg_text body, dg_occi_message *message, dg_error *error);

/* Adds the locations of a text/uri-list body. */
bool dg_occi_parse_uri_list(dg_arena *arena, dg_text body, dg_occi_message *message,
                            dg_error *error);

/* Adds the message to a reply; both grow in the body's arena. No value can
 * end its line or header. Kinds come first, and a state's message before the state. In text/occi
 * the locations also go in Location, unless the reply has one. */
void dg_occi_render_text(const dg_occi_message *message, dg_rendering rendering, dg_pairs *headers,
                         dg_buffer *body);

#endif
