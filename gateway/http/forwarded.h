/* What proxies say of a request, in Forwarded (RFC 7239) and X-Forwarded-For, -Proto, -Host and
 * -Port. Each proxy adds to the end, so a list is believed from there, as far as configured proxies
 * wrote it. */
#ifndef DG_HTTP_FORWARDED_H
#define DG_HTTP_FORWARDED_H

#include "http/exchange.h"

typedef struct {
    bool is_forwarded; /* false if no configured proxy says anything */
    dg_ip client;
    const char *scheme; /* "http" or "https"; NULL if not said */
    const char *host;   /* HOST[:PORT]; the Host header if not said */
} dg_forwarding;

/* `exchange->client` is the connection's other end, and its Host header is valid. */
bool dg_forwarding_read(const dg_exchange *exchange, const dg_networks *proxies,
                        dg_forwarding *forwarding, dg_error *error);

#endif
