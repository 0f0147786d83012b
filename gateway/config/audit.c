#include "config/audit.h"

#include "base/log.h"

enum {
    LONGEST_VALUE = 440 /* four of them and an address fit a line of the log */
};

static const char *escaped(dg_arena *arena, const char *text)
{
    dg_buffer value = {.arena = arena};
    for (; text && *text && value.size < LONGEST_VALUE; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte < ' ' || byte > '~' || strchr("\"\\%", byte))
            dg_appendf(&value, "%%%02X", byte);
        else
            dg_append_text(&value, (dg_text){text, 1});
    }
    dg_append(&value, text && *text ? "..." : "");
    return dg_buffer_string(&value);
}

void dg_audit_change(const dg_user *user, const char *action, const char *target,
                     const char *outcome)
{
    dg_arena *arena = dg_arena_new();
    dg_log("audit user=\"%s\" action=\"%s\" target=\"%s\" outcome=\"%s\" from=\"%s\"",
           escaped(arena, user->name), escaped(arena, action), escaped(arena, target),
           escaped(arena, outcome), escaped(arena, user->address));
    dg_arena_free(arena);
}
