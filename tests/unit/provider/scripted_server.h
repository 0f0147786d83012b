/* An HTTP server on loopback that answers each request with the next line of a script. */
#ifndef DG_TESTS_SCRIPTED_SERVER_H
#define DG_TESTS_SCRIPTED_SERVER_H

#include "../scratch.h"

#include <arpa/inet.h>
#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/listener.h>

/* A line is the bytes of a reply, or one of these. */
#define HANG_UP "hang up"
#define STAY_SILENT ""

typedef struct {
    const char *url;
    dg_strings script, requests;
    DG_VECTOR(struct bufferevent *) connections;
    struct evconnlistener *listener;
} scripted_server;

/* `head` is a status, perhaps with header lines after it. */
static inline const char *reply(const char *head, const char *body)
{
    return dg_format(arena, "HTTP/1.1 %s\r\nContent-Length: %zu\r\n\r\n%s", head, strlen(body),
                     body);
}

static inline void hang_up(struct bufferevent *connection)
{
    shutdown(bufferevent_getfd(connection), SHUT_WR);
}

static inline void on_request(struct bufferevent *connection, void *context)
{
    scripted_server *server = context;
    struct evbuffer *input = bufferevent_get_input(connection);
    size_t size = evbuffer_get_length(input);
    const char *bytes = (const char *)evbuffer_pullup(input, -1);
    const char *end = memmem(bytes, size, "\r\n\r\n", 4);
    const char *length = memmem(bytes, size, "Content-Length:", 15);
    if (!end || size < (size_t)(end + 4 - bytes) + (length ? strtoul(length + 15, NULL, 10) : 0))
        return;
    size_t turn = server->requests.count;
    DG_PUSH(arena, server->requests, dg_copy_text(arena, (dg_text){bytes, size}));
    evbuffer_drain(input, size);
    const char *line = turn < server->script.count ? server->script.items[turn] : HANG_UP;
    if (dg_same(line, HANG_UP))
        hang_up(connection);
    else
        bufferevent_write(connection, line, strlen(line));
}

static inline void on_connection(struct evconnlistener *listener, evutil_socket_t socket,
                                 struct sockaddr *address, int size, void *context)
{
    (void)address, (void)size;
    scripted_server *server = context;
    struct bufferevent *connection =
        bufferevent_socket_new(evconnlistener_get_base(listener), socket, BEV_OPT_CLOSE_ON_FREE);
    DG_PUSH(arena, server->connections, connection);
    bufferevent_setcb(connection, on_request, NULL, NULL, server);
    bufferevent_set_max_single_write(connection, 1 << 20);
    bufferevent_enable(connection, EV_READ);
}

static inline void start_server(scripted_server *server, struct event_base *loop)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    *server = (scripted_server){0};
    server->listener = evconnlistener_new_bind(loop, on_connection, server, LEV_OPT_CLOSE_ON_FREE,
                                               -1, (struct sockaddr *)&address, (int)size);
    assert_non_null(server->listener);
    getsockname(evconnlistener_get_fd(server->listener), (struct sockaddr *)&address, &size);
    server->url = dg_format(arena, "http://127.0.0.1:%d/", ntohs(address.sin_port));
}

/* The port stays this server's own, but refuses connections. */
static inline void stop_listening(scripted_server *server)
{
    evconnlistener_disable(server->listener);
    shutdown(evconnlistener_get_fd(server->listener), SHUT_RD);
}

static inline void stop_server(scripted_server *server)
{
    DG_EACH (connection, server->connections)
        bufferevent_free(*connection);
    evconnlistener_free(server->listener);
}

#endif
