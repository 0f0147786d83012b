#include "base/digest.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>

const char *dg_sha256(dg_arena *arena, dg_text bytes)
{
    struct sha256_ctx state;
    uint8_t sum[SHA256_DIGEST_SIZE];
    sha256_init(&state);
    sha256_update(&state, bytes.size, (const uint8_t *)bytes.data);
    sha256_digest(&state, sizeof sum, sum);
    char *text = dg_alloc(arena, 2 * sizeof sum + 1);
    base16_encode_update(text, sizeof sum, sum);
    return text;
}
