/* A reply's rows, printed as a table or as CSV. */
#ifndef DG_CLI_TABLE_H
#define DG_CLI_TABLE_H

#include "base/json.h"

typedef struct {
    const char *member; /* of each row; also its heading */
    const char *absent; /* what a table shows for null, unless that is "-" */
    int decimals;       /* of a number */
    bool is_date;       /* which a spreadsheet may take for one */
} dg_column_form;

/* `columns` ends with a zeroed one. In a table no text can steer the terminal, and in CSV none is
 * taken for a formula or a number. */
void dg_print_rows(dg_arena *arena, const json_t *rows, const dg_column_form *columns, bool as_csv);

/* A copy of a member that is text, with nothing in it that could steer a terminal; or "". */
const char *dg_printable(dg_arena *arena, const json_t *text);

#endif
