/* evhttp answers what it cannot parse by itself, with an HTML page that gives no cause. */
#ifndef DG_HTTP_REFUSAL_H
#define DG_HTTP_REFUSAL_H

#include <event2/buffer.h>

/* If `output` holds such an answer, replaces it with one line of text like any other error's. */
void dg_reword_refusal(struct evbuffer *output, const char *server);

#endif
