/* Calls that must not overlap take turns, on all gateways: a user's exclusive ones, one that
 * upsets what another of theirs relies on, and those with one intent. */
#ifndef DG_REVERSE_TURN_H
#define DG_REVERSE_TURN_H

#include "reverse/call.h"

/* Calls `next`, perhaps at once, or else fails the call. The turn lasts until the call ends. */
void dg_turn_take(dg_served_call *call, dg_call_stage *next);

#endif
