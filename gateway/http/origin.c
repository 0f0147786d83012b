#include "http/origin.h"

#include "config/address.h"
#include "http/forwarded.h"
#include "http/tls.h"

#include <strings.h>

/* No page can point an IP address, or localhost, at another machine. */
static bool is_own_host(const dg_reach *reach, const char *host)
{
    dg_address address;
    dg_ip ip;
    dg_address_parse(host, &address);
    if (dg_ip_parse(address.host, &ip) || dg_address_is_loopback(&address) ||
        !strcasecmp(address.host, reach->name))
        return true;
    DG_EACH (name, reach->config->hosts)
        if (!strcasecmp(address.host, *name))
            return true;
    return reach->tls && dg_tls_names(reach->tls, address.host);
}

/* A URL's SCHEME://HOST[:PORT] as browsers write it, without the scheme's own port. */
static dg_text origin_of(const char *url)
{
    const char *host = strstr(url, "://");
    if (!host)
        return dg_text_of(url);
    host += strlen("://");
    const char *end = host + strcspn(host, "/?#");
    const char *usual = dg_after(url, "https:") ? ":443" : ":80";
    if ((size_t)(end - host) > strlen(usual) && dg_after(end - strlen(usual), usual))
        end -= strlen(usual);
    return (dg_text){url, (size_t)(end - url)};
}

static bool is_same_origin(const char *url, const char *other)
{
    dg_text a = origin_of(url), b = origin_of(other);
    return a.size == b.size && !strncasecmp(a.data, b.data, a.size);
}

static bool is_own_page(const dg_exchange *exchange, const dg_reach *reach, const char *url)
{
    const char *public_url = reach->config->public_url;
    return is_same_origin(url, exchange->origin) || (public_url && is_same_origin(url, public_url));
}

/* Following a link changes nothing, and shows the reply to the user alone. */
static bool follows_link(const dg_exchange *exchange)
{
    return dg_same(exchange->method, "GET") &&
           dg_same(dg_exchange_header(exchange, "Sec-Fetch-Dest"), "document");
}

/* Origin is left out of images and scripts, and by old browsers out of forms. */
static bool is_from_foreign_page(const dg_exchange *exchange, const dg_reach *reach)
{
    const char *origin = dg_exchange_header(exchange, "Origin");
    if (origin)
        return !is_own_page(exchange, reach, origin);
    const char *site = dg_exchange_header(exchange, "Sec-Fetch-Site");
    if (site)
        return !dg_same(site, "same-origin") && !dg_same(site, "none") && !follows_link(exchange);
    const char *referrer = dg_exchange_header(exchange, "Referer");
    return referrer && !is_own_page(exchange, reach, referrer);
}

bool dg_origin_settle(dg_exchange *exchange, const dg_reach *reach, dg_error *error)
{
    dg_arena *arena = exchange->arena;
    dg_forwarding via;
    if (!dg_forwarding_read(exchange, &reach->config->proxies, &via, error))
        return false;
    exchange->client = via.client;
    const char *own_scheme = reach->tls ? "https" : "http";
    if (via.is_forwarded) {
        const char *url = dg_concat(arena, via.scheme ? via.scheme : own_scheme, "://", via.host);
        exchange->origin = dg_copy_text(arena, origin_of(url));
    } else if (!is_own_host(reach, via.host)) {
        return dg_fail(error, DG_FORBIDDEN,
                       "the Host '%s' is not known here; the configuration's public_url or hosts "
                       "must name it",
                       via.host);
    } else if (reach->tls) {
        exchange->origin = dg_concat(arena, own_scheme, "://", via.host);
    }
    if (is_from_foreign_page(exchange, reach))
        return dg_fail(error, DG_FORBIDDEN,
                       "requests from a web page of another Origin are refused");
    if (reach->config->public_url)
        exchange->origin = dg_copy(arena, reach->config->public_url);
    return true;
}
