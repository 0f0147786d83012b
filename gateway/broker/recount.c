#include "broker/recount.h"

#include "base/clock.h"
#include "broker/allowance.h"
#include "enact/lookup.h"

static const double RECOUNT_EVERY = 300;
static const double SHORTEST_PAUSE = 10;

typedef struct {
    dg_site *site;
    dg_office *office;
    dg_arena *arena;
    double began_at;
    const dg_catalog *catalog;
    dg_view view;
    dg_table listed; /* ids */
    void (*done)(void *context, const dg_error *error);
    void *context;
} recount;

/* Whether an operation knows better than the list, or soon will. */
static bool is_in_flux(const recount *self, const char *id)
{
    const dg_tab *tab = dg_tab_of(self->office->meters, self->site->account->key, id);
    const dg_note *note = dg_overlay_find(self->site->overlay, self->office->compute, id);
    return (tab && (!LIST_EMPTY(&tab->holds) || tab->touched_at >= self->began_at)) ||
           (note && (note->pending || note->deleting));
}

static void close_if_gone(void *context, const dg_meter *meter)
{
    const recount *self = context;
    if (dg_same(meter->account, self->site->account->key) &&
        !dg_table_get(&self->listed, meter->machine) && !is_in_flux(self, meter->machine) &&
        !dg_view_lags(&self->view, self->office->compute, meter->machine))
        dg_meter_close(self->office->meters, meter->account, meter->machine);
}

static void correct(void *context)
{
    recount *self = context;
    const dg_category *compute = self->office->compute;
    dg_entities machines = dg_view_list(&self->view, compute);
    DG_EACH (machine, machines) {
        if (!dg_view_shows(&self->view, compute, machine->node))
            continue;
        dg_table_put(&self->listed, machine->id, machine);
        if (!is_in_flux(self, machine->id))
            dg_meter_read(self->office->meters, self->site, self->catalog, self->view.graph,
                          machine->node, machine->id, NULL);
    }
    dg_meters_each(self->office->meters, close_if_gone, self);
    dg_table_clear(&self->listed, NULL);
}

static void finish(void *context, const dg_error *error)
{
    const recount *self = context;
    self->done(self->context, error);
}

static void on_listed(void *context, const dg_view *view, const dg_error *error)
{
    recount *self = context;
    if (error) {
        finish(self, error);
        return;
    }
    self->view = *view;
    dg_take_turn(self->office->turns, correct, finish, self);
}

static void ask(void *context, const dg_catalog *catalog, dg_terms *terms, dg_queries *queries)
{
    recount *self = context;
    self->catalog = catalog;
    dg_view_queries(self->site, self->office->compute, NULL, terms, self->arena, queries);
}

void dg_recount(dg_site *site, dg_arena *arena, void (*done)(void *context, const dg_error *error),
                void *context)
{
    recount *self = DG_NEW(arena, recount);
    *self = (recount){.site = site,
                      .office = dg_office_of(site->engine->core),
                      .arena = arena,
                      .began_at = dg_now(),
                      .done = done,
                      .context = context};
    dg_look_over(&(dg_lookup){.arena = arena, .site = site, .done = on_listed, .context = self},
                 ask);
}

/* A provider that cannot be read keeps its meters until the next time. */
static void end_errand(void *context, const dg_error *error)
{
    (void)error;
    const dg_site *site = context;
    dg_errand_end(site->engine->core->office, site->account->key);
}

static void recount_all(void *context)
{
    dg_office *office = context;
    if (office->closing)
        return;
    DG_EACH (site, office->core->current->sites) {
        const char *key = (*site)->account->key;
        bool has_meters = !LIST_EMPTY(&dg_total_of(office->meters, DG_OF_ACCOUNT, key)->tabs);
        bool is_wanted = dg_site_is_bound(*site) || (has_meters && office->recounted_at > 0);
        dg_arena *arena = is_wanted ? dg_errand_begin(office, key) : NULL;
        if (arena)
            dg_recount(*site, arena, end_errand, *site);
    }
    office->recounted_at = dg_now();
    dg_timer_set(office->recounter, RECOUNT_EVERY);
}

void dg_recounter_open(dg_office *office)
{
    office->recounter = dg_timer_new(office->core->arena, office->core->loop, recount_all, office);
    recount_all(office);
}

void dg_recount_soon(const dg_office *office)
{
    if (office->recounter)
        dg_timer_set(office->recounter, office->recounted_at + SHORTEST_PAUSE - dg_now());
}
