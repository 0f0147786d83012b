#include "import/schema.h"

#include <stdlib.h>

enum {
    MAX_NESTING = 64,
    MAX_PARTICLES = 1000000 /* groups that refer to groups can multiply without end */
};

static const char XSD[] = "http://www.w3.org/2001/XMLSchema";

/* Each list has a space before and after every name. */
static const char *const BUILT_IN[] = {
    [DG_SHAPE_STRING] = " string normalizedString token language Name NCName NMTOKEN ID IDREF "
                        "QName anyURI base64Binary hexBinary date time dateTime duration gYear "
                        "gYearMonth gMonth gMonthDay gDay anySimpleType ",
    [DG_SHAPE_INTEGER] = " integer long int short byte unsignedLong unsignedInt unsignedShort "
                         "unsignedByte positiveInteger nonNegativeInteger negativeInteger "
                         "nonPositiveInteger ",
    [DG_SHAPE_REAL] = " decimal float double ",
    [DG_SHAPE_BOOLEAN] = " boolean ",
};

/* What the enclosing particles say of an element. */
typedef struct {
    bool repeated, required;
    int depth;
} context;

static bool is(const xmlNode *node, const char *name)
{
    return dg_node_is(node, XSD, name);
}

static bool is_type(const xmlNode *node)
{
    return is(node, "complexType") || is(node, "simpleType");
}

static bool says_nothing_of_elements(const xmlNode *node)
{
    return is(node, "annotation") || is(node, "attribute") || is(node, "attributeGroup") ||
           is(node, "anyAttribute");
}

bool dg_schema_refuse(const dg_schema *schema, const xmlNode *node, const char *subject,
                      const char *cause)
{
    return dg_fail_at(schema->document->error, dg_node_place(schema->document, node), "%s %s",
                      subject, cause);
}

static bool add_definition(dg_schema *schema, xmlNode *node)
{
    if (is_type(node))
        return dg_document_define(schema->document, "type", node);
    if (is(node, "element") || is(node, "group"))
        return dg_document_define(schema->document, (const char *)node->name, node);
    const char *location = dg_attribute(node, "schemaLocation");
    if (location)
        return dg_schema_refuse(schema, node, location,
                                "is not fetched; put its schema in this file");
    return is(node, "import") || says_nothing_of_elements(node) ||
           dg_node_unsupported(schema->document, node);
}

bool dg_schema_add(dg_schema *schema, xmlNode *node)
{
    if (!is(node, "schema"))
        return dg_node_unsupported(schema->document, node);
    DG_EACH_CHILD (child, node)
        if (!add_definition(schema, child))
            return false;
    return true;
}

static bool take_built_in(const dg_schema *schema, const xmlNode *node, const char *name,
                          dg_shape *shape)
{
    const char *word = dg_format(schema->document->arena, " %s ", name);
    for (shape->type = DG_SHAPE_STRING; shape->type < DG_COUNT(BUILT_IN); shape->type++)
        if (strstr(BUILT_IN[shape->type], word))
            return true;
    return dg_schema_refuse(schema, node, name, "is not a supported type of XML Schema");
}

/* Members are found later, so that a type may hold itself and a long chain needs no stack. */
static void take_complex(dg_schema *schema, xmlNode *type, dg_shape *shape)
{
    if (!type->_private) {
        type->_private = DG_NEW(schema->arena, dg_shapes);
        DG_PUSH(schema->document->arena, schema->unwritten, type);
    }
    shape->type = DG_SHAPE_STRUCTURE;
    shape->members = type->_private;
}

static bool take_type(dg_schema *schema, xmlNode *node, const char *attribute, int depth,
                      dg_shape *shape);

static bool take_definition(dg_schema *schema, xmlNode *type, int depth, dg_shape *shape)
{
    if (is(type, "complexType")) {
        take_complex(schema, type, shape);
        return true;
    }
    if (depth > MAX_NESTING)
        return dg_schema_refuse(schema, type, "<simpleType>",
                                "restricts itself, or too many others");
    DG_EACH_CHILD (child, type) {
        if (is(child, "restriction"))
            return take_type(schema, child, "base", depth + 1, shape);
        if (!is(child, "annotation"))
            return dg_node_unsupported(schema->document, child);
    }
    return dg_schema_refuse(schema, type, "<simpleType>", "needs a <restriction>");
}

