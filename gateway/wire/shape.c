#include "wire/shape.h"

#include "base/findings.h"

const dg_signature *dg_service_find(const dg_service *service, const char *operation)
{
    DG_EACH (each, service->operations)
        if (dg_same(each->name, operation))
            return each;
    return NULL;
}

const dg_shape *dg_shape_member(const dg_shape *structure, dg_text name)
{
    if (structure->members)
        DG_EACH (member, *structure->members)
            if (dg_text_is(name, member->name))
                return member;
    return NULL;
}

bool dg_reply_may_have(const dg_signature *operation, const char *path)
{
    return dg_shape_member(&operation->output, (dg_text){path, strcspn(path, "/[(")});
}

const dg_shape *dg_shape_taking(const dg_shape *structure, dg_text name)
{
    const dg_shape *member = dg_shape_member(structure, name);
    return member || !name.size ? member : dg_shape_member(structure, dg_text_of("*"));
}

/* Ends the error's message with the names that the shape does have. */
static bool list_members(const dg_shape *shape, dg_error *error)
{
    if (!shape->members || !shape->members->count)
        return dg_fail(error, DG_INVALID, "%s; it has no members", error->message);
    DG_EACH (member, *shape->members)
        dg_fail(error, DG_INVALID, "%s%s %s", error->message,
                member == shape->members->items ? "; it has" : ",", member->name);
    return false;
}

static void suggest_member(const dg_shape *structure, dg_text written, dg_error *error)
{
    dg_guess guess = {.written = written};
    if (structure->members)
        DG_EACH (each, *structure->members)
            dg_guess_consider(&guess, each->name);
    if (guess.best)
        dg_suggest(error, &guess);
    else
        list_members(structure, error);
}

const dg_shape *dg_shape_require(const dg_shape *structure, dg_text name, const char *path,
                                 dg_place place, dg_error *error)
{
    const dg_shape *member = dg_shape_taking(structure, name);
    if (!member) {
        dg_fail_at(error, place, "in \"%s\", %s has no \"%.*s\"", path, structure->name,
                   (int)name.size, name.data);
        suggest_member(structure, name, error);
    }
    return member;
}

bool dg_shape_check_value(const dg_shape *shape, const char *path, dg_place place, dg_error *error)
{
    if (shape->type != DG_SHAPE_STRUCTURE)
        return true;
    dg_fail_at(error, place, "in \"%s\", %s is a structure, not a value", path, shape->name);
    return list_members(shape, error);
}

/* What follows a leading ".*" or ".N", counting from 1; NULL if there is neither. */
static const char *after_position(const char *rest)
{
    if (*rest++ != '.' || *rest == '0')
        return NULL;
    size_t size = *rest == '*' ? 1 : strspn(rest, "0123456789");
    return size && (!rest[size] || rest[size] == '.') ? rest + size : NULL;
}

const dg_shape *dg_input_shape(const dg_signature *operation, const char *name, dg_place place,
                               dg_error *error)
{
    const dg_shape *shape = &operation->input;
    for (const char *rest = name;; rest++) {
        dg_text member = {rest, strcspn(rest, ".")};
        shape = dg_shape_require(shape, member, name, place, error);
        if (!shape)
            return NULL;
        rest += member.size;
        if (shape->repeated)
            rest = after_position(rest);
        if (!rest) {
            dg_fail_at(error, place, "in \"%s\", %s is a list; write %s.1 or %s.*", name,
                       shape->name, shape->name, shape->name);
            return NULL;
        }
        if (!*rest)
            return shape;
    }
}

bool dg_input_check(const dg_signature *operation, const char *name, dg_place place,
                    dg_error *error)
{
    const dg_shape *shape = dg_input_shape(operation, name, place, error);
    return shape && dg_shape_check_value(shape, name, place, error);
}
