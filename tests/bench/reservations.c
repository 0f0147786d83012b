/* Books reservations of varied sizes on 1,000 hosts, each of which is open to all, and prints the
 * processor time that the scheduler takes as their number grows. */
#include "broker/schedule.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    HOSTS = 1000,
    SIZES = 4,
    RUNS = 3,
    HOUR = 3600,
};

typedef struct {
    const char *name;
    dg_time gap;   /* between earliest starts */
    dg_time slack; /* how long each may wait */
} workload;

static dg_berth *berths_of(dg_arena *arena, dg_pool *hosts)
{
    dg_berth *berths = DG_NEW_ARRAY(arena, dg_berth, (size_t)SIZES * HOSTS);
    for (int i = 0; i < HOSTS; i++) {
        hosts[i].room = (dg_load){{DG_UNLIMITED, 800, 32768}};
        for (int size = 0; size < SIZES; size++)
            berths[size * HOSTS + i] = (dg_berth){&hosts[i], {{1, 100 << size, 4096 << size}}};
    }
    return berths;
}

static double seconds_for(const workload *work, int count, int *booked)
{
    dg_arena *arena = dg_arena_new();
    dg_pool *hosts = DG_NEW_ARRAY(arena, dg_pool, HOSTS);
    const dg_berth *berths = berths_of(arena, hosts);
    dg_booking *bookings = DG_NEW_ARRAY(arena, dg_booking, (size_t)count);
    dg_scheduler scheduler = {.arena = arena};
    unsigned seed = 1;
    *booked = 0;
    clock_t began = clock();
    for (int i = 0; i < count; i++) {
        bookings[i] = (dg_booking){.earliest = i * work->gap,
                                   .latest = dg_later_by(i * work->gap, work->slack),
                                   .duration = HOUR / 4 + rand_r(&seed) % HOUR,
                                   .priority = rand_r(&seed) % 3,
                                   .serial = i,
                                   .berths = berths + (size_t)(rand_r(&seed) % SIZES) * HOSTS,
                                   .berth_count = HOSTS};
        *booked += dg_schedule(&scheduler, &bookings[i], DG_BY_DISPLACING);
    }
    double seconds = (double)(clock() - began) / CLOCKS_PER_SEC;
    for (int i = 0; i < HOSTS; i++)
        dg_pool_free(&hosts[i]);
    dg_arena_free(arena);
    return seconds;
}

int main(void)
{
    static const workload WORKLOADS[] = {{"one a second", 1, HOUR}, {"all at once", 0, DG_NEVER}};
    static const int COUNTS[] = {2500, 5000, 10000, 20000};
    for (size_t i = 0; i < DG_COUNT(WORKLOADS) * DG_COUNT(COUNTS); i++) {
        const workload *work = &WORKLOADS[i / DG_COUNT(COUNTS)];
        int count = COUNTS[i % DG_COUNT(COUNTS)], booked = 0;
        double least = seconds_for(work, count, &booked);
        for (int run = 1; run < RUNS; run++) {
            double seconds = seconds_for(work, count, &booked);
            least = seconds < least ? seconds : least;
        }
        (void)printf("%-12s %6d asked %6d booked %8.1f ms %6.1f us each\n", work->name, count,
                     booked, least * 1e3, least * 1e6 / count);
    }
    return EXIT_SUCCESS;
}
