#include "occi/value.h"

#include <math.h>
#include <stdlib.h>

static const double LARGEST_NUMBER = 1e9;

static bool is_base64(const char *text)
{
    size_t digits =
        strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/");
    size_t padding = strspn(text + digits, "=");
    return !text[digits + padding] && padding <= 2 && (digits + padding) % 4 == 0;
}

static bool is_amount(const char *text, bool whole)
{
    char *end = NULL;
    double number = strtod(text, &end);
    return !text[strspn(text, "0123456789.eE+-")] && !*end && number > 0 &&
           number <= LARGEST_NUMBER && (!whole || number == floor(number));
}

static const char *referenced_id(const char *reference, const dg_category *kind)
{
    const char *authority = strstr(reference, "://");
    const char *path = authority ? strchr(authority + 3, '/') : reference;
    const char *id = path ? dg_after(path, kind->rendered.location) : NULL;
    return id && *id && !strchr(id, '/') ? id : NULL;
}

static const char *expectation(dg_arena *arena, const dg_attribute *attribute,
                               const dg_category *end)
{
    if (end)
        return dg_format(arena, "the location of a %s", end->rendered.term);
    if (attribute->type == DG_INTEGER_VALUE || attribute->type == DG_REAL_VALUE)
        return dg_format(arena, "a %snumber above 0 and at most %.0f",
                         attribute->type == DG_INTEGER_VALUE ? "whole " : "", LARGEST_NUMBER);
    dg_buffer choices = {.arena = arena};
    DG_EACH (choice, attribute->choices)
        dg_appendf(&choices, "%s%s", choices.size ? ", " : "one of ", *choice);
    return dg_buffer_string(&choices);
}

const char *dg_value_check(dg_arena *arena, const dg_attribute *attribute, const dg_category *end,
                           const char *given, dg_error *error)
{
    const char *checked = given;
    switch (attribute->type) {
    case DG_INTEGER_VALUE:
    case DG_REAL_VALUE:
        checked = is_amount(given, attribute->type == DG_INTEGER_VALUE) ? given : NULL;
        break;
    case DG_REFERENCE_VALUE:
        checked = referenced_id(given, end);
        break;
    case DG_DATA_VALUE:
        return is_base64(given) ? dg_copy(arena, given) : dg_base64(arena, dg_text_of(given));
    case DG_BASE64_VALUE:
        if (is_base64(given))
            break;
        dg_fail(error, DG_INVALID, "%s must be base64", attribute->name);
        return NULL;
    default:
        checked =
            !attribute->choices.count || dg_strings_have(&attribute->choices, given) ? given : NULL;
    }
    if (!checked)
        dg_fail(error, DG_INVALID, "%s must be %s, not \"%s\"", attribute->name,
                expectation(arena, attribute, end), given);
    return dg_copy(arena, checked);
}

dg_term dg_value_term(dg_terms *terms, const dg_attribute *attribute, const char *checked)
{
    if (attribute->type == DG_INTEGER_VALUE)
        return dg_integer(terms, (int64_t)strtod(checked, NULL));
    if (attribute->type == DG_REAL_VALUE)
        return dg_real(terms, strtod(checked, NULL));
    return *checked ? dg_string(terms, dg_text_of(checked)) : DG_NOTHING;
}

const dg_category *dg_link_end(const dg_category *link, const dg_attribute *attribute)
{
    if (attribute->type != DG_REFERENCE_VALUE)
        return NULL;
    return attribute->property == OCCI_SOURCE ? link->source : link->target;
}
