/* A batch: one change made to many entities, as an operation for each. What succeeds stays,
 * whatever becomes of the rest. */
#ifndef DG_FRONT_BATCH_H
#define DG_FRONT_BATCH_H

#include "front/order.h"

enum {
    DG_LARGEST_BATCH = 500
};

/* Replies once every operation has answered. One kind is answered before the next begins, in the
 * order given. The wish is known to make a request for each. If all succeed, `done` replies
 * instead, given the entities that were changed or made. */
void dg_run_batch(dg_visit *visit, dg_wish wish, dg_handles entities,
                  void (*done)(dg_visit *visit, dg_handles results));

#endif
