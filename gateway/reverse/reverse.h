/* A mapping read backwards: its provider's API, served over all of a user's providers.
 * docs/serving.md defines the data that this takes. */
#ifndef DG_REVERSE_REVERSE_H
#define DG_REVERSE_REVERSE_H

#include "enact/engine.h"
#include "http/exchange.h"

/* Sets the engine's `reverse`, but loads nothing unless some user has an access key. */
bool dg_reverse_open(dg_engine *engine, dg_error *error);

/* Signs in and answers a request for the served API. False, with nothing done, for any other. */
bool dg_reverse_handle(dg_engine *engine, dg_exchange *exchange);

#endif
