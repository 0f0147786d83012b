#include "import/excerpt.h"

#include "import/importer.h"

typedef struct {
    dg_arena *arena, *scratch;
    dg_table *texts, *objects; /* the copies: by their text, and by their originals' addresses */
    DG_VECTOR(dg_shapes *) unwritten; /* copies whose members still point into the original */
} copier;

static const char *copy_text(const copier *self, const char *text)
{
    char *copy = text ? dg_table_get(self->texts, text) : NULL;
    if (text && !copy) {
        copy = dg_copy(self->arena, text);
        dg_table_put(self->texts, copy, copy);
    }
    return copy;
}

static void copy_texts(const copier *self, dg_strings *texts)
{
    DG_DETACH(self->arena, *texts);
    DG_EACH (text, *texts)
        *text = copy_text(self, *text);
}

static const dg_shapes *copy_members(copier *self, const dg_shapes *members)
{
    if (!members)
        return NULL;
    const char *key = dg_format(self->scratch, "%p", (const void *)members);
    dg_shapes *copy = dg_table_get(self->objects, key);
    if (!copy) {
        copy = dg_duplicate(self->arena, members, sizeof *members);
        DG_DETACH(self->arena, *copy);
        dg_table_put(self->objects, key, copy);
        DG_PUSH(self->scratch, self->unwritten, copy);
    }
    return copy;
}

static const dg_named_type *copy_type(const copier *self, const dg_named_type *type)
{
    if (!type)
        return NULL;
    dg_named_type named = {copy_text(self, type->space), copy_text(self, type->name), type->values};
    const char *key = dg_format(self->scratch, "%p %p %p", (const void *)named.space,
                                (const void *)named.name, (const void *)named.values.items);
    dg_named_type *copy = dg_table_get(self->objects, key);
    if (!copy) {
        copy = dg_duplicate(self->arena, &named, sizeof named);
        copy_texts(self, &copy->values);
        dg_table_put(self->objects, key, copy);
    }
    return copy;
}

static void detach_shape(copier *self, dg_shape *shape)
{
    shape->name = copy_text(self, shape->name);
    shape->space = copy_text(self, shape->space);
    shape->declared = copy_type(self, shape->declared);
    shape->members = copy_members(self, shape->members);
    shape->variants = copy_members(self, shape->variants);
}

static void detach_operation(copier *self, dg_signature *operation)
{
    dg_rest_binding *rest = &operation->rest;
    const char **texts[] = {&operation->name, &operation->soap.action,   &rest->service,
                            &rest->method,    &rest->request.media_type, &rest->reply.media_type,
                            &rest->path,      &operation->soap.address};
    for (size_t i = 0; i < DG_COUNT(texts); i++)
        *texts[i] = copy_text(self, *texts[i]);
    detach_shape(self, &operation->input);
    detach_shape(self, &operation->output);
    rest->body = copy_members(self, rest->body);
    DG_DETACH(self->arena, rest->parameters);
    DG_EACH (parameter, rest->parameters) {
        parameter->name = copy_text(self, parameter->name);
        parameter->input = copy_text(self, parameter->input);
        parameter->fixed = copy_text(self, parameter->fixed);
    }
}

const dg_service *dg_service_excerpt(dg_arena *arena, const dg_service *service,
                                     const dg_strings *names)
{
    dg_arena *scratch = dg_arena_new();
    copier self = {arena, scratch, dg_table_new(scratch), dg_table_new(scratch), {0}};
    dg_service *excerpt = DG_NEW(arena, dg_service);
    *excerpt = (dg_service){.path = dg_copy(arena, service->path), .is_rest = service->is_rest};
    DG_EACH (operation, service->operations)
        if (!names || dg_strings_have(names, operation->name))
            DG_PUSH(scratch, excerpt->operations, *operation);
    DG_DETACH(self.arena, excerpt->operations);
    DG_EACH (operation, excerpt->operations)
        detach_operation(&self, operation);
    while (self.unwritten.count) {
        const dg_shapes *members = self.unwritten.items[--self.unwritten.count];
        DG_EACH (member, *members)
            detach_shape(&self, member);
    }
    dg_arena_free(scratch);
    return excerpt;
}
