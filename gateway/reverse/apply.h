/* Applies an operation's guards and steps to a call, in its world. */
#ifndef DG_REVERSE_APPLY_H
#define DG_REVERSE_APPLY_H

#include "reverse/call.h"

/* False if one has refused the call. */
bool dg_apply_guards(dg_served_call *call);

/* Adds to the call's goal, keepings and notes, for each node that it makes. */
void dg_apply_steps(dg_served_call *call, const dg_served_steps *steps);

/* Adds the notes so far to the world. */
void dg_apply_notes(dg_served_call *call);

/* A new node of a class. If it is to be an entity, it only stands in until that has an id. */
dg_term dg_apply_new(dg_served_call *call, const dg_served_class *class);

#endif
