#include "provider/health.h"

#include "base/clock.h"

#include <math.h>
#include <stdio.h>

enum {
    SILENCES_WHEN_DOWN = 5
};

/* A provider that is back answers the probe within this, and then the others need not fail. */
static const double PROBE_PATIENCE = 1;
static const double LONGEST_PAUSE = 10;

bool dg_health_is_down(const dg_health *health)
{
    return health->silences >= SILENCES_WHEN_DOWN;
}

dg_admission dg_health_admit(dg_health *health)
{
    if (!dg_health_is_down(health))
        return DG_SEND;
    double now = dg_now();
    if (health->probing)
        return now < health->probe_at + PROBE_PATIENCE ? DG_AWAIT_PROBE : DG_FAIL_FAST;
    if (now < health->probe_at)
        return DG_FAIL_FAST;
    health->probing = true;
    health->probe_at = now;
    return DG_PROBE;
}

void dg_health_record(dg_health *health, dg_admission admission, const char *silence,
                      double seconds)
{
    health->probing = health->probing && admission != DG_PROBE;
    health->silences = silence ? health->silences + 1 : 0;
    if (silence)
        (void)snprintf(health->last_silence, sizeof health->last_silence, "%s", silence);
    /* Trying a provider that refuses at once costs nothing; one that hangs is left alone a while.
     */
    if (silence && !health->probing)
        health->probe_at = dg_now() + (seconds < PROBE_PATIENCE ? 0 : fmin(seconds, LONGEST_PAUSE));
}
