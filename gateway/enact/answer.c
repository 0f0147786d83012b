#include "enact/answer.h"

#include "base/clock.h"
#include "enact/journal.h"
#include "enact/notes.h"
#include "enact/oversight.h"
#include "enact/repeat.h"

static const double PAUSE_AFTER_FAILED_COMMIT = 0.5;

bool dg_left_no_trace(const dg_operation *operation)
{
    return operation->phase == DG_CLOSING && !operation->remains.size && !operation->superseded &&
           !operation->acknowledged && !operation->cancelled && !operation->abandoner &&
           !operation->deposed && !operation->doubts.count && operation->aftermath.watch_until == 0;
}

void dg_answer_clients(dg_operation *operation, const dg_error *error, const char *plan)
{
    size_t count = operation->clients.count;
    dg_answer answer = {.error = error,
                        .traceless = dg_left_no_trace(operation) && !dg_may_have_run(operation),
                        .plan = plan,
                        .operation = operation->accepted ? operation->id : NULL};
    dg_view view;
    if (count && !error && !plan) {
        view = dg_own_view(operation);
        dg_answer_with_entity(&answer, &view, operation->request->entity.kind,
                              operation->entity_id);
    }
    operation->clients.count = 0;
    for (size_t i = 0; i < count; i++)
        operation->clients.items[i].answer(operation->clients.items[i].context, &answer);
}

void dg_put_off_clients(dg_operation *operation)
{
    dg_error error;
    dg_fail(&error, DG_UNAVAILABLE, "this gateway cannot go on with operation %s, which stays open",
            operation->id);
    dg_answer_clients(operation, &error, NULL);
}

void dg_answer_with_entity(dg_answer *answer, const dg_view *view, const dg_category *kind,
                           const char *id)
{
    answer->view = view;
    answer->entity = dg_view_find(view, kind, id);
    answer->entity.id = id;
}

static void try_again(void *operation)
{
    dg_acknowledge_if_due(operation);
}

/* A promise waits until it is durable: an error would have the client ask again for what is under
 * way. */
static void on_acknowledged(void *context, const dg_error *error)
{
    dg_operation *operation = context;
    dg_error failure;
    operation->answering = false;
    if (error) {
        dg_after_delay(operation->arena, operation->site->engine->loop, PAUSE_AFTER_FAILED_COMMIT,
                       try_again, operation);
    } else if (operation->acknowledged) {
        if (operation->sight) /* otherwise it has just moved, and answers after its next look */
            dg_answer_clients(operation, NULL, NULL);
    } else if (operation->failure.cause && !operation->leaving) {
        dg_fail(&failure, operation->failure.cause, "%s; operation %s is still undoing its work",
                operation->failure.message, operation->id);
        dg_answer_clients(operation, &failure, NULL);
    }
}

void dg_acknowledge_if_due(dg_operation *operation)
{
    bool is_awaited = operation->clients.count || (operation->awaited && operation->claim);
    if (!is_awaited || !operation->overdue || !operation->durable || !operation->sight ||
        operation->answering || operation->leaving || operation->deposed)
        return;
    if (!operation->failure.cause) {
        operation->acknowledged = true;
        dg_note_alias(operation);
    }
    operation->answering = true;
    dg_resolve_claim(operation);
    dg_journal(operation, on_acknowledged);
}
