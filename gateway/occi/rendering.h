/* Messages to and from HTTP, in every media type. docs/renderings.md describes each. */
#ifndef DG_OCCI_RENDERING_H
#define DG_OCCI_RENDERING_H

#include "occi/hub.h"

/* For the Accept header of a reply, and for refusals. */
#define DG_OCCI_READ_TYPES "text/plain, text/occi, text/uri-list, application/occi+json"
#define DG_OCCI_WRITTEN_TYPES DG_OCCI_READ_TYPES ", text/turtle"

/* A request may hold this many of each: categories, links, attributes, locations. */
enum {
    DG_OCCI_MAX_ITEMS = 128
};

typedef enum {
    DG_TEXT_PLAIN,
    DG_TEXT_OCCI,
    DG_OCCI_JSON,
    DG_TEXT_TURTLE,
    DG_TEXT_URI_LIST,
    /* The first three as rOCCI 4 needs them. */
    DG_ROCCI_PLAIN,
    DG_ROCCI_HEADERS,
    DG_ROCCI_JSON,
} dg_rendering;

/* The rendering that a request's headers prefer for a reply of this form; false if they allow none
 * (406). A URI list is chosen for a collection, and otherwise only if nothing else is allowed. */
bool dg_occi_choose(const dg_pairs *headers, dg_occi_form form, dg_rendering *rendering);

/* Whether a message needs its members, beside their locations. */
static inline bool dg_occi_shows_members(dg_rendering rendering)
{
    return rendering == DG_OCCI_JSON || rendering == DG_ROCCI_JSON || rendering == DG_TEXT_TURTLE;
}

/* False if the body is of a media type that is not read (415). */
bool dg_occi_can_read(const dg_pairs *headers, dg_text body);

/* Adds all that a request says, in its OCCI headers and its body. JSON gives the message that the
 * same request in text would. Each entity of a JSON collection is also named in `locations`, as
 * /KIND/ID; if there are several, they are the `members`. */
bool dg_occi_read(dg_arena *arena, const dg_pairs *headers, dg_text body, dg_occi_message *message,
                  dg_error *error);

typedef struct {
    dg_rendering rendering;
    const dg_hub *hub;
    const char *origin; /* what goes before a path to make a URL */
} dg_occi_style;

/* Adds the message, with its Content-Type, to a reply; both grow in the body's arena. */
void dg_occi_write(const dg_occi_message *message, dg_occi_style style, dg_pairs *headers,
                   dg_buffer *body);

#endif
