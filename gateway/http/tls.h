/* The listener's certificate, and the authorities whose client certificates it accepts. */
#ifndef DG_HTTP_TLS_H
#define DG_HTTP_TLS_H

#include "config/listener.h"

#include <openssl/types.h>

/* Reads the files. The result lasts as long as the arena, or as a session made from it. */
SSL_CTX *dg_tls_load(dg_arena *arena, const dg_tls_config *config, dg_error *error);

/* Whether the listener's certificate is for this host name. */
bool dg_tls_names(const SSL_CTX *tls, const char *host);

/* The subject of the session's client certificate, if `tls` accepts it now, whatever accepted it at
 * the handshake. Otherwise NULL. */
const char *dg_tls_subject(dg_arena *arena, SSL_CTX *tls, SSL *session);

#endif
