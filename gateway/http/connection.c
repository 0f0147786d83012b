#include "http/connection.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/log.h"
#include "http/exchange.h"
#include "http/refusal.h"

#include <errno.h>
#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <math.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    DEFAULT_MAX_COUNT = 1024,
    MAX_UNPARSED_SIZE = DG_HTTP_MAX_BODY_SIZE + DG_HTTP_MAX_HEADERS_SIZE,
    DISCARD_SIZE = 16 * 1024,
};

static const double DEFAULT_PATIENCE = 30;
static const double LINGER_TIME = 2;
static const double ACCEPT_PAUSE = 1;

typedef enum {
    ARRIVING, /* evhttp is still setting it up */
    WAITING,  /* for the first byte of a request */
    READING,
    HANDLING,
    WRITING,
    LINGERING, /* closed for writing, until the client closes too */
} phase;

struct dg_connection {
    LIST_ENTRY(dg_connection) link;
    dg_connections *all;
    phase phase;
    struct bufferevent *stream;     /* a reference of our own, which keeps the socket open */
    struct evhttp_connection *http; /* NULL while evhttp does not have it */
    struct event *timer, *rewording, *discarder;
    bool received_nul;
};

struct dg_connections {
    LIST_ENTRY(dg_connections) link;
    struct event_base *loop;
    struct evhttp *http;
    const char *server;
    struct evhttp_bound_socket *socket; /* NULL once closed */
    struct event *pause;
    LIST_HEAD(, dg_connection) members;
    dg_connection **by_descriptor; /* evhttp has no room for a pointer of ours */
    size_t descriptors, count, max_count;
    double patience;
};

/* evhttp takes the context of the gate's callbacks for itself, so ours is looked up here. */
static _Thread_local LIST_HEAD(, dg_connections) servers;

static void adjust_gate(dg_connections *all)
{
    if (!all->socket)
        return;
    struct evconnlistener *gate = evhttp_bound_socket_get_listener(all->socket);
    if (all->count < all->max_count && !evtimer_pending(all->pause, NULL))
        evconnlistener_enable(gate);
    else
        evconnlistener_disable(gate);
}

static void on_pause_over(evutil_socket_t descriptor, short what, void *all)
{
    (void)descriptor, (void)what;
    adjust_gate(all);
}

/* Out of descriptors, the socket stays readable, and trying again at once would spin. */
static void on_accept_error(struct evconnlistener *gate, void *http)
{
    (void)gate;
    dg_log("cannot accept connections for now: %s", strerror(errno));
    for (dg_connections *all = LIST_FIRST(&servers); all; all = LIST_NEXT(all, link))
        if (all->http == http) {
            dg_timer_set(all->pause, ACCEPT_PAUSE);
            adjust_gate(all);
        }
}

static void on_input(struct evbuffer *input, const struct evbuffer_cb_info *change, void *context)
{
    dg_connection *self = context;
    if (!change->n_added)
        return;
    struct evbuffer_ptr added;
    evbuffer_ptr_set(input, &added, evbuffer_get_length(input) - change->n_added, EVBUFFER_PTR_SET);
    if (evbuffer_search(input, "", 1, &added).pos >= 0)
        self->received_nul = true;
    if (self->phase == WAITING) {
        self->phase = READING;
        dg_timer_set(self->timer, self->all->patience);
    }
    /* evhttp bounds neither a chunk's size line nor a pipeline of requests. */
    if (evbuffer_get_length(input) > MAX_UNPARSED_SIZE)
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
        dg_reword_refusal(bufferevent_get_output(self->stream), self->all->server);
    event_del(self->rewording); /* its own output set it off again */
}

static void release(dg_connection *self)
{
    dg_connections *all = self->all;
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
    free(self);
    all->count--;
    adjust_gate(all);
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
    self->phase = LINGERING;
    self->discarder = dg_allocated(event_new(self->all->loop, bufferevent_getfd(self->stream),
                                             EV_READ | EV_PERSIST, on_leftovers, self));
    event_add(self->discarder, NULL);
    dg_timer_set(self->timer, fmin(LINGER_TIME, self->all->patience));
}

static void on_close(struct evhttp_connection *http, void *context)
{
    (void)http;
    dg_connection *self = context;
    self->http = NULL;
    bufferevent_disable(self->stream, EV_READ | EV_WRITE);
    if (self->phase != HANDLING)
        linger(self);
}

