#include "fixture.h"

#include "wire/spell.h"
#include "wire/url.h"

/* The request on one line, or the error. The inputs end with a NULL name. */
static const char *spelled(const char *operation, const dg_pair *given)
{
    dg_pairs inputs = {0};
    for (; given->name; given++)
        DG_PUSH(arena, inputs, *given);
    dg_plugin_rest request;
    if (!dg_spell(arena, dg_service_find(rest_service(), operation), &inputs, &request,
                       &error))
        return error.message;
    return dg_format(arena, "%s %s %s %s", request.service, request.method, request.target,
                     request.body ? request.body : "-");
}

#define SPELLED(operation, ...) spelled(operation, (dg_pair[]){__VA_ARGS__, {0}})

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

TEST(takes_a_parameter_from_a_link)
{
    assert_string_equal(dg_link_parameter(arena, "/a?no_marker=1&marker=b%2Fc&d=e", "marker"),
                        "b/c");
    assert_string_equal(dg_link_parameter(arena, "/a?marker=b#c", "marker"), "b");
    assert_null(dg_link_parameter(arena, "/a?marker=&b=c", "marker"));
    assert_null(dg_link_parameter(arena, "/marker=a", "marker"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(types_a_body_by_its_shape),
        IN_SCRATCH(keeps_a_value_within_its_segment),
        IN_SCRATCH(writes_null_for_what_an_absent_structure_requires),
        IN_SCRATCH(writes_lists_and_structures_in_a_query),
        IN_SCRATCH(takes_a_parameter_from_a_link),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
