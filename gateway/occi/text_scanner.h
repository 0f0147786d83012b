/* The tokens of one field of a text rendering: a header's value, or a body line after its colon.
 * Every function skips the blanks before its token. */
#ifndef DG_OCCI_TEXT_SCANNER_H
#define DG_OCCI_TEXT_SCANNER_H

#include "base/error.h"

typedef struct {
    dg_arena *arena;
    const char *next; /* NUL-terminated UTF-8 */
    dg_error *error;
} dg_scanner;

/* Whether the next character is `mark`, which is then consumed. */
bool dg_scan_mark(dg_scanner *scanner, char mark);

/* The next character, left in place; NUL at the end. */
char dg_scan_peek(dg_scanner *scanner);

/* Fails with "expected WHAT" and the text found instead. */
bool dg_scan_expected(dg_scanner *scanner, const char *what);

/* A term, or the name of a parameter or attribute. `what` describes it in an error. */
const char *dg_scan_name(dg_scanner *scanner, const char *what);

/* Text that is not empty, up to a blank or one of `stops`. */
const char *dg_scan_bare(dg_scanner *scanner, const char *stops, const char *what);

/* The contents of the quoted string that comes next, which is the value of `name`. */
const char *dg_scan_quoted(dg_scanner *scanner, const char *name);

/* Whether `text` is digits with at most one point: the only numbers of the text renderings. */
bool dg_is_decimal(const char *text);

#endif
