/* Undo is one more goal: the operation's creations gone and the old values back, as far as that is
 * possible. An entity whose client has been answered is never destroyed by it. A delete whose
 * entity has gone cannot be undone, and removes what else it can. */
#ifndef DG_ENACT_UNDO_H
#define DG_ENACT_UNDO_H

#include "enact/work.h"

void dg_undo_begin(dg_operation *operation);

/* Notes in `remains` whatever of the undo's goal the newest observation does not show. Kept values
 * become wanted ones. */
void dg_undo_report(dg_operation *operation);

#endif
