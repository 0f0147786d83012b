#include "http/refusal.h"

#include "http/exchange.h"
#include "http/stream.h"

#include <event2/buffer.h>
#include <event2/http.h>
#include <stdlib.h>

_Static_assert(DG_HTTP_MAX_BODY_SIZE == 1 << 20 && DG_HTTP_MAX_HEADERS_SIZE == 64 << 10,
               "the causes below quote these limits");

static const char *cause_of(int status)
{
    switch (status) {
    case HTTP_BADREQUEST:
        return "the request line or a header is malformed, or they are larger than 64 KiB";
    case HTTP_ENTITYTOOLARGE:
        return "the body is larger than 1 MiB, or its chunks are malformed";
    case HTTP_EXPECTATIONFAILED:
        return "the only expectation supported is 100-continue";
    default:
        return NULL;
    }
}

static void answer(struct bufferevent *stream, const char *server, dg_refusal refusal,
                   void (*send_reply)(struct bufferevent *, const char *))
{
    dg_arena *arena = dg_arena_new();
    send_reply(stream,
               dg_format(arena,
                         "HTTP/1.1 %d %s\r\nServer: %s\r\nContent-Type: " DG_PLAIN_TEXT "\r\n"
                         "X-Content-Type-Options: nosniff\r\nContent-Length: %zu\r\n"
                         "Connection: close\r\n\r\n%s\n",
                         refusal.status, dg_status_phrase(refusal.status), server,
                         strlen(refusal.cause) + 1, refusal.cause));
    dg_arena_free(arena);
}

void dg_refuse_stream(struct bufferevent *stream, const char *server, dg_refusal refusal)
{
    if (!evbuffer_get_length(bufferevent_get_output(stream)))
        answer(stream, server, refusal, dg_stream_blurt);
}

void dg_reword_refusal(struct bufferevent *stream, const char *server)
{
    char start[sizeof "HTTP/1.1 400"] = "";
    struct evbuffer_iovec first;
    if (evbuffer_peek(bufferevent_get_output(stream), -1, NULL, &first, 1) < 1 ||
        first.iov_len < sizeof start)
        return;
    memcpy(start, first.iov_base, sizeof start - 1);
    int status = (int)strtol(start + strlen("HTTP/1.1"), NULL, 10);
    if (cause_of(status))
        answer(stream, server, (dg_refusal){status, cause_of(status)}, dg_stream_replace_output);
}
