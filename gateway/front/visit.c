#include "front/visit.h"

#include "enact/ids.h"
#include "occi/describe.h"

bool dg_visit_sites(const dg_visit *visit, const char *named, dg_sites *sites)
{
    DG_EACH (name, visit->user->providers)
        if (!named || dg_same(named, *name))
            DG_PUSH(visit->exchange->arena, *sites,
                    dg_engine_site(visit->engine, visit->user, dg_text_of(*name)));
    if (sites->count)
        return true;
    dg_reply_text(visit->exchange, 404, "there is no provider %s", named ? named : "for this user");
    return false;
}

static void reply_missing(const dg_visit *visit)
{
    dg_reply_text(visit->exchange, 404, "there is no %s %s", visit->kind->rendered.term, visit->id);
}

dg_site *dg_visit_site(const dg_visit *visit)
{
    dg_site *site = dg_engine_site(visit->engine, visit->user, dg_id_provider(visit->id));
    if (!site)
        reply_missing(visit);
    return site;
}

void dg_visit_reply(const dg_visit *visit, int status, const dg_occi_message *message)
{
    dg_exchange *exchange = visit->exchange;
    dg_occi_write(message, (dg_occi_style){visit->rendering, visit->engine->hub, exchange->origin},
                  &exchange->reply_headers, &exchange->reply_body);
    dg_reply(exchange, status);
}

void dg_visit_reply_entity(const dg_visit *visit, const dg_view *view, dg_entity entity)
{
    if (!entity.node) {
        reply_missing(visit);
        return;
    }
    dg_occi_message message = {0};
    dg_describe(&(dg_describer){visit->exchange->arena, visit->engine->hub, view->graph},
                entity.kind, entity.node, &message);
    dg_visit_reply(visit, 200, &message);
}
