/* /dragoman/operations: the journal, and what an administrator may tell an operation. */
#include "front/api.h"

#include "broker/office.h"
#include "config/audit.h"
#include "enact/discretion.h"
#include "enact/resume.h"
#include "enact/steward.h"
#include "front/operation_views.h"

#include <stdlib.h>

enum {
    USUAL_PAGE_SIZE = 100,
    LARGEST_PAGE_SIZE = 1000
};

typedef struct {
    dg_api_call *call;
    dg_operation_filter filter;
    size_t page_size;
    json_t *reply; /* the page so far, or what is said once an order is durable */
} inquiry;

static const dg_site *site_of(const dg_engine *engine, const json_t *document)
{
    return dg_site_keyed(engine, dg_json_string(document, "account"));
}

static bool has_provider_or_all(const dg_api_call *call, const char *provider)
{
    const dg_strings *own = &call->user->providers;
    DG_EACH (configured, call->engine->config->providers)
        if (dg_same(configured->name, provider))
            return dg_strings_have(own, provider);
    DG_EACH (name, call->engine->config->shared_providers)
        if (!dg_strings_have(own, *name))
            return false;
    return true;
}

/* What has lost its account is for administrators, who must be able to abandon it. Of a user's own
 * account they see no more than that takes. */
static bool may_see(const dg_api_call *call, const dg_operation_row *row, const json_t *document)
{
    const dg_site *site = site_of(call->engine, document);
    bool is_admin = call->user->role == DG_ROLE_ADMIN;
    if (site)
        return dg_user_uses(call->user, site->account->config) &&
               (is_admin || dg_same(row->user, call->user->name));
    bool was_shared = dg_same(dg_json_string(document, "account"), row->provider);
    return is_admin && has_provider_or_all(call, row->provider) &&
           (was_shared || dg_is_open(document));
}

/* No administrator sees into a user's own account, so there the user is one. False after replying.
 */
static bool needs_authority(const dg_api_call *call, const json_t *document)
{
    const dg_site *site = site_of(call->engine, document);
    return (site && site->account->config->user && call->user->role != DG_ROLE_READ) ||
           dg_api_needs_admin(call);
}

static void conceal(const dg_api_call *call, const dg_site *site, json_t *object, const char *name)
{
    json_t *text = json_object_get(object, name);
    if (json_is_string(text))
        json_string_set(text, dg_conceal_others(site, call->user, json_string_value(text),
                                                call->exchange->arena));
}

/* The row's document as the caller may see it; NULL if not at all. */
static json_t *document_for(const dg_api_call *call, const dg_operation_row *row, dg_arena *arena)
{
    json_t *document = dg_document_in(arena, row);
    if (!may_see(call, row, document))
        return NULL;
    if (call->user->role == DG_ROLE_ADMIN)
        return document;
    const dg_site *site = site_of(call->engine, document);
    const json_t *history = json_object_get(document, "history");
    conceal(call, site, document, "failure");
    conceal(call, site, document, "unsettled");
    for (size_t i = 0; call->path.count && i < json_array_size(history); i++) {
        conceal(call, site, json_array_get(history, i), "text");
        conceal(call, site, json_array_get(history, i), "error");
    }
    return document;
}

static void reply_page(const inquiry *self, const char *next)
{
    dg_api_reply(self->call, 200,
                 json_pack("{sO ss* sb}", "operations", self->reply, "next", next,
                           "recovery_paused", self->call->engine->core->steward->paused));
}

/* Reads on until the page is full, so that its cursor is an operation that the caller may see. */
static void on_rows(void *context, const dg_operation_rows *rows, const dg_error *error)
{
    inquiry *self = context;
    const dg_api_call *call = self->call;
    if (error) {
        dg_reply_error(call->exchange, error);
        return;
    }
    DG_EACH (row, *rows) {
        dg_arena *scratch = dg_arena_new();
        json_t *document = document_for(call, row, scratch);
        if (document)
            json_array_append_new(self->reply, dg_operation_in_brief(call->engine, row, document));
        dg_arena_free(scratch);
        if (json_array_size(self->reply) == self->page_size) {
            reply_page(self, row->id);
            return;
        }
    }
    if (rows->count < self->filter.limit) {
        reply_page(self, NULL);
        return;
    }
    self->filter.before = dg_copy(call->exchange->arena, rows->items[rows->count - 1].id);
    self->filter.limit = LARGEST_PAGE_SIZE;
    dg_store_find_operations(call->engine->store, &self->filter, on_rows, self);
}

static bool read_parameter(dg_operation_filter *filter, const dg_pair *parameter)
{
    const struct {
        const char *name, **value;
    } texts[] = {{"status", &filter->status},
                 {"provider", &filter->provider},
                 {"user", &filter->user},
                 {"before", &filter->before}};
    for (size_t i = 0; i < DG_COUNT(texts); i++)
        if (dg_same(parameter->name, texts[i].name)) {
            *texts[i].value = parameter->value;
            return dg_is_text(dg_text_of(parameter->value));
        }
    if (dg_same(parameter->name, "open"))
        return (filter->open = !*parameter->value || dg_same(parameter->value, "true"));
    char *end;
    filter->limit = strtoul(parameter->value, &end, 10);
    return dg_same(parameter->name, "limit") && !*end && filter->limit &&
           filter->limit <= LARGEST_PAGE_SIZE;
}

