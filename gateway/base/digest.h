/* Digests, for keys that must be short or must not give away what they stand for. */
#ifndef DG_BASE_DIGEST_H
#define DG_BASE_DIGEST_H

#include "base/text.h"

/* In hexadecimal. */
const char *dg_sha256(dg_arena *arena, dg_text bytes);

#endif
