#include "fixture.h"

#include "import/excerpt.h"

// clang-format off
#define START                                                                                      \
    "<w:definitions xmlns:w='http://schemas.xmlsoap.org/wsdl/' targetNamespace='urn:t' "           \
    "xmlns:s='http://schemas.xmlsoap.org/wsdl/soap12/' "                                           \
    "xmlns:e='http://schemas.xmlsoap.org/soap/encoding/' "                                         \
    "xmlns:t='urn:t' xmlns='http://www.w3.org/2001/XMLSchema'>\r\n"
#define END "</w:definitions>"
#define PORT(body) "<w:portType name='P'><w:operation name='Do'>" body "</w:operation></w:portType>"
#define BOTH_WAYS "<w:input message='t:M'/><w:output message='t:M'/>"
#define ROOT(body) "<element name='Root'><complexType>" body "</complexType></element>"
#define TYPES(schema) "<w:types><schema targetNamespace='urn:t'>\r\n" schema "\r\n</schema></w:types>"
#define SCHEMA(body) "<schema xmlns='http://www.w3.org/2001/XMLSchema' xmlns:t='urn:t'>" body "</schema>"
#define EXTENSION(name, base, body)                                                                \
    "<complexType name='" name "'><complexContent><extension base='t:" base "'>" body              \
    "</extension></complexContent></complexType>"

/* A service whose one operation takes and gives the element Root. The schema is on line 3. */
#define SERVICE(schema)                                                                            \
    START TYPES(schema) "<w:message name='M'><w:part element='t:Root'/></w:message>"               \
    PORT(BOTH_WAYS) END

static const dg_shape *root_of(const char *text)
{
    return &operation_in(read_text("a.wsdl", text), "Do")->input;
}

TEST(reads_every_kind_of_particle)
{
    const dg_shape *root = root_of("\xEF\xBB\xBF" SERVICE(
        ROOT("<annotation/><sequence><element name='a' type='t:Small' form='qualified'/>"
             "<element name='b' type='double' minOccurs='0' maxOccurs='unbounded'/>"
             "<element name='never' type='int' maxOccurs='0'/><group ref='t:G'/><any/>"
             "<choice maxOccurs='3'><element name='c' type='boolean'/><element ref='t:Root'/>"
             "</choice></sequence><attribute name='x' use='required'/>")
        "<group name='G'><all><element name='d'><simpleType><list/></simpleType></element></all></group>"
        "<simpleType name='Small'><restriction base='t:Count'><enumeration value='1'/></restriction></simpleType>"
        "<simpleType name='Count'><restriction base='int'><minInclusive value='0'/></restriction></simpleType>"));
    assert_string_equal(outline(root), "a:integer! b:real* d:string! c:boolean* Root:structure* @x:string! ");
    assert_ptr_equal(member_of(root, "Root")->members, root->members);
    assert_string_equal(member_of(root, "a")->declared->values.items[0], "1");
    assert_string_equal(member_of(root, "a")->space, "urn:t");
    assert_null(member_of(root, "b")->space);
}

TEST(extensions_follow_their_base_and_are_its_variants)
{
    const dg_shape *root = root_of(SERVICE(
        ROOT("<all><element name='thing' type='t:A'/><element name='what' type='anyType'/>"
             "<element name='size'><complexType><simpleContent><extension base='int'>"
             "<attribute name='unit'/></extension></simpleContent></complexType></element></all>")
        "<complexType name='A'><all><element name='a' type='int'/></all></complexType>"
        EXTENSION("B", "A", "<all><element name='b' type='int'/></all>")
        EXTENSION("C", "B", "")));
    const dg_shapes *variants = member_of(root, "thing")->variants;
    assert_int_equal(variants->count, 2);
    assert_string_equal(outline(&variants->items[1]), "a:integer! b:integer! ");
    assert_int_equal(member_of(root, "what")->variants->count, 3);
    assert_string_equal(outline(member_of(root, "size")), "value:integer @unit:string ");
}

