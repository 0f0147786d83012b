#include "enact/liens.h"

#include "base/digest.h"
#include "base/json.h"
#include "enact/made.h"
#include "graph/notation.h"
#include "store/records.h"

static const char SHELF[] = "liens";

static const char *key_of(const dg_operation *operation, dg_term resource, dg_term property)
{
    dg_buffer triple = {.arena = operation->sight_arena};
    dg_append(&triple, operation->site->account->key);
    dg_write_nterm(&triple, operation->terms, resource);
    dg_write_nterm(&triple, operation->terms, property);
    return dg_sha256(triple.arena, (dg_text){triple.data, triple.size});
}

static bool has_placed(const dg_operation *operation, dg_term resource, dg_term property)
{
    return dg_triples_object(&operation->aftermath.liens, resource, property);
}

void dg_place_lien(dg_operation *operation, dg_term resource, dg_term property)
{
    if (!resource || has_placed(operation, resource, property))
        return;
    DG_PUSH(operation->arena, operation->aftermath.liens, {resource, property, DG_TRUE});
    dg_records_insist(dg_store_of(operation), SHELF, key_of(operation, resource, property),
                      json_pack("{ss}", "operation", operation->id));
}

bool dg_lien_is_lost(const dg_operation *operation, dg_term resource, dg_term property)
{
    if (!has_placed(operation, resource, property))
        return false;
    json_t *lien =
        dg_records_get(dg_store_of(operation), SHELF, key_of(operation, resource, property));
    return !dg_same(dg_json_string(lien, "operation"), operation->id);
}

static void override(const dg_operation *operation, dg_term node, dg_term property)
{
    if (!dg_is_resource(operation, node))
        return;
    const char *key = key_of(operation, node, property);
    if (dg_records_get(dg_store_of(operation), SHELF, key))
        dg_records_insist(dg_store_of(operation), SHELF, key, NULL);
}

/* An undo is no new wish of anybody's. */
static bool may_override(const dg_operation *operation)
{
    return operation->phase != DG_UNDOING && dg_records_count(dg_store_of(operation), SHELF);
}

void dg_override_liens(const dg_operation *operation)
{
    if (!may_override(operation))
        return;
    override(operation, operation->subject, DG_GONE);
    DG_EACH (fact, operation->goal.wanted) {
        override(operation, fact->subject, fact->predicate);
        override(operation, fact->subject, DG_GONE);
        override(operation, fact->object, DG_GONE);
    }
    DG_EACH (node, operation->goal.gone)
        override(operation, *node, DG_GONE);
}

void dg_override_liens_for(const dg_flight *flight)
{
    const dg_operation *operation = flight->operation;
    if (!may_override(operation))
        return;
    override(operation, dg_foreseen(flight), DG_GONE);
    DG_EACH (fact, flight->step.effects)
        if (!dg_triples_object(&operation->goal.kept, fact->subject, fact->predicate))
            override(operation, fact->subject, fact->predicate);
}

typedef struct {
    dg_store *store;
    const char *id;
} lifter;

static void lift(void *context, const char *key, json_t *lien)
{
    const lifter *self = context;
    if (dg_same(dg_json_string(lien, "operation"), self->id))
        dg_records_insist(self->store, SHELF, key, NULL);
}

void dg_lift_liens_by_id(dg_store *store, const char *id)
{
    dg_records_each(store, SHELF, lift, &(lifter){store, id});
}

void dg_lift_liens(const dg_operation *operation)
{
    dg_store *store = dg_store_of(operation);
    if (operation->unread) {
        dg_lift_liens_by_id(store, operation->id);
        return;
    }
    DG_EACH (lien, operation->aftermath.liens)
        if (!dg_lien_is_lost(operation, lien->subject, lien->predicate))
            dg_records_insist(store, SHELF, key_of(operation, lien->subject, lien->predicate),
                              NULL);
}
