/* The end of a call. If its changes suffice, it keeps what it was to keep, takes its last steps and
 * replies; if not, what it has made is deleted again. */
#ifndef DG_REVERSE_OUTCOME_H
#define DG_REVERSE_OUTCOME_H

#include "reverse/call.h"

/* `id` is that of its entity. */
void dg_change_succeed(dg_change *change, const char *id);
void dg_change_fail(dg_change *change, const dg_error *error);

/* For an operation that has answered the call before its end. */
void dg_outcome_await(dg_served_call *call, const char *operation);

/* For a call none of whose changes is running. */
void dg_outcome_reach(dg_served_call *call);

/* For one that has kept what its changes brought, and has only its last steps left. */
void dg_outcome_finish(dg_served_call *call);

/* For one that has its world, and nothing to change. */
void dg_outcome_reply(dg_served_call *call);

#endif
