/* The listener over real sockets. Client and server share a thread: the client turns the loop. */
#include "http/listener.h"

#include "../scratch.h"
#include "base/clock.h"
#include "config/address.h"
#include "http/room.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <sys/resource.h>

#define HOST " HTTP/1.1\r\nHost: h\r\n"
#define LAST "Connection: close\r\n\r\n"

enum {
    LARGE = 16 * 1024 * 1024 /* more than the sockets' buffers hold */
};

static const double LONGEST_WAIT = 10;
static const dg_listener_config CONFIG = {.hosts = {(const char *[]){"h"}, 1, 1}};

static struct event_base *loop;
static dg_listener *listener;
static dg_exchange *held;

#define TURN_UNTIL(condition)                                                                      \
    for (double deadline = dg_now() + LONGEST_WAIT; !(condition); turn())                          \
    assert_true(dg_now() < deadline)

static void turn(void)
{
    event_base_loop(loop, EVLOOP_NONBLOCK);
    usleep(100);
}

static void turn_for(double seconds)
{
    double end = dg_now() + seconds;
    TURN_UNTIL(dg_now() > end);
}

static void handle(void *context, dg_exchange *exchange)
{
    (void)context;
    if (dg_same(exchange->path, "/hold")) {
        held = exchange;
        return;
    }
    if (dg_same(exchange->path, "/large"))
        dg_append_text(&exchange->reply_body, (dg_text){dg_alloc(exchange->arena, LARGE), LARGE});
    dg_appendf(&exchange->reply_body, "<%s %s%s %zu>", exchange->method, exchange->origin,
               exchange->path, exchange->body.size);
    dg_reply(exchange, dg_same(exchange->path, "/empty") ? 204 : 200);
}

static void close_listener(void *unused)
{
    (void)unused;
    dg_listener_free(listener);
    turn();
    event_base_free(loop);
}

static bool listen_on(const char *address)
{
    assert_true(signal(SIGPIPE, SIG_IGN) != SIG_ERR);
    loop = event_base_new();
    held = NULL;
    listener = dg_listen(loop, address, "Test/1", handle, NULL, &error);
    if (listener)
        dg_listener_apply(listener, dg_listener_prepare(arena, listener, &CONFIG, &error));
    dg_arena_defer(arena, close_listener, NULL);
    return listener;
}

static void start(void)
{
    assert_true(listen_on("127.0.0.1:0"));
}

static int dial(void)
{
    dg_address address;
    struct addrinfo *found = NULL;
    assert_true(dg_address_parse(dg_listener_address(listener), &address));
    assert_int_equal(getaddrinfo(address.host, address.port, NULL, &found), 0);
    int client = socket(found->ai_family, SOCK_STREAM, 0);
    assert_int_equal(connect(client, found->ai_addr, found->ai_addrlen), 0);
    freeaddrinfo(found);
    return client;
}

static bool send_some(int client, dg_text *rest)
{
    ssize_t size = send(client, rest->data, rest->size, MSG_DONTWAIT);
    assert_true(size >= 0 || errno == EAGAIN);
    if (size > 0)
        *rest = (dg_text){rest->data + size, rest->size - (size_t)size};
    return !rest->size;
}

static int say(int client, dg_text request)
{
    TURN_UNTIL(send_some(client, &request));
    return client;
}

static int ask(const char *request)
{
    return say(dial(), dg_text_of(request));
}

static bool receive_some(int client, dg_buffer *reply)
{
    char chunk[64 * 1024];
    ssize_t size = recv(client, chunk, sizeof chunk, MSG_DONTWAIT);
    assert_true(size >= 0 || errno == EAGAIN);
    if (size > 0)
        dg_append_text(reply, (dg_text){chunk, (size_t)size});
    return !size;
}

/* All that the server sends until it closes. */
static dg_buffer hear_bytes(int client)
{
    dg_buffer reply = {.arena = arena};
    TURN_UNTIL(receive_some(client, &reply));
    close(client);
    return reply;
}

static const char *hear(int client)
{
    dg_buffer reply = hear_bytes(client);
    return dg_buffer_string(&reply);
}

