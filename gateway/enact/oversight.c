#include "enact/oversight.h"

#include "base/clock.h"
#include "enact/ending.h"
#include "enact/history.h"
#include "enact/journal.h"
#include "enact/locks.h"
#include "enact/loop.h"
#include "enact/whereabouts.h"

void dg_take_verdict(dg_operation *operation, const dg_error *refusal)
{
    if (refusal) {
        operation->failure = *refusal;
        dg_stay(operation);
    } else {
        dg_loop_resume(operation);
    }
}

bool dg_may_have_run(const dg_operation *operation)
{
    const dg_request *request = operation->request;
    return request->intent == DG_CREATE && request->entity.kind->boots && operation->subject &&
           dg_is_resource(operation, operation->subject) && !operation->found_no_room;
}

static dg_handle entity_of(const dg_operation *operation)
{
    return (dg_handle){operation->request->entity.kind, operation->entity_id};
}

static bool is_still_wanted(const dg_operation *operation)
{
    dg_handle entity = entity_of(operation);
    return !operation->superseded && !operation->cancelled && !operation->abandoner &&
           !operation->deposed &&
           !dg_overlay_draft(operation->site->overlay, entity.kind, entity.id).deleting;
}

bool dg_is_to_move(const dg_operation *operation)
{
    return operation->choice.movable && operation->acknowledged && !operation->outcome &&
           dg_means_no_room(operation->failure.cause) && is_still_wanted(operation) &&
           !operation->suspect && !operation->strays.count && !operation->doubts.count &&
           !dg_may_have_run(operation);
}

void dg_conclude_or_move(dg_operation *operation)
{
    if (dg_is_to_move(operation) && !operation->remains.size)
        operation->site->engine->overseer->rehouse(operation);
    else
        dg_conclude(operation, NULL);
}

bool dg_can_move_to(const dg_operation *operation, const dg_site *site)
{
    return site->overlay == operation->site->overlay &&
           !dg_same(site->account->name, operation->site->account->name) &&
           !dg_strings_have(&operation->former_providers, site->account->name);
}

/* All that it knew of its provider is forgotten; what its client and the journal know is kept. */
static void begin_again(dg_operation *operation, dg_site *site, dg_strings templates)
{
    dg_operation old = *operation;
    dg_watch_cancel(&operation->watch);
    dg_arena_free(old.wave_arena);
    dg_arena_free(old.sight_arena);
    TAILQ_REMOVE(&old.site->operations, operation, peers);
    old.site->operation_count--;
    *operation = (dg_operation){.arena = old.arena,
                                .site = site,
                                .mapping = site->account->mapping,
                                .user = old.user,
                                .request = old.request,
                                .id = old.id,
                                .twin_key = old.twin_key,
                                .choice = {templates, true},
                                .former_providers = old.former_providers,
                                .deadline = dg_now() + site->engine->config->finish_within,
                                .alarm = old.alarm,
                                .clients = old.clients,
                                .overdue = true,
                                .acknowledged = true,
                                .holds_locks = true,
                                .ticket = old.ticket,
                                .paused = old.paused,
                                .accepted = true,
                                .durable = true,
                                .entity_id = old.entity_id,
                                .history = old.history,
                                .remains.arena = old.arena};
    DG_PUSH(old.arena, operation->former_providers, old.site->account->name);
    TAILQ_INSERT_TAIL(&site->operations, operation, peers);
    site->operation_count++;
    dg_engine_hold(site->engine, old.arena);
}

static void on_move_journalled(void *operation, const dg_error *error)
{
    (void)error; /* its next call waits for a commit that works */
    dg_loop_resume(operation);
}

bool dg_relocate(dg_operation *operation, dg_site *site, dg_strings templates)
{
    if (!is_still_wanted(operation))
        return false;
    dg_handle entity = entity_of(operation);
    dg_history_remark(operation, "moving to %s, since %s", site->account->name,
                      operation->failure.message);
    dg_note_move(operation->site, site, entity);
    begin_again(operation, site, templates);
    dg_want_lock(operation, entity.kind, entity.id, false);
    dg_journal(operation, on_move_journalled);
    return true;
}

void dg_stay(dg_operation *operation)
{
    if (operation->deposed)
        dg_let_go(operation);
    else
        dg_conclude(operation, NULL);
}
