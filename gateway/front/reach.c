#include "front/reach.h"

#include "enact/owners.h"

static bool is_made_by_user(const dg_view *view, const dg_category *kind, const char *id)
{
    return dg_note_made_by(dg_overlay_find(view->site->overlay, kind, id), view->user);
}

static bool is_own_end(const dg_view *view, dg_entity link, dg_term property)
{
    const dg_category *kind = dg_end_kind(view->graph, link.kind, link.node, property);
    dg_term source = dg_graph_object(view->graph, link.node, OCCI_SOURCE);
    dg_term end = dg_graph_object(view->graph, link.node, property);
    return kind->shared || dg_graph_has(view->graph, source, DG_AUXILIARY, end) ||
           is_made_by_user(view, kind, dg_view_id(view, kind, end));
}

static bool is_own(const dg_view *view, dg_entity entity)
{
    bool is_shown = dg_kind_of(dg_graph_terms(view->graph), entity.node) == DG_RESOURCE;
    if (!entity.kind->source || !is_shown)
        return is_made_by_user(view, entity.kind, entity.id);
    return is_own_end(view, entity, OCCI_SOURCE) && is_own_end(view, entity, OCCI_TARGET);
}

/* The links that the user does not see count too. */
static bool has_only_own_links(const dg_view *view, dg_entity entity)
{
    dg_entities links = dg_view_all_links(view, entity);
    DG_EACH (link, links)
        if (!is_own_end(view, *link, OCCI_TARGET))
            return false;
    return true;
}

bool dg_reach_check(const dg_members *members, bool deleting, dg_error *error)
{
    DG_EACH (member, *members) {
        const dg_view *view = member->view;
        dg_entity entity = member->entity;
        bool own = is_own(view, entity);
        if (!own || (deleting && !has_only_own_links(view, entity)))
            return dg_fail(
                error, DG_FORBIDDEN,
                "nothing was changed: %s%s %s that %s did not create through the gateway; "
                "change it by itself, or filter it out",
                entity.kind->rendered.location, dg_view_id_for_user(view, entity.kind, entity.id),
                own || entity.kind->source ? "is tied to a resource" : "is a resource",
                view->user->name);
    }
    return true;
}
