#include "import/wsdl.h"

#include "import/schema.h"

static const char WSDL[] = "http://schemas.xmlsoap.org/wsdl/";

static bool is(const xmlNode *node, const char *name)
{
    return dg_node_is(node, WSDL, name);
}

static xmlNode *only_child(const dg_document *document, xmlNode *parent, const char *name)
{
    xmlNode *found = NULL;
    size_t count = 0;
    DG_EACH_CHILD (child, parent)
        if (is(child, name)) {
            found = child;
            count++;
        }
    if (count == 1)
        return found;
    dg_fail_at(document->error, dg_node_place(document, parent),
               "this <%s> has %zu of <%s>; only exactly one is supported",
               (const char *)parent->name, count, name);
    return NULL;
}

/* Styles and uses may be set at any level of a binding. */
static bool check_binding(const dg_document *document, xmlNode *node)
{
    if (dg_same(dg_attribute(node, "style"), "rpc") ||
        dg_same(dg_attribute(node, "use"), "encoded"))
        return dg_fail_at(document->error, dg_node_place(document, node),
                          "rpc and encoded bindings are not supported; use document and literal");
    DG_EACH_CHILD (child, node)
        if (!check_binding(document, child))
            return false;
    return true;
}

static bool add_section(dg_schema *schema, xmlNode *section)
{
    if (is(section, "import"))
        return dg_node_unsupported(schema->document, section);
    if (is(section, "message"))
        return dg_document_define(schema->document, "message", section);
    if (is(section, "binding"))
        return check_binding(schema->document, section);
    if (is(section, "types"))
        DG_EACH_CHILD (child, section)
            if (!is(child, "documentation") && !dg_schema_add(schema, child))
                return false;
    return true;
}

static bool read_message(dg_schema *schema, xmlNode *operation, const char *direction,
                         dg_shape *shape)
{
    const dg_document *document = schema->document;
    xmlNode *use = only_child(document, operation, direction);
    xmlNode *message = use ? dg_document_follow(document, "message", use, "message") : NULL;
    xmlNode *part = message ? only_child(document, message, "part") : NULL;
    xmlNode *element = part ? dg_document_follow(document, "element", part, "element") : NULL;
    return element && dg_schema_shape(schema, element, shape);
}

static bool add_operations(dg_schema *schema, xmlNode *port_type, dg_service *service)
{
    DG_EACH_CHILD (operation, port_type) {
        if (!is(operation, "operation"))
            continue;
        dg_signature signature = {.name = dg_copy(schema->arena, dg_attribute(operation, "name"))};
        if (!dg_document_define(schema->document, "operation", operation) ||
            !read_message(schema, operation, "input", &signature.input) ||
            !read_message(schema, operation, "output", &signature.output))
            return false;
        DG_PUSH(schema->arena, service->operations, signature);
    }
    return true;
}

static bool read_definitions(dg_schema *schema, dg_service *service)
{
    const dg_document *document = schema->document;
    dg_place place = dg_node_place(document, document->root);
    if (!is(document->root, "definitions"))
        return dg_fail_at(document->error, place,
                          "<%s> is not WSDL 1.1, which starts with <definitions xmlns=\"%s\">",
                          (const char *)document->root->name, WSDL);
    DG_EACH_CHILD (section, document->root)
        if (!add_section(schema, section))
            return false;
    DG_EACH_CHILD (section, document->root)
        if (is(section, "portType") && !add_operations(schema, section, service))
            return false;
    return service->operations.count ||
           dg_fail_at(document->error, place, "no <portType> has an <operation>");
}

const dg_service *dg_wsdl_read(dg_arena *arena, const char *path, dg_error *error)
{
    return dg_description_read(arena, path, read_definitions, error);
}
