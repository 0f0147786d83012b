#include "front/routes.h"

#include "provider/templates.h"

typedef struct {
    dg_visit *visit;
    dg_sites sites;
    const dg_catalog **catalogs;
    size_t unfinished;
} survey;

typedef struct {
    survey *whole;
    size_t index;
} part;

static dg_occi_category provider_mixin(dg_arena *arena, const dg_account *account)
{
    return (dg_occi_category){.term = account->name,
                              .scheme = DG_PROVIDER_SCHEME,
                              .class = DG_OCCI_MIXIN,
                              .title = account->mapping->title,
                              .location = dg_concat(arena, "/mixin/provider/", account->name, "/")};
}

static void reply(const survey *self)
{
    dg_arena *arena = self->visit->exchange->arena;
    dg_occi_message model = {0};
    DG_EACH (category, self->visit->engine->hub->categories)
        DG_PUSH(arena, model.categories, (*category)->rendered);
    dg_strings portable = {0}; /* several providers may have an image of one name */
    for (size_t i = 0; i < self->sites.count; i++) {
        const dg_account *account = self->sites.items[i]->account;
        const dg_catalog *catalog = self->catalogs[i];
        DG_PUSH(arena, model.categories, provider_mixin(arena, account));
        if (!catalog)
            continue;
        DG_EACH (template, catalog->templates) {
            const char *term = dg_spelling(catalog->terms, template->term);
            if ((template->portable && dg_strings_have(&portable, term)) ||
                !dg_may_use_template(self->sites.items[i], self->visit->user, arena, catalog,
                                     template))
                continue;
            if (template->portable)
                DG_PUSH(arena, portable, term);
            DG_PUSH(arena, model.categories,
                    dg_template_category(arena, account, catalog, template));
        }
    }
    dg_visit_reply(self->visit, 200, &model);
}

static void finish_one(survey *self)
{
    if (!--self->unfinished)
        reply(self);
}

static void on_catalog(void *context, const dg_catalog *catalog, const dg_error *error)
{
    (void)error;
    const part *self = context;
    self->whole->catalogs[self->index] = catalog;
    finish_one(self->whole);
}

void dg_serve_model(dg_visit *visit)
{
    dg_arena *arena = visit->exchange->arena;
    survey *self = DG_NEW(arena, survey);
    self->visit = visit;
    if (!dg_visit_sites(visit, NULL, &self->sites))
        return;
    self->catalogs = DG_NEW_ARRAY(arena, const dg_catalog *, self->sites.count);
    /* One more, so that catalogs at hand cannot end the visit inside this loop. */
    self->unfinished = self->sites.count + 1;
    for (size_t i = 0; i < self->sites.count; i++) {
        const dg_site *site = self->sites.items[i];
        part *each = DG_NEW(arena, part);
        *each = (part){self, i};
        if (!dg_catalogs_are_failing(site->catalogs)) {
            dg_catalogs_get(site->catalogs, site->account, arena, on_catalog, each);
            continue;
        }
        /* Clients fetch the model first, and must not wait for a provider that is down. */
        dg_catalogs_renew(site->catalogs, site->account);
        self->unfinished--;
    }
    finish_one(self);
}
