#include "http/listener.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/request_id.h"
#include "config/address.h"
#include "http/connection.h"
#include "http/origin.h"
#include "http/request.h"
#include "http/stream.h"
#include "http/tls.h"

#include <errno.h>
#include <event2/buffer.h>
#include <event2/keyvalq_struct.h>
#include <netinet/tcp.h>
#include <time.h>

enum {
    BACKLOG = 4096
};

struct dg_listener {
    dg_arena *arena;
    struct evhttp *http;
    dg_connections *connections;
    const char *address, *server;
    bool loopback;
    const dg_reach *reach;
    dg_reach first_reach; /* until one is applied */
    dg_handler *handler;
    void *context;
    dg_watcher *watcher; /* or NULL */
    time_t dated_at;
    char date[sizeof "Sat, 01 Jan 2000 00:00:00 GMT"];
};

/* An exchange borrows its headers and body from the request, which evhttp keeps until the reply. */
typedef struct {
    dg_listener *listener;
    dg_connection *connection;
    struct evhttp_request *request;
    double arrived_at;
} carrier;

typedef struct {
    const char *name;
    enum evhttp_cmd_type type;
    bool body_is_read; /* by evhttp */
} method;

static method method_of(const struct evhttp_request *request)
{
    static const method METHODS[] = {
        {"GET", EVHTTP_REQ_GET, true},         {"POST", EVHTTP_REQ_POST, true},
        {"PUT", EVHTTP_REQ_PUT, true},         {"DELETE", EVHTTP_REQ_DELETE, true},
        {"HEAD", EVHTTP_REQ_HEAD, false},      {"OPTIONS", EVHTTP_REQ_OPTIONS, true},
        {"PATCH", EVHTTP_REQ_PATCH, true},     {"TRACE", EVHTTP_REQ_TRACE, false},
        {"CONNECT", EVHTTP_REQ_CONNECT, true},
    };
    for (size_t i = 0; i < DG_COUNT(METHODS); i++)
        if (METHODS[i].type == evhttp_request_get_command(request))
            return METHODS[i];
    return (method){.name = "UNKNOWN"}; /* evhttp does not keep the name */
}

/* evhttp would spell it anew for each reply. */
static const char *date_now(dg_listener *listener)
{
    time_t now = time(NULL);
    if (now != listener->dated_at)
        evutil_date_rfc1123(listener->date, sizeof listener->date, gmtime_r(&now, &(struct tm){0}));
    listener->dated_at = now;
    return listener->date;
}

static void deliver(dg_exchange *exchange, int status)
{
    const carrier *via = exchange->carrier;
    const dg_buffer *body = &exchange->reply_body;
    bool has_content = status != HTTP_NOCONTENT;
    bool is_head = evhttp_request_get_command(via->request) == EVHTTP_REQ_HEAD;

    if (via->listener->watcher)
        via->listener->watcher(exchange, status, dg_now() - via->arrived_at);
    dg_reply_header(exchange, DG_REQUEST_ID_HEADER, exchange->id);
    dg_reply_header(exchange, "Date", date_now(via->listener));
    dg_reply_header(exchange, "Server", via->listener->server);
    dg_reply_header(exchange, "X-Content-Type-Options", "nosniff");
    if (!dg_connections_accepting(via->listener->connections))
        dg_reply_header(exchange, "Connection", "close");
    if (has_content && is_head)
        dg_reply_header(exchange, "Content-Length", dg_format(exchange->arena, "%zu", body->size));

    struct evkeyvalq *headers = evhttp_request_get_output_headers(via->request);
    DG_EACH (header, exchange->reply_headers)
        if (strpbrk(header->value, "\r\n") ||
            evhttp_add_header(headers, header->name, header->value))
            dg_log_line(DG_WARNING, "reply", exchange->id,
                        "left a malformed %s header out of a reply", header->name);
    if (has_content && !is_head && body->size)
        dg_stream_add_body(evhttp_request_get_output_buffer(via->request), body);
    dg_connection_reply(via->connection, via->request, status, dg_status_phrase(status));
}

