/* Reads the operations and message shapes of a WSDL 1.1 document. Nothing is ever fetched. */
#ifndef DG_IMPORT_WSDL_H
#define DG_IMPORT_WSDL_H

#include "wire/shape.h"

const dg_service *dg_wsdl_read(dg_arena *arena, const char *path, dg_error *error);

#endif
