/* Signing in by a named cloud. Nothing is sent: the tests read the request that the plugin gives.
 */
#include "provider/host.h"

#include "../scratch.h"

/* The sign-in's address and body, or why the account is refused. */
static const char *sign_in_of(const char *clouds)
{
    static const dg_plugin_pair SETTINGS[] = {{"cloud", "lab"}};
    write_file("clouds.yaml", clouds);
    write_file("secure.yaml", "");
    dg_plugin_refusal refusal = {0};
    void *account = dragoman_plugin.open(&dg_host, dg_scope_of(arena),
                                         (dg_plugin_pairs){SETTINGS, 1}, &refusal);
    if (!account)
        return refusal.message;
    dg_plugin_step step = {0};
    dragoman_plugin.begin(account, dg_scope_of(arena), &(dg_plugin_call){.rest.service = "compute"},
                          &step);
    dragoman_plugin.close(account);
    assert_int_equal(step.move, DG_PLUGIN_SIGN_IN_BY_REQUEST);
    return dg_concat(arena, step.request.url, " ", step.request.body.data);
}

TEST(reads_an_untidy_file_with_merged_keys)
{
    assert_string_equal(
        sign_in_of(
            "\xEF\xBB\xBF"
            "clouds:\r\n\r\n"
            "  other: {auth: &common {auth_url: 'http://127.0.0.1/identity/', username: a}}\r\n"
            "  lab:\r\n"
            "    auth: {<<: *common, username: b, password: '\"', project_name: p,\r\n"
            "           user_domain_name: D}\r\n"),
        "http://127.0.0.1/identity/v3/auth/tokens {\"auth\":{\"identity\":{\"methods\":"
        "[\"password\"],\"password\":{\"user\":{\"name\":\"b\",\"domain\":{\"name\":\"D\"},"
        "\"password\":\"\\\"\"}}},\"scope\":{\"project\":{\"name\":\"p\",\"domain\":"
        "{\"name\":\"D\"}}}}}");
}

TEST(asks_no_scope_for_an_application_credential)
{
    assert_string_equal(
        sign_in_of("clouds: {lab: {auth_type: v3applicationcredential, auth: {project_id: p, "
                   "auth_url: 'http://127.0.0.1/v3', application_credential_id: i, "
                   "application_credential_secret: s}}}"),
        "http://127.0.0.1/v3/auth/tokens {\"auth\":{\"identity\":{\"methods\":"
        "[\"application_credential\"],\"application_credential\":{\"id\":\"i\",\"secret\":\"s\"}}}"
        "}");
}

TEST(refuses_by_name)
{
    static const dg_pair CASES[] = {
        {"", "clouds.yaml has no cloud 'lab'"},
        {"clouds:\n  lab: a: b", "clouds.yaml:2: "},
        {"clouds: {lab: {auth_type: v3oidcpassword}}", "v3oidcpassword, which is not supported"},
        {"clouds: {lab: &loop {<<: [*loop, *loop, *loop, *loop]}}", "give `endpoint`"},
        {"clouds: {lab: {auth: {auth_url: 'http://127.0.0.1'}}}", "needs a username and password"},
        {"clouds: {lab: {auth: {auth_url: 'http://127.0.0.1', application_credential_secret: s}}}",
         "needs its id"},
    };
    for (size_t i = 0; i < DG_COUNT(CASES); i++)
        assert_contains(sign_in_of(CASES[i].name), CASES[i].value);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(reads_an_untidy_file_with_merged_keys),
        IN_SCRATCH(asks_no_scope_for_an_application_credential),
        IN_SCRATCH(refuses_by_name),
    };
    unsetenv("OS_CLIENT_CONFIG_FILE");
    unsetenv("OS_CLIENT_SECURE_FILE");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
