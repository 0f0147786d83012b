/* The service that a mapping describes itself by. */
#ifndef DG_PROVIDER_SERVICE_H
#define DG_PROVIDER_SERVICE_H

#include "graph/entry.h"
#include "wire/shape.h"

/* Reads the dg:description of a dg:Mapping, and keeps only the operations that these reads and
 * actions call. */
const dg_service *dg_service_of(dg_arena *arena, dg_entry mapping, const dg_entries *callers,
                                dg_error *error);

#endif
