#include "front/routes.h"

#include "base/json.h"
#include "broker/ranking.h"
#include "enact/ids.h"
#include "front/order.h"
#include "front/present.h"
#include "front/repeats.h"
#include "front/reservations.h"
#include "front/tags.h"
#include "front/target.h"
#include "occi/describe.h"
#include "provider/templates.h"

typedef struct {
    dg_visit *visit;
    dg_wish wish;
    dg_strings tags; /* those that the request names */
} change;

/* A full update leaves the entity with just the tags that it names. */
static void apply_tags(const change *self, dg_handle entity)
{
    dg_visit *visit = self->visit;
    dg_tags defined = dg_tags_of(visit);
    DG_EACH (tag, defined) {
        const char *id = dg_type_id(visit->exchange->arena, tag);
        bool named = dg_strings_have(&self->tags, id);
        if (named || self->wish.intent == DG_REPLACE)
            dg_tag_entity(visit, entity, id, named);
    }
}

/* As the model will list it, once the catalog has it. */
static dg_occi_category template_of(dg_arena *arena, const dg_site *site, const dg_category *kind,
                                    const char *native_id)
{
    const dg_category *base = kind->listed_as;
    dg_occi_category template =
        dg_template_name(arena, site->account, base, dg_id_native(arena, native_id));
    template.rel = base->id;
    template.location =
        dg_format(arena, "%s%s/%s/", base->rendered.location, site->account->name, template.term);
    return template;
}

static void reply_created(const change *self, const dg_view *view, dg_entity made)
{
    dg_exchange *exchange = self->visit->exchange;
    dg_arena *arena = exchange->arena;
    dg_occi_message message = {0};
    const char *native_id = dg_overlay_draft(view->site->overlay, made.kind, made.id).row.native_id;
    const char *location = self->wish.path
                               ? dg_concat(arena, exchange->origin, self->wish.path, "")
                               : dg_location(arena, exchange->origin, made.kind, made.id);
    dg_reply_header(exchange, "Location", location);
    if (self->wish.action && made.kind->listed_as && native_id) {
        DG_PUSH(arena, message.categories, template_of(arena, view->site, made.kind, native_id));
    } else {
        message.form = DG_OCCI_CREATED;
        dg_present_member(self->visit, view, made, &message);
        message.locations.items[0] = location;
    }
    dg_visit_reply(self->visit, self->wish.action ? 200 : 201, &message);
}

static void reply_done(const change *self, const dg_answer *answer)
{
    dg_visit *visit = self->visit;
    dg_intent intent = self->wish.intent;
    bool creates = intent == DG_CREATE || (self->wish.action && self->wish.action->creates);
    if (!creates && intent != DG_UPDATE && intent != DG_REPLACE) {
        dg_visit_reply(visit, 200, &(dg_occi_message){0});
        return;
    }
    /* The operation's own view shows more than its user may see. */
    dg_view view = dg_view_in_users_words(dg_view_over(
        answer->view->arena, answer->view->site, visit->user, dg_graph_below(answer->view->graph)));
    dg_entity entity = answer->entity;
    if (entity.node)
        apply_tags(self, (dg_handle){entity.kind, entity.id});
    if (self->wish.path)
        dg_remember_attributes(visit, view.site, (dg_handle){entity.kind, entity.id});
    if (creates)
        reply_created(self, &view, entity);
    else
        dg_present_entity(visit, &view, entity);
}

static void on_answer(void *context, const dg_answer *answer)
{
    const change *self = context;
    dg_exchange *exchange = self->visit->exchange;
    dg_arena_warm(exchange->arena);
    if (answer->operation)
        dg_reply_header(exchange, DG_OPERATION_HEADER, dg_copy(exchange->arena, answer->operation));
    if (answer->error)
        dg_reply_error(exchange, answer->error);
    else if (answer->plan)
        dg_visit_reply_plan(self->visit, dg_format(exchange->arena, "Plan for %s:\n%s",
                                                   answer->site->account->name, answer->plan));
    else
        reply_done(self, answer);
}

static void order_create(change *self, const dg_request *request)
{
    const dg_visit *visit = self->visit;
    const char *provider =
        dg_pinned_provider(visit->exchange->arena, visit->engine, visit->user, request);
    if (provider && !request->provider && !dg_strings_have(&visit->user->providers, provider))
        dg_reply_text(visit->exchange, 400,
                      "the request refers to a provider or an entity %s, and there is none",
                      provider);
    else if (dg_visit_sites(visit, provider, &(dg_sites){0}))
        dg_place_order(visit, NULL, &self->wish, on_answer, self);
}

static void order_change(change *self, const dg_request *request)
{
    const dg_visit *visit = self->visit;
    dg_site *site = dg_visit_site(visit);
    if (site && request->provider && !dg_same(request->provider, site->account->name))
        dg_reply_text(visit->exchange, 400, "%s cannot move to the provider %s", visit->target.id,
                      request->provider);
    else if (site)
        dg_place_order(visit, site, &self->wish, on_answer, self);
}

