/* The record of what an operation has done to the provider, from which it is undone. */
#ifndef DG_ENACT_LEDGER_H
#define DG_ENACT_LEDGER_H

#include "enact/work.h"

/* Before a step's call: counts the try, and keeps the values that it will replace. */
void dg_record_intent(dg_operation *operation, const dg_step *step);

/* Once the provider has accepted the step, or been seen to carry it out. */
void dg_record_acceptance(dg_operation *operation, const dg_step *step);

/* Gives the node that the step made its lasting name, in the step and throughout the operation. */
void dg_record_creation(dg_operation *operation, dg_step *step, dg_term resource);

/* Makes the error the operation's failure. During an undo it only rules the step out. `step` may be
 * NULL. */
void dg_record_failure(dg_operation *operation, const dg_step *step, const dg_error *error);

/* Starts the next item of `remains`, for the caller to append to. */
dg_buffer *dg_record_remainder(dg_operation *operation);

size_t dg_tries_of(const dg_operation *operation, const dg_step *step);
void dg_forget_try(dg_operation *operation, const dg_step *step);

#endif
