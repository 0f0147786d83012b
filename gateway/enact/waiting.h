/* The ways in which an operation waits. When its alarm ends one, the loop starts anew. */
#ifndef DG_ENACT_WAITING_H
#define DG_ENACT_WAITING_H

#include "enact/work.h"

enum {
    DG_RECHECK_INTERVAL = 1 /* seconds */
};

/* Whether it is to leave as soon as it has nothing under way. */
bool dg_is_interrupted(const dg_operation *operation);

/* The deadline counts only once there is an observation to undo from. */
bool dg_is_out_of_time(const dg_operation *operation);

bool dg_is_frozen(const dg_operation *operation);

/* No longer than until its deadline. */
void dg_wait_for(dg_operation *operation, double seconds);

/* For longer with each setback. */
void dg_back_off(dg_operation *operation);

/* For a pause or a freeze, during which the operation's clock stands still. */
void dg_stand_still(dg_operation *operation);

/* Until a poll has news of a flight, or one is overdue. */
void dg_wait_for_wave(dg_operation *operation);

#endif
