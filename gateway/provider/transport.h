/* HTTP transfers to providers: one libcurl multi handle driven by one event loop. */
#ifndef DG_PROVIDER_TRANSPORT_H
#define DG_PROVIDER_TRANSPORT_H

#include <event2/event.h>

typedef struct dg_transport dg_transport;

dg_transport *dg_transport_new(struct event_base *loop);

/* Its channels must be closed first. Accepts NULL. */
void dg_transport_free(dg_transport *transport);

#endif
