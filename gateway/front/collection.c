#include "front/routes.h"

#include "base/table.h"
#include "front/batch.h"
#include "front/reach.h"
#include "front/target.h"

/* A change to the members of a collection. */
typedef struct {
    dg_visit *visit;
    dg_wish wish;
    dg_occi_message message; /* what each member is sent */
    dg_handles listed;
} sweep;

static void reply_done(dg_visit *visit, dg_handles unused)
{
    (void)unused;
    dg_visit_reply(visit, 200, &(dg_occi_message){0});
}

/* What uses something goes before it: links, then their sources, then the hub's later kinds, which
 * are made from or for its earlier ones. */
static dg_categories kinds_in_order(dg_arena *arena, const dg_hub *hub)
{
    dg_categories ordered = {0};
    for (int turn = 0; turn < 3; turn++)
        for (size_t i = hub->categories.count; i-- > 0;) {
            const dg_category *kind = hub->categories.items[i];
            if (kind->initial_state && turn == (kind->source ? 0 : kind->links.count ? 1 : 2))
                DG_PUSH(arena, ordered, kind);
        }
    return ordered;
}

static bool goes_with_source(const dg_table *sources, const dg_member *member)
{
    const dg_view *view = member->view;
    const dg_category *kind = member->entity.kind->source;
    dg_term source = dg_graph_object(view->graph, member->entity.node, OCCI_SOURCE);
    return kind && dg_kind_of(dg_graph_terms(view->graph), source) == DG_RESOURCE &&
           dg_table_get(sources, dg_view_id(view, kind, source));
}

static dg_handles line_up(const dg_visit *visit, const dg_members *members)
{
    dg_arena *arena = visit->exchange->arena;
    dg_table sources = {0};
    DG_EACH (member, *members)
        if (member->entity.kind->links.count)
            dg_table_put(&sources, member->entity.id, member);
    dg_categories kinds = kinds_in_order(arena, visit->engine->hub);
    dg_handles line = {0};
    DG_EACH (kind, kinds)
        DG_EACH (member, *members)
            if (member->entity.kind == *kind && !goes_with_source(&sources, member))
                DG_PUSH(arena, line, {*kind, member->entity.id});
    dg_table_clear(&sources, NULL);
    return line;
}

static bool check_requests(const sweep *self, const dg_handles *entities, dg_error *error)
{
    if (entities->count > DG_LARGEST_BATCH)
        return dg_fail(
            error, DG_TOO_LARGE,
            "nothing was changed: one request may change %d entities, and the collection "
            "has %zu; filter it",
            DG_LARGEST_BATCH, entities->count);
    DG_EACH (entity, *entities) {
        dg_wish wish = self->wish;
        wish.entity = *entity;
        if (!dg_request_for(self->visit, &wish, self->visit->exchange->arena, error))
            return false;
    }
    return true;
}

static void on_counted(void *context, dg_members *members)
{
    const sweep *self = context;
    dg_visit *visit = self->visit;
    dg_wish wish = self->wish;
    dg_handles entities = line_up(visit, members);
    bool lists = wish.intent == DG_UPDATE || (wish.action && wish.action->creates);
    dg_error error;
    if (!dg_members_check(members, &self->listed, &error) ||
        !check_requests(self, &entities, &error))
        dg_reply_error(visit->exchange, &error);
    else if (wish.intent != DG_UPDATE && !dg_reach_check(members, wish.intent == DG_DELETE, &error))
        dg_visit_forbid(visit, &error);
    else
        dg_run_batch(visit, wish, entities, lists ? dg_serve_listed : reply_done);
}

/* NULL after replying. */
static sweep *begin(dg_visit *visit, dg_intent intent)
{
    sweep *self = DG_NEW(visit->exchange->arena, sweep);
    *self = (sweep){.visit = visit, .wish = {.intent = intent, .message = &self->message}};
    dg_error error;
    if (dg_listed_handles(visit, &self->listed, &error))
        return self;
    dg_reply_error(visit->exchange, &error);
    return NULL;
}

void dg_serve_collection_delete(dg_visit *visit)
{
    sweep *self = begin(visit, DG_DELETE);
    const dg_filter *filter = self ? dg_filter_read(visit, &visit->message) : NULL;
    if (filter)
        dg_take_census(visit, filter, on_counted, self);
}

/* Leaves the invocation in the sweep's message, and returns the rest, which is a filter. An
 * attribute's name has dots, and a parameter's has none. */
static dg_occi_message part_invocation(sweep *self)
{
    const dg_visit *visit = self->visit;
    dg_arena *arena = visit->exchange->arena;
    dg_occi_message criteria = {.links = visit->message.links};
    DG_EACH (given, visit->message.categories) {
        const dg_category *category = dg_hub_find(visit->engine->hub, dg_type_id(arena, given));
        dg_occi_message *part =
            category && category->rendered.class == DG_OCCI_ACTION ? &self->message : &criteria;
        DG_PUSH(arena, part->categories, *given);
    }
    DG_EACH (given, visit->message.attributes) {
        dg_occi_message *part = strchr(given->name, '.') ? &criteria : &self->message;
        DG_PUSH(arena, part->attributes, *given);
    }
    return criteria;
}

static bool has_action(const dg_category *kind, const void *term)
{
    return dg_action_named(kind, term);
}

void dg_serve_collection_action(dg_visit *visit)
{
    sweep *self = begin(visit, DG_INVOKE);
    if (!self)
        return;
    dg_occi_message criteria = part_invocation(self);
    dg_filter *filter = dg_filter_read(visit, &criteria);
    if (!filter)
        return;
    dg_filter_kinds(filter, has_action, visit->action);
    if (!filter->kinds.count) {
        dg_reply_text(visit->exchange, 404, "nothing at %s has an action '%s'",
                      visit->exchange->path, visit->action);
        return;
    }
    self->wish.action = dg_action_named(filter->kinds.items[0], visit->action);
    dg_take_census(visit, filter, on_counted, self);
}

void dg_serve_association(dg_visit *visit)
{
    dg_arena *arena = visit->exchange->arena;
    const char *id = visit->target.mixin;
    const dg_category *mixin = dg_hub_find(visit->engine->hub, id);
    if (mixin ? !mixin->sets : dg_after(id, DG_PROVIDER_SCHEME) != NULL) {
        dg_reply_text(visit->exchange, 403,
                      "an entity has the mixin %s by what it is, and cannot be given it", id);
        return;
    }
    sweep *self = begin(visit, DG_UPDATE);
    if (!self)
        return;
    DG_PUSH(arena, self->message.categories, dg_mixin_named(arena, id));
    if (self->listed.count)
        dg_take_census(visit, dg_filter_of(visit, self->listed), on_counted, self);
    else
        dg_reply_text(visit->exchange, 400, "POST %s takes the locations of entities",
                      visit->exchange->path);
}
