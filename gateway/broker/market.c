#include "broker/market.h"

#include "base/file.h"
#include "broker/cap.h"
#include "broker/vocabulary.h"
#include "graph/turtle.h"

#include <unistd.h>

typedef struct {
    dg_arena *arena;
    const dg_engine *engine;
    dg_market *market;
    const dg_graph *ontology;
    dg_error *error;
} opener;

static const dg_policy *policy_at(const opener *self, const dg_policy_use *use)
{
    dg_market *market = self->market;
    DG_EACH (known, market->policies)
        if (dg_same((*known)->path, use->path))
            return *known;
    if (use->place.line && access(use->path, F_OK)) {
        dg_fail_at(self->error, use->place, "there is no policy %s: %s is missing", use->name,
                   use->path);
        return NULL;
    }
    dg_policy *policy = dg_policy_read(self->arena, self->ontology, use->path, self->error);
    if (policy) {
        policy->index = market->policies.count;
        DG_PUSH(self->arena, market->policies, policy);
    }
    return policy;
}

static bool seat(const opener *self, dg_bench *bench, const dg_policy_use *use)
{
    const dg_policy *policy = policy_at(self, use);
    if (!policy)
        return false;
    if (policy->takes_arguments && !use->arguments.count)
        return dg_fail_at(self->error, use->place,
                          "this policy needs arguments, as in {%s: [a, b]}", use->name);
    if (!policy->takes_arguments && use->arguments.count)
        return dg_fail_at(self->error, use->place, "the policy %s takes no arguments", use->name);
    DG_PUSH(self->arena, bench->judges, {policy, use});
    return true;
}

static bool seat_installed(const opener *self, dg_bench *bench, const char *name)
{
    dg_policy_use *use = DG_NEW(self->arena, dg_policy_use);
    *use = (dg_policy_use){.name = name, .path = dg_installed_policy(self->arena, name)};
    return seat(self, bench, use);
}

static bool seat_all(const opener *self, dg_bench *bench, const dg_policy_uses *uses)
{
    DG_EACH (use, *uses)
        if (!seat(self, bench, use))
            return false;
    return true;
}

static bool fill_bench(const opener *self, dg_bench *bench, const dg_policy_uses *own)
{
    const dg_policy_uses *common = &self->engine->config->market.policies;
    return seat_installed(self, bench, "matching") && seat_all(self, bench, own) &&
           seat_all(self, bench, common) &&
           (common->count || seat_installed(self, bench, "own-first"));
}

static bool fill_benches(const opener *self)
{
    dg_market *market = self->market;
    if (!fill_bench(self, &market->usual, &(dg_policy_uses){0}))
        return false;
    DG_EACH (entry, self->engine->config->users) {
        if (!entry->policies.count)
            continue;
        dg_bench *bench = DG_NEW(self->arena, dg_bench);
        dg_table_put(&market->benches, entry->user.name, bench);
        bench->index = market->benches.count;
        if (!fill_bench(self, bench, &entry->policies))
            return false;
    }
    return true;
}

const char *dg_configured_region(const dg_provider_config *account)
{
    DG_EACH (setting, account->settings)
        if (dg_same(setting->name, DG_REGION_SETTING))
            return setting->value;
    return NULL;
}

/* Those of all accounts that use the file; none if one of them has yet to learn its own. */
static dg_strings regions_for(const opener *self, const char *path)
{
    dg_strings regions = {0};
    DG_EACH (account, self->engine->config->accounts) {
        const char *region = dg_configured_region(account);
        if (!dg_same(account->sale.prices, path))
            continue;
        if (!region)
            return (dg_strings){0};
        if (!dg_strings_have(&regions, region))
            DG_PUSH(self->arena, regions, region);
    }
    return regions;
}

static const dg_price_list *prices_at(const opener *self, const char *path)
{
    DG_EACH (site, self->engine->sites) {
        const dg_stall *stall = dg_table_get(&self->market->stalls, (*site)->account->key);
        if (stall && dg_same((*site)->account->config->sale.prices, path))
            return stall->prices;
    }
    dg_strings regions = regions_for(self, path);
    return dg_price_list_read(self->arena, path, &regions, self->error);
}

static bool set_up_stalls(const opener *self)
{
    DG_EACH (site, self->engine->sites) {
        const char *path = (*site)->account->config->sale.prices;
        dg_stall *stall = DG_NEW(self->arena, dg_stall);
        stall->prices = path ? prices_at(self, path) : NULL;
        if ((path && !stall->prices) || !dg_cap_check((*site)->account, self->error))
            return false;
        dg_table_put(&self->market->stalls, (*site)->account->key, stall);
    }
    return true;
}

static void clear_stall(void *stall)
{
    dg_arena_free(((dg_stall *)stall)->stock_arena);
}

static void close_market(void *object)
{
    dg_market *market = object;
    dg_table_clear(&market->stalls, clear_stall);
    dg_table_clear(&market->benches, NULL);
}

dg_market *dg_market_open(const dg_engine *engine, dg_error *error)
{
    dg_arena *arena = engine->arena, *scratch = dg_arena_new();
    dg_market *market = DG_NEW(arena, dg_market);
    dg_arena_defer(arena, close_market, market);
    dg_terms *terms = dg_allocation_terms(scratch);
    const dg_turtle *ontology = dg_turtle_read(
        scratch, terms, dg_concat(scratch, dg_data_dir(), "/ontologies/allocation.ttl", ""), error);
    opener self = {arena, engine, market, ontology ? ontology->graph : NULL, error};
    bool sound = ontology && fill_benches(&self) && set_up_stalls(&self);
    market->terms = dg_terms_copy(arena, terms);
    dg_arena_free(scratch);
    return sound ? market : NULL;
}

const dg_bench *dg_bench_for(const dg_market *market, const dg_user *user)
{
    const dg_bench *own = dg_table_get(&market->benches, user->name);
    return own ? own : &market->usual;
}
