#include "occi/text.h"

#include "messages.h"

static dg_occi_message parse(const char *body)
{
    return read_body("text/plain", body);
}

static dg_occi_message with_attribute(dg_occi_type type, const char *value)
{
    dg_occi_message message = {0};
    DG_PUSH(arena, message.attributes, (dg_occi_attribute){"a", type, value});
    return message;
}

TEST(loose_requests_read_as_tidy_ones)
{
    dg_occi_message message = parse(
        "\xEF\xBB\xBF\r\n"
        "category:compute;scheme=\"s#\";class=kind;location=\"/compute/\"; \n\r"
        "CATEGORY: m1.small; scheme=\"t#\", b;scheme=\"u#\";class=\"mixin\";title=\"x, y\"\r\n\n"
        "  X-Occi-Attribute: a=2,b=\"\\\"x\\\", y;\" , c=true;\n"
        "X-OCCI-Attribute: a=2, d=0.5, e=\"C:\\data\"\n"
        "Link: </n/1>;rel=\"r\";self=\"/l/1\";category=\"k  m\";f=\"g\";,</c/1?action=stop>\n"
        "X-OCCI-Location: http://h/1, /2");
    assert_string_equal(as_lines(message),
                        "Category: compute; scheme=\"s#\"; class=\"kind\"; location=\"/compute/\"\n"
                        "Category: m1.small; scheme=\"t#\"\n"
                        "Category: b; scheme=\"u#\"; class=\"mixin\"; title=\"x, y\"\n"
                        "Link: </n/1>; rel=\"r\"; self=\"/l/1\"; category=\"k m\"; f=\"g\"\n"
                        "Link: </c/1?action=stop>\n"
                        "X-OCCI-Attribute: a=2\n"
                        "X-OCCI-Attribute: b=\"\\\"x\\\", y;\"\n"
                        "X-OCCI-Attribute: c=true\n"
                        "X-OCCI-Attribute: d=0.5\n"
                        "X-OCCI-Attribute: e=\"C:\\\\data\"\n"
                        "X-OCCI-Location: http://h/1\n"
                        "X-OCCI-Location: /2\n");
}

TEST(bad_requests_are_refused_with_their_cause)
{
    const dg_pair cases[] = {
        {"\nColour: red", "line 2: expected Category:, Link:"},
        {"{\"kind\": 1}", "at '{\"kind\": 1}'"},
        {"X-OCCI-Attribute: a=\"\xC3\"", "not UTF-8"},
        {"X-OCCI-Attribute: a=\"x\ty\"", "a holds a control character"},
        {"X-OCCI-Attribute: a=\"x\ry\"", "a holds a control character"},
        {"X-OCCI-Attribute: a=\"x\\\"", "a has no closing quote"},
        {"X-OCCI-Attribute: a=1\nX-OCCI-Attribute: a=2", "line 2: a is given twice"},
        {"X-OCCI-Attribute: a=big", "put text in double quotes"},
        {"X-OCCI-Attribute: a=1e3", "not a decimal number"},
        {"X-OCCI-Attribute: a=.", "not a decimal number"},
        {"X-OCCI-Attribute: a=1,5", "'=' after 5"},
        {"X-OCCI-Attribute: a=", "expected a value at the end"},
        {"X-OCCI-Attribute: a=\"x\"y\"", "the value of a goes on after its closing quote"},
        {"Category: compute", "scheme=\"...\" for category compute"},
        {"Category: c; scheme=\"s\"; scheme=\"t\"", "scheme is given twice"},
        {"Category: c; scheme=\"s\"; class=sort", "kind, mixin or action"},
        {"Category: c; scheme=\"s\"; clas=kind", "unknown parameter clas"},
        {"Category: c; scheme=\"s\"; attributes=\"a{required\"", "immutable or '}' at the end"},
        {"Link: /n/1", "<TARGET>"},
        {"Link: </n/1; rel=\"r\"", "'>' after"},
        {"Link: </n/1>; a=1; a=2", "a is given twice"},
        {"X-OCCI-Location: /a\x01", "control character"},
    };
    for (size_t i = 0; i < DG_COUNT(cases); i++) {
        assert_false(
            dg_occi_parse_body(arena, dg_text_of(cases[i].name), &(dg_occi_message){0}, &error));
        assert_int_equal(error.cause, DG_INVALID);
        assert_contains(error.message, cases[i].value);
    }
    dg_pairs headers = {&(dg_pair){"x-occi-attribute", "a=\"\xFF\""}, 1, 1};
    assert_false(dg_occi_parse_headers(arena, &headers, &(dg_occi_message){0}, &error));
    assert_string_equal(error.message, "x-occi-attribute header: not UTF-8 text");
}

