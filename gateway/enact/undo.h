/* Undo is one more goal: the operation's creations gone and the old values back, as far as that is
 * possible. An entity whose client has been answered is never destroyed by it. A delete whose
 * entity has gone cannot be undone, and removes what else it can. */
#ifndef DG_ENACT_UNDO_H
#define DG_ENACT_UNDO_H

#include "enact/work.h"

/* Whether it has a failure that it has not turned from yet. */
bool dg_has_just_failed(const dg_operation *operation);

/* Turns a failure into an undo, or into the end if there is nothing to undo. */
void dg_retreat(dg_operation *operation);

/* These fail the operation, with its flights, and retreat. */
void dg_give_up(dg_operation *operation, const dg_error *error);
void dg_time_out(dg_operation *operation);

#endif
