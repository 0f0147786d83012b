/* IP addresses and networks. IPv4 is held in its IPv6 mapping, as a dual-stack socket gives it. */
#ifndef DG_CONFIG_NETWORK_H
#define DG_CONFIG_NETWORK_H

#include "base/text.h"

#include <netinet/in.h>

typedef struct in6_addr dg_ip;

typedef struct {
    dg_ip ip;
    unsigned bits;
} dg_network;

typedef DG_VECTOR(dg_network) dg_networks;

bool dg_ip_parse(const char *text, dg_ip *ip);
dg_ip dg_ip_of(const struct sockaddr *address);
const char *dg_ip_text(dg_arena *arena, const dg_ip *ip);

/* ADDRESS or ADDRESS/BITS. */
bool dg_network_parse(const char *text, dg_network *network);

bool dg_networks_have(const dg_networks *networks, const dg_ip *ip);

#endif
