#include "front/routes.h"

#include "enact/lookup.h"
#include "occi/describe.h"

typedef struct listing listing;

typedef struct {
    listing *whole;
    dg_entities entities;
} part;

struct listing {
    dg_visit *visit;
    DG_VECTOR(part) parts;
    size_t unfinished;
    dg_error error;
};

static void reply(const listing *self)
{
    dg_exchange *exchange = self->visit->exchange;
    if (self->error.cause) {
        dg_reply_error(exchange, &self->error);
        return;
    }
    dg_occi_message list = {.form = DG_OCCI_COLLECTION};
    DG_EACH (each, self->parts)
        DG_EACH (entity, each->entities)
            DG_PUSH(exchange->arena, list.locations,
                    dg_location(exchange->arena, exchange->origin, entity->kind, entity->id));
    dg_visit_reply(self->visit, 200, &list);
}

static void on_listed(void *context, const dg_view *view, const dg_error *error)
{
    part *self = context;
    listing *whole = self->whole;
    if (error)
        whole->error = *error;
    else
        self->entities = dg_view_list(view, whole->visit->kind);
    if (!--whole->unfinished)
        reply(whole);
}

/* False if there is a filter that would be ignored. */
static bool read_filter(const dg_visit *visit, const char **provider)
{
    const dg_occi_category *kind = &visit->kind->rendered;
    DG_EACH (category, visit->message.categories) {
        if (dg_same(category->scheme, DG_PROVIDER_SCHEME) && !*provider)
            *provider = category->term;
        else if (!dg_same(category->scheme, kind->scheme) || !dg_same(category->term, kind->term))
            return false;
    }
    return !visit->message.attributes.count;
}

void dg_serve_list(dg_visit *visit)
{
    dg_arena *arena = visit->exchange->arena;
    const char *provider = NULL;
    dg_sites sites = {0};
    if (!read_filter(visit, &provider)) {
        dg_reply_text(visit->exchange, 501, "a list can be filtered only by one provider's mixin");
        return;
    }
    if (!dg_visit_sites(visit, provider, &sites))
        return;
    listing *self = DG_NEW(arena, listing);
    self->visit = visit;
    self->unfinished = sites.count;
    for (size_t i = 0; i < sites.count; i++)
        DG_PUSH(arena, self->parts, {.whole = self});
    for (size_t i = 0; i < sites.count; i++)
        dg_look_up(&(dg_lookup){arena, sites.items[i], visit->user, visit->kind, NULL, DG_NONE,
                                on_listed, &self->parts.items[i]});
}
