#include "front/routes.h"

#include "front/present.h"

static void on_found(void *context, const dg_view *view, const dg_error *error)
{
    dg_visit *visit = context;
    if (error) {
        dg_reply_error(visit->exchange, error);
        return;
    }
    dg_view own = dg_visit_view(visit, *view);
    dg_present_entity(visit, &own, dg_view_find(&own, visit->target.kind, visit->target.id));
}

void dg_serve_entity(dg_visit *visit)
{
    dg_visit_look_up(visit, DG_NONE, on_found);
}
