#include "base/file.h"
#include "http/exchange.h"
#include "messages.h"

#include <glob.h>

enum {
    NONE = -1
};

static int chosen(dg_pair *headers, size_t count, dg_occi_form form)
{
    dg_rendering rendering = DG_TEXT_PLAIN;
    return dg_occi_choose(&(dg_pairs){headers, count, count}, form, &rendering) ? (int)rendering
                                                                                : NONE;
}

TEST(negotiation_follows_quality_then_precision_then_order)
{
    const struct {
        const char *accept;
        int entity, collection;
    } cases[] = {
        {"", DG_TEXT_PLAIN, DG_TEXT_PLAIN},
        {"*/*", DG_TEXT_PLAIN, DG_TEXT_PLAIN},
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
        {"application/occi+json", DG_OCCI_JSON, DG_OCCI_JSON},
        {"application/json, text/plain, */*", DG_OCCI_JSON, DG_OCCI_JSON},
        {"text/*;q=0.5, application/*", DG_OCCI_JSON, DG_OCCI_JSON},
        {"application/occi+json;q=0.8, text/turtle", DG_TEXT_TURTLE, DG_TEXT_TURTLE},
        {"application/xml", NONE, NONE},
        {"*/*;q=0", NONE, NONE},
    };
    for (size_t i = 0; i < DG_COUNT(cases); i++) {
        dg_pair accept = {"accept", cases[i].accept};
        assert_int_equal(chosen(&accept, 1, DG_OCCI_ENTITY), cases[i].entity);
        assert_int_equal(chosen(&accept, 1, DG_OCCI_COLLECTION), cases[i].collection);
    }
    dg_pair headers[] = {{"Accept", "text/plain;q=0.1"},
                         {"Accept", "application/occi+json"},
                         {"User-Agent", "rOCCI-core/4.3.6 OCCI/1.1"}};
    assert_int_equal(chosen(headers, 0, DG_OCCI_ENTITY), DG_TEXT_PLAIN);
    assert_int_equal(chosen(headers, 2, DG_OCCI_ENTITY), DG_OCCI_JSON);
    assert_int_equal(chosen(headers, 3, DG_OCCI_ENTITY), DG_ROCCI_JSON);
}

static bool can_read(const char *type, const char *body)
{
    return dg_occi_can_read(&(dg_pairs){&(dg_pair){"Content-Type", type}, 1, 1}, dg_text_of(body));
}

TEST(only_a_body_that_is_plainly_foreign_is_not_read)
{
    assert_true(can_read("text/plain,text/occi", "x"));
    assert_true(can_read("application/x-www-form-urlencoded", "x"));
    assert_true(can_read("Application/OCCI+JSON; charset=utf-8", "x"));
    assert_true(can_read("application/xml", ""));
    assert_false(can_read("application/xml", "x"));
    assert_false(can_read("text/turtle", "x"));
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void add_names(dg_strings *names, const dg_occi_attributes *attributes)
{
    DG_EACH (attribute, *attributes)
        DG_PUSH(arena, *names, attribute->name);
}

/* What a recorded request says, apart from the values that its client made up on each run. */
static const char *gist_of(const char *path)
{
    dg_exchange *request = dg_exchange_read(path, &error);
    dg_occi_message message = {0};
    if (!request || !dg_occi_read(arena, &request->headers, request->body, &message, &error)) {
        fail_msg("%s: %s", path, error.message);
        return NULL;
    }
    dg_strings parts = {0};
    DG_PUSH(arena, parts, request->method);
    DG_EACH (category, message.categories)
        DG_PUSH(arena, parts, dg_concat(arena, category->scheme, category->term, ""));
    add_names(&parts, &message.attributes);
    DG_EACH (link, message.links) {
        DG_PUSH(arena, parts, link->rel);
        add_names(&parts, &link->attributes);
    }
    qsort(parts.items, parts.count, sizeof *parts.items, by_text);
    dg_buffer gist = {.arena = arena};
    DG_EACH (part, parts)
        dg_appendf(&gist, "%s ", *part);
    dg_arena_free(request->arena);
    return dg_buffer_string(&gist);
}

/* The gists of a session's changes, in order. Its other requests must parse too. */
static const char *changes_in(const char *session)
{
    const char *shared = getenv("DRAGOMAN_SHARED");
    if (!shared)
        shared = dg_format(arena, "%s/../shared", dg_data_dir());
    glob_t found;
    if (glob(dg_format(arena, "%s/occi/wire/%s/*.http", shared, session), 0, NULL, &found)) {
        print_message("no recordings in %s/occi/wire\n", shared);
        skip();
    }
    dg_buffer changes = {.arena = arena};
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *gist = gist_of(found.gl_pathv[i]);
        if (strstr(gist, "POST "))
            dg_appendf(&changes, "%s\n", gist);
    }
    globfree(&found);
    return dg_buffer_string(&changes);
}

TEST(a_recorded_session_says_the_same_in_each_rendering)
{
    const char *rocci = changes_in("rocci-cli");
    assert_contains(rocci, "org.openstack.credentials.publickey.data");
    assert_string_equal(changes_in("rocci-cli-header"), rocci);
    assert_string_equal(changes_in("rocci-cli-json"), rocci);
    const char *pocci = changes_in("pocci");
    assert_contains(pocci, "occi.core.target");
    assert_string_equal(changes_in("pocci-header"), pocci);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(negotiation_follows_quality_then_precision_then_order),
        IN_SCRATCH(only_a_body_that_is_plainly_foreign_is_not_read),
        IN_SCRATCH(a_recorded_session_says_the_same_in_each_rendering),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
