/* Reading and writing messages in tests. */
#ifndef DG_TESTS_MESSAGES_H
#define DG_TESTS_MESSAGES_H

#include "occi/rendering.h"

#include "../scratch.h"

#define ORIGIN "http://gateway.test"

static inline const dg_hub *the_hub(void)
{
    static const dg_hub *hub;
    static dg_arena *lasting;
    if (!hub) {
        lasting = dg_arena_new();
        hub = dg_hub_read(lasting, &error);
    }
    assert_non_null(hub);
    return hub;
}

static inline bool try_body(const char *type, const char *body, dg_occi_message *message)
{
    dg_pairs headers = {&(dg_pair){"Content-Type", type}, 1, 1};
    return dg_occi_read(arena, &headers, dg_text_of(body), message, &error);
}

static inline dg_occi_message read_body(const char *type, const char *body)
{
    dg_occi_message message = {0};
    if (!try_body(type, body, &message))
        fail_msg("%s", error.message);
    return message;
}

/* The body. */
static inline const char *written(dg_occi_message message, dg_rendering rendering,
                                  dg_pairs *headers)
{
    dg_buffer *body = DG_NEW(arena, dg_buffer);
    body->arena = arena;
    dg_occi_write(&message, (dg_occi_style){rendering, the_hub(), ORIGIN}, headers, body);
    return dg_buffer_string(body);
}

static inline const char *as_lines(dg_occi_message message)
{
    return written(message, DG_TEXT_PLAIN, &(dg_pairs){0});
}

#endif
