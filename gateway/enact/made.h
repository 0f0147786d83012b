/* Recognises what a creating call made when its reply does not say: by the id that its inputs make
 * up, or by its stamp. */
#ifndef DG_ENACT_MADE_H
#define DG_ENACT_MADE_H

#include "enact/work.h"

static inline bool dg_flight_is_unnamed(const dg_flight *flight)
{
    return !dg_is_resource(flight->operation, flight->step.node);
}

/* The resource that the flight's inputs name, or DG_NONE. */
dg_term dg_foreseen(const dg_flight *flight);

/* The first thing that the flight made, as a term of the observation, or DG_NONE. */
dg_term dg_find_made(const dg_flight *flight, const dg_graph *observed);

/* Goes on looking for what a flight may have made or changed, after the flight has been given up.
 */
void dg_add_stray(const dg_flight *flight);

/* Takes on what has appeared after all. If it was made again meanwhile, or the operation has its
 * outcome, it is to go. */
void dg_adopt_strays(dg_operation *operation);

/* A call whose effect shows, and was not asked for again, has landed and cannot land later. */
void dg_resolve_doubts(dg_operation *operation);

/* Whether the observation shows, in place of the flight's effect, that of a call that was given up.
 * That call may then have landed after the flight's, and undone it. */
bool dg_is_overturned(const dg_flight *flight, const dg_graph *observed);

/* Whether a call that was given up had the same aim, and may be in the flight's way. */
bool dg_repeats_lost_call(const dg_flight *flight);

/* Whether something of this stray's may still appear. */
bool dg_stray_may_appear(const dg_flight *stray);

/* Notes in `remains` what may still appear. */
void dg_report_strays(dg_operation *operation);

#endif
