#include "base/clock.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

static const char *clock_file(void)
{
    return getenv("DRAGOMAN_CLOCK_FILE");
}

bool dg_date_is_injected(void)
{
    return clock_file();
}

double dg_date(void)
{
    const char *path = clock_file();
    FILE *file = path ? fopen(path, "re") : NULL;
    if (!file)
        return dg_now() + dg_clock_offset();
    char text[32] = "";
    (void)!fgets(text, sizeof text, file);
    (void)fclose(file);
    return strtod(text, NULL);
}

static const char DATE_FORMAT[] = "%Y-%m-%dT%H:%M:%S";

const char *dg_date_spell(dg_arena *arena, long long date)
{
    struct tm parts;
    char text[64];
    size_t size = strftime(text, sizeof text, DATE_FORMAT, gmtime_r(&(time_t){date}, &parts));
    text[size++] = 'Z';
    text[size++] = '\0';
    return dg_duplicate(arena, text, size);
}

bool dg_date_parse(const char *text, long long *date)
{
    struct tm parts = {0};
    const char *rest = strptime(text, DATE_FORMAT, &parts);
    if (rest && *rest == '.' && isdigit((unsigned char)rest[1]))
        rest += 1 + strspn(rest + 1, "0123456789");
    rest = rest ? strptime(rest, "%z", &parts) : NULL;
    if (!rest || *rest)
        return false;
    int day = parts.tm_mday;
    long offset = parts.tm_gmtoff;
    *date = timegm(&parts) - offset;
    return parts.tm_mday == day;
}

long long dg_month_start(long long date, int later)
{
    struct tm parts;
    gmtime_r(&(time_t){date}, &parts);
    return timegm(
        &(struct tm){.tm_year = parts.tm_year, .tm_mon = parts.tm_mon + later, .tm_mday = 1});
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
