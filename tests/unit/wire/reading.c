#include "fixture.h"

#define VOLUME "[ a e:Volume ; dg:at 'volumeSet/item' ; dg:key 'volumeId' ; "

TEST(refuses_bad_templates)
{
    static const dg_pair CASES[] = {
        {VOLUME "\n\ne:p 'attachmentSet/item/devise' ;\n]",
         "t.ttl:4: in \"attachmentSet/item/devise\", item has no \"devise\"; did you mean device?"},
        {VOLUME "e:p 'tagSet' ]", "tagSet is a structure, not a value; it has item"},
        {VOLUME "e:p 'size/' ]", "size has no \"\""},
        {VOLUME "e:p 'tagSet/item[name=x]/value' ]", "item has no \"name\""},
        {VOLUME "e:p 'tagSet[item=x]/item/value' ]", "item is a structure"},
        {VOLUME "e:p 'tagSet/item[key]/value' ]", "is not a path like"},
        {VOLUME "e:p 'tagSet/item[key=x/value' ]", "is not a path like"},
        {VOLUME "e:p 'tagSet/item[key=x]value' ]", "is not a path like"},
        {VOLUME "e:p 3 ]", "<urn:e#p> takes a path, dg:parent or"},
        {VOLUME "e:p dg:parent ]", "dg:parent needs an enclosing record"},
        {VOLUME "e:p [ dg:refers e:C ] ]", "dg:at is missing"},
        {VOLUME "e:p [ dg:refers 'C' ; dg:at 'size' ] ]", "refers> takes just one class"},
        {VOLUME "e:p [ dg:refers e:C ; dg:at 'size' ; e:q 'size' ] ]", "has only dg:refers and"},
        {VOLUME "dg:key 'size' ]", "key> takes just one string"},
        {VOLUME "dg:each 'tagSet/item' ]", "dg:each takes a record"},
        {"[ e:p 'nextToken' ]", "t.ttl:2: dg:at is missing"},
        {"[ a e:C ; dg:at '.' ]", "both a class and a dg:key, or neither"},
        {"[ dg:key 'nextToken' ; dg:at '.' ]", "both a class and a dg:key, or neither"},
        {"[ a e:C ; dg:at '.' ; dg:key ' ' ]", "dg:key names no path"},
        {"[ a e:C ; dg:at '.' ; dg:key 'volumeSet' ]", "volumeSet is a structure"},
        {"[ a e:C ; dg:at '.' ; dg:key '^' ]", "^ needs an enclosing record"},
        {"[ dg:at '.' ; dg:each [ a e:C ; dg:at '.' ; dg:key '^' ] ]", "that has a key"},
        {"e:loop . e:loop dg:at '.' ; dg:each e:loop", "nested more than 16 deep"},
    };
    const dg_service *ec2 = installed_service("ec2");
    for (size_t i = 0; i < DG_COUNT(CASES); i++) {
        assert_null(compile(ec2, "DescribeVolumes", CASES[i].name));
        assert_contains(error.message, CASES[i].value);
    }
}

TEST(captures_one_value)
{
    dg_reading *reading = compile(installed_service("ec2"), "DescribeVolumes", VOLUME "]");
    dg_place place = {"t.ttl", 9};
    assert_false(dg_reading_capture(reading, "volumeSet", place, &error));
    assert_contains(error.message, "t.ttl:9: in \"volumeSet\", volumeSet is a structure");
    assert_true(dg_reading_capture(reading, "nextToken", place, &error));
    assert_false(dg_reading_capture(reading, "volumeSet/item/size", place, &error));
    assert_contains(error.message, "beside \"nextToken\"");
}

TEST(outlines_parents_first)
{
    const dg_record_outlines *outlines = dg_reading_outlines(
        compile(installed_service("ec2"), "DescribeVolumes",
                VOLUME "dg:each [ dg:at 'tagSet/item' ; e:of dg:parent ; e:p 'key', 'value' ] ]"));
    assert_int_equal(outlines->count, 2);
    const dg_record_outline *volume = &outlines->items[0], *tag = &outlines->items[1];
    assert_int_equal(volume->class, named("Volume"));
    assert_int_equal(volume->parent_class, DG_NONE);
    assert_int_equal(tag->class, DG_NONE);
    assert_int_equal(tag->parent_class, named("Volume"));
    assert_int_equal(tag->to_parent.count, 1);
    assert_int_equal(tag->to_parent.items[0], named("of"));
    assert_int_equal(tag->properties.count, 2);
    assert_true(dg_terms_have(&tag->properties, named("p")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(refuses_bad_templates),
        IN_SCRATCH(captures_one_value),
        IN_SCRATCH(outlines_parents_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
