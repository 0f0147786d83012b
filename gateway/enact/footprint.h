/* An operation's footprint: the queries that make up its observations. It starts with what the
 * request names, and grows by whatever a plan turns out to rest on, so unknown is never taken for
 * false. */
#ifndef DG_ENACT_FOOTPRINT_H
#define DG_ENACT_FOOTPRINT_H

#include "enact/work.h"

/* Adds the entities that the request names, and wants their locks. */
void dg_footprint_add_request(dg_operation *operation);

/* Adds to `queries` the read of this resource, if its class has one of its own; says whether. */
bool dg_ask_about(const dg_operation *operation, dg_term node, dg_queries *queries);

/* Adds to `queries` all that would show the step's effect. */
void dg_ask_about_step(const dg_operation *operation, const dg_step *step, dg_queries *queries);

/* A dg_world's `consult`, with the operation as its context. It fails the operation if no read can
 * tell. */
void dg_footprint_consult(void *context, dg_term property, dg_term resource);

#endif
