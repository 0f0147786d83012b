#include "http/forwarded.h"

#include "config/address.h"

#include <strings.h>
#include <sys/param.h>

/* One list for each thing said, with an item for each proxy; NULL where that one did not say. */
typedef struct {
    dg_strings clients, schemes, hosts, ports;
} report;

/* What the outermost configured proxy saw; NULL where it did not say. */
typedef struct {
    const dg_ip *client;
    const char *scheme, *host, *port;
} testimony;

static const char *skip_space(const char *text)
{
    return text + strspn(text, " \t");
}

static dg_strings list_items(const dg_exchange *exchange, const char *name)
{
    dg_strings items = {0};
    DG_EACH (header, exchange->headers) {
        if (strcasecmp(header->name, name))
            continue;
        char *rest = dg_copy(exchange->arena, header->value);
        for (const char *item; (item = strtok_r(rest, ", \t", &rest));)
            DG_PUSH(exchange->arena, items, item);
    }
    return items;
}

/* A token or a quoted string; NULL if that does not end. */
static const char *take_value(dg_arena *arena, const char **text)
{
    const char *at = *text;
    if (*at != '"') {
        *text += strcspn(at, ";,\" \t");
        return dg_copy_text(arena, (dg_text){at, (size_t)(*text - at)});
    }
    dg_buffer value = {.arena = arena};
    for (at++; *at && *at != '"'; at++) {
        at += *at == '\\' && at[1];
        dg_append_text(&value, (dg_text){at, 1});
    }
    *text = at + (*at == '"');
    return *at ? dg_buffer_string(&value) : NULL;
}

/* NAME=VALUE;… up to a comma or the end. */
static bool take_element(dg_arena *arena, const char **text, report *said)
{
    const char *client = NULL, *scheme = NULL, *host = NULL;
    while (*(*text += strspn(*text, "; \t")) && **text != ',') {
        const char *name = *text;
        *text += strcspn(name, "=;,\" \t");
        if (**text != '=')
            return false;
        ++*text;
        const char *value = take_value(arena, text);
        if (!value || !strchr(";,", *skip_space(*text)))
            return false;
        if (!strncasecmp(name, "for=", strlen("for=")))
            client = value;
        else if (!strncasecmp(name, "proto=", strlen("proto=")))
            scheme = value;
        else if (!strncasecmp(name, "host=", strlen("host=")))
            host = value;
    }
    DG_PUSH(arena, said->clients, client);
    DG_PUSH(arena, said->schemes, scheme);
    DG_PUSH(arena, said->hosts, host);
    return true;
}

static bool read_standard(const dg_exchange *exchange, report *said)
{
    DG_EACH (header, exchange->headers) {
        if (strcasecmp(header->name, "Forwarded"))
            continue;
        for (const char *text = header->value; *(text += strspn(text, ", \t"));)
            if (!take_element(exchange->arena, &text, said))
                return false;
    }
    return true;
}

/* An address, perhaps with a port. A proxy may also say "unknown", or give an alias. */
static const dg_ip *parse_client(dg_arena *arena, const char *text)
{
    dg_ip *ip = DG_NEW(arena, dg_ip);
    dg_address address;
    bool known = text && (dg_ip_parse(text, ip) ||
                          (dg_address_parse(text, &address) && dg_ip_parse(address.host, ip)));
    return known ? ip : NULL;
}

/* The item that many proxies out. Some proxies replace a list, or pass it on, and add nothing. */
static const char *item_at(const dg_strings *items, size_t hops)
{
    return items->count ? items->items[items->count - MIN(hops, items->count)] : NULL;
}

static testimony believe(dg_arena *arena, const report *said, const dg_networks *proxies)
{
    size_t hops = 1;
    const dg_ip *client = parse_client(arena, item_at(&said->clients, hops));
    while (client && hops < said->clients.count && dg_networks_have(proxies, client))
        client = parse_client(arena, item_at(&said->clients, ++hops));
    return (testimony){client, item_at(&said->schemes, hops), item_at(&said->hosts, hops),
                       item_at(&said->ports, hops)};
}

/* A proxy that writes one family of headers passes on a client's forgery of the other, so an
 * address on which they differ is nobody's. With a forged host, a client misleads only itself. */
static testimony reconcile(testimony standard, testimony custom)
{
    bool differ =
        standard.client && custom.client && !IN6_ARE_ADDR_EQUAL(standard.client, custom.client);
    const dg_ip *client = standard.client ? standard.client : custom.client;
    return (testimony){differ ? NULL : client, standard.scheme ? standard.scheme : custom.scheme,
                       standard.host ? standard.host : custom.host,
                       standard.host ? NULL : custom.port};
}

static bool adopt(dg_arena *arena, const testimony *seen, dg_forwarding *forwarding)
{
    forwarding->is_forwarded = seen->client || seen->scheme || seen->host;
    if (seen->client)
        forwarding->client = *seen->client;
    if (seen->scheme)
        forwarding->scheme = strcasecmp(seen->scheme, "http") ? "https" : "http";
    if (seen->host)
        forwarding->host = seen->host;
    dg_address address;
    if (seen->port && dg_address_parse(forwarding->host, &address) && !address.port)
        forwarding->host = dg_concat(arena, forwarding->host, ":", seen->port);
    return dg_address_parse(forwarding->host, &address) &&
           (!seen->scheme || !strcasecmp(seen->scheme, forwarding->scheme));
}

bool dg_forwarding_read(const dg_exchange *exchange, const dg_networks *proxies,
                        dg_forwarding *forwarding, dg_error *error)
{
    *forwarding =
        (dg_forwarding){.client = exchange->client, .host = dg_exchange_header(exchange, "Host")};
    if (!dg_networks_have(proxies, &exchange->client))
        return true;
    report standard = {0};
    if (!read_standard(exchange, &standard))
        return dg_fail(error, DG_INVALID, "the Forwarded header is malformed");
    report custom = {
        list_items(exchange, "X-Forwarded-For"), list_items(exchange, "X-Forwarded-Proto"),
        list_items(exchange, "X-Forwarded-Host"), list_items(exchange, "X-Forwarded-Port")};
    dg_arena *arena = exchange->arena;
    testimony seen =
        reconcile(believe(arena, &standard, proxies), believe(arena, &custom, proxies));
    return adopt(arena, &seen, forwarding) ||
           dg_fail(error, DG_INVALID, "the forwarded scheme, host or port is malformed");
}
