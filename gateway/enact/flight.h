/* A wave: the steps of a plan that wait for no other, from their calls until their effects show. */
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

/* Lands the flights that the newest observation settles; says whether any is still out. */
bool dg_wave_review(dg_operation *operation);

/* Whether another observation would settle a flight. */
bool dg_wave_has_news(const dg_operation *operation, const dg_graph *observed, dg_arena *scratch);

/* Gives up the flights that are still out, noting what they may leave behind. */
void dg_wave_abandon(dg_operation *operation);

#endif
