#include "http/auth.h"

#include "config/address.h"

#include <openssl/crypto.h>
#include <strings.h>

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

/* Without tokens, any web page could use its visitor's browser to reach the gateway: directly,
 * which shows in Origin, or by pointing its own name at this machine, which shows in Host. */
static const char *reason_to_refuse_openly(const dg_exchange *exchange)
{
    const char *origin = dg_exchange_header(exchange, "Origin");
    if (origin && strcasecmp(origin, exchange->origin))
        return "the demo does not serve requests from another Origin";
    dg_address host;
    if (exchange->on_loopback && !(dg_address_parse(dg_exchange_header(exchange, "Host"), &host) &&
                                   dg_address_is_loopback(&host)))
        return "the demo serves only a loopback Host, such as localhost or 127.0.0.1";
    return NULL;
}

const dg_user *dg_authenticate(const dg_config *config, dg_exchange *exchange)
{
    if (config->open) {
        const char *reason = reason_to_refuse_openly(exchange);
        if (!reason)
            return &config->users.items->user;
        dg_reply_text(exchange, 403, "%s", reason);
        return NULL;
    }
    const char *token = presented_token(exchange);
    const dg_user *user = token ? owner_of(config, token) : NULL;
    if (!user) {
        dg_reply_header(exchange, "WWW-Authenticate", "Bearer realm=\"Dragoman\"");
        dg_reply_text(exchange, 401, "%s",
                      token ? "the token is not valid"
                            : "send a token, as 'Authorization: Bearer TOKEN' or in X-Auth-Token");
    }
    return user;
}
