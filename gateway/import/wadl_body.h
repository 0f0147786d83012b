/* What the two halves of the WADL reader share: wadl.c walks resources and methods, and
 * wadl_body.c gives shapes to their parameters and representations. */
#ifndef DG_IMPORT_WADL_BODY_H
#define DG_IMPORT_WADL_BODY_H

#include "import/schema.h"

/* In the namespace of 2009 or of 2006. */
bool dg_wadl_is(const xmlNode *node, const char *name);

/* The element of the node's kind that its "href" names, or the node itself if it has none. */
xmlNode *dg_wadl_resolve(dg_importer *importer, xmlNode *node);

/* A <param>'s name, type and number. A type that no schema has is guessed from its name, with a
 * warning. */
bool dg_wadl_parameter(dg_schema *schema, xmlNode *param, dg_shape *shape);

/* The shape and media type of the best <representation> among these; both stay unset if there is
 * none. */
bool dg_wadl_body(dg_schema *schema, const dg_nodes *representations, const char **media_type,
                  dg_shape *shape);

#endif
