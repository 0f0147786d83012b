#include "import/document.h"

#include "base/file.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>

static void free_tree(void *tree)
{
    xmlFreeDoc(tree);
}

static void free_definitions(void *table)
{
    dg_table_clear(table, NULL);
}

/* The first cause is the telling one; the others follow from it. */
static void refuse(xmlParserCtxt *parser, int line, const char *cause)
{
    dg_document *document = parser->_private;
    if (!document->error->cause)
        dg_fail_at(document->error, (dg_place){document->path, line}, "%.*s",
                   (int)strcspn(cause, "\n"), cause);
}

static void on_error(void *parser, xmlError *problem)
{
    if (problem->level >= XML_ERR_ERROR)
        refuse(parser, problem->line, problem->message ? problem->message : "malformed XML");
}

static void on_doctype(void *parser, const xmlChar *name, const xmlChar *public_id,
                       const xmlChar *system_id)
{
    (void)name, (void)public_id, (void)system_id;
    refuse(parser, xmlSAX2GetLineNumber(parser), "a DOCTYPE is not allowed");
    xmlStopParser(parser);
}

dg_document *dg_document_read(dg_arena *arena, const char *path, dg_error *error)
{
    const char *text = dg_read_file(arena, path, error);
    if (!text)
        return NULL;
    dg_document *document = DG_NEW(arena, dg_document);
    *document = (dg_document){.arena = arena, .path = path, .error = error};
    dg_arena_defer(arena, free_definitions, &document->definitions);

    error->cause = DG_OK;
    xmlParserCtxt *parser = dg_allocated(xmlNewParserCtxt());
    parser->_private = document;
    parser->sax->serror = (xmlStructuredErrorFunc)on_error;
    parser->sax->internalSubset = on_doctype;
    xmlDoc *tree = xmlCtxtReadMemory(parser, text, (int)strlen(text), NULL, NULL,
                                     XML_PARSE_NONET | XML_PARSE_BIG_LINES);
    dg_arena_defer(arena, free_tree, tree);
    document->root = xmlDocGetRootElement(tree);
    if (!document->root)
        refuse(parser, 0, "holds no XML");
    xmlFreeParserCtxt(parser);
    return error->cause ? NULL : document;
}

bool dg_node_is(const xmlNode *node, const char *space, const char *name)
{
    return node->ns && dg_same((const char *)node->ns->href, space) &&
           (!name || dg_same((const char *)node->name, name));
}

dg_place dg_node_place(const dg_document *document, const xmlNode *node)
{
    return (dg_place){document->path, (int)xmlGetLineNo(node)};
}

bool dg_node_unsupported(const dg_document *document, const xmlNode *node)
{
    return dg_fail_at(document->error, dg_node_place(document, node),
                      "<%s> in <%s> is not supported", (const char *)node->name,
                      (const char *)node->parent->name);
}

const char *dg_attribute(const xmlNode *node, const char *name)
{
    const xmlAttr *found = xmlHasNsProp(node, (const xmlChar *)name, NULL);
    if (!found)
        return NULL;
    /* Without a DOCTYPE there are no entity nodes, so the value is in one piece. */
    return found->children ? (const char *)found->children->content : "";
}

const char *dg_required_attribute(const dg_document *document, const xmlNode *node,
                                  const char *name)
{
    const char *value = dg_attribute(node, name);
    if (value && *value)
        return value;
    dg_fail_at(document->error, dg_node_place(document, node), "<%s> needs the attribute \"%s\"",
               (const char *)node->name, name);
    return NULL;
}

bool dg_qname_attribute(const dg_document *document, xmlNode *node, const char *name,
                        dg_qname *qname)
{
    const char *value = dg_required_attribute(document, node, name);
    if (!value)
        return false;
    const char *colon = strchr(value, ':');
    const char *prefix =
        colon ? dg_copy_text(document->arena, (dg_text){value, (size_t)(colon - value)}) : NULL;
    const xmlNs *space = xmlSearchNs(node->doc, node, (const xmlChar *)prefix);
    *qname = (dg_qname){space ? (const char *)space->href : "", colon ? colon + 1 : value};
    return space || !prefix ||
           dg_fail_at(document->error, dg_node_place(document, node),
                      "the prefix of \"%s\" is not declared", value);
}

static const char *definition_key(const dg_document *document, const char *kind, dg_qname name)
{
    return dg_format(document->arena, "%s {%s}%s", kind, name.space, name.local);
}

bool dg_document_define(dg_document *document, const char *kind, xmlNode *node)
{
    const char *space = dg_attribute(node->parent, "targetNamespace");
    const char *name = dg_required_attribute(document, node, "name");
    if (!name)
        return false;
    const char *key = definition_key(document, kind, (dg_qname){space ? space : "", name});
    const xmlNode *earlier = dg_table_get(&document->definitions, key);
    if (earlier)
        return dg_fail_at(document->error, dg_node_place(document, node),
                          "the %s %s is already defined on line %ld", kind, name,
                          xmlGetLineNo(earlier));
    dg_table_put(&document->definitions, key, node);
    return true;
}

xmlNode *dg_document_follow(const dg_document *document, const char *kind, xmlNode *node,
                            const char *attribute)
{
    dg_qname name;
    if (!dg_qname_attribute(document, node, attribute, &name))
        return NULL;
    const char *key = definition_key(document, kind, name);
    xmlNode *definition = dg_table_get(&document->definitions, key);
    if (!definition)
        dg_fail_at(document->error, dg_node_place(document, node), "the %s is not defined", key);
    return definition;
}
