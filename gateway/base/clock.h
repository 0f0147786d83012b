/* Time for deadlines and delays, in seconds. */
#ifndef DG_BASE_CLOCK_H
#define DG_BASE_CLOCK_H

#include "base/arena.h"

#include <event2/event.h>

/* A clock that never steps back; its origin means nothing. */
double dg_now(void);

/* What makes that seconds since 1970, when added to it. */
double dg_clock_offset(void);

/* Arms a timer, or moves it if it is already armed. */
void dg_timer_set(struct event *timer, double delay);

/* Returns a new event, which is now cancelled and freed with the arena. */
struct event *dg_event_keep(dg_arena *arena, struct event *event);

/* An unarmed timer that is cancelled and freed with the arena. `action` may free the arena. */
struct event *dg_timer_new(dg_arena *arena, struct event_base *loop, void (*action)(void *),
                           void *context);

/* The same, armed. */
void dg_after_delay(dg_arena *arena, struct event_base *loop, double delay, void (*action)(void *),
                    void *context);

/* A delay before try number `tries` + 1: doubling up to a ceiling, with jitter. */
double dg_backoff(unsigned tries);

#endif
