#include "deploy/assets.h"

#include "base/json.h"
#include "occi/firewall.h"
#include "occi/value.h"
#include "store/records.h"

#include <stdlib.h>

static const dg_pair KINDS[] = {[DG_ASSET_MACHINE] = {"machine", "compute"},
                                [DG_ASSET_GROUP] = {"group", "securitygroup"},
                                [DG_ASSET_ADDRESS] = {"address", "ipreservation"},
                                [DG_ASSET_VOLUME] = {"volume", "storage"},
                                [DG_ASSET_NETWORK] = {"network", "network"}};

#define FIELD(name)                                                                                \
    {                                                                                              \
#name, offsetof(dg_asset, name)                                                            \
    }

static const struct {
    const char *name;
    size_t offset;
} TEXTS[] = {FIELD(name),    FIELD(identity),     FIELD(provider),     FIELD(account),
             FIELD(id),      FIELD(state),        FIELD(address),      FIELD(native_id),
             FIELD(setting), FIELD(first_holder), FIELD(reading),      FIELD(claim),
             FIELD(doing),   FIELD(operation),    FIELD(next_setting), FIELD(cloud),
             FIELD(tenant)};

const char *dg_asset_kind_name(dg_asset_kind kind)
{
    return KINDS[kind].name;
}

const dg_category *dg_asset_category(const dg_hub *hub, dg_asset_kind kind)
{
    return dg_hub_kind(hub, dg_text_of(KINDS[kind].value));
}

const char *dg_random_key(dg_arena *arena)
{
    return dg_format(arena, "%08x%08x%08x%08x", arc4random(), arc4random(), arc4random(),
                     arc4random());
}

dg_asset *dg_assets_add(dg_assets *assets, dg_asset asset)
{
    dg_asset *added = dg_duplicate(assets->arena, &asset, sizeof asset);
    added->key = asset.key ? asset.key : dg_random_key(assets->arena);
    DG_PUSH(assets->arena, assets->all, added);
    dg_table_put(&assets->by_key, added->key, added);
    if (asset.id)
        dg_asset_identify(assets, added, asset.id);
    return added;
}

/* Two kinds may have equal ids. */
static const char *id_key(dg_arena *arena, const char *term, const char *id)
{
    return dg_concat(arena, term, "/", id);
}

void dg_asset_identify(dg_assets *assets, dg_asset *asset, const char *id)
{
    asset->id = dg_copy(assets->arena, id);
    dg_table_put(&assets->by_id, id_key(assets->arena, KINDS[asset->kind].value, id), asset);
}

void dg_asset_forget(dg_assets *assets, dg_asset *asset)
{
    asset->gone = true;
    dg_table_remove(&assets->by_key, asset->key);
}

static void read_record(void *context, const char *key, json_t *record)
{
    dg_assets *assets = context;
    dg_arena *arena = assets->arena;
    dg_asset asset = {.key = dg_copy(arena, key),
                      .change = json_integer_value(json_object_get(record, "change")),
                      .miscarried = json_is_true(json_object_get(record, "miscarried")),
                      .halted = json_is_true(json_object_get(record, "halted")),
                      .deletes = json_is_true(json_object_get(record, "deletes")),
                      .gib = dg_json_number(record, "gib")};
    for (dg_asset_kind kind = 0; kind < DG_ASSET_KINDS; kind++)
        if (dg_same(KINDS[kind].name, dg_json_string(record, "kind")))
            asset.kind = kind;
    for (size_t i = 0; i < DG_COUNT(TEXTS); i++)
        *(const char **)((char *)&asset + TEXTS[i].offset) =
            dg_copy(arena, dg_json_string(record, TEXTS[i].name));
    const char *target = NULL;
    const json_t *link = NULL;
    json_object_foreach(json_object_get(record, "links"), target, link)
        DG_PUSH(arena, asset.links,
                {dg_copy(arena, target), dg_copy(arena, dg_json_string(link, "id")),
                 dg_copy(arena, dg_json_string(link, "device"))});
    dg_strings_from_json(arena, json_object_get(record, "named"), &asset.named);
    dg_assets_add(assets, asset);
}

static void clear_tables(void *object)
{
    dg_assets *assets = object;
    dg_table_clear(&assets->by_key, NULL);
    dg_table_clear(&assets->by_id, NULL);
}

dg_assets *dg_assets_load(dg_arena *arena, dg_store *store, const char *application)
{
    dg_assets *assets = DG_NEW(arena, dg_assets);
    *assets = (dg_assets){
        .arena = arena, .store = store, .shelf = dg_concat(arena, "assets of ", application, "")};
    dg_arena_defer(arena, clear_tables, assets);
    if (store)
        dg_records_each(store, assets->shelf, read_record, assets);
    return assets;
}

const char *dg_asset_public_address(const dg_assets *assets, const dg_asset *machine)
{
    DG_EACH (link, machine->links) {
        const dg_asset *target = dg_table_get(&assets->by_key, link->target);
        if (target && target->kind == DG_ASSET_ADDRESS)
            return target->address;
    }
    return NULL;
}