static bool is_silent(int client)
{
    return recv(client, &(char){0}, 1, MSG_DONTWAIT | MSG_PEEK) < 0 && errno == EAGAIN;
}

TEST(one_connection_carries_many_requests_and_methods)
{
    start();
    const char *replies =
        hear(ask("OPTIONS //a/b" HOST "\r\n"
                 "PATCH /b" HOST "Content-Length: 3\r\n\r\nabc"
                 "POST /c" HOST "Transfer-Encoding: chunked\r\n\r\n2\r\nab\r\n0\r\n\r\n"
                 "BREW /d" HOST "\r\n"
                 "GET /empty" HOST "\r\n"
                 "HEAD /e" HOST LAST));
    assert_contains(replies, "Server: Test/1\r\nX-Content-Type-Options: nosniff\r\n");
    assert_contains(replies, "<OPTIONS http://h/a/b 0>HTTP/1.1 200 OK");
    assert_contains(replies, "<PATCH http://h/b 3>");
    assert_contains(replies, "<POST http://h/c 2>");
    assert_contains(replies, "<UNKNOWN http://h/d 0>HTTP/1.1 204 No Content");
    assert_contains(strstr(replies, " 204 "), "Content-Length: 19\r\n");
    assert_null(strchr(strstr(replies, " 204 "), '<'));
}

TEST(ambiguous_requests_are_refused_and_end_the_connection)
{
    start();
    const char *heads[] = {
        "GET / HTTP/1.1\r\n",
        "GET / HTTP/1.0\r\nConnection: keep-alive\r\n",
        "GET /" HOST "Host: i\r\n",
        "GET / HTTP/1.1\r\nHost: h/\"x\r\n",
        "GET /%0A" HOST,
        "POST /" HOST "Content-Length: 0\r\nContent-Length: 5\r\n",
        "POST /" HOST "Content-Length : 5\r\n",
        "POST /" HOST "Content-Length: +0\r\n",
        "POST /" HOST "Transfer-Encoding: gzip\r\n",
        "POST /" HOST "Transfer-Encoding: chunked\r\nContent-Length: 5\r\n\r\n0\r\n",
        "HEAD /" HOST "Content-Length: 5\r\n",
    };
    for (size_t i = 0; i < DG_COUNT(heads); i++) {
        const char *reply = hear(ask(dg_format(arena, "%s\r\nGET /next" HOST LAST, heads[i])));
        assert_contains(reply, " 400 Bad Request\r\n");
        assert_null(strstr(reply, "/next"));
    }
    static const char CUT[] = "GET /" HOST "Category: a\0b\r\n\r\n";
    assert_contains(hear(say(dial(), (dg_text){CUT, sizeof CUT - 1})), "NUL byte");
}

static const char *post(size_t size)
{
    return hear(ask(
        dg_format(arena, "POST /" HOST "Content-Length: %zu\r\n" LAST "%*s", size, (int)size, "")));
}

TEST(sizes_are_limited_and_the_refusal_arrives)
{
    start();
    assert_contains(post(DG_HTTP_MAX_BODY_SIZE), " 1048576>");
    assert_contains(post(DG_HTTP_MAX_BODY_SIZE + 1), "\r\n\r\nthe body is larger than 1 MiB");
    assert_contains(post((size_t)4 * DG_HTTP_MAX_BODY_SIZE), "HTTP/1.1 413");
    assert_contains(hear(ask("POST /" HOST "Content-Length: 9999999999\r\n\r\n")), "HTTP/1.1 413");
    assert_contains(
        hear(ask("POST /" HOST "Expect: 100-continue\r\nContent-Length: 9999999\r\n\r\n")),
        "HTTP/1.1 413");
    assert_contains(hear(ask(dg_format(arena, "GET /" HOST "A: %s\r\n" LAST,
                                       repeated("a", DG_HTTP_MAX_HEADERS_SIZE)))),
                    "larger than 64 KiB\n");
    assert_contains(hear(ask("nonsense\r\n\r\n")), "400 Bad Request\r\nServer: Test/1\r\n");
}

static bool is_cut_off(int client, const char *more)
{
    return send(client, more, strlen(more), MSG_DONTWAIT) < 0 && errno != EAGAIN;
}

