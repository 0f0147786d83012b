/* The ways in which an operation leaves memory. Each commits, answers its clients and frees it. */
#ifndef DG_ENACT_ENDING_H
#define DG_ENACT_ENDING_H

#include "enact/work.h"

/* Gives the operation its outcome, or ends a round of its aftermath. `plan` is a dry run's. */
void dg_conclude(dg_operation *operation, const char *plan);

/* Puts it to sleep as it is, without its locks: for a while, or until an administrator wakes it. */
void dg_doze(dg_operation *operation);
void dg_hold(dg_operation *operation, const char *reason);

/* Ends it for its abandoner, leaving the provider as it is. */
void dg_abandon(dg_operation *operation);

/* For one that is another gateway's now: writes nothing. */
void dg_let_go(dg_operation *operation);

#endif
