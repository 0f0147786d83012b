#include "import/json_schema.h"

/* One of the schemas that together describe a value. */
typedef struct {
    const dg_tree *schema;
    bool is_alternative; /* it need not hold, so nothing that it requires is required */
} facet;

typedef DG_VECTOR(facet) facets;

typedef struct {
    facets facets;
    dg_shapes members;
} structure;

typedef struct {
    dg_importer *importer;
    DG_VECTOR(structure *) unwritten; /* so that a schema may hold itself */
} reader;

/* The schemas on the way to one, nearest first, back to the last choice among alternatives. */
typedef struct trail {
    const dg_tree *schema;
    const struct trail *from;
} trail;

/* Facets */

static bool add_facet(dg_importer *importer, facets *all, facet next, const trail *from, int depth);

static bool add_combined(dg_importer *importer, facets *all, facet outer, const trail *from,
                         int depth)
{
    static const char *const KEYS[] = {"allOf", "oneOf", "anyOf"};
    for (size_t i = 0; i < DG_COUNT(KEYS); i++)
        DG_EACH (inner, *dg_tree_branches(outer.schema, KEYS[i]))
            if (!add_facet(importer, all, (facet){inner->value, outer.is_alternative || i},
                           i ? NULL : from, depth))
                return false;
    if (!dg_tree_text(outer.schema, "$ref"))
        return true;
    outer.schema = dg_tree_referent(importer, outer.schema);
    return outer.schema && add_facet(importer, all, outer, from, depth);
}

/* An alternative may well include the schema that offers it. */
static bool add_facet(dg_importer *importer, facets *all, facet next, const trail *from, int depth)
{
    if (!next.schema)
        return true;
    bool is_cycle = depth > DG_MAX_IMPORT_NESTING;
    for (const trail *each = from; each; each = each->from)
        is_cycle |= each->schema == next.schema;
    if (is_cycle)
        return dg_fail_at(importer->error, next.schema->place,
                          "this schema is part of a cycle of $ref and allOf, or nested too deeply");
    if (!dg_importer_spend(importer, 1 + all->count / DG_STEPS_PER_PART, next.schema->place))
        return false;
    DG_EACH (known, *all)
        if (known->schema == next.schema)
            return true;
    DG_PUSH(importer->arena, *all, next);
    return add_combined(importer, all, next, &(trail){next.schema, from}, depth + 1);
}

/* The facets of what `all` has under the key, or under `name` in that. */
static bool facets_below(dg_importer *importer, const facets *all, const char *key,
                         const char *name, facets *below)
{
    DG_EACH (each, *all) {
        const dg_tree *schema = dg_tree_get(each->schema, key);
        bool is_rival = each->is_alternative && below->count;
        if (!add_facet(importer, below,
                       (facet){name ? dg_tree_get(schema, name) : schema, is_rival}, NULL, 0))
            return false;
        for (size_t i = 0; is_rival && i < below->count; i++)
            below->items[i].is_alternative = true;
    }
    return true;
}

static bool lists(const dg_tree *schema, const char *key, const char *word)
{
    DG_EACH (each, *dg_tree_branches(schema, key))
        if (dg_same(each->value->text, word))
            return true;
    return dg_same(dg_tree_text(schema, key), word);
}

static bool allow(const facets *all, const char *type)
{
    DG_EACH (each, *all)
        if (lists(each->schema, "type", type))
            return true;
    return false;
}

static bool mention(const facets *all, const char *key)
{
    DG_EACH (each, *all)
        if (dg_tree_get(each->schema, key))
            return true;
    return false;
}

/* Types */

static const char *name_of(const dg_tree *schema)
{
    return schema && schema->parent && dg_same(schema->parent->key, "schemas") ? schema->key : NULL;
}

static bool add_values(dg_importer *importer, const dg_tree *schema, dg_strings *values)
{
    DG_EACH (value, *dg_tree_branches(schema, "enum")) {
        const char *text = value->value->text;
        if (!dg_importer_spend(importer, 1, value->value->place))
            return false;
        if (text && !dg_same(text, "null"))
            DG_PUSH(importer->arena, *values, text);
    }
    return true;
}

/* As in anyOf: [{enum: [a, b]}, {type: string}]. */
static bool is_open(const facets *all)
{
    DG_EACH (each, *all)
        if (each->is_alternative && lists(each->schema, "type", "string") &&
            !dg_tree_get(each->schema, "enum"))
            return true;
    return false;
}

