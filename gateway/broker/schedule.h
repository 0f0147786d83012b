/* The scheduler: finds a booking a slot. It tries a free one; then moving bookings that have not
 * started, each within its own window; then displacing those of lower priority. */
#ifndef DG_BROKER_SCHEDULE_H
#define DG_BROKER_SCHEDULE_H

#include "broker/calendar.h"

typedef enum {
    DG_BY_FREE_SLOT,
    DG_BY_MOVING,
    DG_BY_DISPLACING,
} dg_means;

typedef struct {
    dg_booking *booking;
    dg_slot before;
} dg_shift;

/* Set the arena and the time. A booking that was displaced is left without a slot or, if it had
 * started, with an earlier end. */
typedef struct {
    dg_arena *arena;
    dg_time now;
    DG_VECTOR(dg_shift) shifts; /* oldest first; a booking may have several */
    long effort;                /* what is left of the search's bound */
} dg_scheduler;

/* For a booking without a slot, by these means at the most. Of free slots it takes the soonest, and
 * of those the best berth. False changes nothing. */
bool dg_schedule(dg_scheduler *scheduler, dg_booking *booking, dg_means utmost);

/* The same for bookings that must all start at one time. It reorders them, and fixes them. */
bool dg_schedule_together(dg_scheduler *scheduler, dg_booking **members, size_t count);

/* Makes a slot last until `end`, by these means at the most. */
bool dg_schedule_longer(dg_scheduler *scheduler, dg_booking *booking, dg_time end, dg_means utmost);

/* Moves a booking to a slot that is free now, if it may start now and there is one. */
bool dg_schedule_now(dg_scheduler *scheduler, dg_booking *booking);

/* Takes back all but the first `kept` shifts. */
void dg_schedule_undo(dg_scheduler *scheduler, size_t kept);

#endif
