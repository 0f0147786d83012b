#include "http/connection.h"

#include "base/clock.h"
#include "http/exchange.h"
#include "http/refusal.h"
#include "http/stream.h"

#include <errno.h>
#include <event2/buffer.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MAX_UNPARSED_SIZE = DG_HTTP_MAX_BODY_SIZE + DG_HTTP_MAX_HEADERS_SIZE,
    HEADER_OVERHEAD = 128, /* what evhttp allocates for a line, beyond its text */
    DISCARD_SIZE = 16 * 1024,
};

static const double DEFAULT_PATIENCE = 30;
static const double LINGER_TIME = 2;

static const dg_refusal LATE = {408, "the request took too long to arrive"};
static const dg_refusal CROWDED = {503, "the gateway has no room for this request now"};
static const dg_refusal NOT_TLS = {400, "this port speaks TLS: use https://"};

typedef enum {
    ARRIVING, /* evhttp is still setting it up */
    WAITING,  /* for the first byte of a request */
    READING,
    HANDLING,
    WRITING,
    LINGERING, /* closed for writing, until the client closes too */
} phase;

struct dg_connection {
    dg_seat seat; /* first, so that a seat is its connection */
    LIST_ENTRY(dg_connection) link;
    dg_connections *all;
    phase phase;
    struct bufferevent *stream;     /* a reference of our own, which keeps the socket open */
    struct evhttp_connection *http; /* NULL while evhttp does not have it */
    struct event *timer, *rewording, *discarder;
    dg_ip peer;
    size_t received; /* of the request in hand */
    bool received_nul, lacks_room;
};

struct dg_connections {
    struct event_base *loop;
    const char *server;
    dg_room *room;
    SSL_CTX *tls;
    LIST_HEAD(, dg_connection) members;
    dg_connection **by_descriptor; /* evhttp has no room for a pointer of ours */
    size_t descriptors;
    double patience;
};

static void await_client(dg_connection *self, phase next, double patience)
{
    self->phase = next;
    dg_room_await(self->all->room, &self->seat);
    dg_timer_set(self->timer, patience);
}

/* Notes a NUL in new input, at which evhttp would silently cut a header. Returns the memory that
 * the input takes once parsed. */
static size_t survey(dg_connection *self, struct evbuffer *input, size_t size)
{
    struct evbuffer_ptr at;
    evbuffer_ptr_set(input, &at, evbuffer_get_length(input) - size, EVBUFFER_PTR_SET);
    for (struct evbuffer_iovec piece; evbuffer_peek(input, -1, &at, &piece, 1) > 0 && piece.iov_len;
         evbuffer_ptr_set(input, &at, piece.iov_len, EVBUFFER_PTR_ADD)) {
        const char *text = piece.iov_base, *end = text + piece.iov_len;
        self->received_nul |= memchr(text, '\0', piece.iov_len) != NULL;
        if (self->received < DG_HTTP_MAX_HEADERS_SIZE)
            for (; (text = memchr(text, '\n', (size_t)(end - text))); text++)
                size += HEADER_OVERHEAD;
        self->received += piece.iov_len;
    }
    return size;
}

static void on_input(struct evbuffer *input, const struct evbuffer_cb_info *change, void *context)
{
    dg_connection *self = context;
    if (!change->n_added)
        return;
    if (self->phase == WAITING)
        await_client(self, READING, self->all->patience);
    size_t held = self->seat.held + survey(self, input, change->n_added);
    self->lacks_room |= !dg_room_hold(self->all->room, &self->seat, held);
    if (self->lacks_room && self->phase == READING)
        event_active(self->timer, EV_TIMEOUT, 0);
    /* evhttp bounds neither a chunk's size line nor a pipeline of requests. */
    if (evbuffer_get_length(input) > MAX_UNPARSED_SIZE ||
        (self->lacks_room && self->phase != READING))
        shutdown(bufferevent_getfd(self->stream), SHUT_RDWR);
}

/* Output that is not our reply is evhttp's own. It is whole when the event runs, and still unsent.
 */
