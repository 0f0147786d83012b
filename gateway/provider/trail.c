#include "provider/trail.h"

#include <event2/util.h>
#include <inttypes.h>
#include <sys/queue.h>

enum {
    NAME_SIZE = 16,
    MOST_NAMES = 64
};

typedef struct visitor {
    LIST_ENTRY(visitor) link;
    dg_strings names;
} visitor;

/* Newest first, so that the request that causes a call is the last to be left out of its trail. */
static LIST_HEAD(, visitor) visitors = LIST_HEAD_INITIALIZER(visitors);

static const char *own_name(dg_arena *arena)
{
    static uint64_t number;
    if (!number)
        evutil_secure_rng_get_bytes(&number, sizeof number);
    return dg_format(arena, "%0*" PRIx64, NAME_SIZE, number);
}

static bool read_names(dg_arena *arena, const char *trail, dg_strings *names, dg_error *error)
{
    while (*(trail += strspn(trail, ", "))) {
        if (strspn(trail, "0123456789abcdef") != NAME_SIZE || names->count == MOST_NAMES)
            return dg_fail(error, DG_INVALID, "%s takes up to %d names of %d hexadecimal digits",
                           DG_TRAIL_HEADER, MOST_NAMES, NAME_SIZE);
        DG_PUSH(arena, *names, dg_copy_text(arena, (dg_text){trail, NAME_SIZE}));
        trail += NAME_SIZE;
    }
    return true;
}

static void leave(void *object)
{
    LIST_REMOVE((visitor *)object, link);
}

bool dg_trail_join(dg_arena *arena, const char *trail, dg_error *error)
{
    visitor *self = DG_NEW(arena, visitor);
    if (!read_names(arena, trail, &self->names, error))
        return false;
    if (dg_strings_have(&self->names, own_name(arena)))
        return dg_fail(error, DG_INVALID,
                       "a gateway is its own provider, directly or through others: "
                       "this request has been here before");
    LIST_INSERT_HEAD(&visitors, self, link);
    dg_arena_defer(arena, leave, self);
    return true;
}

const char *dg_trail_line(dg_arena *arena)
{
    dg_strings names = {0};
    DG_PUSH(arena, names, own_name(arena));
    for (const visitor *each = LIST_FIRST(&visitors); each; each = LIST_NEXT(each, link))
        DG_EACH (name, each->names)
            if (names.count < MOST_NAMES && !dg_strings_have(&names, *name))
                DG_PUSH(arena, names, *name);
    dg_buffer line = {.arena = arena};
    DG_EACH (name, names)
        dg_appendf(&line, "%s%s", line.size ? ", " : DG_TRAIL_HEADER ": ", *name);
    return dg_buffer_string(&line);
}
