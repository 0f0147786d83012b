/* The loop of every operation: observe, plan, journal, act, wait, and observe again. */
#ifndef DG_ENACT_LOOP_H
#define DG_ENACT_LOOP_H

#include "enact/work.h"

/* Takes the loop from its top. The operation has nothing under way. */
void dg_loop_resume(dg_operation *operation);

#endif