/* Takes the user's own mixins out of the message, since no provider knows them. */
static bool take_tags(change *self, dg_error *error)
{
    dg_visit *visit = self->visit;
    dg_arena *arena = visit->exchange->arena;
    dg_tags defined = dg_tags_of(visit);
    size_t kept = 0;
    DG_EACH (category, visit->message.categories) {
        const char *id = dg_type_id(arena, category);
        const dg_occi_category *tag = dg_tag_find(&defined, id);
        if (!tag)
            visit->message.categories.items[kept++] = *category;
        else if (self->wish.action)
            return dg_fail(error, DG_INVALID, "an action takes no template or other mixin");
        else if (dg_tag_check_applies(tag, self->wish.entity.kind, error))
            DG_PUSH(arena, self->tags, id);
        else
            return false;
    }
    visit->message.categories.count = kept;
    DG_EACH (link, visit->message.links)
        DG_EACH (id, link->categories)
            if (self->wish.intent == DG_CREATE && dg_tag_find(&defined, *id))
                return dg_fail(error, DG_INVALID,
                               "an inline link cannot be tagged %s; tag it once it is there", *id);
    return true;
}

static void resolve(const dg_visit *visit, const char **location)
{
    dg_handle entity = dg_handle_at(visit, *location);
    if (entity.kind)
        *location = dg_location(visit->exchange->arena, "", entity.kind, entity.id);
}

static void resolve_groups(const dg_visit *visit, const json_t *rules)
{
    for (size_t i = 0; i < json_array_size(rules); i++) {
        const char *group = dg_json_string(json_array_get(rules, i), "group");
        if (!group)
            continue;
        resolve(visit, &group);
        json_object_set_new(json_array_get(rules, i), "group", json_string(group));
    }
}

/* What is malformed is left for the request's checks. */
static void resolve_rules(const dg_visit *visit, const char **text)
{
    dg_arena *arena = visit->exchange->arena;
    json_t *rules = dg_json_keep(arena, json_loads(*text, JSON_REJECT_DUPLICATES, NULL));
    json_t *given = dg_json_keep(arena, json_deep_copy(rules));
    resolve_groups(visit, rules);
    resolve_groups(visit, json_object_get(rules, "add"));
    resolve_groups(visit, json_object_get(rules, "remove"));
    if (rules && !json_equal(rules, given))
        *text = dg_json_spell(arena, rules, JSON_COMPACT);
}

static void resolve_attributes(const dg_visit *visit, const dg_occi_attributes *attributes)
{
    DG_EACH (given, *attributes)
        DG_EACH (kind, visit->engine->hub->categories) {
            const dg_attribute *attribute = dg_attribute_named(*kind, given->name);
            if (attribute && attribute->type == DG_RULES_VALUE)
                resolve_rules(visit, &given->value);
            if (attribute && attribute->type == DG_REFERENCE_VALUE) {
                resolve(visit, &given->value);
                break;
            }
        }
}

/* Puts the ids that operations know in place of the paths that the user chose. */
static void resolve_references(const dg_visit *visit)
{
    resolve_attributes(visit, &visit->message.attributes);
    DG_EACH (link, visit->message.links) {
        if (strstr(link->target, "?action="))
            continue;
        resolve(visit, &link->target);
        resolve_attributes(visit, &link->attributes);
    }
}

static const dg_request *read_request(change *self, dg_error *error)
{
    dg_visit *visit = self->visit;
    dg_wish *wish = &self->wish;
    if (wish->intent == DG_INVOKE) {
        wish->action = dg_action_named(wish->entity.kind, visit->action);
        if (!wish->action) {
            dg_fail(error, DG_MISSING, "a %s has no action '%s'", wish->entity.kind->rendered.term,
                    visit->action);
            return NULL;
        }
    }
    if (visit->message.members.count) {
        dg_fail(error, DG_INVALID, "a request makes or changes one entity, and this one holds %zu",
                visit->message.members.count);
        return NULL;
    }
    resolve_references(visit);
    return take_tags(self, error) ? dg_request_for(visit, wish, visit->exchange->arena, error)
                                  : NULL;
}

static void serve(dg_visit *visit, dg_wish wish)
{
    change *self = DG_NEW(visit->exchange->arena, change);
    self->visit = visit;
    self->wish = wish;
    self->wish.message = &visit->message;
    dg_error error;
    const dg_request *request = read_request(self, &error);
    if (!request)
        dg_reply_error(visit->exchange, &error);
    else if (dg_asks_to_reserve(request))
        dg_serve_reserve(visit, request, self->tags.count);
    else if (wish.intent == DG_CREATE)
        order_create(self, request);
    else
        order_change(self, request);
}

void dg_serve_change(dg_visit *visit, dg_intent intent)
{
    serve(visit, (dg_wish){.intent = intent, .entity = {visit->target.kind, visit->target.id}});
}

const dg_category *dg_kind_to_create(const dg_visit *visit)
{
    const dg_category *folder = visit->target.kind;
    if (folder && folder->initial_state)
        return folder;
    DG_EACH (category, visit->message.categories) {
        const dg_category *kind =
            dg_hub_find(visit->engine->hub, dg_type_id(visit->exchange->arena, category));
        if (kind && kind->initial_state && (!folder || dg_category_is(kind, folder)))
            return kind;
    }
    dg_reply_text(visit->exchange, 400, "the request must name a kind that can be made at %s",
                  visit->exchange->path);
    return NULL;
}

void dg_serve_create(dg_visit *visit, const char *path)
{
    const dg_category *kind = dg_kind_to_create(visit);
    if (kind)
        serve(visit, (dg_wish){.intent = DG_CREATE, .entity.kind = kind, .path = path});
}
