#include "../scratch.h"

#include "base/file.h"
#include "import/wsdl.h"

#define START                                                                                      \
    "<w:definitions xmlns:w='http://schemas.xmlsoap.org/wsdl/' targetNamespace='urn:t' "           \
    "xmlns:t='urn:t' xmlns='http://www.w3.org/2001/XMLSchema'>\r\n"
#define END "</w:definitions>"
#define PORT(body) "<w:portType><w:operation name='Do'>" body "</w:operation></w:portType>"
#define BOTH_WAYS "<w:input message='t:M'/><w:output message='t:M'/>"
#define ROOT(body) "<element name='Root'><complexType>" body "</complexType></element>"

/* A service whose one operation takes and gives the element Root. The schema is on line 3. */
#define SERVICE(schema)                                                                            \
    START "<w:types><schema targetNamespace='urn:t'>\r\n" schema "\r\n</schema></w:types>"         \
          "<w:message name='M'><w:part element='t:Root'/></w:message>" PORT(BOTH_WAYS) END

static const dg_service *read_text(const char *text)
{
    write_file("a.wsdl", text);
    return dg_wsdl_read(arena, "a.wsdl", &error);
}

static const char *outline(const dg_shape *structure)
{
    static const char *const TYPES[] = {"structure", "string", "integer", "real", "boolean"};
    dg_buffer out = {.arena = arena};
    DG_EACH (member, *structure->members)
        dg_appendf(&out, "%s:%s%s%s ", member->name, TYPES[member->type],
                   member->required ? "!" : "", member->repeated ? "*" : "");
    return dg_buffer_string(&out);
}

TEST(reads_every_kind_of_particle)
{
    const dg_service *service = read_text("\xEF\xBB\xBF" SERVICE(
        ROOT("<annotation/><sequence><element name='a' type='t:Small'/>"
             "<element name='b' type='double' minOccurs='0' maxOccurs='unbounded'/>"
             "<element name='never' type='int' maxOccurs='0'/><group ref='t:G'/>"
             "<choice maxOccurs='3'><element name='c' type='boolean'/><element ref='t:Root'/>"
             "</choice></sequence><attribute name='x'/>") "<group name='G'><all><element "
                                                          "name='d'><simpleType><restriction "
                                                          "base='dateTime'/>"
                                                          "</simpleType></element></all></group>"
                                                          "<simpleType name='Small'><restriction "
                                                          "base='t:Count'/></simpleType>"
                                                          "<simpleType name='Count'><restriction "
                                                          "base='int'><minInclusive "
                                                          "value='0'/></restriction>"
                                                          "</simpleType>"));
    assert_non_null(service);
    const dg_shape *root = &dg_service_find(service, "Do")->input;
    assert_string_equal(outline(root), "a:integer! b:real* d:string! c:boolean* Root:structure* ");
    assert_ptr_equal(dg_shape_member(root, dg_text_of("Root"))->members, root->members);
}

TEST(refuses_by_name)
{
    static const dg_pair CASES[] = {
        {"", "a.wsdl:1: Document is empty"},
        {START "\n<a></b>", "a.wsdl:3: Opening and ending tag mismatch"},
        {"\n<!DOCTYPE a [<!ENTITY x 'y'>]><a>&x;</a>", "a.wsdl:2: a DOCTYPE is not allowed"},
        {"<description/>", "<description> is not WSDL 1.1"},
        {START END, "no <portType> has an <operation>"},
        {START "<w:import location='b.wsdl'/>" END, "<import> in <definitions> is not supported"},
        {START "<w:binding><binding style='rpc'/></w:binding>" END, "rpc and encoded bindings"},
        {START PORT("") END, "this <operation> has 0 of <input>"},
        {START PORT(BOTH_WAYS) END, "the message {urn:t}M is not defined"},
        {START "<w:message name='M'><w:part type='int'/></w:message>" PORT(BOTH_WAYS) END,
         "<part> needs the attribute \"element\""},
        {SERVICE("<include schemaLocation='b.xsd'/>"), "a.wsdl:3: b.xsd is not fetched"},
        {SERVICE(ROOT("") ROOT("")), "the element Root is already defined on line 3"},
        {SERVICE(ROOT("<complexContent/>")), "a.wsdl:3: <complexContent> in <complexType> is not"},
        {SERVICE(ROOT("<all><any/></all>")), "<any> in <all> is not supported"},
        {SERVICE(ROOT("<all maxOccurs='many'/>")), "maxOccurs is neither a count nor"},
        {SERVICE("<element name='Root' type='t:T'/>"),
         "a.wsdl:3: the type {urn:t}T is not defined"},
        {SERVICE("<element name='Root' type='u:T'/>"), "the prefix of \"u:T\" is not declared"},
        {SERVICE("<element name='Root' type='anyType'/>"), "anyType is not a supported type"},
        {SERVICE("<element name='Root'><simpleType><list/></simpleType></element>"), "<list> in"},
        {SERVICE("<element name='Root' type='t:T'/>"
                 "<simpleType name='T'><restriction base='t:T'/></simpleType>"),
         "restricts itself"},
        {SERVICE(ROOT("<group ref='t:G'/>") "<group name='G'><group ref='t:G'/></group>"),
         "holds itself"},
    };
    for (size_t i = 0; i < DG_COUNT(CASES); i++) {
        assert_null(read_text(CASES[i].name));
        assert_contains(error.message, CASES[i].value);
    }
}

TEST(reads_amazons_own_description)
{
    const char *shared = getenv("DRAGOMAN_SHARED");
    const char *path = dg_format(arena, "%s/descriptions/wsdl/ec2-2013-10-15.wsdl",
                                 shared ? shared : dg_format(arena, "%s/../shared", dg_data_dir()));
    if (access(path, R_OK)) {
        print_message("%s is absent\n", path);
        skip();
    }
    const dg_service *service = dg_wsdl_read(arena, path, &error);
    assert_non_null(service);
    assert_int_equal(service->operations.count, 151);
    assert_string_equal(outline(&dg_service_find(service, "CreateImage")->input),
                        "instanceId:string! name:string! description:string noReboot:boolean "
                        "blockDeviceMapping:structure ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(reads_every_kind_of_particle),
        IN_SCRATCH(refuses_by_name),
        IN_SCRATCH(reads_amazons_own_description),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
