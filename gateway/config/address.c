#include "config/address.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <strings.h>

static size_t name_size(const char *text)
{
    size_t size = 0;
    while (isalnum((unsigned char)text[size]) || (text[size] && strchr("._-", text[size])))
        size++;
    return size;
}

static bool is_port(const char *text)
{
    char *end = NULL;
    return isdigit((unsigned char)*text) && strtoul(text, &end, 10) <= UINT16_MAX && !*end;
}

bool dg_address_parse(const char *text, dg_address *address)
{
    bool bracketed = *text == '[';
    const char *host = text + bracketed;
    size_t size = bracketed ? strcspn(host, "]") : name_size(host);
    if (!size || size >= sizeof address->host)
        return false;
    memcpy(address->host, host, size);
    address->host[size] = '\0';

    struct in6_addr ip;
    if (bracketed && (!host[size] || inet_pton(AF_INET6, address->host, &ip) != 1))
        return false;
    const char *rest = host + size + bracketed;
    address->port = dg_after(rest, ":");
    return address->port ? is_port(address->port) : !*rest;
}

bool dg_address_is_loopback(const dg_address *address)
{
    struct in_addr ip4;
    struct in6_addr ip6;
    if (inet_pton(AF_INET, address->host, &ip4) == 1)
        return ntohl(ip4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    if (inet_pton(AF_INET6, address->host, &ip6) == 1)
        return IN6_IS_ADDR_LOOPBACK(&ip6);
    return !strcasecmp(address->host, "localhost");
}

bool dg_url_is_protected(dg_arena *arena, const char *url)
{
    const char *encrypted = dg_after(url, "https://");
    const char *host = encrypted ? encrypted : dg_after(url, "http://");
    for (const char *each = url; *each; each++)
        if (!isgraph((unsigned char)*each))
            return false;
    dg_address address;
    return host &&
           dg_address_parse(dg_copy_text(arena, (dg_text){host, strcspn(host, "/")}), &address) &&
           (encrypted || dg_address_is_loopback(&address));
}
