/* WADL, hRESTS and OpenAPI; and the files that a description may refer to. */
#include "fixture.h"

#include <sys/stat.h>

// clang-format off
/* The resources are on line 3. */
#define APPLICATION(resources, rest)                                                               \
    "<application xmlns='http://wadl.dev.java.net/2009/02' xmlns:t='urn:t' "                       \
    "xmlns:x='http://www.w3.org/2001/XMLSchema'>\r\n<grammars><x:schema targetNamespace='urn:t'>"  \
    "<x:element name='Thing'><x:complexType><x:all><x:element name='id' type='x:int'/></x:all>"    \
    "</x:complexType></x:element></x:schema></grammars>\r\n"                                       \
    "<resources base='shop'>" resources "</resources>" rest "</application>"
#define THING "<representation mediaType='application/json' element='t:Thing'/>"
#define WITH_ENTITY(address) "<!DOCTYPE application [<!ENTITY e SYSTEM '" address "'>]>" APPLICATION("&e;", "")

/* The schema is on line 3. */
#define OPENAPI(schema, schemas)                                                                   \
    "openapi: 3.1.0\ncomponents: {schemas: {" schemas "}}\n"                                       \
    "paths: {/a: {get: {responses: {200: {content: {application/json: {schema: " schema "}}}}}}}\n"
#define REF(name) "{$ref: '#/components/schemas/" name "'}"

static const char *places(const dg_signature *operation)
{
    dg_buffer out = {.arena = arena};
    dg_appendf(&out, "%s %s%s", operation->rest.method, operation->rest.service, operation->rest.path);
    DG_EACH (each, operation->rest.parameters)
        dg_appendf(&out, " %c:%s=%s%s", "pqh"[each->place], each->name,
                   each->fixed ? each->fixed : each->input, each->joined ? "," : "");
    return dg_buffer_string(&out);
}

TEST(wadl_gathers_inputs_from_everywhere)
{
    const dg_service *service = read_text("a.wadl", APPLICATION(
        "<resource path='/things/' type='#List'><param name='own' style='query'/>"
        "<resource path='{id: [0-9]{3}}'><method href='#Put'/></resource></resource>"
        "<resource path='more' type='#List'/>",
        "<resource_type id='List'><method name='GET'><response><representation mediaType='application/json'>"
        "<param name='n' path='$.page.n' type='t:integer'/></representation></response></method></resource_type>"
        "<method name='PUT' id='Put'><request><param name='page.n' style='query' type='x:int' repeating='true'/>"
        "<param name='V' style='header' fixed='2'/><representation mediaType='text/html'/>" THING "</request>"
        "<response><representation mediaType='text/html'/></response><response status='200'>" THING "</response></method>"));
    const dg_signature *put = operation_in(service, "Put");
    assert_string_equal(places(put), "PUT shop/things/{id} p:id=id_path q:page.n=page_n h:V=2");
    assert_string_equal(outline(&put->input), "id:integer! id_path:string! page_n:integer* ");
    assert_string_equal(put->output.name, "Thing");
    assert_string_equal(places(operation_in(service, "get_things")), "GET shop/things/ q:own=own");
    assert_string_equal(outline(member_of(&operation_in(service, "get_more")->output, "page")), "n:integer ");
    assert_int_equal(description->warnings.count, 1);
    assert_contains(description->warnings.items[0], "the type {urn:t}integer is not defined");
}

TEST(hrests_reads_marked_text)
{
    const dg_service *service = read_text("a.html",
        "<div class='big service'><span class=label>Hotels</span><code class=address>https://a.invalid/all</code>"
        "<p class=operation><b class=label>get one</b><abbr class=address title='https://a.invalid/h/{id}?f=x'>here</abbr>"
        "<span class=input>the <code>id</code> and <code>lang</code></span><span class=output>name, stars</span>"
        "<p class=operation id=add><i class=method>POST</i><span class=input>name</span></div>");
    const dg_signature *get = operation_in(service, "get_one");
    assert_string_equal(description->title, "Hotels");
    assert_string_equal(places(get), "GET https://a.invalid/h/{id} p:id=id q:f=x q:lang=lang");
    assert_string_equal(outline(&get->output), "name:string stars:string ");
    assert_string_equal(places(operation_in(service, "add")), "POST https://a.invalid/all");
    assert_int_equal(operation_in(service, "add")->rest.body->count, 1);
}

