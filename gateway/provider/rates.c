#include "provider/rates.h"

#include "base/clock.h"

#include <math.h>

static const dg_word WORDS[] = {{"call", DG_TAKES_TEXT, DG_REPEATED},
                                {"burst", DG_TAKES_NUMBER, DG_REQUIRED},
                                {"perSecond", DG_TAKES_NUMBER, DG_REQUIRED},
                                {"shared", DG_TAKES_BOOLEAN, DG_OPTIONAL},
                                {0}};

typedef struct {
    const dg_rate *rate;
    double tokens; /* below zero while calls wait */
    double counted_at;
} bucket;

typedef struct {
    const char *call;
    bucket *bucket; /* NULL if the call is not limited */
} lane;

struct dg_buckets {
    dg_arena *arena;
    const dg_rates *rates;
    DG_VECTOR(lane) lanes;
};

bool dg_rates_read(dg_arena *arena, const dg_turtle *document, dg_rates *rates, dg_error *error)
{
    dg_entries entries = dg_entries_of(arena, document, "Rate");
    DG_EACH (entry, entries) {
        if (!dg_entry_check(*entry, WORDS, error))
            return false;
        dg_rate rate = {dg_entry_texts(*entry, "call"), dg_entry_number(*entry, "burst", 0),
                        dg_entry_number(*entry, "perSecond", 0), dg_entry_flag(*entry, "shared")};
        if (rate.per_second <= 0)
            return dg_fail_at(error, dg_entry_place(*entry, "perSecond"),
                              "dg:perSecond must be above 0");
        DG_PUSH(arena, *rates, rate);
    }
    return true;
}

dg_buckets *dg_buckets_new(dg_arena *arena, const dg_rates *rates)
{
    dg_buckets *buckets = DG_NEW(arena, dg_buckets);
    *buckets = (dg_buckets){.arena = arena, .rates = rates};
    return buckets;
}

static bucket *bucket_of_rate(const dg_buckets *buckets, const dg_rate *rate)
{
    DG_EACH (each, buckets->lanes)
        if (rate->is_shared && each->bucket && each->bucket->rate == rate)
            return each->bucket;
    bucket *full = DG_NEW(buckets->arena, bucket);
    *full = (bucket){rate, rate->burst, dg_now()};
    return full;
}

static bucket *bucket_for(dg_buckets *buckets, const char *call)
{
    DG_EACH (each, buckets->lanes)
        if (dg_same(each->call, call))
            return each->bucket;
    bucket *found = NULL;
    DG_EACH (rate, *buckets->rates)
        if (!found && dg_strings_match(&rate->calls, call))
            found = bucket_of_rate(buckets, rate);
    DG_PUSH(buckets->arena, buckets->lanes, {call, found});
    return found;
}

bool dg_buckets_take(dg_buckets *buckets, const char *call, double patience, double *delay)
{
    bucket *found = bucket_for(buckets, call);
    *delay = 0;
    if (!found)
        return true;
    double now = dg_now();
    found->tokens = fmin(found->rate->burst,
                         found->tokens + (now - found->counted_at) * found->rate->per_second);
    found->counted_at = now;
    *delay = fmax(0, (1 - found->tokens) / found->rate->per_second);
    if (*delay > patience)
        return false;
    found->tokens--;
    return true;
}
