#include "occi/intake.h"

#include <ctype.h>

bool dg_intake_has_room(size_t count, const char *items, dg_error *error)
{
    return count < DG_OCCI_MAX_ITEMS ||
           dg_fail(error, DG_TOO_LARGE, "more than %d %s", DG_OCCI_MAX_ITEMS, items);
}

bool dg_intake_check_encoding(dg_text text, dg_error *error)
{
    if (!dg_is_text(text))
        return dg_fail(error, DG_INVALID, "not UTF-8 text");
    /* A provider that stored one could no longer answer in well-formed XML. */
    return !text.size ||
           (!memmem(text.data, text.size, "\uFFFE", 3) &&
            !memmem(text.data, text.size, "\uFFFF", 3)) ||
           dg_fail(error, DG_INVALID, "U+FFFE and U+FFFF are not characters");
}

size_t dg_intake_name_size(const char *text)
{
    size_t size = 0;
    while (isalnum((unsigned char)text[size]) || (size && text[size] && strchr("._-", text[size])))
        size++;
    return size;
}

bool dg_intake_set(const char **slot, dg_occi_attribute given, dg_error *error)
{
    if (*slot && !dg_same(*slot, given.value))
        return dg_fail(error, DG_INVALID, "%s is given twice, with different values", given.name);
    *slot = given.value;
    return true;
}

bool dg_intake_add_attribute(dg_arena *arena, dg_occi_attributes *attributes,
                             dg_occi_attribute attribute, dg_error *error)
{
    DG_EACH (earlier, *attributes)
        if (dg_same(earlier->name, attribute.name))
            return dg_intake_set(&earlier->value, attribute, error);
    if (!dg_intake_has_room(attributes->count, "attributes", error))
        return false;
    DG_PUSH(arena, *attributes, attribute);
    return true;
}
