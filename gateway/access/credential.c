#include "access/credential.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

static const char *after_scheme(const char *authorization, const char *scheme)
{
    size_t size = strlen(scheme);
    if (!authorization || strncasecmp(authorization, scheme, size) || authorization[size] != ' ')
        return NULL;
    return authorization + size + strspn(authorization + size, " ");
}

static dg_credential read_basic(dg_arena *arena, const char *encoded)
{
    dg_text decoded;
    const dg_credential unreadable = {.kind = DG_UNREADABLE_CREDENTIAL};
    if (!encoded || !dg_unbase64(arena, dg_text_of(encoded), &decoded) || !dg_is_text(decoded))
        return unreadable;
    char *password = dg_copy_text(arena, decoded);
    const char *name = strsep(&password, ":");
    return password ? (dg_credential){DG_PASSWORD, name, password} : unreadable;
}

dg_credential dg_credential_of(const dg_exchange *exchange)
{
    const char *authorization = dg_exchange_header(exchange, "Authorization");
    const char *token = after_scheme(authorization, "Bearer");
    if (token || (token = dg_exchange_header(exchange, "X-Auth-Token")))
        return (dg_credential){.kind = DG_TOKEN, .value = token};
    if (authorization)
        return read_basic(exchange->arena, after_scheme(authorization, "Basic"));
    return (dg_credential){.kind = exchange->subject ? DG_CERTIFICATE : DG_NO_CREDENTIAL,
                           .value = exchange->subject};
}

static dg_digest in_hexadecimal(const uint8_t bytes[SHA256_DIGEST_SIZE])
{
    dg_digest digest = {0};
    base16_encode_update(digest.text, SHA256_DIGEST_SIZE, bytes);
    return digest;
}

dg_digest dg_digest_of(const char *secret)
{
    struct sha256_ctx state;
    uint8_t bytes[SHA256_DIGEST_SIZE];
    sha256_init(&state);
    sha256_update(&state, strlen(secret), (const uint8_t *)secret);
    sha256_digest(&state, sizeof bytes, bytes);
    return in_hexadecimal(bytes);
}

const char *dg_token_new(dg_arena *arena)
{
    uint8_t bytes[SHA256_DIGEST_SIZE];
    if (getentropy(bytes, sizeof bytes))
        abort();
    return dg_format(arena, "dg_%s", in_hexadecimal(bytes).text);
}
