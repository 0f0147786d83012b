#include "enact/loop.h"

#include "base/clock.h"
#include "base/log.h"
#include "enact/answer.h"
#include "enact/ending.h"
#include "enact/expect.h"
#include "enact/first_format.h"
#include "enact/flight.h"
#include "enact/footprint.h"
#include "enact/history.h"
#include "enact/landing.h"
#include "enact/locks.h"
#include "enact/made.h"
#include "enact/notes.h"
#include "enact/pursuit.h"
#include "enact/resume.h"
#include "enact/tenant.h"
#include "enact/undo.h"
#include "enact/waiting.h"
#include "provider/observe.h"

/* The operation that overtakes it is after the same state, so nothing is undone or watched for. */
static void give_way(dg_operation *operation)
{
    dg_wave_abandon(operation);
    operation->doubts.count = 0;
    dg_history_remark(operation, "overtaken by a forced form of the same action");
    dg_conclude(operation, NULL);
}

static void advance(dg_operation *operation)
{
    dg_find_subject(operation);
    dg_note_absences(operation);
    bool wave_out = dg_wave_review(operation);
    dg_adopt_strays(operation);
    dg_resolve_doubts(operation);
    dg_note_identity(operation);
    if (operation->superseded && !operation->failure.cause && !operation->outcome)
        dg_fail(&operation->failure, DG_CONFLICT, "%s was deleted meanwhile", operation->entity_id);
    dg_acknowledge_if_due(operation);
    if (operation->overtaken && !operation->failure.cause && !operation->outcome)
        give_way(operation);
    else if (wave_out)
        dg_wait_for_wave(operation);
    else if (dg_has_just_failed(operation))
        dg_retreat(operation);
    else if (operation->phase == DG_AIMING ? dg_looked_too_soon(operation)
                                           : dg_misses_expected(operation))
        dg_back_off(operation);
    else
        dg_pursue(operation);
}

/* Each awakening is on the newest configuration, which may have the credentials that work. */
static bool dozes_if_unreachable(const dg_operation *operation)
{
    const dg_engine *engine = operation->site->engine;
    return !operation->sight && (operation->outcome || engine != engine->core->current);
}

static void on_unreachable(dg_operation *operation, const dg_error *error)
{
    if (!operation->touched && !operation->acknowledged &&
        (operation->sight || !operation->accepted)) {
        dg_give_up(operation, error);
        return;
    }
    dg_history_remark(operation, "%s", error->message);
    if (dozes_if_unreachable(operation)) {
        dg_doze(operation);
        return;
    }
    operation->stalled = true;
    dg_back_off(operation);
}

static void on_observed(void *context, const dg_error *error)
{
    dg_operation *operation = context;
    dg_operation_warm(operation);
    dg_error failure;
    if (error)
        failure = *error;
    dg_arena_free(error ? operation->next_arena : operation->sight_arena);
    if (!error) {
        operation->sight_arena = operation->next_arena;
        operation->sight = operation->next_sight;
    }
    if (dg_is_interrupted(operation))
        dg_loop_resume(operation);
    else if (error)
        on_unreachable(operation, &failure);
    else
        advance(operation);
}

/* Another's trouble may fail a shared call. So only a look that would soon be tried again shares
 * one, and that next try does not. */
static bool may_share_calls(const dg_operation *operation)
{
    return operation->touched && !operation->setbacks && !dozes_if_unreachable(operation);
}

static void look(dg_operation *operation)
{
    const dg_account *account = operation->site->account;
    if (operation->phase == DG_AIMING)
        dg_footprint_add_request(operation);
    dg_error error;
    if (dg_awaits_ticket(operation)) {
        if (operation->accepted || dg_store_is_writable(dg_store_of(operation), &error))
            dg_wait_for(operation, DG_RECHECK_INTERVAL);
        else
            dg_give_up(operation, &error);
        return;
    }
    operation->looked_while_blocked = dg_is_blocked(operation);
    operation->queries_seen = operation->footprint.count;
    operation->next_arena = dg_arena_new();
    operation->next_sight =
        dg_graph_new(operation->next_arena, operation->terms, operation->catalog->graph);
    dg_observe_through(may_share_calls(operation) ? account->carpool : NULL,
                       &(dg_observation){account, operation->next_arena, operation->next_sight,
                                         account->mapping->up, on_observed, operation,
                                         .user = operation->user},
                       &operation->footprint);
}

/* It was resumed before its site knew its tenant. The steward will not rouse it there again. */
static void await_own_tenant(dg_operation *operation, const dg_catalog *catalog)
{
    dg_log_line(DG_WARNING, "operation", operation->user->request,
                "operation %s waits: it began in the account %s, and the credentials of %s are "
                "now those of %s",
                operation->id, operation->tenant, operation->site->account->name, catalog->tenant);
    dg_doze(operation);
}

static void on_catalog(void *context, const dg_catalog *catalog, const dg_error *error)
{
    dg_operation *operation = context;
    dg_error unreadable;
    if (dg_is_interrupted(operation))
        dg_loop_resume(operation);
    else if (error)
        on_unreachable(operation, error);
    else if (dg_has_other_tenant(operation->site, operation->tenant))
        await_own_tenant(operation, catalog);
    else if (dg_take_catalog(operation, catalog, &unreadable))
        look(operation);
    else
        dg_hold(operation, unreadable.message);
}

static bool is_kept_still(const dg_operation *operation)
{
    return operation->paused || (operation->still_since != 0 && !dg_has_just_failed(operation) &&
                                 dg_is_frozen(operation));
}

void dg_loop_resume(dg_operation *operation)
{
    const dg_site *site = operation->site;
    operation->waiting = operation->stalled = false;
    dg_watch_cancel(&operation->watch);
    if (operation->still_since != 0 && !is_kept_still(operation)) {
        operation->deadline += dg_now() - operation->still_since;
        operation->still_since = 0;
    }
    if (operation->deposed)
        dg_let_go(operation);
    else if (operation->abandoner)
        dg_abandon(operation);
    else if (is_kept_still(operation))
        dg_stand_still(operation);
    else if (!operation->catalog)
        dg_catalogs_get(site->catalogs, site->account, operation->arena, on_catalog, operation);
    else if (dg_is_out_of_time(operation))
        dg_time_out(operation);
    else
        look(operation);
}
