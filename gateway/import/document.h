/* An XML description as a tree, with the lookups that WSDL and XML Schema share. Everything lives
 * as long as the document's arena. */
#ifndef DG_IMPORT_DOCUMENT_H
#define DG_IMPORT_DOCUMENT_H

#include "base/error.h"
#include "base/table.h"

#include <libxml/tree.h>

typedef struct {
    dg_arena *arena;
    const char *path;
    xmlNode *root;
    dg_table definitions;
    dg_error *error; /* where every function here reports */
} dg_document;

typedef struct {
    const char *space, *local;
} dg_qname;

#define DG_EACH_CHILD(child, parent)                                                               \
    for (xmlNode * (child) = xmlFirstElementChild(parent); child;                                  \
         (child) = xmlNextElementSibling(child))

/* Refuses a DOCTYPE, and fetches nothing. */
dg_document *dg_document_read(dg_arena *arena, const char *path, dg_error *error);

/* A NULL name matches any in the namespace. */
bool dg_node_is(const xmlNode *node, const char *space, const char *name);
dg_place dg_node_place(const dg_document *document, const xmlNode *node);
/* Fails, naming the element. */
bool dg_node_unsupported(const dg_document *document, const xmlNode *node);

/* NULL if it is absent. */
const char *dg_attribute(const xmlNode *node, const char *name);
/* Fails if it is absent or empty. */
const char *dg_required_attribute(const dg_document *document, const xmlNode *node,
                                  const char *name);
/* A required attribute's value, with its prefix resolved. */
bool dg_qname_attribute(const dg_document *document, xmlNode *node, const char *name,
                        dg_qname *qname);

/* Files the node under its name and its parent's target namespace. Each kind has its own names. */
bool dg_document_define(dg_document *document, const char *kind, xmlNode *node);
/* The definition that the node's attribute names. */
xmlNode *dg_document_follow(const dg_document *document, const char *kind, xmlNode *node,
                            const char *attribute);

#endif
