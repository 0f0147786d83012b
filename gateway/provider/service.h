/* The service that a mapping describes itself by. */
#ifndef DG_PROVIDER_SERVICE_H
#define DG_PROVIDER_SERVICE_H

#include "graph/entry.h"
#include "wire/shape.h"

/* Reads the dg:description of a dg:Mapping, and keeps only the operations that the reads and
 * actions of the `callers` name. Any of those may be NULL. */
const dg_service *dg_service_of(dg_arena *arena, dg_entry mapping, const dg_turtle *const *callers,
                                size_t count, dg_error *error);

#endif
