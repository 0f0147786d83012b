/* The aftermath: what an operation does once it has its outcome, and has answered and let go of its
 * locks. It is `unsettled` while its undo is incomplete, and `watching` while a call that it gave
 * up for lost may yet take effect. It sleeps in the journal, and each round is one more undo. */
#ifndef DG_ENACT_AFTERMATH_H
#define DG_ENACT_AFTERMATH_H

#include "enact/work.h"

/* At the end of the operation or of a round: keeps of the goal what is still to be done or watched,
 * and sets when the next round is due, if there is to be one. */
void dg_aftermath_schedule(dg_operation *operation);

/* Only sets when the next round is due. */
void dg_aftermath_postpone(dg_operation *operation);

/* Before each plan of a round: adds to the goal what late calls have made necessary, and takes from
 * it what later operations have overridden. */
void dg_aftermath_review(dg_operation *operation);

#endif