TEST(an_endless_chunk_line_is_cut_off)
{
    start();
    int client = ask("POST /" HOST "Transfer-Encoding: chunked\r\n\r\n");
    const char *digits = repeated("0", 4096);
    TURN_UNTIL(is_cut_off(client, digits));
    close(client);
}

TEST(the_deadline_is_for_the_request_and_not_the_reply)
{
    start();
    dg_listener_limit(listener, 8, 0.2);
    int patient = ask("GET /hold" HOST LAST);
    int idle = dial();
    int trickling = ask("GET /" HOST "A: ");
    TURN_UNTIL(!is_silent(say(trickling, dg_text_of("a"))));
    assert_contains(hear(trickling), "408 Request Timeout");
    assert_string_equal(hear(idle), "");
    turn_for(0.3);
    dg_reply(held, 201);
    assert_contains(hear(patient), "201 Created");
}

TEST(an_exchange_outlives_its_client)
{
    start();
    int client = ask("POST /hold" HOST "Content-Length: 2\r\n\r\nab");
    TURN_UNTIL(held);
    setsockopt(client, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
    close(client);
    turn_for(0.05);
    assert_false(dg_listener_idle(listener));
    assert_true(dg_text_is(held->body, "ab"));
    assert_string_equal(dg_exchange_header(held, "host"), "h");
    dg_reply(held, 200);
    TURN_UNTIL(dg_listener_idle(listener));
}

TEST(a_large_reply_outlasts_a_half_close_but_not_a_stall)
{
    start();
    int client = ask("GET /large" HOST "\r\n");
    shutdown(client, SHUT_WR);
    assert_true(hear_bytes(client).size > LARGE);

    dg_listener_limit(listener, 8, 1);
    client = ask("GET /large" HOST "\r\n");
    TURN_UNTIL(!dg_listener_idle(listener));
    TURN_UNTIL(dg_listener_idle(listener));
    close(client);
}

TEST(when_full_the_idlest_make_way_and_the_busy_stay)
{
    start();
    dg_listener_limit(listener, 3, 2 * LONGEST_WAIT);
    int busy = ask("GET /hold" HOST LAST);
    TURN_UNTIL(held);
    int idle = dial();
    int dripping = ask("GET /" HOST "A: ");
    int later[] = {dial(), dial()};
    assert_contains(hear(ask("GET /" HOST LAST)), "200 OK");
    assert_string_equal(hear(idle), "");
    assert_contains(hear(dripping), "503 Service Unavailable");
    close(later[0]);
    close(later[1]);

    dg_listener_limit(listener, 1, LONGEST_WAIT);
    int waiting = ask("GET /" HOST LAST);
    turn_for(0.3);
    assert_true(is_silent(waiting));
    dg_reply(held, 201);
    assert_contains(hear(busy), "201 Created");
    assert_contains(hear(waiting), "200 OK");
}

TEST(unfinished_requests_share_a_limited_memory)
{
    start();
    const char *unfinished = dg_format(arena, "POST /" HOST "Content-Length: %d\r\n" LAST "%*s",
                                       DG_HTTP_MAX_BODY_SIZE, DG_HTTP_MAX_BODY_SIZE - 1, "");
    int small = ask("GET /" HOST);
    int clients[DG_SHARED_SIZE / DG_HTTP_MAX_BODY_SIZE + 2];
    for (size_t i = 0; i < DG_COUNT(clients); i++) {
        clients[i] = ask(unfinished);
        turn();
    }
    assert_contains(hear(clients[0]), "no room for this request");
    assert_contains(hear(say(small, dg_text_of(LAST))), "200 OK");
    assert_contains(hear(say(clients[DG_COUNT(clients) - 1], dg_text_of(" "))), "200 OK");
    for (size_t i = 1; i + 1 < DG_COUNT(clients); i++)
        close(clients[i]);
}

TEST(running_out_of_descriptors_pauses_accepting)
{
    start();
    int client = ask("GET /" HOST LAST);
    struct rlimit usual;
    getrlimit(RLIMIT_NOFILE, &usual);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){(rlim_t)client, usual.rlim_max});
    event_base_loop(loop, EVLOOP_ONCE);
    setrlimit(RLIMIT_NOFILE, &usual);
    turn_for(0.05);
    assert_true(is_silent(client));
    assert_contains(hear(client), "200 OK");
}

