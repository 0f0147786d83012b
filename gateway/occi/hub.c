#include "occi/hub.h"

#include "base/file.h"
#include "graph/entry.h"

static dg_attribute read_attribute(dg_entry entry)
{
    static const char *const TYPES[] = {
        [DG_INTEGER_VALUE] = "integer",     [DG_REAL_VALUE] = "real",
        [DG_BASE64_VALUE] = "base64",       [DG_DATA_VALUE] = "data",
        [DG_REFERENCE_VALUE] = "reference", [DG_BOOLEAN_VALUE] = "boolean",
        [DG_RULES_VALUE] = "rules"};
    dg_attribute attribute = {.name = dg_entry_text(entry, "name"),
                              .property = dg_entry_term(entry, "property"),
                              .required = dg_entry_flag(entry, "required"),
                              .immutable = dg_entry_flag(entry, "immutable"),
                              .stored = dg_entry_flag(entry, "stored"),
                              .secret = dg_entry_flag(entry, "secret"),
                              .choices = dg_entry_texts(entry, "oneOf")};
    for (dg_value_type type = DG_INTEGER_VALUE; type < DG_COUNT(TYPES); type++)
        if (dg_same(TYPES[type], dg_entry_text(entry, "type")))
            attribute.type = type;
    return attribute;
}

/* The hub is still being built, so its categories may be changed. */
static dg_category *category_at(const dg_hub *hub, dg_term node)
{
    DG_EACH (category, hub->categories)
        if ((*category)->node == node)
            return (dg_category *)*category;
    return NULL;
}

static dg_category *named_by(const dg_hub *hub, dg_entry entry, const char *word)
{
    return category_at(hub, dg_entry_term(entry, word));
}

/* Once all are read, since these may name later ones. */
static void read_relations(const dg_hub *hub, dg_entry entry, dg_category *category)
{
    dg_category *source = named_by(hub, entry, "source");
    if (source)
        DG_PUSH(entry.arena, source->links, category);
    category->source = source;
    category->origin = named_by(hub, entry, "origin");
    category->listed_as = named_by(hub, entry, "listedAs");
    category->creates = named_by(hub, entry, "creates");
    dg_term_list targets = dg_entry_terms(entry, "target");
    DG_EACH (target, targets)
        DG_PUSH(entry.arena, category->targets, category_at(hub, *target));
}

static void read_attributes(dg_entry entry, const dg_category *parent, dg_category *category)
{
    for (size_t i = 0; parent && i < parent->attributes.count; i++)
        DG_PUSH(entry.arena, category->attributes, parent->attributes.items[i]);
    dg_entries attributes = dg_entry_children(entry, "attribute");
    DG_EACH (each, attributes) {
        dg_attribute attribute = read_attribute(*each);
        DG_PUSH(entry.arena, category->attributes, attribute);
        DG_PUSH(entry.arena, category->rendered.attributes,
                {attribute.name, attribute.required, attribute.immutable});
    }
}

static void read_presets(dg_entry entry, dg_category *category)
{
    dg_term values = dg_entry_term(entry, "presets");
    if (!values)
        return;
    category->sets = category->node;
    DG_EACH_MATCH (value, entry.document->graph, values, DG_NONE, DG_NONE)
        DG_PUSH(entry.arena, category->presets, value.triple);
}

static void attach(dg_arena *arena, const dg_category *category, dg_category *kind)
{
    if (category->rendered.class == DG_OCCI_MIXIN) {
        DG_PUSH(arena, kind->mixins, category);
        return;
    }
    DG_PUSH(arena, kind->actions, category);
    DG_PUSH(arena, kind->rendered.actions, category->id);
}

static const char *location_of(dg_arena *arena, const dg_hub *hub, const dg_category *category)
{
    const dg_occi_category *rendered = &category->rendered;
    if (rendered->class != DG_OCCI_MIXIN)
        return rendered->class == DG_OCCI_KIND ? dg_format(arena, "/%s/", rendered->term) : NULL;
    DG_EACH (other, hub->categories)
        if (dg_same((*other)->rendered.term, rendered->term))
            return dg_format(arena, "/mixin/%s-%zu/", rendered->term, category->index);
    return dg_format(arena, "/mixin/%s/", rendered->term);
}