TEST(items_are_limited)
{
    const char *patterns[][2] = {{"Category: c", "; scheme=\"s\"\n"},
                                 {"Link: </", ">\n"},
                                 {"X-OCCI-Attribute: a", "=1\n"},
                                 {"X-OCCI-Location: /", "\n"}};
    for (size_t i = 0; i < DG_COUNT(patterns); i++) {
        dg_occi_message message = {0};
        for (int count = 1; count <= DG_OCCI_MAX_ITEMS + 1; count++) {
            const char *line = dg_format(arena, "%s%d%s", patterns[i][0], count, patterns[i][1]);
            assert_int_equal(dg_occi_parse_body(arena, dg_text_of(line), &message, &error),
                             count <= DG_OCCI_MAX_ITEMS);
        }
        assert_int_equal(error.cause, DG_TOO_LARGE);
    }
}

TEST(values_take_forms_that_clients_read)
{
    const dg_pair numbers[] = {{"1e-05", "0.00001"}, {"1.25E+3", "1250"}, {"2.5e-1", "0.25"},
                               {"-1", "\"-1\""},     {"inf", "\"inf\""},  {"1\n2", "\"1 2\""}};
    for (size_t i = 0; i < DG_COUNT(numbers); i++)
        assert_string_equal(as_lines(with_attribute(DG_OCCI_NUMBER, numbers[i].name)),
                            dg_format(arena, "X-OCCI-Attribute: a=%s\n", numbers[i].value));
    assert_string_equal(as_lines(with_attribute(DG_OCCI_STRING, "a\r\nb\x7F\x01\x02")),
                        "X-OCCI-Attribute: a=\"a  b   \"\n");
    assert_string_equal(as_lines(parse("X-OCCI-Attribute: x.state=1, x.state.message=2")),
                        "X-OCCI-Attribute: x.state.message=2\nX-OCCI-Attribute: x.state=1\n");
}

TEST(the_model_has_kinds_first_and_parameters_in_order)
{
    dg_occi_category kind = {.term = "k", .scheme = "s#", .class = DG_OCCI_KIND};
    kind.title = "A \"k\"\\";
    kind.rel = "s#r";
    kind.location = "/k/";
    DG_PUSH(arena, kind.attributes, (dg_occi_declaration){"a", true, true});
    DG_PUSH(arena, kind.attributes, (dg_occi_declaration){"b", false, true});
    DG_PUSH(arena, kind.attributes, (dg_occi_declaration){"c", false, false});
    DG_PUSH(arena, kind.actions, "s#x");
    DG_PUSH(arena, kind.actions, "s#y");
    dg_occi_message model = parse("Category: x; scheme=\"s#\"; class=action");
    DG_PUSH(arena, model.categories, kind);
    assert_string_equal(as_lines(model),
                        "Category: k; scheme=\"s#\"; class=\"kind\"; title=\"A 'k'/\"; "
                        "rel=\"s#r\"; location=\"/k/\"; "
                        "attributes=\"a{required immutable} b{immutable} c\"; actions=\"s#x s#y\"\n"
                        "Category: x; scheme=\"s#\"; class=\"action\"\n");
}

TEST(lists_take_each_rendering)
{
    dg_occi_message list = parse("X-OCCI-Location: /1");
    assert_string_equal(as_lines(list), "X-OCCI-Location: /1");
    DG_PUSH(arena, list.locations, "/2,3");
    assert_string_equal(written(list, DG_TEXT_URI_LIST, &(dg_pairs){0}), "/1\n/2%2C3\n");
    assert_string_equal(as_lines((dg_occi_message){0}), "");
    assert_string_equal(as_lines(read_body("text/uri-list", "# a comment\r\n/1\r\n")),
                        "X-OCCI-Location: /1");

    dg_pairs headers = {0};
    assert_string_equal(written(list, DG_TEXT_OCCI, &headers), "OK");
    assert_int_equal(headers.count, 3);
    assert_string_equal(dg_pairs_get(&headers, "Content-Type"), "text/occi");
    assert_string_equal(dg_pairs_get(&headers, "X-OCCI-Location"), "/1,/2%2C3");
    assert_string_equal(dg_pairs_get(&headers, "Location"), "/1,/2%2C3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(loose_requests_read_as_tidy_ones),
        IN_SCRATCH(bad_requests_are_refused_with_their_cause),
        IN_SCRATCH(items_are_limited),
        IN_SCRATCH(values_take_forms_that_clients_read),
        IN_SCRATCH(the_model_has_kinds_first_and_parameters_in_order),
        IN_SCRATCH(lists_take_each_rendering),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
