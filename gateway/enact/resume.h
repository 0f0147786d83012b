/* From a row of the journal back to an operation, which the usual loop then drives. */
#ifndef DG_ENACT_RESUME_H
#define DG_ENACT_RESUME_H

#include "enact/journal.h"

/* The account that an open operation's document was written for. NULL if the engine has none by its
 * name, or has one that is another cloud or is known to be another tenant's. */
dg_site *dg_site_for(const dg_engine *engine, const json_t *document);

/* Which of those it is, and the way out. NULL if it has its account. */
const char *dg_why_stranded(const dg_engine *engine, const json_t *document);

/* The operation, with its locks and its marks in the overlay, waiting for the loop's next turn. */
dg_operation *dg_resume(const dg_engine *engine, const dg_operation_row *row, dg_error *error);

/* Wants the locks that it had, or was waiting for, when it was journalled. */
void dg_want_former_locks(dg_operation *operation);

/* Gives any operation its catalog and terms, and reads the graphs of a resumed one. */
bool dg_take_catalog(dg_operation *operation, const dg_catalog *catalog, dg_error *error);

#endif
