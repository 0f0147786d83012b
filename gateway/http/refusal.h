/* Refusals of what never becomes a request. Each is one line of text, like any other error, and is
 * the connection's last word. `server` is the Server header. */
#ifndef DG_HTTP_REFUSAL_H
#define DG_HTTP_REFUSAL_H

#include <event2/bufferevent.h>

typedef struct {
    int status;
    const char *cause;
} dg_refusal;

void dg_refuse_stream(struct bufferevent *stream, const char *server, dg_refusal refusal);

/* evhttp answers what it cannot parse by itself, with an HTML page that gives no cause. If the
 * stream's output holds such an answer, this replaces it. */
void dg_reword_refusal(struct bufferevent *stream, const char *server);

#endif
