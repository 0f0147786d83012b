/* A call's world: what it needs of its region's providers, with what is kept, mapped down. */
#ifndef DG_REVERSE_WORLD_H
#define DG_REVERSE_WORLD_H

#include "reverse/call.h"

/* Each calls `next`, perhaps at once, or else fails the call. The first gives it a new world. */
void dg_world_read(dg_served_call *call, dg_call_stage *next);

/* Adds the operation's aspect of this entity. */
void dg_world_read_aspect(dg_served_call *call, dg_term node, dg_call_stage *next);

#endif
