/* Plans and calls in words, with secrets left out. */
#ifndef DG_ENACT_NARRATE_H
#define DG_ENACT_NARRATE_H

#include "plan/planner.h"

/* "Operation Name=value ..." */
void dg_write_call(dg_buffer *out, const dg_world *world, const dg_step *step);

/* "(subject property value), ...": what shows that the step is done. */
void dg_write_awaited(dg_buffer *out, const dg_world *world, const dg_step *step);

/* Numbered lines: each call, and each wait for its effect, with the lines that it must follow. */
const char *dg_narrate_plan(const dg_world *world, const dg_plan *plan);

#endif