static inquiry *new_inquiry(dg_api_call *call)
{
    inquiry *self = DG_NEW(call->exchange->arena, inquiry);
    self->call = call;
    return self;
}

static void list(dg_api_call *call)
{
    inquiry *self = new_inquiry(call);
    dg_operation_filter *filter = &self->filter;
    filter->limit = USUAL_PAGE_SIZE;
    DG_EACH (parameter, call->exchange->query)
        if (!read_parameter(filter, parameter)) {
            dg_reply_text(call->exchange, 400,
                          "the query parameter %s=%s is not understood; there are open, status, "
                          "provider, user, before and limit (1 to %d)",
                          parameter->name, parameter->value, LARGEST_PAGE_SIZE);
            return;
        }
    if (filter->user && !dg_same(filter->user, call->user->name) && !dg_api_needs_admin(call))
        return;
    if (call->user->role != DG_ROLE_ADMIN)
        filter->user = call->user->name;
    self->page_size = filter->limit;
    self->reply = dg_json_keep(call->exchange->arena, json_array());
    dg_store_find_operations(call->engine->store, filter, on_rows, self);
}

static void on_told(void *context, const dg_error *error)
{
    const inquiry *self = context;
    const dg_api_call *call = self->call;
    dg_audit_change(call->user, call->path.items[call->path.count - 1], call->exchange->path,
                    error ? dg_concat(call->exchange->arena, "failed: ", error->message, "")
                          : "done");
    if (error)
        dg_reply_error(call->exchange, error);
    else
        dg_api_reply(call, 202, json_incref(self->reply));
}

static void commit(inquiry *self, json_t *reply)
{
    self->reply = dg_json_keep(self->call->exchange->arena, reply);
    dg_store_commit(self->call->engine->store, on_told, self);
}

/* NULL if there is none. */
static const char *objection_to(dg_bidding bidding, const dg_engine *engine, const json_t *document)
{
    if (!dg_is_open(document))
        return "it has ended";
    if (bidding != DG_ABANDON && !dg_site_for(engine, document))
        return dg_why_stranded(engine, document);
    bool undoing = dg_same(dg_json_string(json_object_get(document, "work"), "phase"), "undoing");
    if (bidding == DG_CANCEL && (undoing || json_object_get(document, "outcome")))
        return "all that is left of it is to tidy up";
    return NULL;
}

static void tell(inquiry *self, dg_bidding bidding, const dg_operation_row *row, json_t *document)
{
    const dg_api_call *call = self->call;
    const char *objection = objection_to(bidding, call->engine, document);
    if (objection) {
        dg_reply_text(call->exchange, 409, "cannot %s operation %s: %s", DG_BIDDING_NAMES[bidding],
                      row->id, objection);
        return;
    }
    dg_tell(call->engine->store, row->id, bidding, call->user->name);
    commit(self, dg_operation_in_brief(call->engine, row, document));
}

/* DG_BIDDINGS unless the call is an administrator's order. */
static dg_bidding bidding_in(const dg_api_call *call)
{
    for (dg_bidding bidding = 0; bidding < DG_ANSWER; bidding++)
        if (dg_same(call->path.items[1], DG_BIDDING_NAMES[bidding]))
            return bidding;
    return DG_BIDDINGS;
}

static void serve_found(inquiry *self, const dg_operation_row *row)
{
    const dg_api_call *call = self->call;
    json_t *document = row ? document_for(call, row, call->exchange->arena) : NULL;
    if (!document)
        dg_reply_text(call->exchange, 404, "there is no operation %s", call->path.items[0]);
    else if (call->path.count == 1)
        dg_api_reply(call, 200, dg_operation_in_full(call->engine, row, document));
    else if (!needs_authority(call, document))
        return;
    else if (bidding_in(call) == DG_BIDDINGS)
        dg_api_reply(call, 200, dg_operation_trace(row, document));
    else
        tell(self, bidding_in(call), row, document);
}

static void on_found(void *context, const dg_operation_rows *rows, const dg_error *error)
{
    inquiry *self = context;
    if (error)
        dg_reply_error(self->call->exchange, error);
    else
        serve_found(self, rows->count ? rows->items : NULL);
}

static void find(dg_api_call *call)
{
    inquiry *self = new_inquiry(call);
    self->filter = (dg_operation_filter){.id = call->path.items[0], .limit = 1};
    if (dg_is_text(dg_text_of(self->filter.id)))
        dg_store_find_operations(call->engine->store, &self->filter, on_found, self);
    else
        serve_found(self, NULL);
}

static void resume(dg_api_call *call)
{
    if (!dg_api_needs_admin(call))
        return;
    dg_tell_all_to_resume(call->engine->store);
    commit(new_inquiry(call), json_pack("{sb}", "recovery_paused", false));
}

const dg_api_route DG_OPERATION_ROUTES[] = {{"GET", "operations", list},
                                            {"POST", "operations/resume", resume},
                                            {"GET", "operations/{id}", find},
                                            {"GET", "operations/{id}/trace", find},
                                            {"POST", "operations/{id}/cancel", find},
                                            {"POST", "operations/{id}/retry", find},
                                            {"POST", "operations/{id}/abandon", find},
                                            {0}};
