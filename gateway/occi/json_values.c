#include "occi/json_values.h"

#include "occi/json.h"

#include <ctype.h>

enum {
    EXACT_DIGITS = 15,
    MAX_NAME_SIZE = 256
};

bool dg_json_expected(const dg_json_reader *reader, const char *name, const char *what)
{
    return dg_fail(reader->error, DG_INVALID, "%s must be %s", name, what);
}

static bool is_name(const char *text)
{
    return *text && !text[dg_intake_name_size(text)];
}

bool dg_json_check_members(const dg_json_reader *reader, json_t *object, const char *name,
                           const char *const *known)
{
    if (!json_is_object(object))
        return dg_json_expected(reader, name, "an object");
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value)
    {
        const char *const *each = known;
        while (*each && !dg_same(*each, key))
            each++;
        if (!*each)
            return dg_fail(reader->error, DG_INVALID, "%s has the unknown member %s", name,
                           dg_json_quote(reader->arena, key));
    }
    return true;
}

bool dg_json_check_array(const dg_json_reader *reader, const json_t *value, const char *name)
{
    if (value && !json_is_array(value))
        return dg_json_expected(reader, name, "an array");
    return !json_array_size(value) ||
           dg_intake_has_room(json_array_size(value) - 1, name, reader->error);
}

bool dg_json_read_text(const dg_json_reader *reader, const json_t *value, const char *name,
                       const char **text)
{
    if (!value)
        return true;
    if (!json_is_string(value))
        return dg_json_expected(reader, name, "a string");
    *text = json_string_value(value);
    /* User data is encoded before any provider sees it, so a script may come as it is. */
    bool any_text = dg_same(name, "occi.compute.userdata");
    for (const char *each = *text; *each && !any_text; each++)
        if (iscntrl((unsigned char)*each))
            return dg_fail(reader->error, DG_INVALID, "the value of %s holds a control character",
                           name);
    return dg_intake_check_encoding(dg_text_of(*text), reader->error);
}

/* NULL after failing. */
static const char *member_name(const dg_json_reader *reader, const char *outer, const char *key)
{
    const char *name = outer ? dg_concat(reader->arena, outer, ".", key) : key;
    if (!is_name(key) || strlen(name) > MAX_NAME_SIZE) {
        dg_fail(reader->error, DG_INVALID, "%s is not an attribute's name",
                dg_json_quote(reader->arena, name));
        return NULL;
    }
    bool explains_state = outer && dg_same(key, &DG_NESTED_STATE_MESSAGE[1]);
    return explains_state ? dg_concat(reader->arena, outer, DG_OCCI_STATE_MESSAGE, "") : name;
}

bool dg_json_read_attribute(const dg_json_reader *reader, json_t *value, const char *name,
                            dg_occi_attributes *attributes)
{
    if (!value)
        return true;
    if (json_is_object(value) && (!name || json_object_size(value))) {
        const char *key = NULL;
        json_t *member = NULL;
        json_object_foreach(value, key, member)
        {
            const char *inner = member_name(reader, name, key);
            if (!inner || !dg_json_read_attribute(reader, member, inner, attributes))
                return false;
        }
        return true;
    }
    if (!name)
        return dg_json_expected(reader, "attributes", "an object");
    if (json_is_null(value) || json_is_object(value))
        return dg_json_expected(reader, name, "a value; an empty string removes one");
    dg_occi_attribute attribute = {.name = name,
                                   .type = json_is_number(value)    ? DG_OCCI_NUMBER
                                           : json_is_boolean(value) ? DG_OCCI_BOOLEAN
                                           : json_is_array(value)   ? DG_OCCI_ARRAY
                                                                    : DG_OCCI_STRING};
    if (attribute.type != DG_OCCI_STRING)
        value = dg_json_keep(reader->arena,
                             json_string(dg_json_spell(reader->arena, value,
                                                       JSON_ENCODE_ANY | JSON_COMPACT |
                                                           JSON_REAL_PRECISION(EXACT_DIGITS))));
    return dg_json_read_text(reader, value, name, &attribute.value) &&
           dg_intake_add_attribute(reader->arena, attributes, attribute, reader->error);
}