static dg_exchange *open_exchange(dg_listener *listener, struct evhttp_request *request)
{
    dg_exchange *exchange = dg_exchange_new();
    carrier *via = DG_NEW(exchange->arena, carrier);
    *via =
        (carrier){listener, dg_connection_take(listener->connections, request), request, dg_now()};
    exchange->carrier = via;
    exchange->deliver = deliver;
    exchange->method = method_of(request).name;
    exchange->client = dg_connection_peer(via->connection);
    if (listener->reach->tls)
        exchange->subject = dg_tls_subject(exchange->arena, listener->reach->tls,
                                           dg_connection_session(via->connection));

    /* evhttp trims spaces before a value, but not tabs. */
    for (const struct evkeyval *header = evhttp_request_get_input_headers(request)->tqh_first;
         header; header = header->next.tqe_next)
        DG_PUSH(exchange->arena, exchange->headers,
                (dg_pair){header->key, header->value + strspn(header->value, " \t")});
    exchange->id =
        dg_request_id(exchange->arena, dg_exchange_header(exchange, DG_REQUEST_ID_HEADER));
    struct evbuffer *body = evhttp_request_get_input_buffer(request);
    if (evbuffer_get_length(body))
        exchange->body =
            (dg_text){dg_allocated(evbuffer_pullup(body, -1)), evbuffer_get_length(body)};
    return exchange;
}

static bool admit(dg_exchange *exchange, dg_error *error)
{
    const carrier *via = exchange->carrier;
    if (!dg_connections_accepting(via->listener->connections))
        return dg_fail(error, DG_UNAVAILABLE, "the gateway is shutting down");
    return dg_connection_check(via->connection, error) &&
           dg_request_check_framing(exchange, method_of(via->request).body_is_read, error) &&
           dg_request_locate(exchange, evhttp_request_get_uri(via->request), error) &&
           dg_origin_settle(exchange, via->listener->reach, error);
}

static void on_request(struct evhttp_request *request, void *context)
{
    dg_listener *listener = context;
    dg_exchange *exchange = open_exchange(listener, request);
    dg_error error;
    if (admit(exchange, &error)) {
        listener->handler(listener->context, exchange);
        return;
    }
    /* Otherwise evhttp would answer an HTTP/1.0 keep-alive in kind. */
    evhttp_remove_header(evhttp_request_get_input_headers(request), "Connection");
    dg_reply_header(exchange, "Connection", "close");
    dg_reply_error(exchange, &error);
}

static struct evconnlistener *open_gate(struct event_base *loop, const char *text,
                                        dg_address *address, dg_error *error)
{
    if (!dg_address_parse(text, address) || !address->port) {
        dg_fail(error, DG_INVALID, "cannot listen on '%s': expected HOST:PORT", text);
        return NULL;
    }
    struct addrinfo *found = NULL;
    struct addrinfo wanted = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    int failure = getaddrinfo(address->host, address->port, &wanted, &found);
    if (failure) {
        dg_fail(error, DG_INVALID, "cannot listen on %s: %s", text, gai_strerror(failure));
        return NULL;
    }
    struct evconnlistener *gate = evconnlistener_new_bind(
        loop, NULL, NULL, LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE,
        BACKLOG, found->ai_addr, (int)found->ai_addrlen);
    if (!gate)
        dg_fail(error, DG_UNAVAILABLE, "cannot listen on %s: %s", text, strerror(errno));
    freeaddrinfo(found);
    return gate;
}

static void note_address(dg_listener *listener, evutil_socket_t socket)
{
    struct sockaddr_storage bound = {0};
    socklen_t size = sizeof bound;
    dg_address address = {0};
    char port[NI_MAXSERV] = "";
    getsockname(socket, (struct sockaddr *)&bound, &size);
    getnameinfo((struct sockaddr *)&bound, size, address.host, sizeof address.host, port,
                sizeof port, NI_NUMERICHOST | NI_NUMERICSERV);
    listener->address = dg_format(
        listener->arena, bound.ss_family == AF_INET6 ? "[%s]:%s" : "%s:%s", address.host, port);
    listener->loopback = dg_address_is_loopback(&address);
}