TEST(openapi_joins_schemas_that_may_hold_themselves)
{
    write_file("b.json", "\xEF\xBB\xBF{\"Tags\": {\"additionalProperties\": {\"type\": \"number\"}}}");
    const dg_signature *get = operation_in(read_text("a.yaml", OPENAPI("{type: array, items: " REF("Pet") "}",
        "Pet: {required: [id, born], oneOf: [" REF("Cat") "], properties: {id: &n {type: [integer, 'null']},"
        " born: {<<: *n, readOnly: true}, young: {type: array, items: " REF("Pet") "}, tags: {$ref: 'b.json#/Tags'}}},"
        "Cat: {allOf: [" REF("Pet") ", {required: [purrs], properties: {purrs: {type: boolean}}}]}")), "get_a");
    const dg_shape *pet = member_of(&get->output, "item");
    assert_true(get->rest.reply.is_bare && pet->repeated);
    assert_string_equal(outline(pet), "id:integer! born:integer young:structure* tags:structure purrs:boolean ");
    assert_ptr_equal(member_of(pet, "young")->members, pet->members);
    assert_string_equal(outline(member_of(pet, "tags")), "*:real ");
    assert_string_equal(pet->declared->name, "Pet");
}

TEST(openapi_parameters_override_their_paths)
{
    const dg_signature *put = operation_in(read_text("a.yaml",
        "openapi: 3.0.0\nservers: [{url: 'https://{z}.invalid', variables: {z: {default: eu}}}]\npaths:\n"
        "  /a/{id}:\n    parameters: [{name: id, in: path, schema: {type: integer}}, {name: q, in: query}]\n"
        "    put: {operationId: put, parameters: [{name: q, in: query, explode: false, schema: {type: array}}]}\n"), "put");
    assert_string_equal(places(put), "PUT https://eu.invalid/a/{id} p:id=id, q:q=q,");
    assert_string_equal(outline(&put->input), "id:integer! q:string* ");
}

TEST(openapi_parameters_are_spelled_in_their_style_or_left_out)
{
    write_file("get.yaml", "operationId: get\nparameters:\n"
        "- {name: page, in: query, style: deepObject, schema: &o {properties: {size: {type: integer}}}}\n"
        "- {name: flat, in: query, schema: *o}\n"
        "- {name: json, in: query, content: {application/json: {schema: *o}}}\n"
        "- {name: ids, in: query, style: pipeDelimited, schema: {type: array}}\n"
        "- {name: authorization, in: header, required: true}\n"
        "- {name: open, in: query, schema: {anyOf: [{enum: [a]}, {type: string}]}}\n");
    const dg_signature *get = operation_in(read_text("a.yaml",
        "openapi: 3.0.0\npaths: {/a: {get: {$ref: get.yaml}}}\nsecurity: [{b: []}]\n"
        "components: {securitySchemes: {a: {scheme: basic}, b: {scheme: bearer}}}"), "get");
    assert_string_equal(places(get), "GET /a q:page[size]=page_size q:size=size q:json=json q:open=open");
    assert_int_equal(member_of(&get->input, "open")->declared->values.count, 0);
    assert_int_equal(description->warnings.count, 1);
    assert_contains(description->warnings.items[0], "get.yaml:6: the pipeDelimited parameter ids is left out");
    assert_string_equal(description->sign_in.kind, "bearer");
}

