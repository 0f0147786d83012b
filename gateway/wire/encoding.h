/* The encodings of bodies, as media types name them. */
#ifndef DG_WIRE_ENCODING_H
#define DG_WIRE_ENCODING_H

#include <stdbool.h>

typedef enum {
    DG_AS_JSON,
    DG_AS_XML,
    DG_AS_FORM,  /* application/x-www-form-urlencoded */
    DG_AS_LINES, /* text/plain: "key value" lines, and a blank line between records */
    DG_AS_OTHER,
} dg_encoding;

/* NULL and wildcards mean JSON. */
dg_encoding dg_encoding_of(const char *media_type);

/* Whether the text has no control character but tabs, and so can be a header's or a line's value.
 */
bool dg_is_one_line(const char *text);

#endif
