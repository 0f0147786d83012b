/* Two kinds of change need not wait for the work ahead of them on their entity to finish: a delete,
 * and a forced stop behind one that is not forced. That work is told to give way, wherever it is.
 */
#ifndef DG_ENACT_OVERTAKE_H
#define DG_ENACT_OVERTAKE_H

#include "enact/orders.h"
#include "enact/work.h"

/* Does nothing for any other change. */
void dg_overtake(dg_operation *operation);

/* Takes DG_SUPERSEDE or DG_OVERTAKE to heart, if it applies. `purpose` is what came with it. */
void dg_give_way_to(dg_operation *operation, dg_bidding bidding, const char *purpose);

#endif
