#include "../scratch.h"

#include "import/wadl.h"

/* The resources are on line 3. */
#define APPLICATION(resources)                                                                     \
    "<application xmlns='http://wadl.dev.java.net/2009/02' xmlns:t='urn:t' "                       \
    "xmlns:x='http://www.w3.org/2001/XMLSchema'>\r\n<grammars><x:schema targetNamespace='urn:t'>"  \
    "<x:element name='Word' type='x:string'/><x:element name='Thing'><x:complexType><x:all>"       \
    "<x:element name='size' type='x:int'/></x:all></x:complexType></x:element></x:schema>"         \
    "</grammars>\r\n<resources base='shop'>" resources "</resources></application>"
#define METHOD(body) "<method name='PUT' id='Put'>" body "</method>"
#define REQUEST(body) APPLICATION(METHOD("<request>" body "</request>"))
#define JSON(element) "<representation mediaType='application/json' element='t:" element "'/>"

static const dg_service *read_text(const char *text)
{
    write_file("a.wadl", text);
    return dg_wadl_read(arena, "a.wadl", &error);
}

TEST(gathers_inputs_from_path_query_and_body)
{
    const dg_service *service = read_text("\xEF\xBB\xBF" APPLICATION(
        "<resource path='/things'><doc/><resource path='{id}'><param name='id' style='template'/>"
        "<method name='PUT' id='Put'><request>"
        "<param name='n' style='query' type='x:int' repeating='true'/>"
        "<representation mediaType='application/json' element='t:Thing'/></request>"
        "<response status='200'><representation mediaType='application/json' element='t:Thing'/>"
        "</response><response status='404'><representation mediaType='text/html'/></response>"
        "</method><method name='DELETE' id='Drop'/></resource></resource>"));
    assert_non_null(service);
    assert_true(service->is_rest);
    const dg_signature *put = dg_service_find(service, "Put");
    assert_string_equal(put->rest.service, "shop");
    assert_string_equal(put->rest.method, "PUT");
    assert_string_equal(put->rest.path, "/things/{id}");
    assert_string_equal(put->rest.query.items[0], "n");
    assert_string_equal(put->rest.body->items[0].name, "size");
    assert_string_equal(put->output.name, "Thing");
    static const char *const INPUTS[] = {"id", "n.1", "size"};
    for (size_t i = 0; i < DG_COUNT(INPUTS); i++)
        assert_true(dg_input_check(put, INPUTS[i], (dg_place){0}, &error));
    assert_int_equal(dg_shape_member(&put->input, dg_text_of("n"))->type, DG_SHAPE_INTEGER);
    const dg_signature *drop = dg_service_find(service, "Drop");
    assert_null(drop->rest.body);
    assert_null(drop->output.members);
}

TEST(refuses_by_name)
{
    static const dg_pair CASES[] = {
        {"<definitions/>", "a.wadl:1: <definitions> is not WADL"},
        {APPLICATION(""), "has no <method>"},
        {APPLICATION("<method href='#other'/>"), "a.wadl:3: <method> needs the attribute"},
        {APPLICATION(METHOD("") METHOD("")), "Put is the id of two methods"},
        {APPLICATION("<resource path='{a'>" METHOD("") "</resource>"), "/{a is not a path"},
        {APPLICATION("<resource path='{a}/{a}'>" METHOD("") "</resource>"), "name of two inputs"},
        {APPLICATION("<param name='a' style='query'/>"), "<param> in <resources> is not supported"},
        {REQUEST("<param name='a' style='header'/>"), "a is not of the style \"query\""},
        {REQUEST("<param name='size' style='query'/>" JSON("Thing")), "name of two inputs"},
        {REQUEST("<representation mediaType='text/xml'/>"), "needs the mediaType"},
        {REQUEST(JSON("Other")), "the element {urn:t}Other is not defined"},
        {REQUEST(JSON("Word")), "Word is a value, not an object"},
    };
    for (size_t i = 0; i < DG_COUNT(CASES); i++) {
        assert_null(read_text(CASES[i].name));
        assert_contains(error.message, CASES[i].value);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(gathers_inputs_from_path_query_and_body),
        IN_SCRATCH(refuses_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
