/* An account's health: a provider that has stopped answering is not waited for by every caller.
 * One call at a time goes on trying it, and the others fail fast until that one is answered. */
#ifndef DG_PROVIDER_HEALTH_H
#define DG_PROVIDER_HEALTH_H

#include <stdbool.h>
#include <stddef.h>

enum {
    DG_SILENCE_SIZE = 512
};

/* A zeroed one is healthy. */
typedef struct {
    size_t calls;                       /* started and not done, whether sent or not */
    unsigned silences;                  /* calls in a row that got no reply */
    char last_silence[DG_SILENCE_SIZE]; /* why the newest of them got none */
    bool probing;
    double probe_at; /* when the probe was sent, or when the next may be */
} dg_health;

typedef enum {
    DG_SEND,
    DG_PROBE,       /* send it, to find out */
    DG_AWAIT_PROBE, /* ask again in a moment */
    DG_FAIL_FAST,
} dg_admission;

dg_admission dg_health_admit(dg_health *health);

/* Records how a call ended that was admitted as `admission`, and took `seconds`. `silence` says why
 * it got no reply, and is NULL if it got one. */
void dg_health_record(dg_health *health, dg_admission admission, const char *silence,
                      double seconds);

bool dg_health_is_down(const dg_health *health);

#endif
