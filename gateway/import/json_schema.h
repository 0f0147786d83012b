/* OpenAPI's schemas as message shapes. Those joined by allOf, oneOf or anyOf become one. */
#ifndef DG_IMPORT_JSON_SCHEMA_H
#define DG_IMPORT_JSON_SCHEMA_H

#include "import/tree.h"

/* Gives `shape` the whole type of the schema, and whether it is a list. A NULL schema is text. */
bool dg_json_schema_shape(dg_importer *importer, const dg_tree *schema, dg_shape *shape);

#endif
