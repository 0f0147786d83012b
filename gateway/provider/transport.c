#include "provider/transport.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/spares.h"

#include <dlfcn.h>

enum {
    USUAL_CONNECTIONS_PER_HOST = 64, /* further transfers wait their turn */
    MAX_STARTED = 256, /* and further ones wait here, since libcurl gives each 200 KiB */
    MAX_KEPT_CONNECTIONS = 256,
    MAX_SPARE_TRANSFERS = 64,
};

struct dg_transport {
    dg_arena *arena;
    const char *ca;
    CURLM *multi;
    dg_sockets *sockets;
    struct event *timer, *admission;
    DG_VECTOR(dg_transfer *) spares;
    dg_transfer_queue waiting;
    size_t started;
    bool is_wide;
};

static void conclude(dg_transport *transport, dg_transfer *transfer, CURLcode code)
{
    if (dg_transfer_conclude(transfer, code) && transport->spares.count < MAX_SPARE_TRANSFERS)
        DG_PUSH(transport->arena, transport->spares, transfer);
    else
        dg_transfer_free(transfer);
}

static bool start(dg_transport *transport, dg_transfer *transfer)
{
    if (!dg_transfer_prepare(transfer))
        return false;
    curl_multi_add_handle(transport->multi, dg_transfer_handle(transfer));
    transport->started++;
    return true;
}

static void stop(dg_transport *transport, dg_transfer *transfer)
{
    curl_multi_remove_handle(transport->multi, dg_transfer_handle(transfer));
    transport->started--;
}

/* While transfers wait here, each that has started may have a connection. */
static void set_wide(dg_transport *transport, bool is_wide)
{
    if (is_wide != transport->is_wide)
        curl_multi_setopt(transport->multi, CURLMOPT_MAX_HOST_CONNECTIONS,
                          (long)(is_wide ? MAX_STARTED : USUAL_CONNECTIONS_PER_HOST));
    transport->is_wide = is_wide;
}

/* With GnuTLS each connection holds its own copy of the system's authorities, about 4 MB. */
static bool is_light(const dg_transport *transport, const dg_transfer_order *order)
{
    return transport->ca || dg_after(order->request.url, "http:");
}

/* They need no timer of their own, since those ahead of them run out of time first. */
static void start_waiting(void *context)
{
    dg_transport *transport = context;
    for (dg_transfer *next;
         transport->started < MAX_STARTED && (next = TAILQ_FIRST(&transport->waiting));) {
        dg_transfer_dequeue(&transport->waiting, next);
        if (!start(transport, next))
            conclude(transport, next, CURLE_OPERATION_TIMEDOUT);
    }
    if (TAILQ_EMPTY(&transport->waiting))
        set_wide(transport, false);
}

static void conclude_finished(dg_transport *transport)
{
    int queued = 0;
    for (CURLMsg *news; (news = curl_multi_info_read(transport->multi, &queued));) {
        dg_transfer *transfer = dg_transfer_of(news->easy_handle);
        CURLcode code = news->data.result;
        stop(transport, transfer);
        conclude(transport, transfer, code);
    }
}

static void advance(void *context, curl_socket_t socket, int flags)
{
    dg_transport *transport = context;
    int running = 0;
    curl_multi_socket_action(transport->multi, socket, flags, &running);
    conclude_finished(transport);
    start_waiting(transport);
}

static void on_timer(evutil_socket_t unused, short events, void *context)
{
    (void)unused, (void)events;
    advance(context, CURL_SOCKET_TIMEOUT, 0);
}

/* libcurl may not be entered from here, so even "now" goes through the loop, though not its poll.
 */
static int set_timer(CURLM *multi, long milliseconds, void *timer)
{
    (void)multi;
    if (milliseconds < 0)
        evtimer_del(timer);
    else if (milliseconds == 0)
        event_active(timer, EV_TIMEOUT, 0);
    else
        dg_timer_set(timer, (double)milliseconds / 1000);
    return 0;
}

