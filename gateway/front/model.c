#include "front/routes.h"

#include "front/query.h"
#include "front/tags.h"
#include "front/target.h"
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
                              .location = dg_concat(arena, DG_PROVIDER_FOLDER, account->name, "/")};
}

static dg_occi_message whole_model(const survey *self)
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
    dg_tags tags = dg_tags_of(self->visit);
    DG_EACH (tag, tags)
        DG_PUSH(arena, model.categories, *tag);
    return model;
}

/* The category itself, what descends from or depends on it, and a kind's mixins and actions. Each
 * comes in the model after what it depends on, so `related` has that by then. */
static bool is_related(const dg_hub *hub, const dg_occi_category *category, const char *id,
                       const char *wanted, const dg_strings *related)
{
    const dg_category *kind = dg_hub_find(hub, wanted);
    const dg_category *own = kind ? dg_hub_find(hub, id) : NULL;
    return dg_same(id, wanted) || (category->rel && dg_strings_have(related, category->rel)) ||
           dg_strings_have(&category->applies, wanted) ||
           (own &&
            (dg_categories_have(&kind->mixins, own) || dg_categories_have(&kind->actions, own)));
}

/* Flags the categories that are related to one. False if the model lacks that. */
static bool select_related(const dg_visit *visit, const dg_occi_message *model, const char *wanted,
                           bool *selected)
{
    dg_arena *arena = visit->exchange->arena;
    dg_strings related = {0};
    bool found = false;
    DG_EACH (category, model->categories) {
        const char *id = dg_type_id(arena, category);
        if (!is_related(visit->engine->hub, category, id, wanted, &related))
            continue;
        selected[category - model->categories.items] = true;
        found = found || dg_same(id, wanted);
        /* Nothing depends on a template, and there may be thousands. */
        if (!dg_after(id, DG_SCHEME_PREFIX))
            DG_PUSH(arena, related, id);
    }
    return found;
}

static void reply(const survey *self)
{
    dg_visit *visit = self->visit;
    dg_arena *arena = visit->exchange->arena;
    dg_occi_message model = whole_model(self);
    bool *selected = DG_NEW_ARRAY(arena, bool, model.categories.count);
    DG_EACH (filter, visit->message.categories) {
        const char *wanted = dg_type_id(arena, filter);
        if (!select_related(visit, &model, wanted, selected)) {
            dg_reply_text(visit->exchange, 404, "there is no category %s", wanted);
            return;
        }
    }
    size_t index = 0;
    size_t kept = 0;
    for (size_t i = 0; i < model.categories.count; i++)
        if ((selected[i] || !visit->message.categories.count) && dg_is_on_page(visit, index++))
            model.categories.items[kept++] = model.categories.items[i];
    model.categories.count = kept;
    dg_visit_reply(visit, 200, &model);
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
    const dg_occi_message *filter = &visit->message;
    if (filter->attributes.count || filter->links.count || filter->locations.count) {
        dg_reply_text(visit->exchange, 400, "the model is filtered only by categories");
        return;
    }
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
