/* The desk: what users ask of reservations. Each function answers once, later or before it returns,
 * and what it answers is durable. */
#ifndef DG_BROKER_DESK_H
#define DG_BROKER_DESK_H

#include "enact/engine.h"
#include "occi/request.h"

typedef struct {
    dg_arena *arena; /* `done` may free it */
    dg_engine *engine;
    const dg_user *user;
    /* With the reservation's id, or for a dry run with its plan; or else with an error. */
    void (*done)(void *context, const char *result, const dg_error *error);
    void *context;
} dg_caller;

/* Requests with one `key` and equal contents make one reservation. It may be NULL. */
void dg_reserve(const dg_caller *caller, const dg_request *request, const char *key, bool dry_run);

/* The caller has been found to own these. */
void dg_reservation_extend(const dg_caller *caller, const char *id, long long seconds);
void dg_reservation_cancel(const dg_caller *caller, const char *id);

#endif
