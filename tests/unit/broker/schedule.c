#include "broker/schedule.h"

#include "../scratch.h"

enum {
    LOW,
    MEDIUM,
    HIGH
};

static dg_pool *pools;
static size_t pool_count;
static dg_scheduler scheduler;

static void free_pool(void *pool)
{
    dg_pool_free(pool);
}

/* Pools of so many hundredths of a core, ending with 0. */
static void open_pools(const long long *cores)
{
    pools = DG_NEW_ARRAY(arena, dg_pool, 8);
    for (pool_count = 0; cores[pool_count]; pool_count++) {
        pools[pool_count].room = DG_NO_LIMIT;
        pools[pool_count].room.of[DG_CORES] = cores[pool_count];
        dg_arena_defer(arena, free_pool, &pools[pool_count]);
    }
    scheduler = (dg_scheduler){.arena = arena};
}

#define POOLS(...) open_pools((const long long[]){__VA_ARGS__, 0})

static dg_booking *task(long long cores, dg_time duration, dg_time deadline, long long priority)
{
    static long long serial;
    dg_berth *berths = DG_NEW_ARRAY(arena, dg_berth, pool_count);
    for (size_t i = 0; i < pool_count; i++)
        berths[i] = (dg_berth){&pools[i], {{1, cores}}};
    dg_booking *made = DG_NEW(arena, dg_booking);
    *made = (dg_booking){.latest = deadline == DG_NEVER ? DG_NEVER : deadline - duration,
                         .duration = duration,
                         .priority = priority,
                         .serial = ++serial,
                         .berths = berths,
                         .berth_count = pool_count};
    return made;
}

static dg_booking *booked(dg_booking *booking)
{
    assert_true(dg_schedule(&scheduler, booking, DG_BY_DISPLACING));
    return booking;
}

static dg_booking *running(dg_booking *booking, bool preemptible)
{
    assert_int_equal(booked(booking)->slot.start, scheduler.now);
    booking->started = true;
    booking->preemptible = preemptible;
    return booking;
}

/* As POOL@START, or "-". */
static const char *where(const dg_booking *booking)
{
    dg_slot slot = booking->slot;
    return slot.berth ? dg_format(arena, "%td@%lld", slot.berth->pool - pools + 1, slot.start)
                      : "-";
}

static const char *where_all(dg_booking *const *bookings, size_t count)
{
    dg_buffer text = {.arena = arena};
    for (size_t i = 0; i < count; i++)
        dg_appendf(&text, "%s%s", i ? " " : "", where(bookings[i]));
    return dg_buffer_string(&text);
}

TEST(seras_table_is_met_whole_and_a_ninth_displaces_task_6_alone)
{
    POOLS(400, 100);
    dg_booking *tasks[9];
    for (int i = 0; i < 4; i++)
        tasks[i] = running(task(i < 3 ? 120 : 100, 20, DG_NEVER, MEDIUM), false);
    tasks[4] = booked(task(100, 20, 60, LOW));
    assert_string_equal(where_all(tasks, 5), "1@0 1@0 1@0 2@0 1@20");
    tasks[5] = booked(task(400, 20, 40, LOW));
    assert_string_equal(where_all(tasks + 4, 2), "2@20 1@20");
    tasks[6] = booked(task(100, 20, 40, MEDIUM));
    tasks[7] = booked(task(300, 20, 60, HIGH));
    assert_string_equal(where_all(tasks, 8), "1@0 1@0 1@0 2@0 1@40 1@20 2@20 1@40");
    tasks[8] = booked(task(400, 20, 40, HIGH));
    assert_string_equal(where_all(tasks, 9), "1@0 1@0 1@0 2@0 1@40 - 2@20 1@40 1@20");
}

TEST(the_soonest_slot_wins_and_then_the_best_berth)
{
    POOLS(100, 100);
    dg_booking *tasks[] = {
        booked(task(100, 30, DG_NEVER, LOW)), booked(task(100, 10, DG_NEVER, LOW)),
        booked(task(100, 20, DG_NEVER, LOW)), booked(task(100, 5, DG_NEVER, LOW))};
    assert_string_equal(where_all(tasks, 4), "1@0 2@0 2@10 1@30");
}

TEST(moving_comes_before_displacing_and_may_take_a_chain)
{
    POOLS(100);
    dg_booking *tasks[3] = {task(100, 10, 20, LOW), task(100, 10, 30, LOW)};
    booked(tasks[0]);
    booked(tasks[1]);
    tasks[2] = booked(task(100, 10, 10, HIGH));
    assert_string_equal(where_all(tasks, 3), "1@10 1@20 1@0");
}

TEST(a_refusal_changes_nothing)
{
    POOLS(200);
    dg_booking *tasks[] = {running(task(100, 20, DG_NEVER, LOW), true),
                           running(task(100, 20, DG_NEVER, LOW), false),
                           booked(task(200, 20, 40, HIGH))};
    size_t shifts = scheduler.shifts.count;
    assert_false(dg_schedule(&scheduler, task(200, 10, 40, HIGH), DG_BY_DISPLACING));
    assert_string_equal(where_all(tasks, 3), "1@0 1@0 1@20");
    assert_int_equal(tasks[0]->slot.end, 20);
    assert_int_equal(scheduler.shifts.count, shifts);
}

