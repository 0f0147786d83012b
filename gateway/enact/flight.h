/* A wave: the steps of a plan that wait for no other, and their calls. landing.h has their effects.
 */
#ifndef DG_ENACT_FLIGHT_H
#define DG_ENACT_FLIGHT_H

#include "enact/work.h"

/* Makes the plan's first steps the operation's flights, and notes what they will disturb. The plan
 * must lie in the operation's wave arena. */
void dg_wave_prepare(dg_operation *operation, const dg_plan *plan);

/* Makes the calls, all at once. `returned` runs when the last has, or at once if there is none. */
void dg_wave_send(dg_operation *operation, void (*returned)(dg_operation *operation));

/* Takes up flights from the journal. A call that was about to be made may or may not have been. */
void dg_wave_resume(dg_operation *operation);

/* Adds to `queries` all that would settle the flight. */
void dg_ask_about_flight(const dg_flight *flight, dg_queries *queries);

/* Its call has been carried out. `made` is DG_NONE if it made nothing, or if that has still to be
 * found. */
void dg_flight_accept(dg_flight *flight, dg_term made);

void dg_flight_fail(dg_flight *flight, const dg_error *error);

/* Whether the newest observation has the step's signs of failure. */
bool dg_shows_failure(const dg_operation *operation, const dg_step *step);

/* Gives up the flights that are still out, noting what they may leave behind. */
void dg_wave_abandon(dg_operation *operation);

#endif