static void await_request(dg_connection *self)
{
    self->phase = WAITING;
    dg_timer_set(self->timer, self->all->patience);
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
        evhttp_connection_free(self->http);
}

static struct bufferevent *on_accept(struct event_base *loop, void *context)
{
    dg_connections *all = context;
    dg_connection *self = dg_allocated(calloc(1, sizeof *self));
    self->all = all;
    self->stream = dg_allocated(bufferevent_socket_new(loop, -1, BEV_OPT_CLOSE_ON_FREE));
    bufferevent_incref(self->stream);
    self->rewording = dg_allocated(evtimer_new(loop, on_rewording, self));
    self->timer = dg_allocated(evtimer_new(loop, on_timer, self));
    event_active(self->timer, EV_TIMEOUT, 0); /* runs before the socket is first polled */
    LIST_INSERT_HEAD(&all->members, self, link);
    all->count++;
    adjust_gate(all);
    return self->stream;
}

/* Half of the process's descriptors stay free for providers and the journal. */
static size_t default_max_count(void)
{
    struct rlimit files;
    bool scarce = !getrlimit(RLIMIT_NOFILE, &files) && files.rlim_cur / 2 < DEFAULT_MAX_COUNT;
    return scarce ? files.rlim_cur / 2 : DEFAULT_MAX_COUNT;
}

dg_connections *dg_connections_new(struct evhttp *http, struct evconnlistener *gate,
                                   const char *server)
{
    dg_connections *all = dg_allocated(calloc(1, sizeof *all));
    all->loop = evconnlistener_get_base(gate);
    all->http = http;
    all->server = server;
    all->socket = dg_allocated(evhttp_bind_listener(http, gate));
    all->pause = dg_allocated(evtimer_new(all->loop, on_pause_over, all));
    LIST_INSERT_HEAD(&servers, all, link);
    evconnlistener_set_error_cb(gate, on_accept_error);
    evhttp_set_bevcb(http, on_accept, all);
    dg_connections_limit(all, default_max_count(), DEFAULT_PATIENCE);
    return all;
}

void dg_connections_limit(dg_connections *all, size_t count, double patience)
{
    all->max_count = count;
    all->patience = patience;
    adjust_gate(all);
}

void dg_connections_stop_accepting(dg_connections *all)
{
    if (all->socket)
        evhttp_del_accept_socket(all->http, all->socket);
    all->socket = NULL;
}

bool dg_connections_accepting(const dg_connections *all)
{
    return all->socket;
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
    dg_connections_stop_accepting(all);
    for (dg_connection *each = LIST_FIRST(&all->members), *next = NULL; each; each = next) {
        next = LIST_NEXT(each, link);
        release(each);
    }
    LIST_REMOVE(all, link);
    event_free(all->pause);
    free(all->by_descriptor);
    free(all);
}

dg_connection *dg_connection_take(dg_connections *all, struct evhttp_request *request)
{
    struct evhttp_connection *http = evhttp_request_get_connection(request);
    dg_connection *self =
        all->by_descriptor[bufferevent_getfd(evhttp_connection_get_bufferevent(http))];
    self->phase = HANDLING;
    evtimer_del(self->timer);
    return self;
}

bool dg_connection_received_nul(const dg_connection *connection)
{
    return connection->received_nul;
}

static void on_reply_written(struct evhttp_request *request, void *self)
{
    (void)request;
    await_request(self);
}

/* Most replies fit the socket's buffer, and writing them now saves a turn of the loop. While a
 * longer one drains nothing is read: evhttp would hoard the input, and give up at a half-close. */
static void flush(struct bufferevent *stream)
{
    struct evbuffer *output = bufferevent_get_output(stream);
    evbuffer_unfreeze(output, true);
    evbuffer_write(output, bufferevent_getfd(stream)); /* an error recurs at the stream's own try */
    evbuffer_freeze(output, true);
    if (evbuffer_get_length(output)) {
        bufferevent_disable(stream, EV_READ);
    } else {
        bufferevent_disable(stream, EV_WRITE);
        bufferevent_trigger(stream, EV_WRITE, BEV_TRIG_DEFER_CALLBACKS);
    }
}

void dg_connection_reply(dg_connection *connection, struct evhttp_request *request, int status,
                         const char *phrase)
{
    connection->phase = WRITING;
    evhttp_request_set_on_complete_cb(request, on_reply_written, connection);
    evhttp_send_reply(request, status, phrase, NULL); /* frees a request that lost its client */
    if (connection->http)
        flush(connection->stream);
    else
        release(connection);
}