TEST(preemption_takes_the_least_valued_and_no_more)
{
    POOLS(500);
    dg_booking *kept = running(task(100, DG_NEVER, DG_NEVER, 0), false);
    dg_booking *third = running(task(100, DG_NEVER, DG_NEVER, 3), true);
    dg_booking *first = running(task(100, DG_NEVER, DG_NEVER, 1), true);
    dg_booking *second = running(task(200, DG_NEVER, DG_NEVER, 2), true);
    scheduler.now = 7;
    running(task(200, DG_NEVER, DG_NEVER, 9), false);
    assert_int_equal(second->slot.end, 7);
    assert_true(first->slot.end == DG_NEVER);
    running(task(100, DG_NEVER, DG_NEVER, 9), false);
    assert_int_equal(first->slot.end, 7);
    assert_false(dg_schedule(&scheduler, task(100, DG_NEVER, DG_NEVER, 3), DG_BY_DISPLACING));
    assert_true(third->slot.end == DG_NEVER && kept->slot.end == DG_NEVER);
}

TEST(a_group_starts_together_or_not_at_all)
{
    POOLS(100, 100);
    running(task(100, 15, DG_NEVER, LOW), false);
    dg_booking *late[] = {task(100, 10, 20, LOW), task(100, 10, 20, LOW)};
    assert_false(dg_schedule_together(&scheduler, late, 2));
    assert_string_equal(where_all(late, 2), "- -");
    dg_booking *group[] = {task(100, 10, 30, LOW), task(100, 10, 30, LOW)};
    dg_booking *free_to_choose = group[0];
    group[1]->berth_count = 1;
    assert_true(dg_schedule_together(&scheduler, group, 2));
    assert_string_equal(where(free_to_choose), "2@15");
    assert_string_equal(where_all(group, 2), "1@15 2@15");
}

TEST(an_extension_moves_others_but_displaces_none)
{
    POOLS(100);
    dg_booking *first = running(task(100, 10, DG_NEVER, HIGH), false);
    dg_booking *next = booked(task(100, 10, 25, LOW));
    assert_true(dg_schedule_longer(&scheduler, first, 15, DG_BY_MOVING));
    assert_string_equal(where(next), "1@15");
    assert_false(dg_schedule_longer(&scheduler, first, 16, DG_BY_MOVING));
    assert_int_equal(first->slot.end, 15);
}

static void check_room(dg_booking *const *bookings, size_t count, dg_time time)
{
    long long taken[8] = {0};
    for (size_t i = 0; i < count; i++) {
        dg_slot slot = bookings[i]->slot;
        if (slot.berth && slot.start <= time && time < slot.end)
            taken[slot.berth->pool - pools] += slot.berth->load.of[DG_CORES];
    }
    for (size_t i = 0; i < pool_count; i++)
        assert_true(taken[i] <= pools[i].room.of[DG_CORES]);
}

static void check_kept(const dg_booking *booking, dg_slot before, const dg_booking *newcomer)
{
    dg_slot slot = booking->slot;
    if (before.berth && (!slot.berth || slot.end - slot.start < before.end - before.start))
        assert_true(booking->priority < newcomer->priority &&
                    (!booking->started || booking->preemptible));
    if (booking->started)
        assert_true(slot.berth == before.berth && slot.start == before.start);
    if (slot.berth)
        assert_in_range(slot.start, booking->earliest, booking->latest);
}

TEST(no_pool_is_ever_overbooked_and_nobody_loses_unduly)
{
    enum {
        COUNT = 200
    };
    unsigned seed = 1;
    size_t losses = 0;
    dg_booking *all[COUNT];
    dg_slot before[COUNT];
    POOLS(400, 250, 100);
    for (size_t count = 0; count < COUNT; count++) {
        scheduler.now += rand_r(&seed) % 3;
        for (size_t i = 0; i < count; i++) {
            before[i] = all[i]->slot;
            all[i]->started = before[i].berth && before[i].start <= scheduler.now;
        }
        dg_time duration = 1 + rand_r(&seed) % 12, earliest = scheduler.now + rand_r(&seed) % 8;
        dg_booking *added = all[count] =
            task(50LL * (1 + rand_r(&seed) % 5), duration, earliest + duration + rand_r(&seed) % 15,
                 rand_r(&seed) % 4);
        added->earliest = earliest;
        added->preemptible = rand_r(&seed) % 2;
        bool found = dg_schedule(&scheduler, added, DG_BY_DISPLACING);
        assert_true(found == (added->slot.berth != NULL));
        for (size_t i = 0; i < count; i++) {
            check_kept(all[i], before[i], added);
            losses += before[i].berth && !all[i]->slot.berth;
        }
        for (dg_time time = scheduler.now; time < scheduler.now + 40; time++)
            check_room(all, count + 1, time);
    }
    assert_true(losses > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(seras_table_is_met_whole_and_a_ninth_displaces_task_6_alone),
        IN_SCRATCH(the_soonest_slot_wins_and_then_the_best_berth),
        IN_SCRATCH(moving_comes_before_displacing_and_may_take_a_chain),
        IN_SCRATCH(a_refusal_changes_nothing),
        IN_SCRATCH(preemption_takes_the_least_valued_and_no_more),
        IN_SCRATCH(a_group_starts_together_or_not_at_all),
        IN_SCRATCH(an_extension_moves_others_but_displaces_none),
        IN_SCRATCH(no_pool_is_ever_overbooked_and_nobody_loses_unduly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
