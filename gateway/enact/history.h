/* An operation's history, for people: its steps with their calls and fates, and remarks between
 * them. It holds no secret, and outlasts the operation in the journal. */
#ifndef DG_ENACT_HISTORY_H
#define DG_ENACT_HISTORY_H

#include "enact/work.h"

/* Returns the step's place. */
unsigned dg_history_add_step(dg_operation *operation, const dg_step *step);

/* `state` is a constant; `error` may be NULL. */
void dg_history_update(const dg_flight *flight, const char *state, const dg_error *error);

/* Nothing is added if it repeats the last line. */
void dg_history_remark(dg_operation *operation, const char *format, ...) DG_PRINTF(2, 3);

/* Keeps the start and the end of a long history. No flight may be out, since places change. */
void dg_history_trim(dg_operation *operation);

#endif
