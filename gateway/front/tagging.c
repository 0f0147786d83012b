#include "front/routes.h"

#include "front/present.h"
#include "front/tags.h"
#include "front/target.h"

typedef struct {
    dg_visit *visit;
    dg_handles listed;
} tagging;

static const char PLAN[] = "Only the user's own tags change.\n";

static bool check_taggable(const tagging *self, const dg_members *members, dg_error *error)
{
    const dg_visit *visit = self->visit;
    dg_tags tags = dg_tags_of(visit);
    const dg_occi_category *tag = dg_tag_find(&tags, visit->target.mixin);
    if (!tag)
        return dg_fail(error, DG_MISSING, "%s was removed meanwhile", visit->target.mixin);
    DG_EACH (entity, self->listed)
        if (!dg_tag_check_applies(tag, entity->kind, error))
            return false;
    return dg_members_check(members, &self->listed, error);
}

static void untag_unlisted(const tagging *self)
{
    dg_handles tagged = dg_tagged(self->visit, self->visit->target.mixin);
    DG_EACH (entity, tagged)
        if (!dg_handles_have(&self->listed, *entity))
            dg_tag_entity(self->visit, *entity, self->visit->target.mixin, false);
}

static void on_counted(void *context, dg_members *members)
{
    const tagging *self = context;
    dg_visit *visit = self->visit;
    dg_error error;
    if (!check_taggable(self, members, &error)) {
        dg_reply_error(visit->exchange, &error);
        return;
    }
    if (visit->dry_run) {
        dg_visit_reply_plan(visit, PLAN);
        return;
    }
    if (dg_visit_is(visit, "PUT"))
        untag_unlisted(self);
    DG_EACH (entity, self->listed)
        dg_tag_entity(visit, *entity, visit->target.mixin, true);
    dg_present_members(visit, members);
}

/* One look tells both that the listed entities are the user's, and what the reply is to list. */
static void tag(tagging *self)
{
    dg_visit *visit = self->visit;
    dg_handles members = {0};
    if (dg_visit_is(visit, "POST"))
        members = dg_tagged(visit, visit->target.mixin);
    DG_EACH (entity, self->listed)
        if (!dg_handles_have(&members, *entity))
            DG_PUSH(visit->exchange->arena, members, *entity);
    dg_take_census(visit, dg_filter_of(visit, members), on_counted, self);
}

static void untag(const tagging *self)
{
    dg_visit *visit = self->visit;
    if (visit->dry_run) {
        dg_visit_reply_plan(visit, PLAN);
        return;
    }
    if (!self->listed.count)
        untag_unlisted(self);
    DG_EACH (entity, self->listed)
        dg_tag_entity(visit, *entity, visit->target.mixin, false);
    dg_visit_reply(visit, 200, &(dg_occi_message){0});
}

void dg_serve_tagging(dg_visit *visit)
{
    const dg_occi_message *message = &visit->message;
    tagging *self = DG_NEW(visit->exchange->arena, tagging);
    self->visit = visit;
    dg_error error;
    /* Whatever else it holds must not be taken for an empty list. */
    bool says_otherwise = message->categories.count || message->attributes.count;
    if (!dg_store_is_writable(visit->engine->store, &error) ||
        !dg_listed_handles(visit, &self->listed, &error))
        dg_reply_error(visit->exchange, &error);
    else if (!self->listed.count && (says_otherwise || dg_visit_is(visit, "POST")))
        dg_reply_text(visit->exchange, 400, "%s %s takes the locations of entities",
                      visit->exchange->method, visit->exchange->path);
    else if (dg_visit_is(visit, "DELETE"))
        untag(self);
    else
        tag(self);
}
