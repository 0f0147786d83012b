/* What the daemon can be told without harm, and the numbers that it takes. */
#ifndef DG_OPENNEBULA_TEXT_H
#define DG_OPENNEBULA_TEXT_H

#include <stdbool.h>

/* Each names the first thing in the text that may not be sent, or gives NULL. Each is stricter
 * than the one before. */
const char *dg_one_flaw_on_wire(const char *text);
const char *dg_one_flaw_in_value(const char *text);
const char *dg_one_flaw_in_context(const char *text);

/* Reads a whole text as an i4, in its one plain spelling. */
bool dg_one_read_int(const char *text, long *number);

#endif
