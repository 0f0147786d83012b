/* The middle of the loop: from an observation to a plan, and to the journalled calls of its first
 * wave; or to a place in the queue, or to the end. */
#ifndef DG_ENACT_PURSUIT_H
#define DG_ENACT_PURSUIT_H

#include "enact/work.h"

/* The operation has just looked, and has no flight out. */
void dg_pursue(dg_operation *operation);

#endif
