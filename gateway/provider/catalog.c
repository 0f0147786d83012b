#include "provider/catalog.h"

#include "base/clock.h"
#include "base/log.h"
#include "provider/observe.h"
#include "provider/templates.h"

#include <sys/queue.h>

static const double LIFETIME = 600;
static const double PAUSE_AFTER_FAILURE = 30;

typedef struct {
    dg_catalog catalog;
    dg_arena *arena;
    dg_arena *draft_arena; /* holds the terms and the graph while they grow */
    dg_graph *draft;
    const dg_account *account;
    size_t holders;
} snapshot;

typedef struct waiter {
    LIST_ENTRY(waiter) peers;
    bool listed;
    dg_arena *holder;
    dg_catalog_user *user;
    void *context;
} waiter;

struct dg_catalogs {
    snapshot *current, *loading;
    double renew_at;
    unsigned loads_due;                 /* before `current` may be used again */
    LIST_HEAD(waiters, waiter) waiters; /* newest first */
};

static void release(void *object)
{
    snapshot *held = object;
    if (!held || --held->holders)
        return;
    dg_arena_free(held->draft_arena);
    dg_arena_free(held->arena);
}

static void unlist(void *object)
{
    waiter *self = object;
    if (self->listed)
        LIST_REMOVE(self, peers);
    self->listed = false;
}

static void release_all(void *object)
{
    dg_catalogs *catalogs = object;
    while (!LIST_EMPTY(&catalogs->waiters))
        unlist(LIST_FIRST(&catalogs->waiters));
    release(catalogs->current);
    release(catalogs->loading);
}

dg_catalogs *dg_catalogs_new(dg_arena *arena)
{
    dg_catalogs *catalogs = DG_NEW(arena, dg_catalogs);
    dg_arena_defer(arena, release_all, catalogs);
    return catalogs;
}

static void hand_over(snapshot *current, waiter to)
{
    current->holders++;
    dg_arena_defer(to.holder, release, current);
    to.user(to.context, &current->catalog, NULL);
}

static const char *tenant_in(dg_arena *arena, const dg_graph *graph)
{
    dg_terms *terms = dg_graph_terms(graph);
    dg_term property = dg_iri(terms, DG_ALLOCATION "tenant");
    dg_term tenant = dg_graph_object(graph, DG_ACCOUNT, property);
    DG_EACH_MATCH (match, graph, DG_ACCOUNT, property, DG_NONE)
        if (match.triple.object != tenant)
            return NULL;
    return tenant ? dg_copy(arena, dg_spelling(terms, tenant)) : NULL;
}

static void install(dg_catalogs *catalogs, snapshot *loaded)
{
    dg_catalog *catalog = &loaded->catalog;
    catalog->tenant = tenant_in(loaded->arena, loaded->draft);
    dg_name_templates(loaded->draft_arena, loaded->account, loaded->draft, catalog);
    dg_terms *terms = dg_terms_copy(loaded->arena, catalog->terms);
    catalog->terms = terms;
    catalog->graph = dg_graph_copy(loaded->arena, loaded->draft, terms);
    DG_DETACH(loaded->arena, catalog->templates);
    dg_index_templates(loaded->arena, catalog);
    dg_arena_free(loaded->draft_arena);
    loaded->draft_arena = NULL;
    catalog->edition = catalogs->current ? catalogs->current->catalog.edition + 1 : 1;
    release(catalogs->current);
    catalogs->current = loaded;
}

/* An old catalog is better than none. */
static void serve_waiters(dg_catalogs *catalogs, const dg_error *error)
{
    struct waiters due = LIST_HEAD_INITIALIZER(due);
    for (waiter *newest; (newest = LIST_FIRST(&catalogs->waiters));) {
        LIST_REMOVE(newest, peers);
        LIST_INSERT_HEAD(&due, newest, peers);
    }
    while (!LIST_EMPTY(&due)) {
        waiter next = *LIST_FIRST(&due);
        unlist(LIST_FIRST(&due));
        if (catalogs->current)
            hand_over(catalogs->current, next);
        else
            next.user(next.context, NULL, error);
    }
}

