/* The course of a call, from its inputs to its reply. */
#ifndef DG_REVERSE_CONDUCT_H
#define DG_REVERSE_CONDUCT_H

#include "reverse/call.h"

/* For a call that has its operation, its user and its sites. */
void dg_call_conduct(dg_served_call *call);

#endif