static void on_output(struct evbuffer *output, const struct evbuffer_cb_info *change, void *context)
{
    (void)output;
    dg_connection *self = context;
    if (change->n_added && self->phase != WRITING)
        event_active(self->rewording, EV_TIMEOUT, 0);
}

static void on_rewording(evutil_socket_t descriptor, short what, void *context)
{
    (void)descriptor, (void)what;
    dg_connection *self = context;
    if (self->phase != WRITING)
        dg_reword_refusal(self->stream, self->all->server);
    event_del(self->rewording); /* its own output set it off again */
}

static void release(dg_connection *self)
{
    if (self->http)
        evhttp_connection_set_closecb(self->http, NULL, NULL);
    if (self->discarder)
        event_free(self->discarder);
    event_free(self->timer);
    event_free(self->rewording);
    evbuffer_remove_cb(bufferevent_get_output(self->stream), on_output, self);
    evbuffer_remove_cb(bufferevent_get_input(self->stream), on_input, self);
    bufferevent_decref(self->stream);
    LIST_REMOVE(self, link);
    dg_room_leave(self->all->room, &self->seat);
    free(self);
}

static void on_leftovers(evutil_socket_t descriptor, short what, void *self)
{
    (void)what;
    char discarded[DISCARD_SIZE];
    ssize_t size = read(descriptor, discarded, sizeof discarded);
    if (!size || (size < 0 && errno != EAGAIN && errno != EINTR))
        release(self);
}

/* Closing a socket with unread input resets it, and a client that is still sending a refused
 * request would never see why. */
static void linger(dg_connection *self)
{
    struct evbuffer *input = bufferevent_get_input(self->stream);
    evbuffer_drain(input, evbuffer_get_length(input));
    dg_room_hold(self->all->room, &self->seat, 0);
    self->discarder = dg_allocated(event_new(self->all->loop, bufferevent_getfd(self->stream),
                                             EV_READ | EV_PERSIST, on_leftovers, self));
    event_add(self->discarder, NULL);
    await_client(self, LINGERING, fmin(LINGER_TIME, self->all->patience));
}

static void on_close(struct evhttp_connection *http, void *context)
{
    (void)http;
    dg_connection *self = context;
    self->http = NULL;
    if (dg_stream_lacked_tls(self->stream))
        dg_refuse_stream(self->stream, self->all->server, NOT_TLS);
    dg_stream_end(self->stream);
    if (self->phase != HANDLING)
        linger(self);
}

static void dismiss(dg_connection *self, dg_refusal refusal)
{
    if (self->phase == READING)
        dg_refuse_stream(self->stream, self->all->server, refusal);
    if (self->http)
        evhttp_connection_free(self->http);
}

static void evict(dg_seat *seat)
{
    dg_connection *self = (dg_connection *)seat;
    dismiss(self, CROWDED);
    release(self);
}

static void await_request(dg_connection *self)
{
    self->received = evbuffer_get_length(bufferevent_get_input(self->stream));
    dg_room_hold(self->all->room, &self->seat, self->received);
    await_client(self, WAITING, self->all->patience);
}

static void index_connection(dg_connections *all, dg_connection *connection)
{
    size_t descriptor = (size_t)bufferevent_getfd(connection->stream);
    if (descriptor >= all->descriptors) {
        all->descriptors = 2 * descriptor + 1;
        all->by_descriptor = dg_allocated(
            reallocarray(all->by_descriptor, all->descriptors, sizeof(dg_connection *)));
    }
    all->by_descriptor[descriptor] = connection;
}

/* evhttp 2.1 does not announce a connection, but makes it the context of the stream's callbacks. */
static void adopt(dg_connection *self)
{
    void *http = NULL;
    bufferevent_getcb(self->stream, NULL, NULL, NULL, &http);
    if (!http) {
        release(self);
        return;
    }
    self->http = http;
    self->peer = dg_ip_of(evhttp_connection_get_addr(http));
    evhttp_connection_set_closecb(http, on_close, self);
    index_connection(self->all, self);
    evbuffer_add_cb(bufferevent_get_input(self->stream), on_input, self);
    evbuffer_add_cb(bufferevent_get_output(self->stream), on_output, self);
    struct timeval stall = {.tv_sec = lround(ceil(self->all->patience))};
    bufferevent_set_timeouts(self->stream, NULL, &stall);
    await_request(self);
}

