/* From a call's goal, once it is mapped up, to the OCCI request for one of its nodes. */
#ifndef DG_REVERSE_WISH_H
#define DG_REVERSE_WISH_H

#include "occi/request.h"
#include "reverse/call.h"

/* The hub's kind of a node of the goal, or NULL. */
const dg_category *dg_wish_kind(const dg_served_call *call, dg_term node);

/* Whether it needs a request of its own. */
bool dg_wish_is_for(const dg_served_call *call, dg_term node);

/* The nodes that must have had theirs first. */
dg_term_list dg_wish_awaits(const dg_served_call *call, dg_term node);

/* A request in `arena`, or NULL. Its provider is set unless nothing places it. */
dg_request *dg_wish_request(const dg_served_call *call, dg_term node, dg_arena *arena,
                            dg_error *error);

#endif