/* A name is that of the first schema that is listed among the components. */
static bool take_declared(dg_importer *importer, const facets *all, dg_shape *shape)
{
    dg_buffer key = {.arena = importer->arena};
    DG_EACH (each, *all)
        if (name_of(each->schema) || dg_tree_get(each->schema, "enum"))
            dg_appendf(&key, "%p=", (const void *)each->schema);
    shape->declared = key.size ? dg_table_get(importer->definitions, dg_buffer_string(&key)) : NULL;
    if (shape->declared || !key.size)
        return true;
    dg_named_type *declared = DG_NEW(importer->arena, dg_named_type);
    shape->declared = declared;
    dg_table_put(importer->definitions, dg_buffer_string(&key), declared);
    bool has_others = is_open(all);
    DG_EACH (each, *all) {
        declared->name = declared->name ? declared->name : name_of(each->schema);
        if (!has_others && !add_values(importer, each->schema, &declared->values))
            return false;
    }
    return true;
}

/* The same schemas give the same members, whichever $refs led to them. */
static const dg_shapes *members_of(reader *in, const facets *all)
{
    dg_arena *arena = in->importer->arena;
    dg_buffer key = {.arena = arena};
    DG_EACH (each, *all)
        if (dg_tree_get(each->schema, "properties") || dg_tree_get(each->schema, "required") ||
            dg_tree_get(each->schema, "additionalProperties"))
            dg_appendf(&key, "%p%c", (const void *)each->schema, each->is_alternative ? '?' : '!');
    structure *known = dg_table_get(in->importer->definitions, dg_buffer_string(&key));
    if (!known) {
        known = DG_NEW(arena, structure);
        known->facets = *all;
        dg_table_put(in->importer->definitions, dg_buffer_string(&key), known);
        DG_PUSH(arena, in->unwritten, known);
    }
    return &known->members;
}

/* A list of lists is one list. */
static bool take_type(reader *in, facets all, dg_shape *shape)
{
    for (int depth = 0;
         depth < DG_MAX_IMPORT_NESTING && (allow(&all, "array") || mention(&all, "items"));
         depth++) {
        facets items = {0};
        if (!facets_below(in->importer, &all, "items", NULL, &items))
            return false;
        shape->repeated = true;
        all = items;
    }
    if (!take_declared(in->importer, &all, shape))
        return false;
    if (allow(&all, "object") || mention(&all, "properties") ||
        mention(&all, "additionalProperties")) {
        shape->type = DG_SHAPE_STRUCTURE;
        shape->members = members_of(in, &all);
        return true;
    }
    shape->type = allow(&all, "string")    ? DG_SHAPE_STRING
                  : allow(&all, "number")  ? DG_SHAPE_REAL
                  : allow(&all, "integer") ? DG_SHAPE_INTEGER
                  : allow(&all, "boolean") ? DG_SHAPE_BOOLEAN
                                           : DG_SHAPE_STRING;
    return true;
}

/* Members */

/* Requests and replies share their shapes, so what only one of them has is not required. */
static bool is_required(const facets *all, const char *name, const facets *own)
{
    DG_EACH (each, *own)
        if (dg_tree_flag(each->schema, "readOnly") || dg_tree_flag(each->schema, "writeOnly"))
            return false;
    DG_EACH (each, *all)
        if (!each->is_alternative && lists(each->schema, "required", name))
            return true;
    return false;
}

static bool add_property(reader *in, structure *type, const dg_branch *property)
{
    facets own = {0};
    dg_place place = property->value->place;
    if (!dg_importer_spend(in->importer, type->facets.count, place) ||
        !facets_below(in->importer, &type->facets, "properties", property->key, &own))
        return false;
    dg_shape member = {.name = property->key,
                       .required = is_required(&type->facets, property->key, &own),
                       .is_attribute =
                           dg_tree_flag(dg_tree_get(property->value, "xml"), "attribute")};
    return take_type(in, own, &member) &&
           dg_add_member(in->importer, &type->members, member, place);
}

/* Other names are taken if a schema describes them, or if no property is named. */
static bool add_other_names(reader *in, structure *type)
{
    facets others = {0};
    if (!facets_below(in->importer, &type->facets, "additionalProperties", NULL, &others))
        return false;
    const dg_tree *first = others.count ? others.items[0].schema : NULL;
    bool is_described = first && first->sorted;
    if (!is_described && (type->members.count || (first && dg_same(first->text, "false"))))
        return true;
    dg_shape member = {.name = "*"};
    if (!take_type(in, others, &member))
        return false;
    DG_PUSH(in->importer->arena, type->members, member);
    return true;
}

static bool find_members(reader *in, structure *type)
{
    DG_EACH (each, type->facets)
        DG_EACH (property, *dg_tree_branches(each->schema, "properties"))
            if (property->key && !add_property(in, type, property))
                return false;
    return add_other_names(in, type);
}

bool dg_json_schema_shape(dg_importer *importer, const dg_tree *schema, dg_shape *shape)
{
    reader in = {.importer = importer};
    facets all = {0};
    if (!add_facet(importer, &all, (facet){schema, false}, NULL, 0) || !take_type(&in, all, shape))
        return false;
    while (in.unwritten.count)
        if (!find_members(&in, in.unwritten.items[--in.unwritten.count]))
            return false;
    return true;
}