static void on_timer(evutil_socket_t descriptor, short what, void *context)
{
    (void)descriptor, (void)what;
    dg_connection *self = context;
    if (self->phase == ARRIVING)
        adopt(self);
    else if (self->phase == LINGERING)
        release(self);
    else
        dismiss(self, self->lacks_room ? CROWDED : LATE);
}

static struct bufferevent *on_accept(struct event_base *loop, void *context)
{
    dg_connections *all = context;
    dg_connection *self = dg_allocated(calloc(1, sizeof *self));
    self->all = all;
    self->stream = dg_stream_new(loop, all->tls);
    bufferevent_incref(self->stream);
    self->rewording = dg_allocated(evtimer_new(loop, on_rewording, self));
    self->timer = dg_allocated(evtimer_new(loop, on_timer, self));
    event_active(self->timer, EV_TIMEOUT, 0); /* runs before the socket is first polled */
    LIST_INSERT_HEAD(&all->members, self, link);
    dg_room_enter(all->room);
    return self->stream;
}

dg_connections *dg_connections_new(struct evhttp *http, struct evconnlistener *gate,
                                   const char *server)
{
    dg_connections *all = dg_allocated(calloc(1, sizeof *all));
    all->loop = evconnlistener_get_base(gate);
    all->server = server;
    all->room = dg_room_new(http, gate, evict);
    all->patience = DEFAULT_PATIENCE;
    evhttp_set_bevcb(http, on_accept, all);
    return all;
}

void dg_connections_limit(dg_connections *all, size_t count, double patience)
{
    all->patience = patience;
    dg_room_limit(all->room, count);
}

void dg_connections_secure(dg_connections *all, SSL_CTX *tls)
{
    all->tls = tls;
}

void dg_connections_stop_accepting(dg_connections *all)
{
    dg_room_close(all->room);
}

bool dg_connections_accepting(const dg_connections *all)
{
    return dg_room_is_open(all->room);
}

bool dg_connections_idle(const dg_connections *all)
{
    for (dg_connection *each = LIST_FIRST(&all->members); each; each = LIST_NEXT(each, link))
        if (each->phase == HANDLING || each->phase == WRITING)
            return false;
    return true;
}

void dg_connections_free(dg_connections *all)
{
    for (dg_connection *each = LIST_FIRST(&all->members), *next = NULL; each; each = next) {
        next = LIST_NEXT(each, link);
        release(each);
    }
    dg_room_free(all->room);
    free(all->by_descriptor);
    free(all);
}

dg_connection *dg_connection_take(dg_connections *all, struct evhttp_request *request)
{
    struct evhttp_connection *http = evhttp_request_get_connection(request);
    dg_connection *self =
        all->by_descriptor[bufferevent_getfd(evhttp_connection_get_bufferevent(http))];
    self->phase = HANDLING;
    dg_room_serve(all->room, &self->seat);
    evtimer_del(self->timer);
    return self;
}

bool dg_connection_check(const dg_connection *connection, dg_error *error)
{
    if (connection->lacks_room)
        return dg_fail(error, DG_UNAVAILABLE, "%s", CROWDED.cause);
    return !connection->received_nul ||
           dg_fail(error, DG_INVALID, "the request holds a NUL byte; send UTF-8 text");
}

dg_ip dg_connection_peer(const dg_connection *connection)
{
    return connection->peer;
}

SSL *dg_connection_session(const dg_connection *connection)
{
    return dg_stream_session(connection->stream);
}

static void on_reply_written(struct evhttp_request *request, void *self)
{
    (void)request;
    await_request(self);
}

void dg_connection_reply(dg_connection *connection, struct evhttp_request *request, int status,
                         const char *phrase)
{
    connection->phase = WRITING;
    dg_room_await(connection->all->room, &connection->seat);
    evhttp_request_set_on_complete_cb(request, on_reply_written, connection);
    evhttp_send_reply(request, status, phrase, NULL); /* frees a request that lost its client */
    if (connection->http)
        dg_stream_flush(connection->stream);
    else
        release(connection);
}
