#include "graph/xml_bounds.h"

#include <libxml/SAX2.h>

enum {
    MAX_ENTITY_SIZE = 256
};

typedef struct {
    const char *path;
    dg_error *error;
    bool failed;
} check;

static void refuse(xmlParserCtxt *parser, const char *cause)
{
    check *self = parser->_private;
    if (!self->failed)
        dg_fail_at(self->error, (dg_place){self->path, xmlSAX2GetLineNumber(parser)}, "%.*s",
                   (int)strcspn(cause, "\n"), cause);
    self->failed = true;
}

static void refuse_declaration(xmlParserCtxt *parser)
{
    refuse(parser, "a DOCTYPE may declare only entities of plain text, up to 256 bytes each");
    xmlStopParser(parser);
}

static void on_entity(void *parser, const xmlChar *name, int type, const xmlChar *public_id,
                      const xmlChar *system_id, xmlChar *value)
{
    if (type == XML_INTERNAL_GENERAL_ENTITY && xmlStrlen(value) <= MAX_ENTITY_SIZE &&
        !strpbrk((const char *)value, "&<"))
        xmlSAX2EntityDecl(parser, name, type, public_id, system_id, value);
    else
        refuse_declaration(parser);
}

static void on_attribute(void *parser, const xmlChar *element, const xmlChar *name, int type,
                         int presence, const xmlChar *preset, xmlEnumeration *choices)
{
    (void)element, (void)name, (void)type, (void)presence, (void)preset;
    xmlFreeEnumeration(choices);
    refuse_declaration(parser);
}

static void on_error(void *parser, xmlError *problem)
{
    if (problem->level == XML_ERR_FATAL)
        refuse(parser, dg_after(problem->message, "Excessive depth")
                           ? "elements are nested too deeply"
                           : problem->message);
}

bool dg_xml_check_bounds(const char *text, const char *path, dg_error *error)
{
    check self = {path, error, false};
    xmlParserCtxt *parser = dg_allocated(xmlNewParserCtxt());
    parser->_private = &self;
    parser->sax->entityDecl = on_entity;
    parser->sax->attributeDecl = on_attribute;
    parser->sax->serror = (xmlStructuredErrorFunc)on_error;
    /* An empty buffer would fail without a word. */
    xmlFreeDoc(
        xmlCtxtReadDoc(parser, (const xmlChar *)(*text ? text : " "), NULL, NULL, XML_PARSE_NONET));
    xmlFreeParserCtxt(parser);
    return !self.failed;
}
