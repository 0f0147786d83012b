#include "base/json_strings.h"

json_t *dg_strings_to_json(const dg_strings *strings)
{
    json_t *array = dg_allocated(json_array());
    DG_EACH (each, *strings)
        json_array_append_new(array, json_string(*each));
    return array;
}

bool dg_strings_from_json(dg_arena *arena, const json_t *array, dg_strings *strings)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *item = json_string_value(json_array_get(array, i));
        if (!item)
            return false;
        DG_PUSH(arena, *strings, dg_copy(arena, item));
    }
    return json_is_array(array);
}