static void close_transport(void *context)
{
    dg_transport *transport = context;
    DG_EACH (spare, transport->spares)
        dg_transfer_free(*spare);
    curl_multi_cleanup(transport->multi);
    dg_sockets_free(transport->sockets);
    event_free(transport->timer);
    curl_global_cleanup();
}

/* libcurl would find out only at the first call. */
static bool check_authorities(const char *path, dg_error *error)
{
    dg_arena *scratch = dg_arena_new();
    const char *text = dg_read_file(scratch, path, error);
    bool has_some = text && (strstr(text, "-----BEGIN CERTIFICATE-----") ||
                             dg_fail_at(error, (dg_place){path, 0}, "holds no PEM certificate"));
    dg_arena_free(scratch);
    return has_some;
}

/* libcurl starts libssh2, if it has that, and libssh2 all of OpenSSL, which is a tenth of an idle
 * gateway's memory. No transfer here speaks SSH, so libssh2 is first started without. */
static void start_libcurl(void)
{
    static const int NO_CRYPTO = 1;
    int (*start_ssh)(int flags) = NULL;
    *(void **)&start_ssh = dlsym(RTLD_DEFAULT, "libssh2_init");
    if (start_ssh)
        start_ssh(NO_CRYPTO);
    curl_global_init_mem(CURL_GLOBAL_DEFAULT, dg_malloc, dg_free, dg_realloc, dg_strdup, dg_calloc);
}

dg_transport *dg_transport_open(dg_arena *arena, struct event_base *loop, const char *ca,
                                dg_error *error)
{
    if (ca && !check_authorities(ca, error))
        return NULL;
    start_libcurl();
    dg_transport *transport = DG_NEW(arena, dg_transport);
    transport->arena = arena;
    TAILQ_INIT(&transport->waiting);
    transport->ca = dg_copy(arena, ca);
    CURLM *multi = transport->multi = dg_allocated(curl_multi_init());
    transport->sockets = dg_sockets_new(loop, multi, advance, transport);
    transport->timer = dg_allocated(evtimer_new(loop, on_timer, transport));
    transport->admission = dg_timer_new(arena, loop, start_waiting, transport);
    curl_multi_setopt(multi, CURLMOPT_TIMERFUNCTION, set_timer);
    curl_multi_setopt(multi, CURLMOPT_TIMERDATA, transport->timer);
    curl_multi_setopt(multi, CURLMOPT_MAXCONNECTS, (long)MAX_KEPT_CONNECTIONS);
    curl_multi_setopt(multi, CURLMOPT_MAX_HOST_CONNECTIONS, (long)USUAL_CONNECTIONS_PER_HOST);
    dg_arena_defer(arena, close_transport, transport);
    return transport;
}

struct event_base *dg_transport_loop(const dg_transport *transport)
{
    return event_get_base(transport->timer);
}

/* From the loop, so that no callback runs inside a caller. */
static void look_again(dg_transport *transport)
{
    if (transport->started < MAX_STARTED && !TAILQ_EMPTY(&transport->waiting))
        event_active(transport->admission, EV_TIMEOUT, 0);
}

dg_transfer *dg_transport_start(dg_transport *transport, const dg_transfer_order *order)
{
    dg_transfer *transfer = transport->spares.count
                                ? transport->spares.items[--transport->spares.count]
                                : dg_transfer_new(transport->sockets, transport->ca);
    dg_transfer_assign(transfer, order);
    bool is_next = transport->started < MAX_STARTED && TAILQ_EMPTY(&transport->waiting);
    if (!is_next || !start(transport, transfer)) {
        dg_transfer_enqueue(&transport->waiting, transfer);
        set_wide(transport, is_light(transport, order));
        look_again(transport);
    }
    return transfer;
}

void dg_transport_cancel(dg_transport *transport, dg_transfer *transfer)
{
    if (!dg_transfer_dequeue(&transport->waiting, transfer))
        stop(transport, transfer);
    dg_transfer_free(transfer);
    look_again(transport);
}