static bool read_category(dg_hub *hub, dg_entry entry, dg_occi_class class, dg_error *error)
{
    const char *id = dg_entry_text(entry, "id");
    const char *hash = id ? strchr(id, '#') : NULL;
    if (!hash)
        return dg_fail_at(error, dg_entry_place(entry, "id"), "dg:id must be SCHEME#TERM");
    const dg_category *parent = named_by(hub, entry, "parent");
    dg_category *category = DG_NEW(entry.arena, dg_category);
    *category = (dg_category){
        .node = entry.node,
        .index = hub->categories.count,
        .id = id,
        .parent = parent,
        .rendered = {.term = hash + 1,
                     .scheme = dg_copy_text(entry.arena, (dg_text){id, (size_t)(hash + 1 - id)}),
                     .class = class,
                     .title = dg_entry_text(entry, "title"),
                     .rel = parent ? parent->id : NULL},
        .initial_state = dg_entry_text(entry, "initialState"),
        .sets = dg_entry_term(entry, "sets"),
        .shared = dg_entry_flag(entry, "shared"),
        .boots = dg_entry_flag(entry, "boots"),
        .chosen_by = dg_entry_term(entry, "chosenBy"),
        .overrides = dg_entry_terms(entry, "overrides"),
        .from = dg_entry_terms(entry, "from"),
        .to = dg_entry_term(entry, "to")};
    category->rendered.location = location_of(entry.arena, hub, category);
    read_attributes(entry, parent, category);
    read_presets(entry, category);
    dg_category *kind = named_by(hub, entry, "on");
    if (kind)
        attach(entry.arena, category, kind);
    DG_PUSH(entry.arena, hub->categories, category);
    return true;
}

const dg_hub *dg_hub_read(dg_arena *arena, dg_error *error)
{
    static const char *const CLASSES[] = {
        [DG_OCCI_KIND] = "Kind", [DG_OCCI_MIXIN] = "Mixin", [DG_OCCI_ACTION] = "Action"};
    dg_terms *terms = dg_terms_new(arena);
    const char *path = dg_format(arena, "%s/ontologies/occi.ttl", dg_data_dir());
    const dg_turtle *document = dg_turtle_read(arena, terms, path, error);
    if (!document)
        return NULL;
    dg_hub *hub = DG_NEW(arena, dg_hub);
    hub->terms = terms;
    for (dg_occi_class class = DG_OCCI_KIND; class <= DG_OCCI_ACTION; class ++) {
        dg_entries entries = dg_entries_of(arena, document, CLASSES[class]);
        DG_EACH (entry, entries)
            if (!read_category(hub, *entry, class, error))
                return NULL;
    }
    DG_EACH (category, hub->categories)
        read_relations(hub, (dg_entry){arena, document, (*category)->node},
                       category_at(hub, (*category)->node));
    return hub;
}

dg_occi_category dg_mixin_named(dg_arena *arena, const char *type_id)
{
    const char *term = strchr(type_id, '#') + 1;
    dg_text scheme = {type_id, (size_t)(term - type_id)};
    return (dg_occi_category){
        .term = term, .scheme = dg_copy_text(arena, scheme), .class = DG_OCCI_MIXIN};
}

const dg_category *dg_hub_find(const dg_hub *hub, const char *type_id)
{
    DG_EACH (category, hub->categories)
        if (dg_same((*category)->id, type_id))
            return *category;
    return NULL;
}

const dg_category *dg_hub_kind(const dg_hub *hub, dg_text term)
{
    DG_EACH (category, hub->categories)
        if ((*category)->rendered.class == DG_OCCI_KIND &&
            dg_text_is(term, (*category)->rendered.term))
            return *category;
    return NULL;
}

bool dg_categories_have(const dg_categories *list, const dg_category *category)
{
    DG_EACH (each, *list)
        if (*each == category)
            return true;
    return false;
}

bool dg_category_is(const dg_category *category, const dg_category *ancestor)
{
    while (category && category != ancestor)
        category = category->parent;
    return category;
}

const dg_category *dg_action_named(const dg_category *kind, const char *term)
{
    DG_EACH (action, kind->actions)
        if (dg_same((*action)->rendered.term, term))
            return *action;
    return NULL;
}

const dg_attribute *dg_attribute_named(const dg_category *category, const char *name)
{
    DG_EACH (attribute, category->attributes)
        if (dg_same(attribute->name, name))
            return attribute;
    DG_EACH (mixin, category->mixins) {
        const dg_attribute *attribute = dg_attribute_named(*mixin, name);
        if (attribute)
            return attribute;
    }
    return NULL;
}

bool dg_is_hub_fact(const dg_terms *terms, dg_triple fact)
{
    dg_term telling = fact.predicate == RDF_TYPE ? fact.object : fact.predicate;
    return dg_after(dg_spelling(terms, telling), DG_HUB);
}
