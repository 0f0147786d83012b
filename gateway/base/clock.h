/* Time for deadlines and delays, in seconds. */
#ifndef DG_BASE_CLOCK_H
#define DG_BASE_CLOCK_H

#include "base/arena.h"

#include <event2/event.h>
#include <stdbool.h>

/* A clock that never steps back; its origin means nothing. */
double dg_now(void);

/* What makes that seconds since 1970, when added to it. */
double dg_clock_offset(void);

/* Seconds since 1970, for costs and reservations. Tests set them in the file that the gateway's
 * environment names as DRAGOMAN_CLOCK_FILE. */
double dg_date(void);
bool dg_date_is_injected(void);

/* As 2027-01-02T10:15:00Z. */
const char *dg_date_spell(dg_arena *arena, long long date);
/* RFC 3339, with its offset; a fraction of a second is dropped. */
bool dg_date_parse(const char *text, long long *date);

/* The start of the month, in UTC, that is `later` months after this date's. */
long long dg_month_start(long long date, int later);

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
