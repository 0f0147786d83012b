#include "front/routes.h"

#include "enact/lookup.h"

static void on_found(void *context, const dg_view *view, const dg_error *error)
{
    const dg_visit *visit = context;
    if (error) {
        dg_reply_error(visit->exchange, error);
        return;
    }
    dg_entity entity = dg_view_find(view, visit->kind, visit->id);
    if (entity.node)
        dg_view_dress(view, entity);
    dg_visit_reply_entity(visit, view, entity);
}

void dg_serve_entity(dg_visit *visit)
{
    const dg_site *site = dg_visit_site(visit);
    if (site)
        dg_look_up(&(dg_lookup){visit->exchange->arena, site, visit->user, visit->kind, visit->id,
                                DG_NONE, on_found, visit});
}