static bool read_identifiers(const dg_json_reader *reader, const json_t *object, const char *name,
                             dg_strings *identifiers)
{
    const json_t *array = json_object_get(object, name);
    if (!dg_json_check_array(reader, array, name))
        return false;
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *identifier = NULL;
        if (!dg_json_read_text(reader, json_array_get(array, i), name, &identifier))
            return false;
        DG_PUSH(reader->arena, *identifiers, identifier);
    }
    return true;
}

/* A definition is an object of plain members; one that holds objects is a level of nesting. */
static bool read_declarations(const dg_json_reader *reader, json_t *object, const char *outer,
                              dg_occi_category *category)
{
    if (object && !json_is_object(object))
        return dg_json_expected(reader, outer ? outer : "attributes", "an object");
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach(object, key, member)
    {
        const char *name = member_name(reader, outer, key);
        if (!name || !dg_intake_has_room(category->attributes.count, "attributes", reader->error))
            return false;
        if (json_is_object(member) &&
            !json_is_object(json_object_iter_value(json_object_iter(member))))
            DG_PUSH(reader->arena, category->attributes,
                    {name, json_is_true(json_object_get(member, "required")),
                     json_is_false(json_object_get(member, "mutable"))});
        else if (!read_declarations(reader, member, name, category))
            return false;
    }
    return true;
}

static bool read_definition(const dg_json_reader *reader, json_t *object,
                            dg_occi_category *category)
{
    static const char *const MEMBERS[] = {"term",       "scheme",  "title",   "location",
                                          "attributes", "actions", "applies", "depends",
                                          "parent",     "related", NULL};
    const struct {
        const char *name, **slot;
    } texts[] = {{"term", &category->term},
                 {"scheme", &category->scheme},
                 {"title", &category->title},
                 {"location", &category->location},
                 {"parent", &category->rel}};
    dg_strings related = {0};
    if (!dg_json_check_members(reader, object, "a category", MEMBERS))
        return false;
    for (size_t i = 0; i < DG_COUNT(texts); i++)
        if (!dg_json_read_text(reader, json_object_get(object, texts[i].name), texts[i].name,
                               texts[i].slot))
            return false;
    if (!read_identifiers(reader, object, "depends", &related) ||
        !read_identifiers(reader, object, "related", &related))
        return false;
    if (related.count && !category->rel)
        category->rel = related.items[0];
    return read_identifiers(reader, object, "actions", &category->actions) &&
           read_identifiers(reader, object, "applies", &category->applies) &&
           read_declarations(reader, json_object_get(object, "attributes"), NULL, category);
}

static bool read_identifier(const dg_json_reader *reader, const json_t *value,
                            dg_occi_category *category)
{
    const char *identifier = "";
    if (!dg_json_read_text(reader, value, dg_occi_class_name(category->class), &identifier))
        return false;
    const char *hash = strrchr(identifier, '#');
    category->term = hash ? hash + 1 : identifier;
    category->scheme =
        dg_copy_text(reader->arena, (dg_text){identifier, (size_t)(category->term - identifier)});
    return true;
}

bool dg_json_read_category(const dg_json_reader *reader, json_t *value, dg_occi_class class,
                           dg_occi_message *message)
{
    dg_occi_category category = {.term = "", .scheme = "", .class = class};
    if (!(json_is_object(value) ? read_definition(reader, value, &category)
                                : read_identifier(reader, value, &category)))
        return false;
    if (!*category.scheme || !is_name(category.term))
        return dg_fail(reader->error, DG_INVALID, "the %s \"%s%s\" must have a scheme and a term",
                       dg_occi_class_name(class), category.scheme, category.term);
    if (!dg_intake_has_room(message->categories.count, "categories", reader->error))
        return false;
    DG_PUSH(reader->arena, message->categories, category);
    return true;
}
