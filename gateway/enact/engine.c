#include "enact/engine.h"

static void free_loop(void *loop)
{
    event_base_free(loop);
}

static void free_transport(void *transport)
{
    dg_transport_free(transport);
}

static void close_store(void *store)
{
    dg_store_close(store);
}

static const dg_mapping *mapping_for(dg_arena *arena, const dg_engine *engine,
                                     const dg_setting *name, dg_error *error)
{
    DG_EACH (site, engine->sites)
        if (dg_same((*site)->account->config->mapping.value, name->value))
            return (*site)->account->mapping;
    return dg_mapping_load(arena, engine->hub, name->value, name->place, error);
}

static bool add_site(dg_arena *arena, dg_engine *engine, dg_transport *transport,
                     const dg_provider_config *config, dg_error *error)
{
    const dg_mapping *mapping = mapping_for(arena, engine, &config->mapping, error);
    if (!mapping)
        return false;
    dg_site *site = DG_NEW(arena, dg_site);
    site->engine = engine;
    site->memo = dg_memo_new(arena);
    TAILQ_INIT(&site->operations);
    /* The account comes last, so that its calls are dropped before their callers are freed. */
    site->catalogs = dg_catalogs_new(arena);
    site->poller = dg_poller_new(arena, engine->loop);
    site->account = dg_account_open(arena, transport, mapping, config, error);
    DG_PUSH(arena, engine->sites, site);
    return site->account;
}

dg_engine *dg_engine_open(dg_arena *arena, const dg_config *config, dg_store_mode mode,
                          dg_error *error)
{
    dg_engine *engine = DG_NEW(arena, dg_engine);
    engine->config = config;
    engine->hub = dg_hub_read(arena, error);
    if (!engine->hub)
        return NULL;
    engine->loop = dg_allocated(event_base_new());
    dg_arena_defer(arena, free_loop, engine->loop);
    dg_transport *transport = dg_transport_new(engine->loop);
    dg_arena_defer(arena, free_transport, transport);
    DG_EACH (provider, config->providers)
        if (!add_site(arena, engine, transport, provider, error))
            return NULL;

    engine->store = dg_store_open(engine->loop, config->state, mode, error);
    if (!engine->store)
        return NULL;
    dg_arena_defer(arena, close_store, engine->store);
    engine->overlay = dg_overlay_load(arena, engine->hub, engine->store, error);
    return engine->overlay ? engine : NULL;
}

dg_site *dg_engine_site(const dg_engine *engine, const dg_user *user, dg_text name)
{
    DG_EACH (site, engine->sites)
        if (dg_text_is(name, (*site)->account->name) &&
            dg_strings_have(&user->providers, (*site)->account->name))
            return *site;
    return NULL;
}

bool dg_engine_idle(const dg_engine *engine)
{
    DG_EACH (site, engine->sites)
        if ((*site)->operation_count)
            return false;
    return true;
}
