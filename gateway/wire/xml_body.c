#include "wire/xml_body.h"

#include <libxml/tree.h>

static const char SCHEMA[] = "http://www.w3.org/2001/XMLSchema";
static const char INSTANCE[] = "http://www.w3.org/2001/XMLSchema-instance";
static const char ENCODING[] = "http://schemas.xmlsoap.org/soap/encoding/";

typedef struct {
    dg_arena *arena;
    xmlNode *root;
    unsigned prefixes;
    bool is_encoded;
    dg_error *error;
} writer;

static const xmlChar *xml(const char *text)
{
    return (const xmlChar *)text;
}

/* All are declared on the root, and none is the default, so an unqualified name stays so. */
static xmlNs *namespace_of(writer *out, const char *space)
{
    if (!space)
        return NULL;
    xmlNs *known = xmlSearchNsByHref(out->root->doc, out->root, xml(space));
    return known ? known
                 : dg_allocated(xmlNewNs(out->root, xml(space),
                                         xml(dg_format(out->arena, "n%u", ++out->prefixes))));
}

static const char *type_of(writer *out, const dg_shape *shape)
{
    static const char *const BASIC[] = {[DG_SHAPE_STRUCTURE] = "anyType",
                                        [DG_SHAPE_STRING] = "string",
                                        [DG_SHAPE_INTEGER] = "long",
                                        [DG_SHAPE_REAL] = "double",
                                        [DG_SHAPE_BOOLEAN] = "boolean"};
    const dg_named_type *type = shape->declared;
    bool is_named = type && type->name && type->space;
    return dg_concat(out->arena,
                     (const char *)namespace_of(out, is_named ? type->space : SCHEMA)->prefix, ":",
                     is_named ? type->name : BASIC[shape->type]);
}

static void name_type(writer *out, xmlNode *node, const dg_shape *shape, const json_t *value)
{
    xmlNewNsProp(node, namespace_of(out, INSTANCE), xml("type"), xml(type_of(out, shape)));
    const dg_shape *item = dg_shape_member(shape, dg_text_of(DG_BARE_MEMBER));
    if (item && item->repeated && shape->members->count == 1)
        xmlNewNsProp(node, namespace_of(out, ENCODING), xml("arrayType"),
                     xml(dg_format(out->arena, "%s[%zu]", type_of(out, item),
                                   dg_item_count(json_object_get(value, item->name)))));
}

/* XML 1.0 has no spelling for most control characters, nor for U+FFFE and U+FFFF. */
static bool is_xml_text(const char *text)
{
    for (const char *each = text; *each; each++)
        if ((unsigned char)*each < ' ' && !strchr("\t\n\r", *each))
            return false;
    return !strstr(text, "\xEF\xBF\xBE") && !strstr(text, "\xEF\xBF\xBF");
}

static bool add_text(writer *out, xmlNode *node, const dg_shape *shape, const json_t *value)
{
    const char *text = dg_item_text(out->arena, value);
    if (!is_xml_text(text))
        return dg_fail(out->error, DG_INVALID, "%s has a character that XML cannot carry",
                       shape->name);
    if (shape->is_attribute)
        xmlNewNsProp(node, namespace_of(out, shape->space), xml(shape->name), xml(text));
    else
        xmlAddChild(node, dg_allocated(xmlNewText(xml(text))));
    return true;
}

static bool fill(writer *out, xmlNode *node, const dg_shape *shape, const json_t *value);

static bool add_member(writer *out, xmlNode *parent, const dg_shape *shape, const char *name,
                       const json_t *given)
{
    for (size_t i = 0; i < dg_item_count(given); i++) {
        xmlNode *node = parent;
        if (!shape->is_attribute && !shape->is_content) {
            node = dg_allocated(xmlNewNode(namespace_of(out, shape->space), xml(name)));
            xmlAddChild(parent, node);
            if (out->is_encoded)
                name_type(out, node, shape, dg_item_at(given, i));
        }
        if (!fill(out, node, shape, dg_item_at(given, i)))
            return false;
    }
    return true;
}

static bool fill(writer *out, xmlNode *node, const dg_shape *shape, const json_t *value)
{
    if (shape->type != DG_SHAPE_STRUCTURE)
        return add_text(out, node, shape, value);
    if (!shape->members)
        return true;
    DG_EACH (member, *shape->members) {
        const char *name = NULL;
        json_t *given = NULL;
        json_object_foreach((json_t *)value, name, given)
        {
            if (dg_shape_taking(shape, dg_text_of(name)) == member &&
                !add_member(out, node, member, name, given))
                return false;
        }
    }
    return true;
}

const char *dg_xml_body(dg_arena *arena, const dg_shape *root, const json_t *values,
                        bool is_encoded, dg_error *error)
{
    xmlDoc *document = dg_allocated(xmlNewDoc(NULL));
    writer out = {arena, dg_allocated(xmlNewNode(NULL, xml(root->name))), .is_encoded = is_encoded,
                  .error = error};
    xmlDocSetRootElement(document, out.root);
    xmlSetNs(out.root, namespace_of(&out, root->space));
    const char *body = NULL;
    if (fill(&out, out.root, root, values)) {
        xmlBuffer *buffer = dg_allocated(xmlBufferCreate());
        xmlNodeDump(buffer, document, out.root, 0, 0);
        body = dg_copy(arena, (const char *)xmlBufferContent(buffer));
        xmlBufferFree(buffer);
    }
    xmlFreeDoc(document);
    return body;
}
