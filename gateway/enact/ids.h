/* The ids that clients see: PROVIDER_NATIVE for a resource, PROVIDER_SOURCE_TARGET[_SERIAL] for a
 * link, and PROVIDER__OPERATION for an alias. In a native id, each byte other than a letter, a
 * digit, a dot or a dash is written ~XX. */
#ifndef DG_ENACT_IDS_H
#define DG_ENACT_IDS_H

#include "base/text.h"

/* `id` is a provider's name, or an id that lacks this last part. */
const char *dg_id_extend(dg_arena *arena, const char *id, const char *native);

const char *dg_id_alias(dg_arena *arena, const char *provider, const char *operation);

dg_text dg_id_provider(const char *id);

/* The id at the end of a path. */
static inline const char *dg_last_segment(const char *path)
{
    return strrchr(path, '/') + 1;
}

/* The native id of the resource, or of the link's source; NULL if there is none. */
const char *dg_id_native(dg_arena *arena, const char *id);

#endif
