/* The store's thread. It runs one round at a time, and lets the database rest between bursts. */
#ifndef DG_STORE_WORKER_H
#define DG_STORE_WORKER_H

#include "store/round.h"

typedef struct dg_worker dg_worker;

/* Runs until the arena is freed, which is allowed while it has no round. `on_finished` is called on
 * the loop when it has run one. */
dg_worker *dg_worker_start(dg_arena *arena, struct event_base *loop, dg_session *session,
                           void (*on_finished)(void *context), void *context, dg_error *error);

void dg_worker_give(dg_worker *worker, dg_round *round);

/* Blocks until the round is run, in place of `on_finished`. */
void dg_worker_await(dg_worker *worker);

#endif
