/* Locks on entities, by the ids that clients use. An operation takes all of its locks at once, and
 * only after every older operation that wants one of them has ended, so none can deadlock. */
#ifndef DG_ENACT_LOCKS_H
#define DG_ENACT_LOCKS_H

#include "enact/work.h"

/* `as_target` is for what is only referred to, which a shared kind lets many hold. */
void dg_want_lock(dg_operation *operation, const dg_category *kind, const char *id, bool as_target);

bool dg_is_blocked(const dg_operation *operation);

/* Makes older operations on the same entity give way to this delete. */
void dg_supersede(dg_operation *operation);

/* Wakes those that waited only for an operation that has just ended. */
void dg_wake_unblocked(const dg_site *site);

#endif
