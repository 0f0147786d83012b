#include "wire/body.h"

#include "wire/encoding.h"
#include "wire/url.h"
#include "wire/xml_body.h"

static json_t *blank_of(const dg_shape *shape)
{
    if (shape->repeated)
        return json_array();
    if (!shape->members || !shape->members->count)
        return json_null();
    json_t *object = json_object();
    DG_EACH (member, *shape->members)
        if (member->required)
            json_object_set_new(object, member->name, json_null());
    return object;
}

static const char *json_body(dg_arena *arena, const dg_rest_binding *binding, json_t *values)
{
    bool is_bare = binding->request.is_bare;
    DG_EACH (member, *binding->body)
        if ((member->required || is_bare) && !json_object_get(values, member->name))
            json_object_set_new(values, member->name, blank_of(member));
    return dg_value_json(arena, is_bare ? json_object_get(values, DG_BARE_MEMBER) : values);
}

static const char *form_body(dg_arena *arena, json_t *values)
{
    dg_buffer body = {.arena = arena};
    const char *name = NULL;
    json_t *given = NULL;
    json_object_foreach(values, name, given)
    {
        for (size_t i = 0; i < dg_item_count(given); i++)
            dg_append_parameter(&body, name, dg_item_text(arena, dg_item_at(given, i)));
    }
    return dg_buffer_string(&body);
}

/* The format has no escapes: a line break would begin another key, and a space another item. */
static bool append_line(dg_buffer *body, const char *name, const json_t *given, dg_error *error)
{
    for (size_t i = 0; i < json_array_size(given); i++)
        if (strpbrk(dg_item_text(body->arena, dg_item_at(given, i)), " \t"))
            return dg_fail(error, DG_INVALID, "an item of %s cannot have a space", name);
    const char *text = dg_items_joined(body->arena, given, " ");
    dg_appendf(body, "%s %s\n", name, text);
    return dg_is_one_line(text) ||
           dg_fail(error, DG_INVALID, "%s cannot have a line break or other control character",
                   name);
}

static const char *lines_body(dg_arena *arena, json_t *values, dg_error *error)
{
    dg_buffer body = {.arena = arena};
    const char *name = NULL;
    json_t *given = NULL;
    json_object_foreach(values, name, given)
    {
        if (!append_line(&body, name, given, error))
            return NULL;
    }
    return dg_buffer_string(&body);
}

const char *dg_rest_body(dg_arena *arena, const dg_signature *operation, json_t *values,
                         dg_error *error)
{
    const dg_payload *payload = &operation->rest.request;
    switch (dg_encoding_of(payload->media_type)) {
    case DG_AS_JSON:
        return json_body(arena, &operation->rest, values);
    case DG_AS_XML:
        return dg_xml_body(arena, &operation->input, values, false, error);
    case DG_AS_FORM:
        return form_body(arena, values);
    case DG_AS_LINES:
        return payload->is_bare
                   ? dg_items_joined(arena, json_object_get(values, DG_BARE_MEMBER), "\n")
                   : lines_body(arena, values, error);
    default:
        dg_fail(error, DG_INTERNAL, "a body of the type %s cannot be written", payload->media_type);
        return NULL;
    }
}
