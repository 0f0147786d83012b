/* Seeded properties: what is written in any rendering is read back the same. */
#include "graph/turtle.h"
#include "messages.h"

enum {
    SEEDS = 200
};

static unsigned seed;

static size_t below(size_t limit)
{
    seed = seed * 1103515245U + 12345U;
    return (seed >> 16U) % limit;
}

static const char *any_text(void)
{
    static const char *const PIECES[] = {"a", "7",  " ", "\"",  "\\", ",",    ";",    "=",     "<",
                                         ">", "#",  "'", "{",   "}",  "%20",  "ž",    "東京",  "😀",
                                         ".", "^^", "/", "\\n", ":",  "\\\"", "true", "\u2028"};
    dg_buffer text = {.arena = arena};
    for (size_t count = below(8); count; count--)
        dg_append(&text, PIECES[below(DG_COUNT(PIECES))]);
    return dg_buffer_string(&text);
}

static const char *any_path(const dg_category *kind)
{
    return dg_format(arena, "%sp_%zu", kind->rendered.location, below(1000));
}

static dg_occi_attribute any_value(const dg_category *kind, const dg_attribute *attribute)
{
    dg_occi_attribute value = {attribute->name, DG_OCCI_NUMBER, NULL};
    if (attribute->type == DG_INTEGER_VALUE)
        value.value = dg_format(arena, "%zu", below(5000));
    else if (attribute->type == DG_REAL_VALUE)
        value.value = dg_format(arena, "%zu.%zu5", below(5000), below(10));
    else if (attribute->type == DG_BOOLEAN_VALUE)
        value = (dg_occi_attribute){attribute->name, DG_OCCI_BOOLEAN, below(2) ? "true" : "false"};
    else
        value = (dg_occi_attribute){attribute->name, DG_OCCI_STRING,
                                    attribute->type == DG_REFERENCE_VALUE ? any_path(kind)
                                                                          : any_text()};
    return value;
}

static dg_occi_attributes any_attributes(const dg_category *kind, const char *path)
{
    dg_occi_attributes attributes = {0};
    DG_EACH (attribute, kind->attributes)
        if (attribute->property == OCCI_ID)
            DG_PUSH(arena, attributes, {attribute->name, DG_OCCI_STRING, strrchr(path, '/') + 1});
        else if (attribute->property && (attribute->required || below(3)))
            DG_PUSH(arena, attributes, any_value(kind, attribute));
    return attributes;
}

static const dg_category *any_kind(const dg_category *source)
{
    for (;;) {
        const dg_category *kind = the_hub()->categories.items[below(the_hub()->categories.count)];
        if (kind->initial_state && (!source || kind->source == source))
            return kind;
    }
}

static dg_occi_link any_link(const dg_category *source)
{
    const dg_category *kind = any_kind(source);
    dg_occi_link link = {.rel = kind->targets.items[0]->id, .self = any_path(kind)};
    link.attributes = any_attributes(kind, link.self);
    link.target = dg_occi_value(&link.attributes, "occi.core.target");
    DG_PUSH(arena, link.categories, kind->id);
    return link;
}

static dg_occi_message any_entity(void)
{
    const dg_category *compute = dg_hub_kind(the_hub(), dg_text_of("compute"));
    const dg_category *kind = below(2) ? compute : any_kind(NULL);
    dg_occi_message entity = {.form = DG_OCCI_ENTITY, .self = any_path(kind)};
    entity.attributes = any_attributes(kind, entity.self);
    DG_PUSH(arena, entity.categories,
            {.term = kind->rendered.term, .scheme = kind->rendered.scheme, .class = DG_OCCI_KIND});
    for (size_t count = below(3); count; count--)
        DG_PUSH(
            arena, entity.categories,
            {.term = dg_format(arena, "m%zu", count), .scheme = "urn:x#", .class = DG_OCCI_MIXIN});
    for (size_t count = kind == compute ? below(4) : 0; count; count--)
        DG_PUSH(arena, entity.links, any_link(kind));
    if (kind->source) {
        entity.source_kind = kind->source->id;
        entity.target_kind = kind->targets.items[0]->id;
    }
    return entity;
}

static dg_occi_message round_trip(dg_occi_message message, dg_rendering rendering)
{
    dg_pairs headers = {0};
    dg_occi_message read = {0};
    const char *body = written(message, rendering, &headers);
    if (!dg_occi_read(arena, &headers, dg_text_of(body), &read, &error))
        fail_msg("%s in %s", error.message, body);
    return read;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const dg_occi_attribute *)a)->name, ((const dg_occi_attribute *)b)->name);
}

static void assert_same_attributes(dg_occi_attributes sent, dg_occi_attributes read)
{
    assert_int_equal(read.count, sent.count);
    qsort(sent.items, sent.count, sizeof *sent.items, by_name);
    qsort(read.items, read.count, sizeof *read.items, by_name);
    for (size_t i = 0; i < sent.count; i++) {
        assert_string_equal(read.items[i].name, sent.items[i].name);
        assert_int_equal(read.items[i].type, sent.items[i].type);
        assert_string_equal(read.items[i].value, sent.items[i].value);
    }
}

