/* Time for deadlines and delays, in seconds. */
#ifndef DG_BASE_CLOCK_H
#define DG_BASE_CLOCK_H

#include <event2/event.h>

/* A clock that never steps back; its origin means nothing. */
double dg_now(void);

/* Arms a timer, or moves it if it is already armed. */
void dg_timer_set(struct event *timer, double delay);

/* A delay before try number `tries` + 1: doubling up to a ceiling, with jitter. */
double dg_backoff(unsigned tries);

#endif
