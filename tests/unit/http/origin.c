/* Origins and clients behind proxies, and requests of web pages. */
#include "http/origin.h"

#include "../scratch.h"

#define PROXY "192.0.2.1"
#define STRANGER "198.51.100.1"

static dg_listener_config config;

static bool configure(const char *text)
{
    write_file("c.yaml", text);
    config = (dg_listener_config){0};
    return dg_listener_config_read(arena, dg_yaml_read(arena, "c.yaml", &error), &config, &error);
}

/* "ORIGIN CLIENT", or the refusal. */
static const char *arrive(const char *peer, const char *method, const char *headers)
{
    dg_exchange *exchange = dg_exchange_parse(dg_concat(arena, method, " /\n", headers),
                                              (dg_place){"request", 1}, &error);
    assert_true(dg_ip_parse(peer, &exchange->client));
    const char *result =
        dg_origin_settle(exchange, &(dg_reach){&config, "bound.test", NULL}, &error)
            ? dg_format(arena, "%s %s", exchange->origin, dg_ip_text(arena, &exchange->client))
            : error.message;
    dg_arena_free(exchange->arena);
    return result;
}

TEST(configured_proxies_are_believed_and_no_others)
{
    static const dg_pair CASES[] = {
        {"", "http://localhost " PROXY},
        {"X-Forwarded-Proto: HTTPS", "https://localhost " PROXY},
        {"X-Forwarded-Proto: https\nX-Forwarded-Host: a.test\nX-Forwarded-Port: 443",
         "https://a.test " PROXY},
        {"X-Forwarded-Host: a.test\nX-Forwarded-Port: 81", "http://a.test:81 " PROXY},
        {"X-Forwarded-Host: forged.test, a.test:1\nX-Forwarded-Port: 2", "http://a.test:1 " PROXY},
        {"X-Forwarded-For: 203.0.113.66, 203.0.113.1", "http://localhost 203.0.113.1"},
        {"X-Forwarded-For: 203.0.113.66,192.0.2.128\nX-Forwarded-For: 192.0.2.127\n"
         "X-Forwarded-Proto: https, http",
         "https://localhost 192.0.2.128"},
        {"Forwarded: For=\"[2001:db8::1]:7\";proto=https; host=\"a.test:8\";x=\"\\\",\"",
         "https://a.test:8 2001:db8::1"},
        {"Forwarded: for=203.0.113.66;host=forged.test, for=203.0.113.1;host=a.test\n"
         "Forwarded: for=\"[2001:db8:f::1]\";host=inner.test",
         "http://a.test 203.0.113.1"},
        {"Forwarded: for=203.0.113.66, for=unknown", "http://localhost " PROXY},
        {"Forwarded: for=203.0.113.66\nX-Forwarded-For: 203.0.113.1", "http://localhost " PROXY},
        {"Forwarded: for=203.0.113.66;x=\", for=203.0.113.1", "the Forwarded header is malformed"},
        {"Forwarded: for", "the Forwarded header is malformed"},
        {"Forwarded: proto=javascript", "the forwarded scheme, host or port is malformed"},
        {"X-Forwarded-Host: a.test/\"", "the forwarded scheme, host or port is malformed"},
        {"X-Forwarded-Port: 65536", "the forwarded scheme, host or port is malformed"},
    };
    assert_true(configure("proxies: [192.0.2.0/25, '2001:db8:f::/48']"));
    for (size_t i = 0; i < DG_COUNT(CASES); i++) {
        assert_string_equal(arrive(PROXY, "GET", CASES[i].name), CASES[i].value);
        assert_string_equal(arrive(STRANGER, "GET", CASES[i].name), "http://localhost " STRANGER);
    }
}

