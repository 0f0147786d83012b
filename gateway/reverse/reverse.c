#include "reverse/reverse.h"

#include "access/roster.h"
#include "base/clock.h"
#include "config/audit.h"
#include "provider/host.h"
#include "reverse/conduct.h"

#include <stdlib.h>
#include <time.h>

/* The mapping that is served, and with a slash its path. */
#define SERVED "ec2"

static void release(void *context)
{
    dg_reverse *self = context;
    dg_table_clear(&self->users, NULL);
    dg_table_clear(&self->entities, free);
}

bool dg_reverse_open(dg_engine *engine, dg_error *error)
{
    dg_reverse *self = engine->reverse = DG_NEW(engine->arena, dg_reverse);
    TAILQ_INIT(&self->queued);
    dg_arena_defer(engine->arena, release, self);
    DG_EACH (user, engine->config->users)
        if (user->access_key)
            dg_table_put(&self->users, user->access_key, user);
    if (!self->users.count)
        return true;
    const dg_mapping *mapping =
        dg_mapping_load(engine->arena, engine->hub, SERVED, (dg_place){"access_key", 0}, error);
    if (mapping && !dg_plugin_entries(mapping->plugin)->receive)
        return dg_fail(error, DG_INVALID, "the plugin of %s cannot serve", mapping->folder);
    self->serving = mapping ? dg_serving_load(engine->arena, mapping, error) : NULL;
    return self->serving;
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
    call->user = &((const dg_user_config *)dg_table_get(users, call->received.key))->user;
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
    const char *region = call->received.region, *selected = NULL;
    if (region[strspn(region, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_")])
        return dg_call_fail(call, "invalid", "A region's name has letters, digits and dashes");
    DG_EACH (provider, call->engine->config->providers)
        if (dg_same(provider->name, region) || dg_strings_have(&provider->regions, region))
            selected = provider->name;
    call->is_pinned = selected;
    DG_EACH (name, call->user->providers)
        if (!selected || dg_same(*name, selected))
            DG_PUSH(call->arena, call->sites,
                    dg_engine_site(call->engine, call->user, dg_text_of(*name)));
    return call->sites.count ||
           dg_call_fail(call, "forbidden", "%s has no provider in %s", call->user->name, region);
}

/* Exclusive calls take turns, whoever makes them, since users share resources. So do a user's calls
 * with one token. NULL for any other. */
static const char *line_of(const dg_served_call *call)
{
    const dg_served *served = call->served;
    if (served->exclusive)
        return "";
    const char *token =
        served->token ? dg_host.find(call->received.call.inputs, served->token) : NULL;
    return token && *token ? dg_concat(call->arena, call->user->name, "\n", token) : NULL;
}

static dg_served_call *first_in_line(const dg_served_call *call)
{
    dg_served_call *each = TAILQ_FIRST(&call->engine->reverse->queued);
    while (each && !dg_same(each->line, call->line))
        each = TAILQ_NEXT(each, queue);
    return each;
}

static void leave_queue(void *context)
{
    dg_served_call *call = context;
    TAILQ_REMOVE(&call->engine->reverse->queued, call, queue);
    dg_served_call *next = first_in_line(call);
    if (next)
        dg_timer_set(next->turn, 0);
}

static void take_turn(void *call)
{
    dg_call_conduct(call);
}

static void join_queue(dg_served_call *call)
{
    call->turn = dg_timer_new(call->arena, call->engine->loop, take_turn, call);
    TAILQ_INSERT_TAIL(&call->engine->reverse->queued, call, queue);
    dg_arena_defer(call->arena, leave_queue, call);
    if (first_in_line(call) == call)
        dg_call_conduct(call);
}

bool dg_reverse_handle(dg_engine *engine, dg_exchange *exchange)
{
    const char *rest = dg_after(exchange->path, "/" SERVED);
    if (!rest || (*rest && !dg_same(rest, "/")))
        return false;
    if (!engine->reverse->serving) {
        dg_reply_text(exchange, 401, "no user has an access_key");
        return true;
    }
    dg_served_call *call = DG_NEW(exchange->arena, dg_served_call);
    *call = (dg_served_call){.arena = exchange->arena,
                             .exchange = exchange,
                             .engine = engine,
                             .serving = engine->reverse->serving};
    if (!receive(call) || !choose_sites(call))
        return true;
    call->line = line_of(call);
    if (call->line)
        join_queue(call);
    else
        dg_call_conduct(call);
    return true;
}
