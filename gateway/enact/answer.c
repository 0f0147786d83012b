#include "enact/answer.h"

#include "base/log.h"
#include "enact/journal.h"
#include "enact/locks.h"
#include "enact/notes.h"

static void answer_clients(dg_operation *operation, const dg_error *error, const char *plan)
{
    bool traceless = operation->phase == DG_CLOSING && !operation->remains.size &&
                     !operation->superseded && !operation->acknowledged;
    dg_answer answer = {.error = error, .traceless = traceless, .plan = plan};
    answer.operation = operation->accepted ? operation->id : NULL;
    dg_view view;
    if (!error && !plan) {
        view = dg_own_view(operation);
        answer.view = &view;
        answer.entity = dg_view_find(&view, operation->request->entity.kind, operation->entity_id);
        answer.entity.id = operation->entity_id;
        if (answer.entity.node)
            dg_view_dress(&view, answer.entity);
    }
    size_t count = operation->clients.count;
    operation->clients.count = 0;
    for (size_t i = 0; i < count; i++)
        operation->clients.items[i].answer(operation->clients.items[i].context, &answer);
}

/* Even if the commit failed: an error would have the client ask again for what is under way. */
static void on_acknowledged(void *context, const dg_error *error)
{
    dg_operation *operation = context;
    if (error)
        dg_log("operation %s is not journalled: %s", operation->id, error->message);
    answer_clients(operation, NULL, NULL);
}

void dg_acknowledge_if_due(dg_operation *operation)
{
    if (!operation->overdue || !operation->accepted || !operation->clients.count ||
        operation->phase == DG_CLOSING)
        return;
    if (operation->failure.cause && !operation->acknowledged) {
        dg_error error;
        dg_fail(&error, operation->failure.cause, "%s; operation %s is still undoing its work",
                operation->failure.message, operation->id);
        answer_clients(operation, &error, NULL);
        return;
    }
    operation->acknowledged = true;
    dg_note_alias(operation);
    dg_journal(operation, on_acknowledged);
}

static void release(dg_operation *operation, const dg_error *error, const char *plan)
{
    dg_site *site = operation->site;
    TAILQ_REMOVE(&site->operations, operation, peers);
    site->operation_count--;
    answer_clients(operation, error, plan);
    dg_arena_free(operation->arena);
    dg_wake_unblocked(site);
}

static void on_concluded(void *context, const dg_error *error)
{
    dg_operation *operation = context;
    if (error)
        dg_log("operation %s is not journalled: %s", operation->id, error->message);
    /* What was done at the provider stays done, whatever the journal says. */
    release(operation,
            operation->failure.cause ? &operation->failure
            : operation->touched     ? NULL
                                     : error,
            NULL);
}

void dg_conclude(dg_operation *operation, const char *plan)
{
    dg_error *failure = &operation->failure;
    operation->phase = DG_CLOSING;
    if (operation->remains.size && !failure->cause)
        dg_fail(failure, DG_CONFLICT, "%s: the delete could not be finished",
                operation->site->account->name);
    if (operation->remains.size)
        dg_fail(failure, failure->cause, "%s; unsettled: %s", failure->message,
                dg_buffer_string(&operation->remains));
    if (!operation->accepted) {
        release(operation, failure->cause ? failure : NULL, plan);
        return;
    }
    if (failure->cause)
        dg_log("operation %s of %s failed: %s", operation->id, operation->user->name,
               failure->message);
    if (operation->touched && operation->request->entity.kind->listed_as)
        dg_catalogs_outdate(operation->site->catalogs, operation->site->account);
    dg_note_outcome(operation);
    dg_journal(operation, on_concluded);
}
