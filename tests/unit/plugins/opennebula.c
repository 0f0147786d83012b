/* The plugin's entry points, called directly, and held to recordings of a real daemon. */
#include "base/file.h"
#include "provider/host.h"

#include "../scratch.h"

#include <glob.h>

#define PAIRS(...) pairs_of((const dg_plugin_pair[]){__VA_ARGS__, {0}})
#define CALL(method, ...) (&(dg_plugin_call){.operation = (method), .inputs = PAIRS(__VA_ARGS__)})

static dg_plugin_refusal refusal;

static dg_plugin_pairs pairs_of(const dg_plugin_pair *items)
{
    dg_plugin_pairs pairs = {items, 0};
    while (items[pairs.count].name)
        pairs.count++;
    return pairs;
}

static void *open_as(const char *endpoint, const char *username, const char *password)
{
    return dragoman_plugin.open(&dg_host, dg_scope_of(arena),
                                PAIRS({"endpoint", endpoint}, {"credentials.username", username},
                                      {"credentials.password", password}),
                                &refusal);
}

static void *alice(void)
{
    return open_as("http://one.test/RPC2", "alice", "made-up-alice-pw");
}

static dg_plugin_step begin(const dg_plugin_call *call)
{
    dg_plugin_step step = {0};
    dragoman_plugin.begin(alice(), dg_scope_of(arena), call, &step);
    return step;
}

static const char *body_of(const dg_plugin_call *call)
{
    dg_plugin_step step = begin(call);
    assert_int_equal(step.move, DG_PLUGIN_SEND);
    return step.request.body.data;
}

static dg_plugin_step decode(const dg_plugin_call *call, int status, const char *body)
{
    dg_plugin_step step = {0};
    dg_plugin_reply reply = {.status = status, .body = {body, strlen(body)}};
    dragoman_plugin.decode(alice(), dg_scope_of(arena), call, &reply, &step);
    return step;
}

static const char *success(const char *result)
{
    return dg_format(arena,
                     "<methodResponse><params><param><value><array><data>"
                     "<value><boolean>1</boolean></value><value><![CDATA[%s]]></value>"
                     "<value><i4>0</i4></value></data></array></value></param></params>"
                     "</methodResponse>",
                     result);
}

/* The one file that starts and ends so. Without the recordings, the test is skipped. */
static char *recording(const char *start, const char *end)
{
    const char *shared = getenv("DRAGOMAN_SHARED");
    const char *folder = dg_format(arena, "%s%s/providers/opennebula/wire",
                                   shared ? shared : dg_data_dir(), shared ? "" : "/../shared");
    if (access(folder, R_OK)) {
        print_message("no recordings in %s\n", folder);
        skip();
    }
    glob_t found;
    assert_int_equal(glob(dg_format(arena, "%s/%s*%s", folder, start, end), 0, NULL, &found), 0);
    char *text = dg_read_file(arena, found.gl_pathv[0], &error);
    globfree(&found);
    assert_non_null(text);
    return text;
}

static const char *on_one_line(const char *text)
{
    dg_buffer joined = {.arena = arena};
    for (char *rest = dg_copy(arena, text), *line; (line = strsep(&rest, "\n"));)
        dg_append(&joined, line);
    return dg_buffer_string(&joined);
}

static void assert_as_recorded(const char *number, const dg_plugin_call *call)
{
    assert_string_equal(on_one_line(body_of(call)), on_one_line(recording(number, ".req.xml")));
}

TEST(encodes_calls_as_recorded)
{
    assert_as_recorded("001", &(dg_plugin_call){.operation = "one.system.version"});
    assert_as_recorded("098", CALL("one.vm.action", {"action.string", "poweroff"}, {"vm.id", "0"}));
    assert_as_recorded("137", CALL("one.vmpool.info", {"filter.int", "-3"}, {"range.page", "2"},
                                   {"state.int", "-1"}));
    assert_as_recorded("145", CALL("one.vmpool.info", {"filter.int", "-3"}, {"range.page", "2"},
                                   {"state.int", "-1"}, {"cursor", "1 2"}));
    assert_as_recorded("148", CALL("one.vmpool.infoset", {"vms.ids.1", "1"}, {"vms.ids.2", "4"},
                                   {"vms.ids.3", "9999"}, {"extended.boolean", "false"}));
    assert_as_recorded("227", CALL("one.vm.attach", {"vm.id", "6"},
                                   {"attributes.template.DISK.IMAGE_ID", "4"},
                                   {"attributes.template.DISK.OCCI_ID", "link-1"}));
    assert_as_recorded("229",
                       CALL("one.vm.resize", {"vm.id", "6"}, {"attributes.blank", "true"},
                            {"enforce.boolean", "false"}, {"attributes.template.MEMORY", "256"}));
}

