/* One request's attempt to sign in, as the checkers of credentials see it. */
#ifndef DG_ACCESS_ATTEMPT_H
#define DG_ACCESS_ATTEMPT_H

#include "access/credential.h"
#include "config/user.h"

#include <sys/queue.h>

typedef struct dg_attempt dg_attempt;

struct dg_attempt {
    dg_exchange *exchange;
    dg_credential credential;
    /* Runs once, now or later, and ends the attempt. It takes a user who lasts as long as the
     * exchange, or else an error: DG_INVALID for a wrong credential. */
    void (*done)(dg_attempt *attempt, const dg_user *user, const dg_error *error);
    STAILQ_ENTRY(dg_attempt) peers; /* that wait for the same thing */
};

typedef STAILQ_HEAD(, dg_attempt) dg_attempts;

/* Takes the first from the list, or gives NULL. */
static inline dg_attempt *dg_attempts_take(dg_attempts *attempts)
{
    dg_attempt *first = STAILQ_FIRST(attempts);
    if (first)
        STAILQ_REMOVE_HEAD(attempts, peers);
    return first;
}

#endif
