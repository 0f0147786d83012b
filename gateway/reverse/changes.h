/* Brings a call's goal about, by ordinary orders: together, unless one must wait for another. If
 * the call fails, what it has made is deleted again. */
#ifndef DG_REVERSE_CHANGES_H
#define DG_REVERSE_CHANGES_H

#include "reverse/call.h"

/* Calls `next`, perhaps at once, or else fails the call. By then its births are known, and `made`
 * has the nodes that have come to be. `token` may be NULL. */
void dg_changes_order(dg_served_call *call, const char *token, dg_call_stage *next);

#endif
