#include "base/clock.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

static const double FIRST_DELAY = 0.2;
static const double LONGEST_DELAY = 5;

typedef struct {
    void (*action)(void *);
    void *context;
} appointment;

double dg_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double dg_clock_offset(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9 - dg_now();
}

void dg_timer_set(struct event *timer, double delay)
{
    long long microseconds = llround(fmax(delay, 0) * 1e6);
    struct timeval interval = {microseconds / 1000000, microseconds % 1000000};
    evtimer_add(timer, &interval);
}

static void on_timer(evutil_socket_t socket, short events, void *argument)
{
    (void)socket;
    (void)events;
    const appointment *due = argument;
    due->action(due->context);
}

static void free_event(void *event)
{
    event_free(event);
}

struct event *dg_event_keep(dg_arena *arena, struct event *event)
{
    dg_arena_defer(arena, free_event, dg_allocated(event));
    return event;
}

struct event *dg_timer_new(dg_arena *arena, struct event_base *loop, void (*action)(void *),
                           void *context)
{
    appointment *due = DG_NEW(arena, appointment);
    *due = (appointment){action, context};
    return dg_event_keep(arena, evtimer_new(loop, on_timer, due));
}

void dg_after_delay(dg_arena *arena, struct event_base *loop, double delay, void (*action)(void *),
                    void *context)
{
    dg_timer_set(dg_timer_new(arena, loop, action, context), delay);
}

double dg_backoff(unsigned tries)
{
    double ceiling = fmin(FIRST_DELAY * pow(1.6, tries), LONGEST_DELAY);
    return ceiling * (0.75 + 0.25 * arc4random_uniform(1000) / 1000);
}