dg_listener *dg_listen(struct event_base *loop, const char *address, const char *server,
                       dg_handler *handler, void *context, dg_error *error)
{
    static const dg_listener_config PLAIN;
    dg_address parsed;
    struct evconnlistener *gate = open_gate(loop, address, &parsed, error);
    if (!gate)
        return NULL;
    /* Accepted sockets inherit this; without it a reply's last segment can wait 40 ms. */
    setsockopt(evconnlistener_get_fd(gate), IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));

    dg_arena *arena = dg_arena_new();
    dg_listener *listener = DG_NEW(arena, dg_listener);
    *listener = (dg_listener){.arena = arena,
                              .http = dg_allocated(evhttp_new(loop)),
                              .server = dg_copy(arena, server),
                              .reach = &listener->first_reach,
                              .first_reach = {&PLAIN, dg_copy(arena, parsed.host), NULL},
                              .handler = handler,
                              .context = context};
    note_address(listener, evconnlistener_get_fd(gate));
    evhttp_set_max_body_size(listener->http, DG_HTTP_MAX_BODY_SIZE);
    evhttp_set_max_headers_size(listener->http, DG_HTTP_MAX_HEADERS_SIZE);
    evhttp_set_allowed_methods(listener->http, UINT16_MAX);
    evhttp_set_default_content_type(listener->http, DG_PLAIN_TEXT);
    evhttp_set_gencb(listener->http, on_request, listener);
    listener->connections = dg_connections_new(listener->http, gate, listener->server);
    return listener;
}

static bool check_security(const dg_listener *listener, const dg_listener_config *config,
                           dg_error *error)
{
    bool has_tls = config->tls.certificate, had_tls = listener->reach->tls;
    if (listener->reach != &listener->first_reach && has_tls != had_tls)
        return dg_fail(error, DG_INVALID, "turning TLS on or off takes a restart");
    return has_tls || listener->loopback || config->tls_by_proxy ||
           dg_fail(
               error, DG_INVALID,
               "will not serve %s without TLS, since other machines can reach it: configure "
               "'tls: {certificate: FILE, key: FILE}', or 'tls: proxy' if a proxy terminates TLS",
               listener->address);
}

const dg_reach *dg_listener_prepare(dg_arena *arena, const dg_listener *listener,
                                    const dg_listener_config *config, dg_error *error)
{
    if (!check_security(listener, config, error))
        return NULL;
    dg_reach *reach = DG_NEW(arena, dg_reach);
    *reach = (dg_reach){config, listener->first_reach.name, NULL};
    if (config->tls.certificate && !(reach->tls = dg_tls_load(arena, &config->tls, error)))
        return NULL;
    return reach;
}

void dg_listener_apply(dg_listener *listener, const dg_reach *reach)
{
    listener->reach = reach;
    dg_connections_secure(listener->connections, reach->tls);
}

void dg_listener_limit(dg_listener *listener, size_t connections, double patience)
{
    dg_connections_limit(listener->connections, connections, patience);
}

void dg_listener_watch(dg_listener *listener, dg_watcher *watcher)
{
    listener->watcher = watcher;
}

const char *dg_listener_address(const dg_listener *listener)
{
    return listener->address;
}

const char *dg_listener_scheme(const dg_listener *listener)
{
    return listener->reach->tls ? "https" : "http";
}

void dg_listener_drain(dg_listener *listener)
{
    dg_connections_stop_accepting(listener->connections);
}

bool dg_listener_idle(const dg_listener *listener)
{
    return dg_connections_idle(listener->connections);
}

void dg_listener_free(dg_listener *listener)
{
    if (!listener)
        return;
    dg_connections_free(listener->connections);
    evhttp_free(listener->http);
    dg_arena_free(listener->arena);
}
