#include "ec2/sigv4.h"

#include "base/file.h"
#include "provider/host.h"

#include "../scratch.h"

#include <ctype.h>
#include <jansson.h>

static const char *sign(dg_ec2_signer *signer, const dg_ec2_keys *keys, dg_ec2_signable request)
{
    dg_ec2_context context = {.host = &dg_host, .scope = dg_scope_of(arena)};
    const char *authorization = dg_ec2_sign(&context, signer, keys, &request);
    assert_non_null(authorization);
    return authorization;
}

static dg_ec2_signer *new_signer(void)
{
    dg_ec2_signer *signer = DG_NEW(arena, dg_ec2_signer);
    *signer = (dg_ec2_signer){.region = "us-east-1", .service = "service"};
    return signer;
}

static char *read_vector(const char *vector, const char *file)
{
    const char *beside = dg_format(arena, "%s/../shared", dg_data_dir());
    const char *shared = dg_ec2_either(dg_ec2_variable("DRAGOMAN_SHARED"), beside);
    if (access(shared, R_OK)) {
        print_message("%s, with AWS's test vectors, is absent\n", shared);
        skip();
    }
    const char *path = dg_format(arena, "%s/providers/ec2/sigv4/%s/%s", shared, vector, file);
    char *text = dg_read_file(arena, path, &error);
    assert_non_null(text);
    return text;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const dg_plugin_pair *)a)->name, ((const dg_plugin_pair *)b)->name);
}

/* Signs a vector's signed request again, without its Authorization header. */
static void check_vector(const char *vector)
{
    dg_ec2_keys keys = {0};
    const char *access_key = NULL, *secret_key = NULL, *expected = NULL;
    json_t *given = json_loads(read_vector(vector, "context.json"), 0, NULL);
    assert_false(json_unpack(given, "{s{ssss}}", "credentials", "access_key_id", &access_key,
                             "secret_access_key", &secret_key));
    (void)snprintf(keys.access_key, sizeof keys.access_key, "%s", access_key);
    (void)snprintf(keys.secret_key, sizeof keys.secret_key, "%s", secret_key);
    json_decref(given);

    char *rest = read_vector(vector, "header-signed-request.txt");
    assert_string_equal(strsep(&rest, "\n"), "POST / HTTP/1.1");
    DG_VECTOR(dg_plugin_pair) headers = {0};
    for (char *line; *(line = strsep(&rest, "\n"));) {
        char *name = strsep(&line, ":");
        for (char *each = name; *each; each++)
            *each = (char)tolower(*each);
        if (dg_same(name, "authorization"))
            expected = line;
        else
            DG_PUSH(arena, headers, {name, line});
    }
    if (headers.items)
        qsort(headers.items, headers.count, sizeof *headers.items, by_name);
    dg_plugin_pairs sorted = {headers.items, headers.count};
    dg_ec2_signable request = {
        "/", sorted, {rest, strlen(rest)}, dg_host.find(sorted, "x-amz-date")};
    assert_string_equal(sign(new_signer(), &keys, request), expected);
}

TEST(matches_the_vectors_of_aws_for_a_post_without_a_query)
{
    check_vector("post-vanilla");
    check_vector("post-header-key-sort");
    check_vector("post-sts-header-before");
    check_vector("post-x-www-form-urlencoded");
    check_vector("post-x-www-form-urlencoded-parameters");
}

TEST(keeps_its_key_only_for_the_same_day_and_secret)
{
    static const dg_ec2_keys FIRST = {"AK", "first", ""}, SECOND = {"AK", "second", ""};
    const dg_ec2_keys *keys[] = {&FIRST, &FIRST, &FIRST, &SECOND};
    const char *stamps[] = {"20300101T000000Z", "20300101T235959Z", "20300102T000000Z",
                            "20300102T000000Z"};
    dg_ec2_signer *kept = new_signer();
    for (size_t i = 0; i < DG_COUNT(stamps); i++) {
        dg_ec2_signable request = {.path = "/", .body = {"a=b", 3}, .stamp = stamps[i]};
        assert_string_equal(sign(kept, keys[i], request), sign(new_signer(), keys[i], request));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(matches_the_vectors_of_aws_for_a_post_without_a_query),
        IN_SCRATCH(keeps_its_key_only_for_the_same_day_and_secret),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
