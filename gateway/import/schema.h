/* XML Schema as message shapes. Facets other than enumerations, and wildcards, are passed over. */
#ifndef DG_IMPORT_SCHEMA_H
#define DG_IMPORT_SCHEMA_H

#include "import/document.h"

#define DG_XML_SCHEMA "http://www.w3.org/2001/XMLSchema"
#define DG_SOAP_ENCODING "http://schemas.xmlsoap.org/soap/encoding/"

typedef DG_VECTOR(xmlNode *) dg_nodes;

/* Start with the first member set and the others zero. */
typedef struct {
    dg_importer *importer;
    dg_nodes complex_types; /* those with a name */
    dg_nodes unwritten;     /* complex types whose members are still to be found */
    dg_shapes *of_any_type; /* its variants, once some element has it */
    bool knows_extensions;
} dg_schema;

/* Takes the definitions in a <schema>, and in those that it includes and imports. */
bool dg_schema_add(dg_schema *schema, xmlNode *node);

/* The named types that extend this one, directly or not; or NULL. */
const dg_nodes *dg_schema_extensions(dg_schema *schema, const xmlNode *type);

/* The whole shape of a top-level <element>, once every <schema> is added. */
bool dg_schema_shape(dg_schema *schema, xmlNode *element, dg_shape *shape);

/* Gives `shape` the whole type that the node's "type" attribute names. The error is DG_MISSING if
 * no schema has it. */
bool dg_schema_type(dg_schema *schema, xmlNode *node, dg_shape *shape);

/* The type of value that XML Schema has under this name; DG_SHAPE_STRUCTURE if it has none. */
dg_shape_type dg_built_in_type(const char *name);

#endif
