#include "front/routes.h"

#include "enact/ids.h"
#include "enact/operation.h"
#include "occi/describe.h"
#include "provider/templates.h"

typedef struct {
    dg_visit *visit;
    dg_intent intent;
    const dg_category *action;
    dg_sites candidates;
    size_t tried;
    dg_error refusal; /* all the candidates' so far */
} change;

/* Each operation gets a request of its own, since it may outlive the exchange. */
static dg_request *make_request(const change *self, dg_arena *arena, dg_error *error)
{
    const dg_visit *visit = self->visit;
    dg_request *request = DG_NEW(arena, dg_request);
    *request = (dg_request){.intent = self->intent,
                            .id = dg_copy(arena, visit->id),
                            .entity.kind = visit->kind,
                            .action = self->action};
    bool filled = self->intent == DG_DELETE ||
                  dg_request_fill(arena, visit->engine->hub, &visit->message, request, error);
    return filled ? request : NULL;
}

static void reply_created(const change *self, const dg_answer *answer)
{
    dg_exchange *exchange = self->visit->exchange;
    dg_entity made = answer->entity;
    const dg_site *site = answer->view->site;
    dg_occi_message message = {0};
    const char *native_id = dg_overlay_draft(site->overlay, made.kind, made.id).row.native_id;
    if (self->action && made.kind->listed_as && native_id)
        DG_PUSH(exchange->arena, message.categories,
                dg_template_name(exchange->arena, site->account, made.kind->listed_as,
                                 dg_id_native(exchange->arena, native_id)));
    const char *location = dg_location(exchange->arena, exchange->origin, made.kind, made.id);
    dg_reply_header(exchange, "Location", location);
    if (!message.categories.count) {
        message.form = DG_OCCI_CREATED;
        DG_PUSH(exchange->arena, message.locations, location);
    }
    dg_visit_reply(self->visit, self->action ? 200 : 201, &message);
}

static void reply_success(const change *self, const dg_answer *answer)
{
    const dg_visit *visit = self->visit;
    dg_exchange *exchange = visit->exchange;
    dg_occi_message message = {0};
    if (answer->plan) {
        dg_reply_header(exchange, "Content-Type", DG_PLAIN_TEXT);
        dg_appendf(&exchange->reply_body, "Plan for %s:\n%s",
                   self->candidates.items[self->tried - 1]->account->name, answer->plan);
        dg_reply(exchange, 200);
    } else if (self->intent == DG_CREATE || (self->action && self->action->creates)) {
        reply_created(self, answer);
    } else if (self->intent == DG_UPDATE || self->intent == DG_REPLACE) {
        dg_visit_reply_entity(visit, answer->view, answer->entity);
    } else {
        dg_visit_reply(visit, 200, &message);
    }
}

static void try_next(change *self);

static void on_answer(void *context, const dg_answer *answer)
{
    change *self = context;
    dg_error *refusal = &self->refusal;
    dg_exchange *exchange = self->visit->exchange;
    if (answer->operation)
        dg_reply_header(exchange, "Dragoman-Operation",
                        dg_copy(exchange->arena, answer->operation));
    if (!answer->error) {
        reply_success(self, answer);
        return;
    }
    /* That a provider lacks the template says less than any other refusal. */
    bool telling = !refusal->cause || refusal->cause == DG_MISSING || !answer->traceless;
    dg_fail(refusal, telling ? answer->error->cause : refusal->cause, "%s%s%s", refusal->message,
            refusal->cause ? "; " : "", answer->error->message);
    if (answer->traceless && self->tried < self->candidates.count)
        try_next(self);
    else
        dg_reply_error(self->visit->exchange, refusal);
}

static void try_next(change *self)
{
    const dg_visit *visit = self->visit;
    dg_arena *arena = dg_arena_new();
    dg_error unused; /* the same request has been made once already */
    dg_operation_start(arena, &(dg_order){self->candidates.items[self->tried++], visit->user,
                                          make_request(self, arena, &unused), visit->dry_run,
                                          on_answer, self, NULL});
}

/* A create goes where its mixin says, or where what it refers to is. */
static const char *provider_of(dg_arena *arena, const dg_request *request)
{
    const dg_draft *draft = request->links.count ? request->links.items : &request->entity;
    DG_EACH (given, draft->values)
        if (given->end && !request->provider)
            return dg_copy_text(arena, dg_id_provider(given->text));
    return request->provider;
}

static bool choose_candidates(change *self, const dg_request *request)
{
    const dg_visit *visit = self->visit;
    dg_arena *arena = visit->exchange->arena;
    if (self->intent == DG_CREATE) {
        const char *provider = provider_of(arena, request);
        if (!provider || request->provider || dg_strings_have(&visit->user->providers, provider))
            return dg_visit_sites(visit, provider, &self->candidates);
        dg_reply_text(visit->exchange, 400,
                      "the request refers to a provider %s, and there is none", provider);
        return false;
    }
    dg_site *site = dg_visit_site(visit);
    if (site && request->provider && !dg_same(request->provider, site->account->name)) {
        dg_reply_text(visit->exchange, 400, "%s cannot move to the provider %s", visit->id,
                      request->provider);
        return false;
    }
    if (site)
        DG_PUSH(arena, self->candidates, site);
    return site;
}

static bool find_action(change *self)
{
    const dg_visit *visit = self->visit;
    DG_EACH (action, visit->kind->actions)
        if (dg_same((*action)->rendered.term, visit->action)) {
            self->action = *action;
            return true;
        }
    dg_reply_text(visit->exchange, 404, "a %s has no action '%s'", visit->kind->rendered.term,
                  visit->action);
    return false;
}

void dg_serve_change(dg_visit *visit, dg_intent intent)
{
    dg_exchange *exchange = visit->exchange;
    if (visit->user->role == DG_ROLE_READ) {
        dg_reply_text(exchange, 403, "%s has the role read, and may change nothing",
                      visit->user->name);
        return;
    }
    change *self = DG_NEW(exchange->arena, change);
    self->visit = visit;
    self->intent = intent;
    if (intent == DG_INVOKE && !find_action(self))
        return;
    dg_error error;
    const dg_request *request = make_request(self, exchange->arena, &error);
    if (!request)
        dg_reply_error(exchange, &error);
    else if (choose_candidates(self, request))
        try_next(self);
}
