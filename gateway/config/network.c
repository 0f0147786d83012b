#include "config/network.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

enum {
    IPV4_BITS = 32,
    IPV6_BITS = 128,
    IPV4_OFFSET = sizeof(dg_ip) - sizeof(struct in_addr),
};

static dg_ip mapped(struct in_addr ip4)
{
    dg_ip ip = {.s6_addr = {[IPV4_OFFSET - 2] = UCHAR_MAX, UCHAR_MAX}};
    memcpy(ip.s6_addr + IPV4_OFFSET, &ip4, sizeof ip4);
    return ip;
}

bool dg_ip_parse(const char *text, dg_ip *ip)
{
    struct in_addr ip4;
    if (inet_pton(AF_INET, text, &ip4) != 1)
        return inet_pton(AF_INET6, text, ip) == 1;
    *ip = mapped(ip4);
    return true;
}

dg_ip dg_ip_of(const struct sockaddr *address)
{
    return address->sa_family == AF_INET6 ? ((const struct sockaddr_in6 *)address)->sin6_addr
                                          : mapped(((const struct sockaddr_in *)address)->sin_addr);
}

const char *dg_ip_text(dg_arena *arena, const dg_ip *ip)
{
    char *text = dg_alloc_raw(arena, INET6_ADDRSTRLEN);
    return IN6_IS_ADDR_V4MAPPED(ip)
               ? inet_ntop(AF_INET, ip->s6_addr + IPV4_OFFSET, text, INET6_ADDRSTRLEN)
               : inet_ntop(AF_INET6, ip, text, INET6_ADDRSTRLEN);
}

bool dg_network_parse(const char *text, dg_network *network)
{
    char address[INET6_ADDRSTRLEN] = "";
    size_t size = strcspn(text, "/");
    if (size >= sizeof address || !dg_ip_parse(memcpy(address, text, size), &network->ip))
        return false;
    network->bits = IPV6_BITS;
    if (!text[size])
        return true;
    const char *digits = text + size + 1;
    char *end = NULL;
    unsigned long bits = strtoul(digits, &end, 10);
    unsigned width = strchr(address, ':') ? IPV6_BITS : IPV4_BITS;
    network->bits -= width - (unsigned)bits;
    return isdigit((unsigned char)*digits) && !*end && bits <= width;
}

static bool has(const dg_network *network, const dg_ip *ip)
{
    size_t whole = network->bits / CHAR_BIT;
    unsigned rest = network->bits % CHAR_BIT;
    return !memcmp(&network->ip, ip, whole) &&
           (!rest || !((network->ip.s6_addr[whole] ^ ip->s6_addr[whole]) >> (CHAR_BIT - rest)));
}

bool dg_networks_have(const dg_networks *networks, const dg_ip *ip)
{
    DG_EACH (network, *networks)
        if (has(network, ip))
            return true;
    return false;
}
