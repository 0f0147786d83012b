#include "http/refusal.h"

#include "http/exchange.h"

#include <event2/http.h>
#include <stdlib.h>

_Static_assert(DG_HTTP_MAX_BODY_SIZE == 1 << 20 && DG_HTTP_MAX_HEADERS_SIZE == 64 << 10,
               "the causes below quote these limits");

static const char *cause_of(int status)
{
    switch (status) {
    case HTTP_BADREQUEST:
        return "the request line or a header is malformed, or they are larger than 64 KiB\n";
    case HTTP_ENTITYTOOLARGE:
        return "the body is larger than 1 MiB, or its chunks are malformed\n";
    case HTTP_EXPECTATIONFAILED:
        return "the only expectation supported is 100-continue\n";
    default:
        return NULL;
    }
}

void dg_reword_refusal(struct evbuffer *output, const char *server)
{
    char start[sizeof "HTTP/1.1 400"] = "";
    evbuffer_unfreeze(output, true);
    evbuffer_copyout(output, start, sizeof start - 1);
    int status = (int)strtol(start + strlen("HTTP/1.1"), NULL, 10);
    const char *cause = cause_of(status);
    if (cause) {
        evbuffer_drain(output, evbuffer_get_length(output));
        evbuffer_add_printf(output,
                            "HTTP/1.1 %d %s\r\nServer: %s\r\nContent-Type: " DG_PLAIN_TEXT "\r\n"
                            "X-Content-Type-Options: nosniff\r\nContent-Length: %zu\r\n"
                            "Connection: close\r\n\r\n%s",
                            status, dg_status_phrase(status), server, strlen(cause), cause);
    }
    evbuffer_freeze(output, true);
}
