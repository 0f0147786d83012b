#include "fixture.h"

static const dg_signature *ec2(const char *operation)
{
    return dg_service_find(installed_service("ec2"), operation);
}

TEST(finds_operations)
{
    assert_string_equal(ec2("CreateVpc")->output.name, "CreateVpcResponse");
    assert_null(ec2("createVpc"));
}

TEST(checks_input_names)
{
    static const dg_pair REFUSED[] = {
        {"Filters.1.Name", "DescribeVpcs has no \"Filters\"; did you mean Filter?"},
        {"Colour", "a.ttl:7: in \"Colour\", DescribeVpcs has no \"Colour\"; it has VpcId, Filter, "
                   "MaxResults, NextToken"},
        {"Filter.Name", "Filter is a list; write Filter.1 or Filter.*"},
        {"VpcId", "VpcId is a list"},
        {"VpcId.0", "VpcId is a list"},
        {"VpcId.1x", "VpcId is a list"},
        {"Filter.1", "Filter is a structure, not a value; it has Name, Value"},
        {"MaxResults.1", "MaxResults has no \"1\"; it has no members"},
        {"Filter.1.", "Filter has no \"\""},
    };
    const dg_signature *operation = ec2("DescribeVpcs");
    dg_place place = {"a.ttl", 7};
    assert_true(dg_input_check(operation, "MaxResults", place, &error));
    assert_true(dg_input_check(operation, "Filter.12.Value.*", place, &error));
    for (size_t i = 0; i < DG_COUNT(REFUSED); i++) {
        assert_false(dg_input_check(operation, REFUSED[i].name, place, &error));
        assert_contains(error.message, REFUSED[i].value);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {IN_SCRATCH(finds_operations),
                                       IN_SCRATCH(checks_input_names)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
