#include "wire/rest.h"

#include <event2/http.h>
#include <jansson.h>
#include <stdlib.h>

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
static json_t *settle(json_t *object, const char *name, size_t position, json_t *fresh)
{
    if (!json_object_get(object, name))
        json_object_set_new(object, name, position ? json_array() : json_incref(fresh));
    json_t *member = json_object_get(object, name);
    if (position > json_array_size(member)) {
        json_array_append(member, fresh);
        position = json_array_size(member);
    }
    json_decref(fresh);
    return position ? json_array_get(member, position - 1) : member;
}

static bool add_input(json_t *object, const dg_shape *shape, dg_pair input, dg_error *error)
{
    for (char *rest = (char *)input.name;; rest++) {
        size_t size = strcspn(rest, ".");
        shape = dg_shape_member(shape, (dg_text){rest, size});
        rest += size;
        size_t position = shape->repeated ? strtoul(rest + 1, &rest, 10) : 0;
        json_t *fresh = *rest ? json_object() : typed_value(shape->type, input.value);
        if (!fresh)
            return dg_fail(error, DG_INVALID, "the value of %s is not of its type", input.name);
        object = settle(object, shape->name, position, fresh);
        if (!*rest)
            return true;
    }
}

static const char *text_of(dg_arena *arena, const json_t *value)
{
    if (json_is_string(value))
        return json_string_value(value);
    char *text = dg_allocated(json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY));
    dg_arena_defer(arena, free, text);
    return text;
}

static void append_escaped(dg_buffer *target, const char *text)
{
    char *escaped = dg_allocated(evhttp_uriencode(text, -1, false));
    dg_append(target, escaped);
    free(escaped);
}

/* Servers decode a slash before they route, so escaping it would not keep it in its segment. */
static bool is_segment(const char *text)
{
    return text[strspn(text, ".")] && !strchr(text, '/');
}

/* This and append_query take the parameters out of `values`, which leaves the body. */
static bool append_path(dg_buffer *target, const char *path, json_t *values, dg_error *error)
{
    for (const char *brace; (brace = strchr(path, '{')); path = strchr(brace, '}') + 1) {
        const char *name =
            dg_copy_text(target->arena, (dg_text){brace + 1, strcspn(brace, "}") - 1});
        const char *value = json_string_value(json_object_get(values, name));
        if (!value || !is_segment(value))
            return dg_fail(error, DG_INVALID, "%s is absent, or cannot be part of a path", name);
        dg_append_text(target, (dg_text){path, (size_t)(brace - path)});
        append_escaped(target, value);
        json_object_del(values, name);
    }
    dg_append(target, path);
    return true;
}

static void append_query(dg_buffer *target, const dg_strings *names, json_t *values)
{
    const char *separator = "?";
    DG_EACH (name, *names) {
        const json_t *given = json_object_get(values, *name);
        size_t count = json_is_array(given) ? json_array_size(given) : given != NULL;
        for (size_t i = 0; i < count; i++, separator = "&") {
            dg_append(target, separator);
            append_escaped(target, *name);
            dg_append(target, "=");
            append_escaped(
                target,
                text_of(target->arena, json_is_array(given) ? json_array_get(given, i) : given));
        }
        json_object_del(values, *name);
    }
}

static json_t *blank_of(const dg_shape *shape)
{
    if (!shape->members || !shape->members->count)
        return json_null();
    json_t *object = json_object();
    DG_EACH (member, *shape->members)
        if (member->required)
            json_object_set_new(object, member->name, json_null());
    return object;
}

static const char *body_of(dg_arena *arena, const dg_shapes *members, json_t *values)
{
    DG_EACH (member, *members)
        if (member->required && !json_object_get(values, member->name))
            json_object_set_new(values, member->name, blank_of(member));
    return text_of(arena, values);
}

static void release(void *value)
{
    json_decref(value);
}

bool dg_rest_spell(dg_arena *arena, const dg_signature *operation, const dg_pairs *inputs,
                   dg_plugin_rest *request, dg_error *error)
{
    const dg_rest_binding *binding = &operation->rest;
    json_t *values = dg_allocated(json_object());
    dg_arena_defer(arena, release, values);
    DG_EACH (input, *inputs)
        if (!add_input(values, &operation->input, *input, error))
            return false;
    dg_buffer target = {.arena = arena};
    if (!append_path(&target, binding->path, values, error))
        return false;
    append_query(&target, &binding->query, values);
    *request = (dg_plugin_rest){binding->service, binding->method, dg_buffer_string(&target),
                                binding->body ? body_of(arena, binding->body, values) : NULL};
    return true;
}

const char *dg_link_parameter(dg_arena *arena, const char *link, const char *name)
{
    const char *prefix = dg_concat(arena, name, "=", "");
    for (const char *each = strchr(link, '?'); each; each = strchr(each, '&')) {
        const char *value = dg_after(++each, prefix);
        if (!value)
            continue;
        char *decoded = dg_allocated(
            evhttp_uridecode(dg_copy_text(arena, (dg_text){value, strcspn(value, "&#")}), 1, NULL));
        dg_arena_defer(arena, free, decoded);
        return *decoded ? decoded : NULL;
    }
    return NULL;
}
