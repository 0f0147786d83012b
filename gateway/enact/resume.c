#include "enact/resume.h"

#include "base/clock.h"
#include "enact/first_format.h"
#include "enact/flight.h"
#include "enact/locks.h"
#include "enact/notes.h"
#include "enact/repeat.h"
#include "enact/saved.h"
#include "enact/tenant.h"

#include <math.h>

/* Past its deadline by more, a row may be from a copy of the state, and the world has moved on. */
static const double LONGEST_NEGLECT = 3600;

static dg_site *cloud_for(const dg_engine *engine, const json_t *document)
{
    const char *identity = dg_json_string(json_object_get(document, "work"), "identity");
    DG_EACH (site, engine->sites)
        if (dg_same((*site)->account->key, dg_json_string(document, "account")) &&
            (!identity || dg_same((*site)->account->identity, identity)))
            return *site;
    return NULL;
}

dg_site *dg_site_for(const dg_engine *engine, const json_t *document)
{
    const char *tenant = dg_json_string(json_object_get(document, "work"), "tenant");
    dg_site *site = cloud_for(engine, document);
    return site && !dg_has_other_tenant(site, tenant) ? site : NULL;
}

const char *dg_why_stranded(const dg_engine *engine, const json_t *document)
{
    if (dg_site_for(engine, document))
        return NULL;
    return cloud_for(engine, document)
               ? "its provider now has another account's credentials; put the former ones back, "
                 "or abandon it"
               : "its account is not in the configuration, or is now another cloud";
}

static bool read_work(dg_operation *operation, json_t *document, dg_error *error)
{
    dg_request *request = DG_NEW(operation->arena, dg_request);
    dg_sheet sheet = {document, true, operation, operation->arena, error, NULL};
    dg_sheet work = dg_sheet_part(&sheet, "work");
    error->cause = DG_OK;
    operation->request = request;
    operation->user = dg_user_from_json(operation->arena, json_object_get(work.object, "user"));
    operation->unread = json_object_get(document, "graphs");
    if (!operation->user || !operation->unread)
        dg_sheet_refuse(&sheet, "work");
    dg_transcribe_summary(&sheet, request);
    dg_transcribe_work(&work, request);
    return !error->cause;
}

static void judge_age(dg_operation *operation, const dg_operation_row *row)
{
    double allowed = operation->site->engine->config->finish_within;
    if (operation->deadline == 0)
        operation->deadline = row->updated - dg_clock_offset() + allowed;
    double due = operation->aftermath.due;
    operation->suspect = operation->suspect || row->restored ||
                         dg_now() > (due != 0 ? due : operation->deadline) + LONGEST_NEGLECT;
    if (operation->suspect || dg_is_to_sleep(operation)) {
        operation->deadline = dg_now() + allowed;
        operation->still_since = 0;
    }
}

static void wake_from_sleep(dg_operation *operation)
{
    operation->held = NULL;
    operation->aftermath.due = 0;
    operation->holds_locks = false;
    if (operation->phase == DG_CLOSING)
        operation->phase = DG_UNDOING;
}

dg_operation *dg_resume(const dg_engine *engine, const dg_operation_row *row, dg_error *error)
{
    dg_arena *arena = dg_arena_new();
    json_t *document = dg_document_in(arena, row);
    dg_site *site = dg_site_for(engine, document);
    if (!site) {
        dg_arena_free(arena);
        dg_fail(error, DG_MISSING, "its account is not in the configuration");
        return NULL;
    }
    dg_operation *operation = dg_operation_new(arena, site, dg_copy(arena, row->id));
    if (!read_work(operation, document, error)) {
        dg_operation_free(operation);
        return NULL;
    }
    operation->accepted = operation->durable = operation->overdue = operation->waiting = true;
    judge_age(operation, row);
    if (dg_is_to_sleep(operation))
        wake_from_sleep(operation);
    else if (!operation->outcome || operation->holds_locks)
        dg_want_former_locks(operation);
    if (!operation->outcome) {
        dg_note_under_way(operation, true);
        dg_list_twin(operation);
    }
    dg_operation_wake(operation);
    return operation;
}

void dg_want_former_locks(dg_operation *operation)
{
    DG_EACH (lock, operation->former_locks)
        dg_want_lock(operation, lock->of.kind, lock->of.id, lock->shared);
    operation->former_locks.count = 0;
}

static bool read_graphs(dg_operation *operation, dg_error *error)
{
    operation->sight_arena = dg_arena_new();
    operation->wave_arena = dg_arena_new();
    dg_sheet graphs = {operation->unread, true, operation, operation->wave_arena, error, NULL};
    error->cause = DG_OK;
    dg_transcribe_graphs(&graphs);
    if (!error->cause && json_object_get(graphs.object, "incomplete"))
        dg_infer_missing_graphs(operation);
    DG_EACH (flight, operation->flights)
        if (flight->state != DG_LANDED && flight->deed >= operation->history.count)
            dg_sheet_refuse(&graphs, "deed");
    if (error->cause)
        return false;
    operation->unread = NULL;
    dg_wave_resume(operation);
    return true;
}

bool dg_take_catalog(dg_operation *operation, const dg_catalog *catalog, dg_error *error)
{
    operation->catalog = catalog;
    if (!operation->unread)
        operation->tenant = catalog->tenant;
    operation->terms = dg_terms_over(operation->arena, catalog->terms);
    return !operation->unread || read_graphs(operation, error);
}
