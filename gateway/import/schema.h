/* XML Schema as message shapes: elements, sequence, all, choice, groups and restricted simple
 * types. Attributes and facets are passed over; anything else that a message uses is refused. */
#ifndef DG_IMPORT_SCHEMA_H
#define DG_IMPORT_SCHEMA_H

#include "import/document.h"
#include "wire/shape.h"

/* Start with the first two members set and the others zero. */
typedef struct {
    dg_document *document;
    dg_arena *arena;                /* for the shapes, which outlive the document */
    DG_VECTOR(xmlNode *) unwritten; /* complex types whose members are still to be found */
    size_t particles;
} dg_schema;

/* Takes the definitions in a <schema>. */
bool dg_schema_add(dg_schema *schema, xmlNode *node);

/* The whole shape of a top-level <element>, once every <schema> is added. */
bool dg_schema_shape(dg_schema *schema, xmlNode *element, dg_shape *shape);

#endif
