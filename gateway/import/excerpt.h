/* The part of a service that a mapping uses, in no more memory than it needs. */
#ifndef DG_IMPORT_EXCERPT_H
#define DG_IMPORT_EXCERPT_H

#include "wire/shape.h"

/* A copy of the operations that are named (all, for NULL), which shares nothing with the original.
 */
const dg_service *dg_service_excerpt(dg_arena *arena, const dg_service *service,
                                     const dg_strings *names);

#endif