static void assert_outcome(const char *exchange, const char *method, const char *outcome)
{
    static const dg_pair CODES[] = {{"error 256", "AUTHENTICATION"}, {"error 512", "AUTHORIZATION"},
                                    {"error 1024", "NO_EXISTS"},     {"error 2048", "ACTION"},
                                    {"error 4096", "RPC_API"},       {"error 8192", "INTERNAL"},
                                    {"error 16384", "ALLOCATE"}};
    dg_plugin_step step =
        decode(&(dg_plugin_call){.operation = method}, 200, recording(exchange, ".resp.xml"));
    if (dg_same(outcome, "ok")) {
        assert_int_equal(step.move, DG_PLUGIN_PAYLOAD);
        return;
    }
    const char *code = dg_concat(arena, "FAULT", outcome + strlen("fault "), "");
    for (size_t i = 0; i < DG_COUNT(CODES); i++)
        code = dg_same(CODES[i].name, outcome) ? CODES[i].value : code;
    assert_int_equal(step.move, DG_PLUGIN_FAULT);
    assert_string_equal(step.code, strstr(exchange, "quota") ? "QUOTA" : code);
    assert_true(*step.message && *step.message != '[');
}

TEST(tells_the_outcome_of_every_recorded_reply)
{
    char *index = recording("INDEX", ".tsv");
    strsep(&index, "\n");
    size_t count = 0;
    for (char *line; (line = strsep(&index, "\n")) && *line; count++) {
        const char *columns[5];
        for (size_t i = 0; i < DG_COUNT(columns); i++)
            columns[i] = strsep(&line, "\t");
        if (dg_after(columns[1], "one."))
            assert_outcome(columns[0], columns[1], columns[4]);
    }
    assert_true(count > 200);
}

TEST(unwraps_recorded_results)
{
    const dg_plugin_call call = {.operation = "m"};
    assert_string_equal(decode(&call, 200, recording("226", ".resp.xml")).payload.data,
                        "<mResponse><value>4</value></mResponse>");
    const char *machine = decode(&call, 200, recording("225", ".resp.xml")).payload.data;
    assert_contains(machine, "<mResponse><VM><ID>6</ID>");
    assert_contains(machine, "<TITLE><![CDATA[\"Žluť\" <$5> & C:\\]]></TITLE>");
    assert_string_equal(decode(&call, 200, recording("161", ".resp.xml")).message,
                        "Error getting virtual machine [9999].");
    assert_contains(
        decode(CALL("m", {"range.page", "2"}), 200, recording("141", ".resp.xml")).payload.data,
        "</VM_POOL><next>1 2</next></mResponse>");
}

TEST(escapes_text_once_for_the_template_and_once_for_the_call)
{
    assert_contains(body_of(CALL("m", {"t.template.NOTE", "Ž</NOTE>&\"$X\\"})),
                    "&lt;NOTE&gt;Ž&amp;lt;/NOTE&amp;gt;&amp;amp;\"$X\\&lt;/NOTE&gt;");
}

TEST(numbers_tell_sections_apart_and_empty_values_are_left_out)
{
    assert_contains(body_of(CALL("m", {"t.template.R.1.A", "x"}, {"t.template.R.2.A", "y"},
                                 {"t.template.R.1.B", "z"}, {"t.template.R.2.B", ""})),
                    "&lt;R&gt;&lt;A&gt;x&lt;/A&gt;&lt;B&gt;z&lt;/B&gt;&lt;/R&gt;"
                    "&lt;R&gt;&lt;A&gt;y&lt;/A&gt;&lt;/R&gt;");
}

TEST(sends_nothing_that_would_expand_or_spoil)
{
    static const struct {
        dg_plugin_pair input;
        const char *cause;
    } CASES[] = {
        {{"t.template.CONTEXT.A", "hush $USER[TEMPLATE]"}, "CONTEXT.A cannot be sent with $"},
        {{"t.template.context.A", "hush@^_^@B=1"}, "@^_^@"},
        {{"t.template.A", "hush]]>"}, "]]>"},
        {{"t.template.DISK.A", "hush😀"}, "above U+FFFF"},
        {{"t.template.A", "hush "}, "outer white space"},
        {{"name.string", "hush\x01"}, "control character"},
        {{"name.string", "hush\xC5"}, "bad UTF-8"},
        {{"n.int", "2147483648"}, "not an integer"},
        {{"b.boolean", "1"}, "not a boolean"},
        {{"range.page", "1"}, "above 1"},
        {{"vm.id", "7x"}, "not a number"},
        {{"vms.ids.1", "-1"}, "not a number"},
        {{"bare", "hush"}, "PARAMETER.TYPE"},
    };
    for (size_t i = 0; i < DG_COUNT(CASES); i++) {
        dg_plugin_step step = begin(CALL("m", CASES[i].input));
        assert_int_equal(step.move, DG_PLUGIN_FAULT);
        assert_contains(step.message, CASES[i].cause);
        assert_null(strstr(step.message, "hush"));
    }
}

