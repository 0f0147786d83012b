#include "broker/calendar.h"

#include <stdlib.h>

/* It lasts until the next. Before the first nothing is booked, and neighbours differ. */
typedef struct dg_level {
    dg_time from;
    dg_load load;
} level;

/* How many levels begin at this time or before. */
static size_t count_until(const dg_pool *pool, dg_time time)
{
    size_t low = 0;
    for (size_t high = pool->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (pool->levels[middle].from <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static dg_load load_before(const dg_pool *pool, size_t index)
{
    return index ? pool->levels[index - 1].load : (dg_load){0};
}

/* The index of a level that begins at this time. */
static size_t split(dg_pool *pool, dg_time time)
{
    size_t index = count_until(pool, time);
    if (index && pool->levels[index - 1].from == time)
        return index - 1;
    if (pool->count == pool->capacity) {
        pool->capacity = 2 * pool->capacity + 4;
        pool->levels = dg_allocated(reallocarray(pool->levels, pool->capacity, sizeof(level)));
    }
    level *at = &pool->levels[index];
    memmove(at + 1, at, (pool->count++ - index) * sizeof *at);
    *at = (level){time, load_before(pool, index)};
    return index;
}

static void join_if_equal(dg_pool *pool, size_t index)
{
    level *at = &pool->levels[index];
    dg_load before = load_before(pool, index);
    if (!memcmp(&before, &at->load, sizeof before))
        memmove(at, at + 1, (--pool->count - index) * sizeof *at);
}

static void add(dg_slot slot, int times)
{
    if (slot.start >= slot.end)
        return;
    dg_pool *pool = slot.berth->pool;
    size_t first = split(pool, slot.start);
    size_t last = split(pool, slot.end);
    for (size_t i = first; i < last; i++)
        dg_load_add(&pool->levels[i].load, slot.berth->load, times);
    join_if_equal(pool, last);
    join_if_equal(pool, first);
}

void dg_booking_put(dg_booking *booking, dg_slot slot)
{
    if (booking->slot.berth) {
        add(booking->slot, -1);
        LIST_REMOVE(booking, peers);
    }
    booking->slot = slot;
    if (slot.berth) {
        add(slot, 1);
        LIST_INSERT_HEAD(&slot.berth->pool->bookings, booking, peers);
    }
}

dg_time dg_berth_opening(const dg_berth *berth, dg_time earliest, dg_time latest, dg_time duration)
{
    const dg_pool *pool = berth->pool;
    dg_time start = earliest;
    for (size_t next = count_until(pool, start); start <= latest && start != DG_NEVER; next++) {
        dg_time until = next < pool->count ? pool->levels[next].from : DG_NEVER;
        if (!dg_load_fits(berth->load, load_before(pool, next), pool->room))
            start = until;
        else if (until >= dg_later_by(start, duration))
            return start;
    }
    return DG_NEVER;
}

dg_time dg_pool_next_change(const dg_pool *pool, dg_time after)
{
    size_t next = count_until(pool, after);
    return next < pool->count ? pool->levels[next].from : DG_NEVER;
}

dg_load dg_pool_peak(const dg_pool *pool, dg_time from)
{
    dg_load peak = {0};
    for (size_t next = count_until(pool, from); next <= pool->count; next++)
        dg_load_raise(&peak, load_before(pool, next));
    return peak;
}

void dg_pool_free(dg_pool *pool)
{
    free(pool->levels);
}
