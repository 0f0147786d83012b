/* For callers that have yet to move to import/description.h. */
#ifndef DG_IMPORT_WSDL_H
#define DG_IMPORT_WSDL_H

#include "import/description.h"

static inline const dg_service *dg_wsdl_read(dg_arena *arena, const char *path, dg_error *error)
{
    const dg_description *read =
        dg_description_read(arena, &(dg_strings){&path, 1, 1}, NULL, error);
    return read ? &read->service : NULL;
}

#define dg_wadl_read dg_wsdl_read

#endif
