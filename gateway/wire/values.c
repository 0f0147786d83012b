#include "wire/values.h"

#include <stdlib.h>

enum {
    REAL_DIGITS = 15 /* so that 0.1 stays 0.1 */
};

/* NULL if the text is not of the type. */
static json_t *typed_value(dg_shape_type type, const char *text)
{
    if (type == DG_SHAPE_STRING)
        return json_string(text);
    json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
    if (type == DG_SHAPE_BOOLEAN   ? json_is_boolean(value)
        : type == DG_SHAPE_INTEGER ? json_is_integer(value)
                                   : json_is_number(value))
        return value;
    json_decref(value);
    return NULL;
}

/* Gives what is at this place in the object, after putting `fresh` there if nothing was. The
 * position counts from 1, and is 0 for a member that is no list. */
static json_t *settle(json_t *object, dg_text name, size_t position, json_t *fresh)
{
    if (!json_object_getn(object, name.data, name.size))
        json_object_setn_new(object, name.data, name.size,
                             position ? json_array() : json_incref(fresh));
    json_t *member = json_object_getn(object, name.data, name.size);
    if (position > json_array_size(member)) {
        json_array_append(member, fresh);
        position = json_array_size(member);
    }
    json_decref(fresh);
    return position ? json_array_get(member, position - 1) : member;
}

bool dg_values_add(json_t *values, const dg_shape *shape, dg_pair input, dg_error *error)
{
    for (char *rest = (char *)input.name;; rest++) {
        dg_text name = {rest, strcspn(rest, ".")};
        shape = dg_shape_taking(shape, name);
        rest += name.size;
        size_t position = shape->repeated ? strtoul(rest + 1, &rest, 10) : 0;
        json_t *fresh = *rest ? json_object() : typed_value(shape->type, input.value);
        if (!fresh)
            return dg_fail(error, DG_INVALID, "the value of %s is not of its type", input.name);
        values = settle(values, name, position, fresh);
        if (!*rest)
            return true;
    }
}

const char *dg_value_json(dg_arena *arena, const json_t *value)
{
    return dg_json_spell(arena, value, JSON_COMPACT | JSON_REAL_PRECISION(REAL_DIGITS));
}

const char *dg_item_text(dg_arena *arena, const json_t *value)
{
    return json_is_string(value) ? json_string_value(value) : dg_value_json(arena, value);
}

size_t dg_item_count(const json_t *value)
{
    return json_is_array(value) ? json_array_size(value) : value != NULL;
}

const json_t *dg_item_at(const json_t *value, size_t index)
{
    return json_is_array(value) ? json_array_get(value, index) : value;
}

const char *dg_items_joined(dg_arena *arena, const json_t *value, const char *separator)
{
    dg_buffer text = {.arena = arena};
    for (size_t i = 0; i < dg_item_count(value); i++) {
        dg_append(&text, i ? separator : "");
        dg_append(&text, dg_item_text(arena, dg_item_at(value, i)));
    }
    return dg_buffer_string(&text);
}