TEST(draining_finishes_what_began_and_refuses_the_rest)
{
    start();
    int waiting = dial();
    int busy = ask("GET /hold" HOST "\r\n");
    TURN_UNTIL(held);
    dg_listener_drain(listener);
    assert_contains(hear(say(waiting, dg_text_of("GET /" HOST "\r\n"))), "503 Service Unavailable");
    assert_false(dg_listener_idle(listener));
    dg_reply_header(held, "Location", "/a\r\n Injected: 1");
    dg_reply(held, 200);
    const char *reply = hear(busy);
    assert_contains(reply, "200 OK");
    assert_null(strstr(reply, "Injected"));
    assert_true(dg_listener_idle(listener));
}

TEST(a_bad_or_taken_address_is_explained)
{
    start();
    assert_null(dg_listen(loop, dg_listener_address(listener), "", handle, NULL, &error));
    assert_contains(error.message, "Address already in use");
    assert_null(dg_listen(loop, "8787", "", handle, NULL, &error));
    assert_contains(error.message, "expected HOST:PORT");
}

TEST(beyond_loopback_something_must_terminate_tls)
{
    start();
    dg_listener *open = dg_listen(loop, "0.0.0.0:0", "", handle, NULL, &error); /* never accepts */
    assert_null(dg_listener_prepare(arena, open, &CONFIG, &error));
    assert_contains(error.message, "without TLS");
    assert_non_null(
        dg_listener_prepare(arena, open, &(dg_listener_config){.tls_by_proxy = true}, &error));
    dg_listener_free(open);
}

TEST(trailers_are_no_headers_and_replies_have_a_type)
{
    start();
    int client = ask("POST /hold" HOST "Transfer-Encoding: chunked\r\n" LAST
                     "1\r\na\r\n0\r\nX-Auth-Token: late\r\n\r\n");
    TURN_UNTIL(held);
    assert_null(dg_exchange_header(held, "X-Auth-Token"));
    dg_reply(held, 200);
    assert_contains(hear(client), "Content-Type: " DG_PLAIN_TEXT);
}

TEST(small_segments_are_not_held_back)
{
    start();
    int client = ask("GET /hold" HOST LAST), server = client + 1, on = 0;
    TURN_UNTIL(held);
    assert_int_equal(getsockopt(server, IPPROTO_TCP, TCP_NODELAY, &on, &(socklen_t){sizeof on}), 0);
    assert_true(on);
    dg_reply(held, 200);
    hear(client);
}

TEST(ipv6_is_served)
{
    if (!listen_on("[::1]:0")) {
        assert_int_equal(error.cause, DG_UNAVAILABLE);
        print_message("%s\n", error.message);
        skip();
    }
    assert_contains(hear(ask("GET / HTTP/1.1\r\nHost: [::1]:1\r\n" LAST)), "http://[::1]:1/");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(one_connection_carries_many_requests_and_methods),
        IN_SCRATCH(ambiguous_requests_are_refused_and_end_the_connection),
        IN_SCRATCH(sizes_are_limited_and_the_refusal_arrives),
        IN_SCRATCH(an_endless_chunk_line_is_cut_off),
        IN_SCRATCH(the_deadline_is_for_the_request_and_not_the_reply),
        IN_SCRATCH(an_exchange_outlives_its_client),
        IN_SCRATCH(a_large_reply_outlasts_a_half_close_but_not_a_stall),
        IN_SCRATCH(when_full_the_idlest_make_way_and_the_busy_stay),
        IN_SCRATCH(unfinished_requests_share_a_limited_memory),
        IN_SCRATCH(running_out_of_descriptors_pauses_accepting),
        IN_SCRATCH(draining_finishes_what_began_and_refuses_the_rest),
        IN_SCRATCH(a_bad_or_taken_address_is_explained),
        IN_SCRATCH(beyond_loopback_something_must_terminate_tls),
        IN_SCRATCH(trailers_are_no_headers_and_replies_have_a_type),
        IN_SCRATCH(small_segments_are_not_held_back),
        IN_SCRATCH(ipv6_is_served),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