static json_t *record_of(const dg_asset *asset)
{
    json_t *links = json_object();
    DG_EACH (link, asset->links)
        json_object_set_new(links, link->target,
                            json_pack("{ss ss*}", "id", link->id, "device", link->device));
    json_t *record = dg_allocated(json_pack(
        "{ss sI sb sb sb sf so so}", "kind", KINDS[asset->kind].name, "change", asset->change,
        "miscarried", asset->miscarried, "halted", asset->halted, "deletes", asset->deletes, "gib",
        asset->gib, "links", links, "named", dg_strings_to_json(&asset->named)));
    for (size_t i = 0; i < DG_COUNT(TEXTS); i++) {
        const char *text = *(const char *const *)((const char *)asset + TEXTS[i].offset);
        if (text)
            json_object_set_new(record, TEXTS[i].name, json_string(text));
    }
    return record;
}

void dg_asset_save(const dg_assets *assets, const dg_asset *asset)
{
    json_t *record = asset->gone ? NULL : record_of(asset);
    if (!record)
        dg_records_drop(assets->store, assets->shelf, asset->key);
    else if (json_equal(record, dg_records_get(assets->store, assets->shelf, asset->key)))
        json_decref(record);
    else
        dg_records_put(assets->store, assets->shelf, asset->key, record);
}

static const char *text_of(dg_arena *arena, const dg_view *view, dg_term node, dg_term property)
{
    dg_term value = dg_graph_object(view->graph, node, property);
    return value ? dg_copy(arena, dg_spelling(dg_graph_terms(view->graph), value)) : NULL;
}

static const char *attribute_of(dg_arena *arena, const dg_view *view, dg_entity entity,
                                const char *name)
{
    const dg_attribute *attribute = dg_attribute_named(entity.kind, name);
    return attribute ? text_of(arena, view, entity.node, attribute->property) : NULL;
}

static void observe_links(const dg_assets *assets, dg_asset *machine, const dg_view *view,
                          dg_entity entity)
{
    dg_arena *arena = assets->arena;
    dg_entities links = dg_view_links(view, entity);
    memset(&machine->links, 0, sizeof machine->links);
    DG_EACH (link, links) {
        const dg_category *kind = dg_end_kind(view->graph, link->kind, link->node, OCCI_TARGET);
        dg_term end = dg_graph_object(view->graph, link->node, OCCI_TARGET);
        const char *key =
            end ? id_key(view->arena, kind->rendered.term, dg_view_id(view, kind, end)) : "";
        const dg_asset *target = dg_table_get(&assets->by_id, key);
        if (!target || target->gone)
            continue;
        if (target->kind == DG_ASSET_NETWORK)
            machine->address = attribute_of(arena, view, *link, "occi.networkinterface.address");
        else
            DG_PUSH(arena, machine->links,
                    {target->key, dg_copy(arena, link->id),
                     attribute_of(arena, view, *link, "occi.storagelink.deviceid")});
    }
}

static const char *reading_of(dg_arena *arena, const dg_asset *asset, const dg_view *view,
                              dg_entity entity)
{
    if (asset->kind == DG_ASSET_GROUP)
        return dg_firewall_render(arena, view->graph, entity.node);
    const char *cores = attribute_of(arena, view, entity, "occi.compute.cores");
    const char *memory = attribute_of(arena, view, entity, "occi.compute.memory");
    return cores && memory ? dg_concat(arena, cores, " ", memory) : NULL;
}

bool dg_asset_observe(const dg_assets *assets, dg_asset *asset, const dg_view *view)
{
    dg_arena *arena = assets->arena;
    const dg_category *kind = dg_asset_category(view->site->engine->hub, asset->kind);
    dg_entity entity = dg_view_find(view, kind, asset->id);
    if (!entity.node)
        return false;
    if (!dg_view_shows(view, kind, entity.node)) {
        asset->state = "error"; /* only its note is left */
        return true;
    }
    dg_view_dress(view, entity);
    asset->state = text_of(arena, view, entity.node, OCCI_STATE);
    asset->halted = asset->halted && !dg_same(asset->state, "active");
    asset->native_id = dg_copy(arena, dg_spelling(dg_graph_terms(view->graph), entity.node));
    const char *size = attribute_of(arena, view, entity, "occi.storage.size");
    asset->gib = size ? strtod(size, NULL) : 0;
    if (asset->kind == DG_ASSET_ADDRESS)
        asset->address = attribute_of(arena, view, entity, "occi.ipreservation.address");
    if (asset->kind == DG_ASSET_MACHINE)
        observe_links(assets, asset, view, entity);
    const char *reading = reading_of(arena, asset, view, entity);
    if (asset->reading && reading && !dg_same(asset->reading, reading))
        asset->setting = "";
    asset->reading = reading ? reading : asset->reading;
    return true;
}
