#include "import/wadl.h"

#include "import/schema.h"

static const char WADL[] = "http://wadl.dev.java.net/2009/02";

/* One method being read. */
typedef struct {
    dg_schema *schema;
    dg_signature signature;
    dg_shapes *inputs;
} method_reader;

static bool is(const xmlNode *node, const char *name)
{
    return dg_node_is(node, WADL, name);
}

static bool pass_over(const dg_schema *schema, const xmlNode *node)
{
    return is(node, "doc") || dg_node_unsupported(schema->document, node);
}

static bool add_input(method_reader *in, const xmlNode *node, dg_shape input)
{
    if (dg_shape_member(&in->signature.input, dg_text_of(input.name)))
        return dg_schema_refuse(in->schema, node, input.name, "is the name of two inputs");
    DG_PUSH(in->schema->arena, *in->inputs, input);
    return true;
}

static bool add_path_variables(method_reader *in, const xmlNode *method)
{
    const char *path = in->signature.rest.path;
    for (const char *rest = path; (rest = strchr(rest, '{'));) {
        dg_text name = {rest + 1, strcspn(rest + 1, "{}/")};
        rest = name.data + name.size;
        if (!name.size || *rest != '}')
            return dg_schema_refuse(in->schema, method->parent, path,
                                    "is not a path like things/{id}");
        if (!add_input(in, method,
                       (dg_shape){dg_copy_text(in->schema->arena, name), DG_SHAPE_STRING,
                                  .required = true}))
            return false;
    }
    return true;
}

static bool add_parameter(method_reader *in, xmlNode *node)
{
    dg_schema *schema = in->schema;
    dg_shape input = {
        .name = dg_copy(schema->arena, dg_required_attribute(schema->document, node, "name")),
        .type = DG_SHAPE_STRING,
        .repeated = dg_same(dg_attribute(node, "repeating"), "true"),
        .required = dg_same(dg_attribute(node, "required"), "true")};
    if (!input.name || (dg_attribute(node, "type") && !dg_schema_type(schema, node, &input)))
        return false;
    if (!dg_same(dg_attribute(node, "style"), "query"))
        return dg_schema_refuse(schema, node, input.name,
                                "is not of the style \"query\", the one supported");
    DG_PUSH(schema->arena, in->signature.rest.query, input.name);
    return add_input(in, node, input);
}

static bool read_representation(dg_schema *schema, xmlNode *node, dg_shape *shape)
{
    if (!dg_same(dg_attribute(node, "mediaType"), "application/json"))
        return dg_schema_refuse(schema, node, "<representation>",
                                "needs the mediaType application/json");
    xmlNode *element = dg_document_follow(schema->document, "element", node, "element");
    return element && dg_schema_shape(schema, element, shape) &&
           (shape->members ||
            dg_schema_refuse(schema, node, shape->name, "is a value, not an object"));
}

static bool add_body(method_reader *in, xmlNode *node)
{
    dg_shape body = {0};
    if (!read_representation(in->schema, node, &body) || !body.members)
        return false;
    in->signature.rest.body = body.members;
    DG_EACH (member, *body.members)
        if (!add_input(in, node, *member))
            return false;
    return true;
}

static bool read_request(method_reader *in, xmlNode *request)
{
    DG_EACH_CHILD (child, request)
        if (!(is(child, "param")            ? add_parameter(in, child)
              : is(child, "representation") ? add_body(in, child)
                                            : pass_over(in->schema, child)))
            return false;
    return true;
}

/* Faults are the plugin's to read. */
static bool read_response(method_reader *in, xmlNode *response)
{
    const char *status = dg_attribute(response, "status");
    if (status && *status != '2')
        return true;
    DG_EACH_CHILD (child, response)
        if (is(child, "representation"))
            return read_representation(in->schema, child, &in->signature.output);
    return true;
}

static bool add_method(dg_schema *schema, xmlNode *method, dg_rest_binding binding,
                       dg_service *service)
{
    dg_arena *arena = schema->arena;
    const char *name = dg_copy(arena, dg_required_attribute(schema->document, method, "id"));
    binding.method = dg_copy(arena, dg_required_attribute(schema->document, method, "name"));
    if (!name || !binding.method)
        return false;
    if (dg_service_find(service, name))
        return dg_schema_refuse(schema, method, name, "is the id of two methods");
    dg_shapes *inputs = DG_NEW(arena, dg_shapes);
    method_reader in = {
        schema, {name, {.name = name, .members = inputs}, {.name = name}, binding}, inputs};
    if (!add_path_variables(&in, method))
        return false;
    DG_EACH_CHILD (child, method)
        if (!(is(child, "request")    ? read_request(&in, child)
              : is(child, "response") ? read_response(&in, child)
                                      : pass_over(schema, child)))
            return false;
    DG_PUSH(arena, service->operations, in.signature);
    return true;
}

static bool add_resource(dg_schema *schema, xmlNode *resource, dg_rest_binding binding,
                         dg_service *service)
{
    const char *path = dg_attribute(resource, "path");
    if (path)
        binding.path = dg_concat(schema->arena, binding.path, "/", path + (*path == '/'));
    DG_EACH_CHILD (child, resource) {
        if (is(child, "param") && dg_same(dg_attribute(child, "style"), "template"))
            continue;
        if (!(is(child, "resource") ? add_resource(schema, child, binding, service)
              : is(child, "method") ? add_method(schema, child, binding, service)
                                    : pass_over(schema, child)))
            return false;
    }
    return true;
}

static bool add_resources(dg_schema *schema, xmlNode *resources, dg_service *service)
{
    const char *base = dg_required_attribute(schema->document, resources, "base");
    dg_rest_binding binding = {.service = dg_copy(schema->arena, base), .path = ""};
    return base && add_resource(schema, resources, binding, service);
}

static bool add_grammars(dg_schema *schema, xmlNode *grammars)
{
    DG_EACH_CHILD (child, grammars)
        if (!is(child, "doc") && !dg_schema_add(schema, child))
            return false;
    return true;
}

static bool read_application(dg_schema *schema, dg_service *service)
{
    xmlNode *root = schema->document->root;
    if (!is(root, "application"))
        return dg_fail_at(schema->document->error, dg_node_place(schema->document, root),
                          "<%s> is not WADL, which starts with <application xmlns=\"%s\">",
                          (const char *)root->name, WADL);
    service->is_rest = true;
    DG_EACH_CHILD (section, root)
        if (!(is(section, "grammars")    ? add_grammars(schema, section)
              : is(section, "resources") ? add_resources(schema, section, service)
                                         : pass_over(schema, section)))
            return false;
    return service->operations.count ||
           dg_schema_refuse(schema, root, "<application>", "has no <method>");
}

const dg_service *dg_wadl_read(dg_arena *arena, const char *path, dg_error *error)
{
    return dg_description_read(arena, path, read_application, error);
}
