/* libxml2 push parsers, kept for reuse by each thread. */
#ifndef DG_WIRE_XML_POOL_H
#define DG_WIRE_XML_POOL_H

#include <libxml/parser.h>

/* A parser at the start of a document, which calls the handler with `context` and prints nothing.
 */
xmlParserCtxt *dg_xml_pool_take(const xmlSAXHandler *handler, void *context);

/* Takes a parser in any state, from any thread. */
void dg_xml_pool_give(xmlParserCtxt *parser);

#endif
