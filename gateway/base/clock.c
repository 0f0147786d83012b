#include "base/clock.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

static const double FIRST_DELAY = 0.2;
static const double LONGEST_DELAY = 5;

double dg_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void dg_timer_set(struct event *timer, double delay)
{
    long long microseconds = llround(fmax(delay, 0) * 1e6);
    struct timeval interval = {microseconds / 1000000, microseconds % 1000000};
    evtimer_add(timer, &interval);
}

double dg_backoff(unsigned tries)
{
    double ceiling = fmin(FIRST_DELAY * pow(1.6, tries), LONGEST_DELAY);
    return ceiling * (0.75 + 0.25 * arc4random_uniform(1000) / 1000);
}
