/* HTTP transfers to one account, over connections of its own, so that no other's slowness holds
 * them up: a libcurl multi handle driven by an event loop. Idle connections stay watched, so the
 * loop does not run out of events by itself. */
#ifndef DG_PROVIDER_TRANSPORT_H
#define DG_PROVIDER_TRANSPORT_H

#include "base/error.h"
#include "provider/transfer.h"

#include <event2/event.h>

typedef struct dg_transport dg_transport;

/* Closed with the arena, which must be after its channels. `ca` is a PEM file of the only
 * authorities to trust, or NULL for the system's. */
dg_transport *dg_transport_open(dg_arena *arena, struct event_base *loop, const char *ca,
                                dg_error *error);

struct event_base *dg_transport_loop(const dg_transport *transport);

/* `order` must last until its `done`, which runs once, never before this returns. The transfer is
 * the transport's again from then on. */
dg_transfer *dg_transport_start(dg_transport *transport, const dg_transfer_order *order);

/* Drops a transfer that is under way, without calling back. */
void dg_transport_cancel(dg_transport *transport, dg_transfer *transfer);

#endif