/* The type that the node holds, or else the one that its attribute names. */
static bool take_type(dg_schema *schema, xmlNode *node, const char *attribute, int depth,
                      dg_shape *shape)
{
    DG_EACH_CHILD (child, node)
        if (is_type(child))
            return take_definition(schema, child, depth, shape);
    dg_qname name;
    if (!dg_qname_attribute(schema->document, node, attribute, &name))
        return false;
    if (dg_same(name.space, XSD))
        return take_built_in(schema, node, name.local, shape);
    xmlNode *type = dg_document_follow(schema->document, "type", node, attribute);
    return type && take_definition(schema, type, depth, shape);
}

static bool take_element(dg_schema *schema, xmlNode *element, dg_shape *shape)
{
    if (dg_attribute(element, "ref"))
        element = dg_document_follow(schema->document, "element", element, "ref");
    if (!element)
        return false;
    shape->name = dg_copy(schema->arena, dg_required_attribute(schema->document, element, "name"));
    return shape->name && take_type(schema, element, "type", 0, shape);
}

/* minOccurs or maxOccurs; "unbounded" counts as many. */
static bool read_bound(const dg_schema *schema, const xmlNode *particle, const char *attribute,
                       unsigned long *bound)
{
    const char *text = dg_attribute(particle, attribute);
    if (dg_same(text, "unbounded"))
        text = "2";
    *bound = text ? strtoul(text, NULL, 10) : 1;
    return !text || (*text && !text[strspn(text, "0123456789")]) ||
           dg_schema_refuse(schema, particle, attribute, "is neither a count nor \"unbounded\"");
}

static bool add_particles(dg_schema *schema, xmlNode *parent, context around, dg_shapes *members);

static bool add_particle(dg_schema *schema, xmlNode *particle, context around, dg_shapes *members)
{
    unsigned long least, most;
    if (!read_bound(schema, particle, "minOccurs", &least) ||
        !read_bound(schema, particle, "maxOccurs", &most))
        return false;
    if (!most)
        return true;
    context within = {around.repeated || most > 1,
                      around.required && least && !is(particle, "choice"), around.depth + 1};
    if (is(particle, "element")) {
        dg_shape member = {.repeated = within.repeated, .required = within.required};
        if (!take_element(schema, particle, &member))
            return false;
        DG_PUSH(schema->arena, *members, member);
        return true;
    }
    if (is(particle, "group"))
        particle = dg_document_follow(schema->document, "group", particle, "ref");
    else if (!is(particle, "sequence") && !is(particle, "all") && !is(particle, "choice"))
        return dg_node_unsupported(schema->document, particle);
    return particle && add_particles(schema, particle, within, members);
}

static bool add_particles(dg_schema *schema, xmlNode *parent, context around, dg_shapes *members)
{
    if (around.depth > MAX_NESTING)
        return dg_schema_refuse(schema, parent, "a group", "holds itself, or is nested too deeply");
    DG_EACH_CHILD (child, parent) {
        if (++schema->particles > MAX_PARTICLES)
            return dg_schema_refuse(schema, child, "the schema",
                                    "expands to more than a million parts");
        if (!says_nothing_of_elements(child) && !add_particle(schema, child, around, members))
            return false;
    }
    return true;
}

static bool find_members(dg_schema *schema)
{
    while (schema->unwritten.count) {
        xmlNode *type = schema->unwritten.items[--schema->unwritten.count];
        if (!add_particles(schema, type, (context){.required = true}, type->_private))
            return false;
    }
    return true;
}

bool dg_schema_shape(dg_schema *schema, xmlNode *element, dg_shape *shape)
{
    *shape = (dg_shape){.required = true};
    return take_element(schema, element, shape) && find_members(schema);
}

bool dg_schema_type(dg_schema *schema, xmlNode *node, dg_shape *shape)
{
    return take_type(schema, node, "type", 0, shape) && find_members(schema);
}

const dg_service *dg_description_read(dg_arena *arena, const char *path,
                                      bool (*read)(dg_schema *schema, dg_service *service),
                                      dg_error *error)
{
    dg_service *service = DG_NEW(arena, dg_service);
    service->path = dg_copy(arena, path);
    dg_arena *scratch = dg_arena_new();
    dg_schema schema = {.document = dg_document_read(scratch, path, error), .arena = arena};
    bool complete = schema.document && read(&schema, service);
    dg_arena_free(scratch);
    return complete ? service : NULL;
}