TEST(wraps_the_parts_of_rpc)
{
    const dg_service *service = read_text("a.wsdl", START
        TYPES("<complexType name='Ints'><complexContent><restriction base='e:Array'>"
              "<attribute ref='e:arrayType' w:arrayType='int[]'/></restriction></complexContent></complexType>")
        "<w:message name='M'><w:part name='key' type='string'/><w:part name='n' type='t:Ints'/></w:message>"
        PORT(BOTH_WAYS)
        "<w:binding name='Other' type='t:Q'><s:binding/></w:binding><w:portType name='Q'/>"
        "<w:binding name='B' type='t:P'><s:binding style='rpc'/><w:operation name='Do'>"
        "<s:operation soapAction='urn:do'/><w:input><s:header message='t:M' part='key'/>"
        "<s:body use='encoded' namespace='urn:rpc'/></w:input></w:operation></w:binding>"
        "<w:service name='S'><w:port binding='t:Other'><s:address location='https://other.invalid/'/></w:port>"
        "<w:port binding='t:B'><s:address location='https://a.invalid/'/></w:port></w:service>" END);
    operation_in(service, "Do");
    const dg_signature *operation = operation_in(dg_service_excerpt(arena, service, NULL), "Do");
    assert_string_equal(outline(&operation->input), "n:structure! ");
    assert_string_equal(outline(member_of(&operation->input, "n")), "item:integer* ");
    assert_string_equal(operation->input.space, "urn:rpc");
    assert_string_equal(operation->output.name, "DoResponse");
    assert_string_equal(outline(&operation->output), "key:string! n:structure! ");
    assert_true(operation->soap.version == 12 && operation->soap.is_rpc && operation->soap.is_encoded);
    assert_string_equal(operation->soap.action, "urn:do");
    assert_string_equal(operation->soap.address, "https://a.invalid/");
    assert_int_equal(dg_service_excerpt(arena, service, &(dg_strings){0})->operations.count, 0);
}

TEST(schemas_may_include_one_another)
{
    write_file("b c.xsd", SCHEMA("<include schemaLocation='d.xsd'/><element name='Root' type='t:T'/>"));
    write_file("d.xsd", SCHEMA("<include schemaLocation='b%20c.xsd'/>"
                               "<complexType name='T'><all><element name='a'/></all></complexType>"));
    assert_string_equal(outline(root_of(SERVICE("<include schemaLocation='b%20c.xsd'/>"))), "a:string! ");
}

TEST(refuses_by_name)
{
    static const dg_pair CASES[] = {
        {"", "a.wsdl: is empty"},
        {START "\n<a></b>", "a.wsdl:3: Opening and ending tag mismatch"},
        {"<description/>", "<description> starts neither WSDL 1.1"},
        {START END, "describes no operation"},
        {START "<w:import location='b.wsdl'/>" END, "b.wsdl:2: the import of a.wsdl is part of a cycle"},
        {START PORT(BOTH_WAYS) END, "the message {urn:t}M is not defined"},
        {SERVICE("<include schemaLocation='b.xsd'/>"), "a.wsdl:3: b.xsd cannot be read"},
        {SERVICE(ROOT("") ROOT("")), "the element Root is already defined on line 3"},
        {SERVICE("<redefine/>"), "<redefine> in <schema> is not supported"},
        {SERVICE(ROOT("<all maxOccurs='many'/>")), "maxOccurs is neither a count nor"},
        {SERVICE("<element name='Root' type='t:T'/>"), "a.wsdl:3: the type {urn:t}T is not defined"},
        {SERVICE("<element name='Root' type='u:T'/>"), "the prefix of \"u:T\" is not declared"},
        {SERVICE("<element name='Root' type='t:T'/><simpleType name='T'><restriction base='t:T'/></simpleType>"), "cycle"},
        {SERVICE("<element name='Root' type='t:T'/>" EXTENSION("T", "T", "")), "cycle"},
        {SERVICE(ROOT("<group ref='t:G'/>") "<group name='G'><group ref='t:G'/></group>"), "cycle"},
    };
    write_file("b.wsdl", START "<w:import location='a.wsdl'/>" END);
    assert_refusals("a.wsdl", CASES, DG_COUNT(CASES));
}
// clang-format on

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(reads_every_kind_of_particle),
        IN_SCRATCH(extensions_follow_their_base_and_are_its_variants),
        IN_SCRATCH(wraps_the_parts_of_rpc),
        IN_SCRATCH(schemas_may_include_one_another),
        IN_SCRATCH(refuses_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
