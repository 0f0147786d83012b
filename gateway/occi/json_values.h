/* The parts of a JSON request that hold text: strings, attributes and categories. What these
 * functions give borrows from the document. `name` is the member's, for errors. */
#ifndef DG_OCCI_JSON_VALUES_H
#define DG_OCCI_JSON_VALUES_H

#include "base/json.h"
#include "occi/intake.h"

typedef struct {
    dg_arena *arena;
    dg_error *error;
} dg_json_reader;

/* Fails with "NAME must be WHAT". */
bool dg_json_expected(const dg_json_reader *reader, const char *name, const char *what);

/* Whether the object has no members but those in `known`, which ends in NULL. */
bool dg_json_check_members(const dg_json_reader *reader, json_t *object, const char *name,
                           const char *const *known);

/* Whether the value is absent, or an array that is not too long. */
bool dg_json_check_array(const dg_json_reader *reader, const json_t *value, const char *name);

/* One line of text. An absent value leaves `text` as it is. */
bool dg_json_read_text(const dg_json_reader *reader, const json_t *value, const char *name,
                       const char **text);

/* Adds the value under `name`; an object's members go under NAME.KEY, or with no name under KEY. */
bool dg_json_read_attribute(const dg_json_reader *reader, json_t *value, const char *name,
                            dg_occi_attributes *attributes);

/* Adds a category that is given by its type identifier or its definition. */
bool dg_json_read_category(const dg_json_reader *reader, json_t *value, dg_occi_class class,
                           dg_occi_message *message);

#endif
