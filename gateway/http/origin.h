/* Where a request was sent, and who sent it. A browser attaches Basic credentials and certificates
 * unasked, and the demo needs none, so any web page could act as its visitor: directly, which the
 * browser's headers show, or by pointing its own name at this machine, which shows in Host. */
#ifndef DG_HTTP_ORIGIN_H
#define DG_HTTP_ORIGIN_H

#include "config/listener.h"
#include "http/exchange.h"

#include <openssl/types.h>

/* The ways in which clients reach the gateway. */
typedef struct dg_reach {
    const dg_listener_config *config;
    const char *name; /* the host that it was told to listen on */
    SSL_CTX *tls;     /* NULL for plain HTTP */
} dg_reach;

/* Corrects the origin and client of a located exchange for TLS and proxies, and refuses it if a
 * foreign page may have sent it. */
bool dg_origin_settle(dg_exchange *exchange, const dg_reach *reach, dg_error *error);

#endif
