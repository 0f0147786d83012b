/* Lists of strings as JSON arrays. */
#ifndef DG_BASE_JSON_STRINGS_H
#define DG_BASE_JSON_STRINGS_H

#include "base/json.h"

json_t *dg_strings_to_json(const dg_strings *strings);

/* Appends copies. False unless it is an array of strings. */
bool dg_strings_from_json(dg_arena *arena, const json_t *array, dg_strings *strings);

#endif
