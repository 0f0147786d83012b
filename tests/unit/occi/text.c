#include "occi/text.h"

#include "../scratch.h"
#include "base/file.h"
#include "http/exchange.h"

#include <glob.h>

static dg_occi_message parse(const char *body)
{
    dg_occi_message message = {0};
    if (!dg_occi_parse_body(arena, dg_text_of(body), &message, &error))
        fail_msg("%s", error.message);
    return message;
}

static const char *render(dg_occi_message message, dg_rendering rendering, dg_pairs *headers)
{
    dg_buffer body = {.arena = arena};
    dg_occi_render(&message, rendering, headers, &body);
    return dg_buffer_string(&body);
}

static const char *as_lines(dg_occi_message message)
{
    return render(message, DG_TEXT_PLAIN, &(dg_pairs){0});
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
                        "Category: compute; scheme=\"s#\"; class=\"kind\"\n"
                        "Category: m1.small; scheme=\"t#\"\n"
                        "Category: b; scheme=\"u#\"; class=\"mixin\"\n"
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

TEST(text_survives_both_renderings)
{
    const char *titles[] = {"Žluť 東京 + a&b \"x\"", "ends in \\", "\\\"", "",
                            " a,b; c=\"d\" ",        "7"};
    for (size_t i = 0; i < DG_COUNT(titles); i++) {
        dg_occi_message sent = with_attribute(DG_OCCI_STRING, titles[i]);
        dg_occi_message received = parse(as_lines(sent));
        assert_int_equal(received.attributes.items[0].type, DG_OCCI_STRING);
        assert_string_equal(received.attributes.items[0].value, titles[i]);

        dg_pairs headers = {0};
        render(sent, DG_TEXT_OCCI, &headers);
        received = (dg_occi_message){0};
        assert_true(dg_occi_parse_headers(arena, &headers, &received, &error));
        assert_string_equal(received.attributes.items[0].value, titles[i]);
    }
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
        {"X-OCCI-Attribute: a=\"x\"y\"", "expected a separator at 'y\"'"},
        {"Category: compute", "scheme=\"...\" for category compute"},
        {"Category: c; scheme=\"s\"; scheme=\"t\"", "scheme is given twice"},
        {"Category: c; scheme=\"s\"; class=sort", "kind, mixin or action"},
        {"Category: c; scheme=\"s\"; clas=kind", "unknown parameter clas"},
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
    assert_string_equal(render(list, DG_TEXT_URI_LIST, &(dg_pairs){0}), "/1\n/2%2C3\n");
    assert_string_equal(as_lines((dg_occi_message){0}), "");

    dg_pairs headers = {0};
    assert_string_equal(render(list, DG_TEXT_OCCI, &headers), "OK");
    assert_int_equal(headers.count, 3);
    assert_string_equal(dg_pairs_get(&headers, "Content-Type"), "text/occi");
    assert_string_equal(dg_pairs_get(&headers, "X-OCCI-Location"), "/1,/2%2C3");
    assert_string_equal(dg_pairs_get(&headers, "Location"), "/1,/2%2C3");
}

TEST(negotiation_follows_quality_then_precision_then_order)
{
    enum {
        NONE = -1
    };
    const struct {
        const char *accept;
        int entity, collection;
    } cases[] = {
        {NULL, DG_TEXT_PLAIN, DG_TEXT_PLAIN},
        {"text/*", DG_TEXT_PLAIN, DG_TEXT_PLAIN},
        {"text/occi+plain", DG_TEXT_PLAIN, DG_TEXT_PLAIN},
        {"text/plain,text/occi", DG_TEXT_PLAIN, DG_TEXT_PLAIN},
        {"text/html, *; q=.2, */*; q=.2", DG_TEXT_PLAIN, DG_TEXT_PLAIN},
        {"TEXT/OCCI, text/plain", DG_TEXT_OCCI, DG_TEXT_OCCI},
        {"*/*, text/occi", DG_TEXT_OCCI, DG_TEXT_OCCI},
        {"text/plain; charset=utf-8; q=0.1, text/occi;q=0.2", DG_TEXT_OCCI, DG_TEXT_OCCI},
        {"text/plain;q=0, */*", DG_TEXT_OCCI, DG_TEXT_OCCI},
        {"text/uri-list, text/plain;q=0.5", DG_TEXT_PLAIN, DG_TEXT_URI_LIST},
        {"text/uri-list", DG_TEXT_URI_LIST, DG_TEXT_URI_LIST},
        {"application/occi+json", NONE, NONE},
        {"*/*;q=0", NONE, NONE},
    };
    for (size_t i = 0; i < DG_COUNT(cases); i++) {
        dg_rendering chosen = DG_TEXT_PLAIN;
        assert_int_equal(dg_occi_negotiate(cases[i].accept, false, &chosen) ? (int)chosen : NONE,
                         cases[i].entity);
        assert_int_equal(dg_occi_negotiate(cases[i].accept, true, &chosen) ? (int)chosen : NONE,
                         cases[i].collection);
    }
}

static size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (text = strstr(text, part); text; text = strstr(text + 1, part))
        count++;
    return count;
}

static size_t assignments(const char *text)
{
    size_t count = 0;
    for (text = strstr(text, "occi."); text; text = strstr(text + 1, "occi."))
        count += text[strcspn(text, "= {\"")] == '=';
    return count;
}

static void check_recording(const char *path)
{
    const char *raw = dg_read_file(arena, path, &error);
    if (strstr(raw, "Content-Type: application/occi+json"))
        return;
    dg_exchange *request = dg_exchange_read(path, &error);
    dg_occi_message message = {0};
    if (!request || !dg_occi_parse_headers(arena, &request->headers, &message, &error) ||
        !dg_occi_parse_body(arena, request->body, &message, &error))
        fail_msg("%s: %s", path, error.message);
    else
        dg_arena_free(request->arena);
    assert_int_equal(message.categories.count, occurrences(raw, "scheme="));
    assert_int_equal(message.links.count, occurrences(raw, "<"));
    assert_int_equal(assignments(as_lines(message)), assignments(raw));
}

TEST(requests_recorded_from_real_clients_parse)
{
    const char *shared = getenv("DRAGOMAN_SHARED");
    if (!shared)
        shared = dg_format(arena, "%s/../shared", dg_data_dir());
    glob_t found;
    if (glob(dg_format(arena, "%s/occi/wire/*/*.http", shared), 0, NULL, &found)) {
        print_message("no recordings in %s/occi/wire\n", shared);
        skip();
    }
    for (size_t i = 0; i < found.gl_pathc; i++)
        check_recording(found.gl_pathv[i]);
    globfree(&found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(loose_requests_read_as_tidy_ones),
        IN_SCRATCH(text_survives_both_renderings),
        IN_SCRATCH(bad_requests_are_refused_with_their_cause),
        IN_SCRATCH(items_are_limited),
        IN_SCRATCH(values_take_forms_that_clients_read),
        IN_SCRATCH(the_model_has_kinds_first_and_parameters_in_order),
        IN_SCRATCH(lists_take_each_rendering),
        IN_SCRATCH(negotiation_follows_quality_then_precision_then_order),
        IN_SCRATCH(requests_recorded_from_real_clients_parse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
