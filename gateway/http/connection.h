/* What evhttp leaves undone for a server's connections: TLS, a deadline for each request, an
 * account of what each holds, and a close that does not destroy the last reply. */
#ifndef DG_HTTP_CONNECTION_H
#define DG_HTTP_CONNECTION_H

#include "base/error.h"
#include "config/network.h"
#include "http/room.h"

#include <openssl/types.h>

typedef struct dg_connections dg_connections;
typedef struct dg_connection dg_connection;

/* Has `http` accept from `gate`, which it then owns. `server` is borrowed, for refusals. */
dg_connections *dg_connections_new(struct evhttp *http, struct evconnlistener *gate,
                                   const char *server);
void dg_connections_limit(dg_connections *all, size_t count, double patience);

/* Later connections use these settings, which are borrowed. NULL is for plain HTTP. */
void dg_connections_secure(dg_connections *all, SSL_CTX *tls);

/* Closes the listening socket. */
void dg_connections_stop_accepting(dg_connections *all);
bool dg_connections_accepting(const dg_connections *all);

/* Whether no request is between dg_connection_take and the end of its reply. */
bool dg_connections_idle(const dg_connections *all);

/* Call it just before evhttp_free. */
void dg_connections_free(dg_connections *all);

/* The connection of a request that has been read. Both last until dg_connection_reply. */
dg_connection *dg_connection_take(dg_connections *all, struct evhttp_request *request);

/* Whether the request arrived whole, and there is room for it. */
bool dg_connection_check(const dg_connection *connection, dg_error *error);

dg_ip dg_connection_peer(const dg_connection *connection);

/* NULL without TLS. */
SSL *dg_connection_session(const dg_connection *connection);

/* Sends the request's output headers and buffer, unless the client is gone. */
void dg_connection_reply(dg_connection *connection, struct evhttp_request *request, int status,
                         const char *phrase);

#endif
