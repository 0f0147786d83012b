#include "access/access.h"

#include <openssl/crypto.h>
#include <strings.h>

struct dg_access {
    const dg_config *config;
};

dg_access *dg_access_open(dg_arena *arena, const dg_config *config, struct event_base *loop,
                          dg_store *store, dg_error *error)
{
    (void)loop, (void)store, (void)error;
    return dg_duplicate(arena, &(dg_access){config}, sizeof(dg_access));
}

static const char *presented_token(const dg_exchange *exchange)
{
    static const char SCHEME[] = "Bearer ";
    const char *authorization = dg_exchange_header(exchange, "Authorization");
    if (!authorization || strncasecmp(authorization, SCHEME, strlen(SCHEME)))
        return dg_exchange_header(exchange, "X-Auth-Token");
    const char *token = authorization + strlen(SCHEME);
    return token + strspn(token, " ");
}

/* The time taken can tell the length of a token, but nothing of its characters. */
static const dg_user *owner_of(const dg_config *config, const char *token)
{
    const dg_user *owner = NULL;
    size_t size = strlen(token);
    DG_EACH (user, config->users)
        if (user->token && strlen(user->token) == size && !CRYPTO_memcmp(user->token, token, size))
            owner = &user->user;
    return owner;
}

void dg_authenticate(dg_access *access, dg_exchange *exchange, dg_admitted *admitted, void *context)
{
    const dg_config *config = access->config;
    const char *token = presented_token(exchange);
    const dg_user *user = config->open ? &config->users.items->user
                          : token      ? owner_of(config, token)
                                       : NULL;
    if (user) {
        admitted(context, user, exchange);
        return;
    }
    dg_reply_header(exchange, "WWW-Authenticate", "Bearer realm=\"Dragoman\"");
    dg_reply_text(exchange, 401, "%s",
                  token ? "the token is not valid"
                        : "send a token, as 'Authorization: Bearer TOKEN' or in X-Auth-Token");
}