static void on_loaded(void *context, const dg_error *error)
{
    dg_catalogs *catalogs = context;
    snapshot *loaded = catalogs->loading;
    catalogs->loading = NULL;
    catalogs->renew_at = dg_now() + (error ? PAUSE_AFTER_FAILURE : LIFETIME);
    if (error)
        dg_log_line(DG_WARNING, "catalog", NULL, "the catalog could not be loaded: %s",
                    error->message);
    else
        install(catalogs, loaded);
    if (catalogs->loads_due && --catalogs->loads_due)
        dg_catalogs_renew(catalogs, loaded->account);
    else
        serve_waiters(catalogs, error);
    if (error)
        release(loaded);
}

static void add_settings(const dg_account *account, dg_graph *graph)
{
    DG_EACH (given, account->config->settings)
        DG_EACH (known, account->mapping->settings)
            if (dg_same(given->name, known->name))
                dg_graph_add(graph, DG_ACCOUNT, known->property,
                             dg_string(dg_graph_terms(graph), dg_text_of(given->value)));
    if (account->config->cap && account->config->cap->discovered)
        dg_graph_add(graph, DG_ACCOUNT, dg_iri(dg_graph_terms(graph), DG_ALLOCATION "wantsCap"),
                     DG_TRUE);
}

static void add_images(const snapshot *loading, dg_queries *queries)
{
    const dg_mapping *mapping = loading->account->mapping;
    const dg_settings *images = &loading->account->config->images;
    dg_terms *terms = dg_graph_terms(loading->draft);
    DG_EACH (image, *images) {
        dg_term node = dg_resource(terms, mapping->image_class, dg_text_of(image->value));
        dg_graph_add(loading->draft, node, DG_RANK, dg_integer(terms, image - images->items));
        DG_EACH (selector, mapping->selectors)
            if (selector->read->class == mapping->image_class &&
                selector->by == mapping->domain->identity)
                DG_PUSH(loading->draft_arena, *queries, {selector, node});
    }
}

void dg_catalogs_renew(dg_catalogs *catalogs, const dg_account *account)
{
    if (catalogs->loading)
        return;
    dg_arena *arena = dg_arena_new();
    dg_arena *scratch = dg_arena_new();
    dg_terms *terms = dg_terms_copy(scratch, account->mapping->terms);
    dg_graph *graph = dg_graph_new(scratch, terms, NULL);
    catalogs->loading = DG_NEW(arena, snapshot);
    *catalogs->loading = (snapshot){{.terms = terms}, arena, scratch, graph, account, 1};

    dg_queries queries = {0};
    DG_EACH (selector, account->mapping->selectors)
        if (selector->read->catalog && !selector->by)
            DG_PUSH(scratch, queries, {selector, DG_NONE});
    add_settings(account, graph);
    add_images(catalogs->loading, &queries);
    dg_observe(&(dg_observation){account, scratch, graph, account->mapping->catalog, on_loaded,
                                 catalogs, .user = NULL},
               &queries);
}

void dg_catalogs_get(dg_catalogs *catalogs, const dg_account *account, dg_arena *holder,
                     dg_catalog_user *user, void *context)
{
    waiter asking = {.listed = true, .holder = holder, .user = user, .context = context};
    if (!catalogs->current || dg_now() >= catalogs->renew_at)
        dg_catalogs_renew(catalogs, account);
    if (catalogs->current && !catalogs->loads_due) {
        hand_over(catalogs->current, asking);
        return;
    }
    waiter *queued = DG_NEW(holder, waiter);
    *queued = asking;
    LIST_INSERT_HEAD(&catalogs->waiters, queued, peers);
    dg_arena_defer(holder, unlist, queued);
}

const dg_catalog *dg_catalogs_peek(dg_catalogs *catalogs, const dg_account *account)
{
    if (dg_now() >= catalogs->renew_at)
        dg_catalogs_renew(catalogs, account);
    return catalogs->current ? &catalogs->current->catalog : NULL;
}

void dg_catalogs_outdate(dg_catalogs *catalogs, const dg_account *account)
{
    /* A load that is under way may have missed the change. */
    catalogs->loads_due = catalogs->loading ? 2 : 1;
    dg_catalogs_renew(catalogs, account);
}

bool dg_catalogs_are_failing(const dg_catalogs *catalogs)
{
    return !catalogs->current && catalogs->renew_at > 0;
}