static void assert_same_entity(dg_occi_message sent, dg_occi_message read)
{
    assert_string_equal(as_lines((dg_occi_message){.categories = read.categories}),
                        as_lines((dg_occi_message){.categories = sent.categories}));
    assert_same_attributes(sent.attributes, read.attributes);
    assert_int_equal(read.links.count, sent.links.count);
    for (size_t i = 0; i < sent.links.count; i++) {
        const dg_occi_link *link = &read.links.items[i];
        assert_string_equal(link->target, sent.links.items[i].target);
        assert_string_equal(link->rel, sent.links.items[i].rel);
        assert_string_equal(link->self, sent.links.items[i].self);
        assert_string_equal(link->categories.items[0], sent.links.items[i].categories.items[0]);
        assert_same_attributes(sent.links.items[i].attributes, link->attributes);
    }
}

static const dg_rendering WHOLE[] = {DG_TEXT_PLAIN, DG_TEXT_OCCI, DG_OCCI_JSON, DG_ROCCI_JSON};

TEST(an_entity_survives)
{
    for (unsigned i = 0; i < SEEDS; i++) {
        seed = i;
        dg_occi_message entity = any_entity();
        for (size_t j = 0; j < DG_COUNT(WHOLE); j++)
            assert_same_entity(entity, round_trip(entity, WHOLE[j]));
    }
}

TEST(a_collection_survives)
{
    static const dg_rendering LISTS[] = {DG_TEXT_PLAIN, DG_TEXT_OCCI, DG_TEXT_URI_LIST,
                                         DG_OCCI_JSON, DG_ROCCI_JSON};
    for (unsigned i = 0; i < SEEDS; i++) {
        seed = i;
        dg_rendering rendering = LISTS[i % DG_COUNT(LISTS)];
        dg_occi_message list = {.form = DG_OCCI_COLLECTION};
        for (size_t count = 2 + below(3); list.members.count < count;) {
            dg_occi_message member = any_entity();
            /* rOCCI's dialect makes links members of their own. */
            if (member.source_kind || (rendering == DG_ROCCI_JSON && member.links.count))
                continue;
            DG_PUSH(arena, list.members, member);
            DG_PUSH(arena, list.locations, member.self);
        }
        dg_occi_message read = round_trip(list, rendering);
        assert_string_equal(as_lines(read), as_lines(list));
        for (size_t j = 0; dg_occi_shows_members(rendering) && j < list.members.count; j++)
            assert_same_entity(list.members.items[j], read.members.items[j]);
    }
}

static int by_declared_name(const void *a, const void *b)
{
    return strcmp(((const dg_occi_declaration *)a)->name, ((const dg_occi_declaration *)b)->name);
}

static const char *definition_of(dg_occi_message model)
{
    assert_int_equal(model.categories.count, 1);
    dg_occi_category *category = model.categories.items;
    size_t size = category->attributes.count * sizeof *category->attributes.items;
    if (size) {
        category->attributes.items = dg_duplicate(arena, category->attributes.items, size);
        qsort(category->attributes.items, category->attributes.count,
              sizeof *category->attributes.items, by_declared_name);
    }
    return as_lines(model);
}

TEST(each_category_of_the_model_survives)
{
    DG_EACH (category, the_hub()->categories) {
        dg_occi_message model = {0};
        DG_PUSH(arena, model.categories, (*category)->rendered);
        for (size_t i = 0; i < DG_COUNT(WHOLE); i++)
            assert_string_equal(definition_of(round_trip(model, WHOLE[i])), definition_of(model));
    }
}

static void assert_in_graph(const dg_graph *graph, dg_terms *terms, const char *path,
                            const dg_category *kind, const dg_occi_attributes *attributes)
{
    dg_term subject = dg_iri(terms, dg_concat(arena, ORIGIN, path, ""));
    assert_true(dg_graph_has(graph, subject, RDF_TYPE, kind->node));
    DG_EACH (attribute, *attributes) {
        const dg_attribute *known = dg_attribute_named(kind, attribute->name);
        const char *value =
            dg_concat(arena, known->type == DG_REFERENCE_VALUE ? ORIGIN : "", attribute->value, "");
        bool found = false;
        DG_EACH_MATCH (fact, graph, subject, known->property, DG_NONE)
            found = found || dg_same(dg_spelling(terms, fact.triple.object), value);
        assert_true(found);
    }
}

TEST(turtle_is_read_by_raptor_as_the_same_facts)
{
    for (unsigned i = 0; i < SEEDS; i++) {
        seed = i;
        dg_occi_message entity = any_entity();
        write_file("entity.ttl", written(entity, DG_TEXT_TURTLE, &(dg_pairs){0}));
        dg_terms *terms = dg_terms_over(arena, the_hub()->terms);
        const dg_turtle *read = dg_turtle_read(arena, terms, "entity.ttl", &error);
        if (!read) {
            fail_msg("%s", error.message);
            return;
        }
        assert_in_graph(read->graph, terms, entity.self,
                        dg_hub_kind(the_hub(), dg_text_of(entity.categories.items[0].term)),
                        &entity.attributes);
        DG_EACH (link, entity.links)
            assert_in_graph(read->graph, terms, link->self,
                            dg_hub_find(the_hub(), link->categories.items[0]), &link->attributes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(an_entity_survives),
        IN_SCRATCH(a_collection_survives),
        IN_SCRATCH(each_category_of_the_model_survives),
        IN_SCRATCH(turtle_is_read_by_raptor_as_the_same_facts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
