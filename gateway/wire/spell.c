#include "wire/spell.h"

#include "wire/body.h"
#include "wire/encoding.h"
#include "wire/url.h"
#include "wire/xml_body.h"

typedef struct {
    dg_arena *arena;
    const dg_rest_binding *binding;
    json_t *values;
    dg_error *error;
} speller;

/* A parameter's texts: none, one, or for a list that is not joined, one for each item. */
static dg_strings texts_of(const speller *self, const dg_parameter *parameter)
{
    dg_strings texts = {0};
    const json_t *given = parameter->input ? json_object_get(self->values, parameter->input) : NULL;
    if (!parameter->input)
        DG_PUSH(self->arena, texts, parameter->fixed);
    else if (given && (parameter->joined || parameter->place != DG_IN_QUERY))
        DG_PUSH(self->arena, texts, dg_items_joined(self->arena, given, ","));
    else
        for (size_t i = 0; i < dg_item_count(given); i++)
            DG_PUSH(self->arena, texts, dg_item_text(self->arena, dg_item_at(given, i)));
    return texts;
}

static dg_pairs parameters_in(const speller *self, dg_parameter_place place)
{
    dg_pairs pairs = {0};
    DG_EACH (parameter, self->binding->parameters) {
        dg_strings texts = parameter->place == place ? texts_of(self, parameter) : (dg_strings){0};
        DG_EACH (text, texts)
            DG_PUSH(self->arena, pairs, {parameter->name, dg_copy(self->arena, *text)});
    }
    return pairs;
}

/* Servers decode a slash before they route, so escaping it would not keep it in its segment. */
static bool is_segment(const char *text)
{
    return text[strspn(text, ".")] && !strchr(text, '/');
}

static bool append_path(const speller *self, dg_buffer *target)
{
    dg_pairs variables = parameters_in(self, DG_IN_PATH);
    const char *path = self->binding->path;
    for (const char *brace; (brace = strchr(path, '{')); path = strchr(brace, '}') + 1) {
        const char *name = dg_copy_text(self->arena, (dg_text){brace + 1, strcspn(brace, "}") - 1});
        const char *value = dg_pairs_get(&variables, name);
        if (!value || !is_segment(value))
            return dg_fail(self->error, DG_INVALID, "%s is absent, or cannot be part of a path",
                           name);
        dg_append_text(target, (dg_text){path, (size_t)(brace - path)});
        dg_append_url_text(target, value);
    }
    dg_append(target, path);
    return true;
}

static bool spell_target(const speller *self, dg_plugin_rest *request)
{
    dg_buffer target = {.arena = self->arena}, query = {.arena = self->arena};
    if (!append_path(self, &target))
        return false;
    dg_pairs parameters = parameters_in(self, DG_IN_QUERY);
    DG_EACH (parameter, parameters)
        dg_append_parameter(&query, parameter->name, parameter->value);
    if (query.size)
        dg_appendf(&target, "%s%s", strchr(self->binding->path, '?') ? "&" : "?",
                   dg_buffer_string(&query));
    request->target = dg_buffer_string(&target);
    return true;
}

static bool spell_headers(const speller *self, dg_plugin_rest *request)
{
    DG_VECTOR(dg_plugin_pair) headers = {0};
    dg_pairs parameters = parameters_in(self, DG_IN_HEADER);
    DG_EACH (parameter, parameters) {
        if (!dg_is_one_line(parameter->value))
            return dg_fail(self->error, DG_INVALID,
                           "the header %s cannot have a line break or other control character",
                           parameter->name);
        DG_PUSH(self->arena, headers, {parameter->name, parameter->value});
    }
    request->headers = (dg_plugin_pairs){headers.items, headers.count};
    return true;
}

static bool spell_rest(const speller *self, const dg_signature *operation, dg_plugin_rest *request)
{
    const dg_rest_binding *binding = self->binding;
    request->service = binding->service;
    request->method = binding->method;
    request->reply_type = binding->reply.media_type;
    if (!spell_target(self, request) || !spell_headers(self, request))
        return false;
    if (!binding->body)
        return true;
    DG_EACH (parameter, binding->parameters)
        if (parameter->input)
            json_object_del(self->values, parameter->input);
    request->body_type = binding->request.media_type;
    request->body = dg_rest_body(self->arena, operation, self->values, self->error);
    return request->body;
}

static bool spell_soap(const speller *self, const dg_signature *operation, dg_plugin_rest *request)
{
    const dg_soap_binding *binding = &operation->soap;
    request->service = binding->address ? binding->address : "";
    request->method = "POST";
    request->target = "";
    request->soap = (dg_plugin_soap){binding->version, binding->action, binding->is_encoded};
    request->body =
        dg_xml_body(self->arena, &operation->input, self->values, binding->is_encoded, self->error);
    return request->body;
}

bool dg_spell(dg_arena *arena, const dg_signature *operation, const dg_pairs *inputs,
              dg_plugin_rest *request, dg_error *error)
{
    speller self = {arena, &operation->rest, dg_json_keep(arena, dg_allocated(json_object())),
                    error};
    *request = (dg_plugin_rest){0};
    DG_EACH (input, *inputs)
        if (dg_same(input->name, DG_LINK_INPUT))
            request->link = input->value;
        else if (!dg_values_add(self.values, &operation->input, *input, error))
            return false;
    return (operation->rest.method ? spell_rest : spell_soap)(&self, operation, request);
}
