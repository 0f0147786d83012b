#include "deploy/inspection.h"

#include "broker/office.h"
#include "enact/lookup.h"
#include "enact/tenant.h"

typedef DG_VECTOR(dg_asset *) asset_list;

typedef struct {
    dg_inspection order;
    dg_arena *arena;
    size_t unfinished;
    dg_pairs unread;
} inspection;

/* Of one account. */
typedef struct {
    inspection *whole;
    const dg_site *site; /* NULL if it is not configured */
    asset_list all;      /* that have been made */
    asset_list sought;   /* and not shown yet */
    bool is_second_look, has_shown_any;
} visit;

static void count_down(inspection *self)
{
    if (!--self->unfinished)
        self->order.done(self->order.context, &self->unread);
}

static const dg_category *kind_of(const visit *self, const dg_asset *asset)
{
    return dg_asset_category(self->site->engine->hub, asset->kind);
}

static bool has_moved(const visit *self)
{
    DG_EACH (asset, self->all)
        if (self->site && !dg_same((*asset)->cloud, self->site->account->identity))
            return true;
    return false;
}

static bool has_other_tenant(const visit *self)
{
    DG_EACH (asset, self->sought)
        if (dg_has_other_tenant(self->site, (*asset)->tenant))
            return true;
    return false;
}

static bool leads_elsewhere(const visit *self)
{
    return has_other_tenant(self) || (!self->has_shown_any && has_moved(self));
}

static bool has_kind(const asset_list *assets, dg_asset_kind kind)
{
    DG_EACH (asset, *assets)
        if ((*asset)->kind == kind)
            return true;
    return false;
}

static void give_up(const visit *self, const char *cause, bool is_astray)
{
    inspection *whole = self->whole;
    const dg_asset *first = self->all.items[0];
    cause = dg_copy(whole->arena, cause);
    DG_EACH (asset, self->sought)
        if (whole->order.abandons && (is_astray || !self->site))
            dg_asset_forget(whole->order.assets, *asset);
        else
            (*asset)->unseen = cause;
    if (!dg_pairs_get(&whole->unread, first->provider))
        DG_PUSH(whole->arena, whole->unread, {first->provider, cause});
    if (is_astray)
        DG_PUSH(whole->arena, whole->order.assets->astray, first->account);
    count_down(whole);
}

/* Why what is not shown may exist all the same, or NULL. */
static const char *doubt_of(const visit *self)
{
    bool is_wiped =
        has_kind(&self->sought, DG_ASSET_MACHINE) && has_kind(&self->sought, DG_ASSET_NETWORK);
    if (self->sought.count && !self->has_shown_any &&
        (has_moved(self) || (is_wiped && self->whole->order.is_unattended)))
        return "shows nothing of the application, so it may be pointed at another cloud or account";
    if (has_other_tenant(self))
        return "now has the credentials of another account than the application's";
    return NULL;
}

static void conclude(const visit *self)
{
    dg_arena *arena = self->whole->arena;
    const char *doubt = doubt_of(self);
    if (doubt) {
        give_up(self, dg_concat(arena, self->site->account->name, " ", doubt), true);
        return;
    }
    const char *tenant = dg_copy(arena, dg_tenant_of(self->site));
    DG_EACH (asset, self->sought)
        dg_asset_forget(self->whole->order.assets, *asset);
    DG_EACH (asset, self->all)
        if (self->has_shown_any) {
            (*asset)->cloud = self->site->account->identity;
            (*asset)->tenant = tenant ? tenant : (*asset)->tenant;
        }
    count_down(self->whole);
}

static void ask(void *context, const dg_catalog *catalog, dg_terms *terms, dg_queries *queries)
{
    (void)catalog;
    const visit *self = context;
    bool by_id = self->is_second_look || self->whole->order.only_machines;
    DG_EACH (asset, self->sought)
        dg_view_queries(self->site, kind_of(self, *asset), by_id ? (*asset)->id : NULL, terms,
                        self->whole->arena, queries);
}

static void take_in(visit *self, const dg_view *view)
{
    size_t count = 0;
    DG_EACH (asset, self->sought)
        if (dg_asset_observe(self->whole->order.assets, *asset, view))
            self->has_shown_any = true;
        else
            self->sought.items[count++] = *asset;
    self->sought.count = count;
}

static void excuse_new_ones(visit *self, const dg_view *view)
{
    size_t count = 0;
    DG_EACH (asset, self->sought)
        if (dg_view_lags(view, kind_of(self, *asset), (*asset)->id))
            (*asset)->unseen = "it is too new to be listed";
        else
            self->sought.items[count++] = *asset;
    self->sought.count = count;
}

static void look(visit *self);

static void on_looked(void *context, const dg_view *view, const dg_error *error)
{
    visit *self = context;
    if (error) {
        give_up(self, error->message, leads_elsewhere(self));
        return;
    }
    take_in(self, view);
    if (!self->sought.count || self->is_second_look) {
        if (!leads_elsewhere(self))
            excuse_new_ones(self, view);
        conclude(self);
        return;
    }
    self->is_second_look = true;
    if (!self->has_shown_any && !self->whole->order.is_unattended)
        dg_recheck_tenant(self->site, self->sought.items[0]->tenant);
    DG_EACH (asset, self->all)
        if (self->whole->order.only_machines && (*asset)->kind == DG_ASSET_NETWORK)
            DG_PUSH(self->whole->arena, self->sought, *asset);
    look(self);
}

static void look(visit *self)
{
    if (self->site)
        dg_look_over(&(dg_lookup){.arena = self->whole->arena,
                                  .site = self->site,
                                  .done = on_looked,
                                  .context = self},
                     ask);
    else
        give_up(self,
                dg_concat(self->whole->arena, self->all.items[0]->provider,
                          " is not in the configuration", ""),
                false);
}

void dg_inspect(const dg_inspection *order)
{
    dg_arena *arena = order->assets->arena;
    inspection *self = DG_NEW(arena, inspection);
    *self = (inspection){.order = *order, .arena = arena, .unfinished = 1};
    DG_VECTOR(visit *) visits = {0};
    dg_table by_account = {0};
    DG_EACH (each, order->assets->all) {
        dg_asset *asset = *each;
        if (!asset->id || asset->gone)
            continue;
        visit *at = dg_table_get(&by_account, asset->account);
        if (!at) {
            at = DG_NEW(arena, visit);
            *at = (visit){.whole = self, .site = dg_site_keyed(order->engine, asset->account)};
            dg_table_put(&by_account, asset->account, at);
            DG_PUSH(arena, visits, at);
        }
        DG_PUSH(arena, at->all, asset);
        if (!order->only_machines || asset->kind == DG_ASSET_MACHINE)
            DG_PUSH(arena, at->sought, asset);
    }
    dg_table_clear(&by_account, NULL);
    DG_EACH (at, visits)
        if ((*at)->sought.count) {
            self->unfinished++;
            look(*at);
        }
    count_down(self);
}
