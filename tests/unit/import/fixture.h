/* Reading a description from text, and what came of it as text. */
#ifndef DG_TESTS_IMPORT_FIXTURE_H
#define DG_TESTS_IMPORT_FIXTURE_H

#include "../scratch.h"

#include "import/description.h"

static const dg_description *description;

static inline const dg_service *read_under(const char *path, const char *root)
{
    description = dg_description_read(arena, &(dg_strings){&path, 1, 1}, root, &error);
    return description ? &description->service : NULL;
}

static inline const dg_service *read_text(const char *path, const char *text)
{
    write_file(path, text);
    return read_under(path, NULL);
}

static inline const dg_signature *operation_in(const dg_service *service, const char *name)
{
    if (!service)
        fail_msg("%s", error.message);
    const dg_signature *operation = dg_service_find(service, name);
    assert_non_null(operation);
    return operation;
}

/* Each member's name and type, with @ for an attribute, ! if it is required and * if it repeats. */
static inline const char *outline(const dg_shape *structure)
{
    static const char *const TYPES[] = {"structure", "string", "integer", "real", "boolean"};
    dg_buffer out = {.arena = arena};
    DG_EACH (member, *structure->members)
        dg_appendf(&out, "%s%s:%s%s%s ", member->is_attribute ? "@" : "", member->name,
                   TYPES[member->type], member->required ? "!" : "", member->repeated ? "*" : "");
    return dg_buffer_string(&out);
}

static inline const dg_shape *member_of(const dg_shape *structure, const char *name)
{
    return dg_shape_member(structure, dg_text_of(name));
}

/* Each case is a document and part of its refusal. */
static inline void assert_refusals(const char *path, const dg_pair *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (read_text(path, cases[i].name))
            fail_msg("accepted, instead of: %s", cases[i].value);
        assert_contains(error.message, cases[i].value);
    }
}

#endif
