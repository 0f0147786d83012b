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

/* Gives `shape` the whole type that the node's "type" attribute names. */
bool dg_schema_type(dg_schema *schema, xmlNode *node, dg_shape *shape);

/* Fails with "SUBJECT CAUSE" at the node's line. */
bool dg_schema_refuse(const dg_schema *schema, const xmlNode *node, const char *subject,
                      const char *cause);

/* Has `read` fill in a service from the file's document, with a schema that is still empty. */
const dg_service *dg_description_read(dg_arena *arena, const char *path,
                                      bool (*read)(dg_schema *schema, dg_service *service),
                                      dg_error *error);

#endif