TEST(refuses_by_name)
{
    static const dg_pair CASES[] = {
        {APPLICATION("<method href='#other'/>", ""), "a:3: there is no <method> #other"},
        {APPLICATION("<resource path='{a'><method name='GET'/></resource>", ""), "/{a is not a path"},
        {APPLICATION("<resource type='#T'/>", "<resource_type id='T'><resource type='#T'/></resource_type>"), "cycle"},
        {"swagger: '2.0'", "convert it to OpenAPI 3"},
        {"some words", "lacks the \"openapi: 3\""},
        {"{\n\"a\": 1,\n}", "a:3: parse error"},
        {"a: 1\nb: [\n", "a:3: did not find expected"},
        {"a: 1\na: 2\n", "a:2: the key a is given twice"},
        {"a: &a [*a]", "cycle"},
        {OPENAPI(REF("A"), ""), "a:3: the $ref #/components/schemas/A leads to nothing"},
        {OPENAPI(REF("A"), "A: " REF("B") ", B: {allOf: [" REF("A") "]}"), "cycle"},
        {"openapi: 3.0.0\npaths: {/a: {$ref: '#/paths/~1a'}}", "cycle"},
        {OPENAPI("{$ref: 'https://a.invalid/b.yaml'}", ""), "is not fetched"},
    };
    assert_refusals("a", CASES, DG_COUNT(CASES));
    assert_null(read_text("a", repeated("[", 100000)));
    assert_contains(error.message, "nested too deeply");
}

TEST(files_are_read_only_under_the_root)
{
    static const dg_pair CASES[] = {
        {WITH_ENTITY("../in-not/e"), "in/a:1: ../in-not/e lies outside"},
        {WITH_ENTITY("../absent/e"), "lies outside"},
        {WITH_ENTITY("link"), "lies outside"},
        {WITH_ENTITY("%2e%2e/in-not/e"), "lies outside"},
        {WITH_ENTITY("https://a.invalid/e"), "is not fetched"},
        {WITH_ENTITY("entity:0"), "is not fetched"},
        {WITH_ENTITY("pipe"), "not a regular file"},
        {"<!DOCTYPE a [<!ENTITY % p SYSTEM 'link'>%p;]><a/>", "lies outside"},
        {OPENAPI("{$ref: link}", ""), "lies outside"},
    };
    assert_false(mkdir("in", S_IRWXU) || mkdir("in-not", S_IRWXU) || symlink("../in-not/e", "in/link") ||
                 mkfifo("in/pipe", S_IRWXU));
    write_file("in-not/e", "<method name='GET' id='Get'/>");
    assert_refusals("in/a", CASES, DG_COUNT(CASES));
    write_file("in/a", WITH_ENTITY("link"));
    operation_in(read_under("in/a", "."), "Get");
}

TEST(refuses_entities_that_never_end)
{
    dg_buffer laughs = {.arena = arena};
    dg_append(&laughs, "<!DOCTYPE a [<!ENTITY e0 'ha'>");
    for (int i = 1; i < 10; i++)
        dg_appendf(&laughs, "<!ENTITY e%d '%s'>", i, repeated(dg_format(arena, "&e%d;", i - 1), 10));
    const char *wide = dg_format(arena, "<!DOCTYPE a [<!ENTITY e '%s'>]><a>%s</a>", repeated("x", 50000),
                                 repeated("<b c='&e;'/>", 5000));
    const dg_pair cases[] = {
        {dg_concat(arena, dg_buffer_string(&laughs), "]><a>&e9;</a>", ""), "entities expand to more than"},
        {wide, "entities expand to more than"},
        {"<!DOCTYPE a [<!ENTITY x '&y;'><!ENTITY y '&x;'>]><a>&x;</a>", "cycle"},
        {WITH_ENTITY("self"), "cycle"},
    };
    write_file("self", "&e;");
    assert_refusals("a", cases, DG_COUNT(cases));
}
// clang-format on

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(wadl_gathers_inputs_from_everywhere),
        IN_SCRATCH(hrests_reads_marked_text),
        IN_SCRATCH(openapi_joins_schemas_that_may_hold_themselves),
        IN_SCRATCH(openapi_parameters_override_their_paths),
        IN_SCRATCH(openapi_parameters_are_spelled_in_their_style_or_left_out),
        IN_SCRATCH(refuses_by_name),
        IN_SCRATCH(files_are_read_only_under_the_root),
        IN_SCRATCH(refuses_entities_that_never_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
