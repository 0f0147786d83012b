/* A call's dotted inputs as one tree, each value of the type that its shape gives. Every encoding
 * is written from this. */
#ifndef DG_WIRE_VALUES_H
#define DG_WIRE_VALUES_H

#include "base/json.h"
#include "wire/shape.h"

/* The input's name has passed dg_input_check, and each list's positions first appear in order. A
 * value that is not of its type is DG_INVALID. */
bool dg_values_add(json_t *values, const dg_shape *shape, dg_pair input, dg_error *error);

/* A string as it is, and anything else as JSON. */
const char *dg_item_text(dg_arena *arena, const json_t *value);
const char *dg_value_json(dg_arena *arena, const json_t *value);

/* A list's items, one value as a list of it, or NULL as an empty one. */
size_t dg_item_count(const json_t *value);
const json_t *dg_item_at(const json_t *value, size_t index);

/* The texts of those items, with a separator between them. */
const char *dg_items_joined(dg_arena *arena, const json_t *value, const char *separator);

#endif
