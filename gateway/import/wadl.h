/* Reads a REST service that speaks JSON from a WADL document. Nothing is ever fetched.
 *
 * Each <method> is an operation, named by its id, at the service that its <resources> has as base.
 * Its inputs are the {variables} of its path, its query parameters and the members of its request's
 * representation. A representation names an element of the inline XML Schema, which stands for the
 * top-level object. In a reply, a sole member named * stands for members of any name. */
#ifndef DG_IMPORT_WADL_H
#define DG_IMPORT_WADL_H

#include "wire/shape.h"

const dg_service *dg_wadl_read(dg_arena *arena, const char *path, dg_error *error);

#endif
