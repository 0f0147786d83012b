#include "front/present.h"

#include "front/query.h"
#include "occi/describe.h"

#include <stdlib.h>

static void add_link_tags(const dg_view *view, dg_entity link, dg_occi_message *message)
{
    dg_marks marks = dg_view_marks(view, link.kind, link.id);
    if (!marks.tags.count)
        return;
    const char *self =
        dg_location(view->arena, "", link.kind, dg_view_id_for_user(view, link.kind, link.id));
    DG_EACH (rendered, message->links)
        for (size_t i = 0; dg_same(rendered->self, self) && i < marks.tags.count; i++)
            DG_PUSH(view->arena, rendered->categories, marks.tags.items[i]);
}

static dg_occi_message describe(const dg_view *view, dg_entity entity)
{
    dg_arena *arena = view->arena;
    dg_occi_message message = {0};
    dg_view_dress(view, entity);
    dg_describe(&(dg_describer){arena, view->graph}, entity.kind, entity.node, &message);
    if (!dg_anyone_marks(view->site->engine))
        return message;
    dg_marks marks = dg_view_marks(view, entity.kind, entity.id);
    DG_EACH (id, marks.tags)
        DG_PUSH(arena, message.categories, dg_mixin_named(arena, *id));
    dg_entities links = dg_view_links(view, entity);
    DG_EACH (link, links)
        add_link_tags(view, *link, &message);
    return message;
}

void dg_present_member(const dg_visit *visit, const dg_view *view, dg_entity entity,
                       dg_occi_message *collection)
{
    dg_arena *arena = visit->exchange->arena;
    DG_PUSH(arena, collection->locations,
            dg_location(arena, visit->exchange->origin, entity.kind,
                        dg_view_id_for_user(view, entity.kind, entity.id)));
    if (entity.node && dg_occi_shows_members(visit->rendering))
        DG_PUSH(arena, collection->members, describe(view, entity));
}

void dg_present_entity(dg_visit *visit, const dg_view *view, dg_entity entity)
{
    if (!entity.node) {
        dg_visit_reply_missing(visit);
        return;
    }
    dg_occi_message message = describe(view, entity);
    dg_visit_reply(visit, 200, &message);
}

/* By what never changes, and not by the order of a provider's list. */
static int compare(const void *first, const void *second)
{
    const dg_entity *one = &((const dg_member *)first)->entity;
    const dg_entity *other = &((const dg_member *)second)->entity;
    if (one->kind != other->kind)
        return one->kind->index < other->kind->index ? -1 : 1;
    return strcmp(one->id, other->id);
}

void dg_present_members(dg_visit *visit, dg_members *members)
{
    if (visit->page && members->count)
        qsort(members->items, members->count, sizeof *members->items, compare);
    dg_occi_message collection = {.form = DG_OCCI_COLLECTION};
    for (size_t i = 0; i < members->count; i++)
        if (dg_is_on_page(visit, i))
            dg_present_member(visit, members->items[i].view, members->items[i].entity, &collection);
    dg_visit_reply(visit, 200, &collection);
}
