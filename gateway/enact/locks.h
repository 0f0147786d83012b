/* Locks on entities, by account and by the ids that clients use, across all gateways. An operation
 * takes all of its locks at once, after every one ahead of it that wants one of them has ended. It
 * is woken when that may be so. */
#ifndef DG_ENACT_LOCKS_H
#define DG_ENACT_LOCKS_H

#include "enact/work.h"

/* `as_target` is for what is only referred to, which a shared kind lets many hold. */
void dg_want_lock(dg_operation *operation, const dg_category *kind, const char *id, bool as_target);

bool dg_is_blocked(const dg_operation *operation);

/* Whether it is blocked because its place in the queues is still being committed. */
bool dg_awaits_ticket(const dg_operation *operation);

/* Visits those ahead of it that want its entity, if only as an end of a link. `ahead` is NULL for
 * one on another gateway. */
void dg_each_ahead(dg_operation *operation,
                   void (*visit)(dg_operation *operation, const char *id, dg_operation *ahead));

/* For an operation that has ended, or that goes to sleep. */
void dg_release_locks(dg_operation *operation);

#endif
