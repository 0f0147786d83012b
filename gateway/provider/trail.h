/* Keeps a gateway from being its own provider, directly or through others.
 *
 * A call to another gateway carries a trail: this process's random name, and the names in the
 * trails of the requests that it is serving. A request whose trail has this process's name has come
 * round a circle. Nothing outlasts its request, so a circle that is opened is forgotten at once.
 *
 * A request with a trail is a gateway's. It is shown an entity until its delete is over, since it
 * would take its absence for success. */
#ifndef DG_PROVIDER_TRAIL_H
#define DG_PROVIDER_TRAIL_H

#include "base/error.h"

#define DG_TRAIL_HEADER "Dragoman-Via"

/* Adds a request's trail to that of all calls, for as long as its arena lasts. Fails if it has
 * been here before, or is not a trail. */
bool dg_trail_join(dg_arena *arena, const char *trail, dg_error *error);

/* The header line for a call that leaves now. */
const char *dg_trail_line(dg_arena *arena);

#endif