TEST(the_public_url_outranks_every_header)
{
    assert_true(configure("{public_url: 'https://a.test:443/', proxies: [" PROXY "]}"));
    assert_string_equal(arrive(PROXY, "GET", "Forwarded: for=203.0.113.1;host=b.test"),
                        "https://a.test:443 203.0.113.1");
    assert_string_equal(arrive(STRANGER, "POST", "Host: A.test\nOrigin: https://a.test"),
                        "https://a.test:443 " STRANGER);
    assert_contains(arrive(STRANGER, "POST", "Origin: http://a.test"), "another Origin");
}

TEST(only_known_hosts_are_served)
{
    assert_true(configure("{hosts: [a.test], proxies: [" PROXY "]}"));
    const char *known[] = {"A.test:1", "bound.test", "localhost:1", "[::1]:1", "203.0.113.1"};
    for (size_t i = 0; i < DG_COUNT(known); i++)
        assert_string_equal(arrive(STRANGER, "GET", dg_format(arena, "Host: %s", known[i])),
                            dg_format(arena, "http://%s " STRANGER, known[i]));
    const char *unknown[] = {"b.test", "a.test.b.test", "localhost.b.test", "127.0.0.1.b.test",
                             "b.test\nX-Forwarded-Host: a.test"};
    for (size_t i = 0; i < DG_COUNT(unknown); i++)
        assert_contains(arrive(STRANGER, "GET", dg_format(arena, "Host: %s", unknown[i])),
                        "is not known here");
    assert_contains(arrive(PROXY, "GET", "Host: b.test"), "is not known here");
}

TEST(a_foreign_page_can_only_link)
{
    static const char LINK[] = "Sec-Fetch-Site: cross-site\nSec-Fetch-Dest: document";
    config = (dg_listener_config){0};
    const char *own[] = {"Origin: http://localhost", "Sec-Fetch-Site: none",
                         "Sec-Fetch-Site: same-origin", "Referer: http://localhost/a?b", LINK};
    for (size_t i = 0; i < DG_COUNT(own); i++)
        assert_string_equal(arrive(PROXY, "GET", own[i]), "http://localhost " PROXY);
    const char *foreign[] = {"Origin: null",
                             "Origin:",
                             "Origin: http://localhost:81",
                             "Origin: https://localhost",
                             "Origin: http://localhost.b.test",
                             "Referer: http://localhost@b.test/",
                             "Sec-Fetch-Site: same-site\nSec-Fetch-Dest: script",
                             "Sec-Fetch-Site: cross-site\nSec-Fetch-Dest: iframe"};
    for (size_t i = 0; i < DG_COUNT(foreign); i++)
        assert_contains(arrive(PROXY, "GET", foreign[i]), "another Origin");
    assert_contains(arrive(PROXY, "POST", LINK), "another Origin");
}

TEST(a_bad_setting_is_named_with_its_line)
{
    static const dg_pair CASES[] = {
        {"tls: true", "c.yaml:1: tls must hold a certificate and a key"},
        {"tls: {certificate: a}", "c.yaml:1: tls must hold a certificate and a key"},
        {"tls:\n  cert: a", "c.yaml:2: unknown key 'cert'"},
        {"public_url: a.test", "c.yaml:1: public_url must be"},
        {"public_url: https://a.test/occi", "with no path"},
        {"proxies:\n- 192.0.2.1\n- 192.0.2.0/33", "c.yaml:3: proxies takes"},
        {"proxies: [192.0.2.0/]", "proxies takes"},
        {"proxies: [a.test]", "proxies takes"},
        {"hosts: ['a.test:1']", "hosts takes"},
    };
    for (size_t i = 0; i < DG_COUNT(CASES); i++) {
        assert_false(configure(CASES[i].name));
        assert_contains(error.message, CASES[i].value);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(configured_proxies_are_believed_and_no_others),
        IN_SCRATCH(the_public_url_outranks_every_header),
        IN_SCRATCH(only_known_hosts_are_served),
        IN_SCRATCH(a_foreign_page_can_only_link),
        IN_SCRATCH(a_bad_setting_is_named_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
