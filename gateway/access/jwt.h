/* JSON Web Tokens, signed and in compact form, by cjose. */
#ifndef DG_ACCESS_JWT_H
#define DG_ACCESS_JWT_H

#include "base/json.h"
#include "config/config.h"

#include <cjose/cjose.h>

/* Nothing in it is to be believed until a key has verified it. */
typedef struct {
    cjose_jws_t *signed_form;
    const json_t *header, *claims;
} dg_jwt;

/* NULL if the text is no such token. */
const dg_jwt *dg_jwt_parse(dg_arena *arena, const char *text);

/* Checks all but the issuer's name and the signature. `now` is in seconds since 1970. */
bool dg_jwt_check(const dg_jwt *jwt, const dg_issuer_config *issuer, double now, dg_error *error);

/* What a claim lists: one string, or several. The name may be a path, with dots. */
dg_strings dg_jwt_list(dg_arena *arena, const dg_jwt *jwt, const char *claim);

typedef struct {
    const char *id, *algorithm; /* NULL if any will do */
    const cjose_jwk_t *key;
} dg_signing_key;

typedef DG_VECTOR(dg_signing_key) dg_signing_keys;

/* The public keys of a JWK set that are for signing, and strong enough. */
dg_signing_keys dg_signing_keys_read(dg_arena *arena, const json_t *set);

bool dg_jwt_verify(const dg_jwt *jwt, const dg_signing_keys *keys);

#endif
