#include "fixture.h"

#include "wire/spell.h"

/* The request on one line, or the error. The inputs end with a NULL name. */
static const char *spelled(const dg_service *service, const char *operation, const dg_pair *given)
{
    dg_pairs inputs = {0};
    for (; given->name; given++)
        DG_PUSH(arena, inputs, *given);
    dg_plugin_rest request;
    if (!dg_spell(arena, dg_service_find(service, operation), &inputs, &request, &error))
        return error.message;
    return dg_format(arena, "%s %s %s %s", request.service, request.method, request.target,
                     request.body ? request.body : "-");
}

#define SPELLED(operation, ...) spelled(rest_service(), operation, (dg_pair[]){__VA_ARGS__, {0}})

TEST(types_a_body_by_its_shape)
{
    assert_string_equal(SPELLED("CreateServer", {"server.name", "12 \"Ž\"\\\n"},
                                {"server.networks.1.uuid", "a"}, {"server.networks.2.uuid", "b"},
                                {"server.networks.1.fixed_ip", "c"}, {"server.tags.1", "true"}),
                        "compute POST /servers {\"server\":{\"name\":\"12 \\\"Ž\\\"\\\\\\n\","
                        "\"networks\":[{\"uuid\":\"a\",\"fixed_ip\":\"c\"},{\"uuid\":\"b\"}],"
                        "\"tags\":[\"true\"]}}");
    assert_string_equal(
        SPELLED("CreateSubnet", {"subnet.ip_version", "4"}, {"subnet.enable_dhcp", "false"}),
        "network POST /subnets {\"subnet\":{\"ip_version\":4,\"enable_dhcp\":false}}");
    assert_contains(SPELLED("CreateVolume", {"volume.size", "0.5"}), "volume.size is not of its");
}

TEST(keeps_a_value_within_its_segment)
{
    assert_string_equal(SPELLED("StopServer", {"server_id", "a b?#%"}),
                        "compute POST /servers/a%20b%3F%23%25/action {\"os-stop\":null}");
    static const char *const UNFIT[] = {"", ".", "..", "a/b"};
    for (size_t i = 0; i < DG_COUNT(UNFIT); i++)
        assert_contains(SPELLED("DeleteServer", {"server_id", UNFIT[i]}),
                        "cannot be part of a path");
    assert_contains(SPELLED("DetachVolume", {"server_id", "a"}), "volume_id is absent");
}

TEST(writes_null_for_what_an_absent_structure_requires)
{
    assert_string_equal(SPELLED("UpdateFloatingIp", {"floatingip_id", "a"}),
                        "network PUT /floatingips/a {\"floatingip\":{\"port_id\":null}}");
}

TEST(writes_lists_and_structures_in_a_query)
{
    assert_string_equal(SPELLED("ListPorts", {"marker", "m"}, {"id.1", "a&b"}, {"id.2", "c"}),
                        "network GET /ports?id=a%26b&id=c&marker=m -");
    assert_string_equal(
        SPELLED("ListVolumes", {"metadata.dragoman_stamp", "s"}),
        "block-storage GET /volumes/detail?metadata=%7B%22dragoman_stamp%22%3A%22s%22%7D -");
}

/* An operation "Set" with a header, and a body of this type. */
static const dg_service *taking(const char *media_type)
{
    write_file(
        "api.yaml",
        dg_format(arena,
                  "openapi: 3.0.3\n"
                  "paths: {/it: {put: {operationId: Set,\n"
                  "  parameters: [{name: X-Note, in: header, schema: {type: string}}],\n"
                  "  requestBody: {content: {%s: {schema: {xml: {name: it}, properties: {\n"
                  "    key: {type: string, xml: {attribute: true}}, name: {type: string},\n"
                  "    share: {type: number}, tags: {type: array, items: {type: string}},\n"
                  "    labels: {type: object, additionalProperties: {type: string}}}}}}}}}}\n",
                  media_type));
    return service_at("api.yaml");
}

#define SET(media_type, ...) spelled(taking(media_type), "Set", (dg_pair[]){__VA_ARGS__, {0}})

TEST(writes_lists_maps_and_reals_in_each_encoding)
{
    static const dg_pair BODIES[] = {
        {"application/json",
         "{\"tags\":[\"a\",\"b\"],\"share\":0.1,\"labels\":{\"x\":\"&\"},\"key\":\"\\\"\"}"},
        {"application/xml", "<it key=\"&quot;\"><share>0.1</share><tags>a</tags><tags>b</tags>"
                            "<labels><x>&amp;</x></labels></it>"},
        {"application/x-www-form-urlencoded",
         "tags=a&tags=b&share=0.1&labels=%7B%22x%22%3A%22%26%22%7D&key=%22"},
        {"text/plain", "tags a b\nshare 0.1\nlabels {\"x\":\"&\"}\nkey \"\n"},
    };
    for (size_t i = 0; i < DG_COUNT(BODIES); i++)
        assert_string_equal(SET(BODIES[i].name, {"tags.1", "a"}, {"tags.2", "b"}, {"share", "0.1"},
                                {"labels.x", "&"}, {"key", "\""}),
                            dg_concat(arena, " PUT /it ", BODIES[i].value, ""));
}

TEST(refuses_text_that_would_not_stay_text)
{
    assert_contains(SET("text/plain", {"name", "a\nshare 9"}), "name cannot have a line break");
    assert_contains(SET("text/plain", {"tags.1", "a b"}), "an item of tags cannot have a space");
    assert_contains(SET("application/json", {"X-Note", "a\r\nB: c"}), "X-Note cannot have a line");
    assert_contains(SET("application/xml", {"name", "a\x01"}), "that XML cannot carry");
    assert_contains(SET("application/xml", {"name", "a\r\n"}, {"key", "\n"}),
                    "<it key=\"&#10;\"><name>a&#13;\n</name>");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(types_a_body_by_its_shape),
        IN_SCRATCH(keeps_a_value_within_its_segment),
        IN_SCRATCH(writes_null_for_what_an_absent_structure_requires),
        IN_SCRATCH(writes_lists_and_structures_in_a_query),
        IN_SCRATCH(writes_lists_maps_and_reals_in_each_encoding),
        IN_SCRATCH(refuses_text_that_would_not_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