/* The cursor after a page of at most 4 with these ids, or "". */
static const char *cursor_after(const char *cursor, const char *ids)
{
    dg_buffer pool = {.arena = arena};
    for (char *rest = dg_copy(arena, ids), *id; *ids && (id = strsep(&rest, " "));)
        dg_appendf(&pool, "<VM><ID>%s</ID><CLUSTERS><ID>0</ID></CLUSTERS></VM>", id);
    const char *reply = success(dg_concat(arena, "<P>", dg_buffer_string(&pool), "</P>"));
    const dg_plugin_call *call = CALL("m", {"range.page", "4"}, {cursor ? "cursor" : NULL, cursor});
    const char *next = strstr(decode(call, 200, reply).payload.data, "<next>");
    next = next ? next + strlen("<next>") : "";
    return dg_copy_text(arena, (dg_text){next, strcspn(next, "<")});
}

TEST(pages_by_ranges_of_ids)
{
    assert_string_equal(cursor_after(NULL, "99 98 97"), "");
    assert_string_equal(cursor_after(NULL, "3 2 1 0"), "");
    assert_string_equal(cursor_after(NULL, "99 98 95 90"), "80 89");
    assert_string_equal(cursor_after("80 89", ""), "40 79");
    assert_string_equal(cursor_after("40 79", "50"), "0 39");
    assert_string_equal(cursor_after("0 39", "4 3 2 1"), "");
    assert_string_equal(cursor_after(NULL, "1 2 5 9"), "10 -1");
    assert_string_equal(cursor_after("10 -1", "10 11 12 13"), "");
}

TEST(takes_nothing_else_for_a_result)
{
    const dg_plugin_call call = {.operation = "one.vmpool.info"};
    const char *whole = success("<VM_POOL/>");
    const char *bodies[] = {"",
                            "<html><p>1</p><p>_POOL</p><p>0</p></html>",
                            "<methodResponse/>",
                            success("0"),
                            dg_copy_text(arena, (dg_text){whole, strlen(whole) - 1}),
                            dg_concat(arena, "<!DOCTYPE a [<!ENTITY b 'c'>]>", whole, ""),
                            repeated("<a>", 100)};
    assert_int_equal(decode(&call, 200, whole).move, DG_PLUGIN_PAYLOAD);
    for (size_t i = 0; i < DG_COUNT(bodies); i++)
        assert_int_equal(decode(&call, 200, bodies[i]).move, DG_PLUGIN_FAIL);
    dg_plugin_step step = decode(&call, 404, whole);
    assert_int_equal(step.move, DG_PLUGIN_FAULT);
    assert_null(step.code);
}

TEST(blames_a_bad_setting)
{
    assert_null(open_as("one.test:2633", "alice", "hush"));
    assert_string_equal(refusal.setting, "endpoint");
    assert_null(open_as("https://one.test/RPC2", "alice:hush", "hush"));
    assert_string_equal(refusal.setting, "credentials.username");
    assert_null(open_as("https://one.test/RPC2", "alice", "hush😀"));
    assert_string_equal(refusal.setting, "credentials.password");
    assert_null(strstr(refusal.message, "hush"));
    assert_null(open_as("https://one.test/RPC2", "alice", ""));
    assert_contains(refusal.message, "is required");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(encodes_calls_as_recorded),
        IN_SCRATCH(tells_the_outcome_of_every_recorded_reply),
        IN_SCRATCH(unwraps_recorded_results),
        IN_SCRATCH(escapes_text_once_for_the_template_and_once_for_the_call),
        IN_SCRATCH(numbers_tell_sections_apart_and_empty_values_are_left_out),
        IN_SCRATCH(sends_nothing_that_would_expand_or_spoil),
        IN_SCRATCH(pages_by_ranges_of_ids),
        IN_SCRATCH(takes_nothing_else_for_a_result),
        IN_SCRATCH(blames_a_bad_setting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
