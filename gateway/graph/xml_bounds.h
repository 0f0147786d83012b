/* raptor2 expands RDF/XML's entities and follows its nesting without limit, so a small file could
 * take any amount of memory or time. */
#ifndef DG_GRAPH_XML_BOUNDS_H
#define DG_GRAPH_XML_BOUNDS_H

#include "base/error.h"

/* Refuses XML that is malformed, is nested more than 256 deep, or declares more than the
 * abbreviations of namespaces that ontologies commonly have. */
bool dg_xml_check_bounds(const char *text, const char *path, dg_error *error);

#endif
