#include "reverse/reverse.h"

#include "access/roster.h"
#include "base/clock.h"
#include "base/log.h"
#include "broker/office.h"
#include "config/audit.h"
#include "enact/steward.h"
#include "provider/host.h"
#include "reverse/conduct.h"
#include "reverse/intent.h"
#include "reverse/kept.h"
#include "reverse/names.h"
#include "reverse/recovery.h"

#include <time.h>

/* The mapping that is served, and with a slash its path. */
#define SERVED "ec2"

static const double UPKEEP_INTERVAL = 1;

static void release(void *context)
{
    dg_reverse *self = context;
    dg_table_clear(&self->users, NULL);
    dg_names_forget(self);
}

static const dg_serving *load(dg_engine *engine, dg_error *error)
{
    const dg_mapping *mapping =
        dg_mapping_load(engine->arena, engine->hub, SERVED, (dg_place){"access_key", 0}, error);
    if (mapping && !dg_plugin_entries(mapping->plugin)->receive) {
        dg_fail(error, DG_INVALID, "the plugin of %s cannot serve", mapping->folder);
        return NULL;
    }
    return mapping ? dg_serving_load(engine->arena, mapping, error) : NULL;
}

/* NULL if it cannot be loaded, which is tried once. */
static const dg_serving *serving_of(dg_engine *engine)
{
    dg_reverse *self = engine->reverse;
    if (self->serving || self->flaw.cause)
        return self->serving;
    self->serving = load(engine, &self->flaw);
    if (!self->serving)
        dg_log_line(DG_ERROR, "serving", NULL, "/" SERVED "/ cannot be served: %s",
                    self->flaw.message);
    return self->serving;
}

bool dg_reverse_load(dg_engine *engine, dg_error *error)
{
    dg_reverse *self = engine->reverse;
    if (self->users.count)
        self->serving = load(engine, error);
    return self->serving || !self->users.count;
}

static void reseal(dg_engine *engine, const dg_user *user)
{
    dg_arena *scratch = dg_arena_new();
    DG_EACH (name, user->providers) {
        const dg_site *site = dg_engine_site(engine, user, dg_text_of(*name));
        if (!dg_kept_has_any(scratch, site, user) || !serving_of(engine))
            continue;
        dg_served_call *call = dg_call_new(scratch, engine, serving_of(engine));
        call->user = user;
        dg_kept_reseal(call, site);
        dg_store_commit(engine->store, NULL, NULL);
    }
    dg_arena_free(scratch);
}

static void keep_up(void *context)
{
    dg_engine *engine = context;
    dg_reverse *self = engine->reverse;
    dg_core *core = engine->core;
    bool is_on_duty = engine == core->current && core->steward && !core->steward->paused &&
                      !dg_office_of(core)->closing;
    DG_EACH (user, engine->config->users)
        if (is_on_duty && !self->has_resealed && user->secret_key)
            reseal(engine, &user->user);
    self->has_resealed |= is_on_duty;
    bool has_work = is_on_duty && dg_records_count(engine->store, DG_INTENTS) && serving_of(engine);
    self->rounds = has_work ? self->rounds + 1 : 0;
    dg_timer_set(self->upkeep, has_work ? dg_backoff(self->rounds) : UPKEEP_INTERVAL);
    if (has_work)
        dg_recover_calls(engine, self->serving);
}

bool dg_reverse_open(dg_engine *engine, dg_error *error)
{
    dg_reverse *self = engine->reverse = DG_NEW(engine->arena, dg_reverse);
    self->source.arena = engine->arena;
    dg_arena_defer(engine->arena, release, self);
    DG_EACH (user, engine->config->users)
        if (user->access_key)
            dg_table_put(&self->users, user->access_key, user);
    if (!self->users.count)
        return true;
    self->upkeep = dg_timer_new(engine->arena, engine->loop, keep_up, engine);
    dg_timer_set(self->upkeep, 0);
    return !engine->core->current->reverse->serving || dg_reverse_load(engine, error);
}

static const char *secret_of(void *users, const char *key)
{
    const dg_user_config *user = dg_table_get(users, key);
    return user ? user->secret_key : NULL;
}

static dg_plugin_pairs pairs_for_plugin(dg_arena *arena, const dg_pairs *pairs)
{
    dg_plugin_pair *items = DG_NEW_ARRAY(arena, dg_plugin_pair, pairs->count);
    for (size_t i = 0; i < pairs->count; i++)
        items[i] = (dg_plugin_pair){pairs->items[i].name, pairs->items[i].value};
    return (dg_plugin_pairs){items, pairs->count};
}

/* The user's address is for the audit line. */
static bool admit_change(dg_served_call *call)
{
    dg_user *user = dg_duplicate(call->arena, call->user, sizeof *call->user);
    user->address = dg_ip_text(call->arena, &call->exchange->client);
    call->user = user;
    if (user->role != DG_ROLE_READ)
        return true;
    dg_audit_change(user, call->served->name, call->exchange->path, "refused: may only read");
    return dg_call_fail(call, "forbidden", "%s may only read", user->name);
}

static bool receive(dg_served_call *call)
{
    const dg_exchange *exchange = call->exchange;
    dg_table *users = &call->engine->reverse->users;
    dg_plugin_arrival arrival = {exchange->method,
                                 exchange->path,
                                 pairs_for_plugin(call->arena, &exchange->query),
                                 pairs_for_plugin(call->arena, &exchange->headers),
                                 {exchange->body.data, exchange->body.size},
                                 (double)time(NULL),
                                 secret_of,
                                 users};
    dg_plugin_step fault = {0};
    if (!dg_plugin_entries(call->serving->mapping->plugin)
             ->receive(&dg_host, dg_scope_of(call->arena), &arrival, &call->received, &fault))
        return dg_call_refuse(call, fault.code, fault.status, fault.message);
    const dg_user_config *signer = dg_table_get(users, call->received.key);
    call->user = dg_exchange_sign_in(call->exchange, &signer->user);
    if (dg_roster_is_disabled(call->engine->store, call->user->name))
        return dg_call_fail(call, "forbidden", "The user %s is disabled", call->user->name);
    const char *name = call->received.call.operation;
    call->served = dg_serving_operation(call->serving, name);
    if (!call->served)
        return dg_call_fail(call, "operation", "The action %s is not served", name);
    return !call->served->changes || admit_change(call);
}

static bool choose_sites(dg_served_call *call)
{
    const char *region = call->received.region;
    if (region[strspn(region, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_")])
        return dg_call_fail(call, "invalid", "A region's name has letters, digits and dashes");
    return dg_call_find_sites(call) ||
           dg_call_fail(call, "forbidden", "%s has no provider in %s", call->user->name, region);
}

bool dg_reverse_handle(dg_engine *engine, dg_exchange *exchange)
{
    const char *rest = dg_after(exchange->path, "/" SERVED);
    if (!rest || (*rest && !dg_same(rest, "/")))
        return false;
    if (!engine->reverse->users.count) {
        dg_reply_text(exchange, 401, "no user has an access_key");
    } else if (!serving_of(engine)) {
        dg_reply_text(exchange, 500, "this API cannot be served; the gateway's log says why");
    } else {
        dg_served_call *call = dg_call_new(exchange->arena, engine, serving_of(engine));
        call->exchange = exchange;
        if (receive(call) && choose_sites(call))
            dg_call_conduct(call);
    }
    return true;
}
