/* The broker: the one way from a request to an operation. A create goes to the best offer that is
 * admitted and has room; any other change to its entity's provider, if it is admitted. */
#ifndef DG_BROKER_BROKER_H
#define DG_BROKER_BROKER_H

#include "broker/ranking.h"
#include "enact/operation.h"

/* Reads the engine's policies and price lists, and puts its operations under the broker. */
bool dg_broker_open(dg_engine *engine, dg_error *error);

/* As dg_operation_start, but a create needs no site: it is pinned by its request's provider, or
 * not at all. The answer's error is fit for the user. */
void dg_broker_order(dg_engine *engine, dg_arena *arena, const dg_order *order);

#endif
