/* What an operation does when it is told something. */
#ifndef DG_ENACT_OBEY_H
#define DG_ENACT_OBEY_H

#include "enact/journal.h"

bool dg_has_orders(dg_store *store, const char *id);

/* Whether any of them is an administrator's, which alone wake a sleeping operation. */
bool dg_orders_rouse(dg_store *store, const char *id);

void dg_forget_orders(dg_store *store, const char *id);

/* Obeys and forgets its orders, unless it is leaving. */
void dg_obey(dg_operation *operation);

/* For an operation that stays asleep, or cannot be resumed: it can still be abandoned. Forgets its
 * orders, and says whether it has ended. */
bool dg_obey_unread(const dg_core *core, const dg_operation_row *row);

#endif
