/* From what a client has written to the operation that it orders. */
#ifndef DG_FRONT_ORDER_H
#define DG_FRONT_ORDER_H

#include "enact/operation.h"
#include "front/visit.h"

/* A request before it is filled from its message. */
typedef struct {
    dg_intent intent;
    dg_handle entity; /* of a create, only the kind */
    const dg_category *action;
    const char *path; /* of a create, or NULL */
    const dg_occi_message *message;
} dg_wish;

/* A request in `arena`, or NULL. */
dg_request *dg_request_for(const dg_visit *visit, const dg_wish *wish, dg_arena *arena,
                           dg_error *error);

/* Hands the broker a wish that is known to make a request; a create needs no site. `answer` may run
 * before this returns. */
void dg_place_order(const dg_visit *visit, dg_site *site, const dg_wish *wish,
                    void (*answer)(void *context, const dg_answer *answer), void *context);

#endif
