#include "enact/history.h"

#include "base/clock.h"
#include "enact/narrate.h"

#include <stdio.h>

enum {
    KEPT_AT_EACH_END = 50,
    MOST_LINES = 150 /* for remarks, which may go on when no plan is made that would trim them */
};

unsigned dg_history_add_step(dg_operation *operation, const dg_step *step)
{
    dg_world world = dg_world_of(operation, operation->arena);
    dg_buffer text = {.arena = operation->arena};
    (step->action->call ? dg_write_call : dg_write_awaited)(&text, &world, step);
    DG_PUSH(operation->arena, operation->history,
            {.action = step->action->name,
             .text = dg_buffer_string(&text),
             .is_call = step->action->call,
             .state = step->action->call ? "sending" : "waiting",
             .at = dg_now()});
    return (unsigned)operation->history.count - 1;
}

void dg_history_update(const dg_flight *flight, const char *state, const dg_error *error)
{
    const dg_operation *operation = flight->operation;
    dg_deed *deed = &operation->history.items[flight->deed];
    deed->state = state;
    deed->took = deed->at != 0 ? dg_now() - deed->at : 0;
    if (error)
        deed->error = dg_copy(operation->arena, error->message);
}

void dg_history_remark(dg_operation *operation, const char *format, ...)
{
    char text[2 * DG_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    size_t count = operation->history.count;
    if (count < MOST_LINES && (!count || !dg_same(operation->history.items[count - 1].text, text)))
        DG_PUSH(operation->arena, operation->history,
                {.text = dg_copy(operation->arena, text), .at = dg_now()});
}

void dg_history_trim(dg_operation *operation)
{
    size_t longest = 2 * KEPT_AT_EACH_END + 1;
    if (operation->history.count <= longest)
        return;
    dg_deed *gap = &operation->history.items[KEPT_AT_EACH_END];
    *gap = (dg_deed){.text = "some lines are left out here", .at = gap->at};
    memmove(gap + 1, gap + 1 + operation->history.count - longest, KEPT_AT_EACH_END * sizeof *gap);
    operation->history.count = longest;
}
