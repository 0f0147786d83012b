#include "enact/ending.h"

#include "base/log.h"
#include "config/audit.h"
#include "enact/aftermath.h"
#include "enact/answer.h"
#include "enact/history.h"
#include "enact/liens.h"
#include "enact/locks.h"
#include "enact/notes.h"
#include "enact/oversight.h"
#include "enact/repeat.h"
#include "enact/saved.h"
#include "enact/steward.h"

static const char UNSETTLED[] = "; unsettled: ";

static void release(dg_operation *operation, const dg_error *error, const char *plan)
{
    dg_log_flush();
    dg_answer_clients(operation, error, plan);
    if (operation->deposed) {
        dg_operation_free(operation);
        return;
    }
    dg_release_locks(operation);
    dg_steward_see_off(operation);
}

/* The store keeps trying; and what was done at the provider stays done, whatever it says. */
static void on_last_commit(void *context, const dg_error *error)
{
    dg_operation *operation = context;
    dg_arena_warm(operation->arena);
    if (operation->failure.cause)
        release(operation, &operation->failure, NULL);
    else
        release(operation, operation->touched ? NULL : error, NULL);
}

static void leave(dg_operation *operation)
{
    operation->leaving = true;
    if (!dg_is_to_sleep(operation))
        dg_lift_liens(operation);
    dg_journal(operation, on_last_commit);
}

/* The line is written before the outcome is committed, and before any answer. */
static void audit(const dg_operation *operation)
{
    const dg_request *request = operation->request;
    const char *id =
        operation->entity_id || request->intent == DG_CREATE ? operation->entity_id : request->id;
    bool failed = operation->failure.cause;
    dg_audit_change_soon(
        operation->user,
        request->action ? request->action->rendered.term : DG_INTENT_NAMES[request->intent],
        dg_concat(operation->arena, request->entity.kind->rendered.location, id ? id : "", ""),
        dg_concat(operation->arena, operation->outcome, failed ? ": " : "",
                  failed ? operation->failure.message : ""));
}

static void report(const dg_operation *operation)
{
    const dg_overseer *overseer = operation->site->engine->overseer;
    audit(operation);
    if (overseer)
        overseer->settle(operation);
}

static const char *outcome_of(const dg_operation *operation, bool unsettled)
{
    if (operation->overtaken || (operation->cancelled && operation->failure.cause))
        return "cancelled";
    if (!operation->failure.cause)
        return "done";
    return operation->acknowledged || unsettled ? "failed" : "undone";
}

static void outdate_catalog(const dg_operation *operation)
{
    if (operation->request->entity.kind->listed_as)
        dg_catalogs_outdate(operation->site->catalogs, operation->site->account);
}

static void settle(dg_operation *operation)
{
    dg_error *failure = &operation->failure;
    dg_history_remark(operation, "settled");
    if (!failure->cause || dg_lien_is_lost(operation, operation->subject, DG_GONE))
        return;
    const char *former_message = dg_copy(operation->arena, failure->message);
    char *remainder = strstr(failure->message, UNSETTLED);
    if (remainder)
        *remainder = '\0';
    dg_note_settled(operation, former_message);
    if (operation->request->intent == DG_DELETE && !dg_subject_is_shown(operation))
        failure->cause = DG_OK;
    operation->outcome = outcome_of(operation, false);
}

static void end_round(dg_operation *operation)
{
    bool was_unsettled = operation->aftermath.unsettled;
    if (operation->tried.count)
        outdate_catalog(operation);
    dg_aftermath_schedule(operation);
    if (was_unsettled && !operation->aftermath.unsettled)
        settle(operation);
    leave(operation);
}

static void complete_failure(dg_operation *operation)
{
    dg_error *failure = &operation->failure;
    if (failure->cause && operation->doubts.count)
        dg_fail(failure, failure->cause, "%s; a call that was given up may yet take effect",
                failure->message);
    if (!operation->remains.size)
        return;
    if (!failure->cause)
        dg_fail(failure, DG_CONFLICT, "%s: the delete could not be finished",
                operation->site->account->name);
    dg_fail(failure, failure->cause, "%s%s%s", failure->message, UNSETTLED,
            dg_buffer_string(&operation->remains));
}

void dg_conclude(dg_operation *operation, const char *plan)
{
    const dg_error *failure = operation->failure.cause ? &operation->failure : NULL;
    operation->phase = DG_CLOSING;
    if (operation->outcome) {
        end_round(operation);
        return;
    }
    complete_failure(operation);
    operation->outcome =
        operation->accepted ? outcome_of(operation, operation->remains.size) : "refused";
    if (!operation->dry_run)
        report(operation);
    dg_resolve_claim(operation);
    if (!operation->accepted) {
        release(operation, failure, plan);
        return;
    }
    if (operation->failure.cause)
        dg_log_line(DG_WARNING, "operation", operation->user->request,
                    "operation %s of %s failed: %s", operation->id, operation->user->name,
                    operation->failure.message);
    if (operation->touched)
        outdate_catalog(operation);
    dg_note_outcome(operation);
    dg_aftermath_schedule(operation);
    leave(operation);
}

void dg_doze(dg_operation *operation)
{
    dg_put_off_clients(operation);
    dg_aftermath_postpone(operation);
    leave(operation);
}

void dg_hold(dg_operation *operation, const char *reason)
{
    dg_put_off_clients(operation);
    operation->held = dg_copy(operation->arena, reason);
    dg_log_line(DG_WARNING, "operation", operation->user->request,
                "operation %s is held for an administrator: %s", operation->id, reason);
    if (operation->request->intent == DG_DELETE && !operation->outcome)
        dg_note_under_way(operation, false);
    leave(operation);
}

void dg_abandon(dg_operation *operation)
{
    dg_error *failure = &operation->failure;
    bool had_outcome = operation->outcome;
    dg_history_remark(operation, "abandoned by %s", operation->abandoner);
    operation->phase = DG_CLOSING;
    operation->outcome = "abandoned";
    if (!had_outcome) {
        dg_fail(failure, DG_CONFLICT, "%s%soperation %s was abandoned half-way",
                failure->cause ? failure->message : "", failure->cause ? "; " : "", operation->id);
        report(operation);
        dg_note_abandoned(operation);
        dg_resolve_claim(operation);
    }
    leave(operation);
}

void dg_let_go(dg_operation *operation)
{
    operation->leaving = true;
    dg_store_commit(dg_store_of(operation), on_last_commit, operation);
}
