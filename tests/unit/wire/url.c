#include "wire/url.h"

#include "../scratch.h"

TEST(takes_a_parameter_from_a_link)
{
    assert_string_equal(dg_link_parameter(arena, "/a?no_marker=1&marker=b%2Fc&d=e", "marker"),
                        "b/c");
    assert_string_equal(dg_link_parameter(arena, "/a?marker=b#c", "marker"), "b");
    assert_null(dg_link_parameter(arena, "/a?marker=&b=c", "marker"));
    assert_null(dg_link_parameter(arena, "/a?marker=a%00b", "marker"));
    assert_null(dg_link_parameter(arena, "/marker=a", "marker"));
}

TEST(takes_the_last_segment)
{
    assert_string_equal(dg_link_last_segment(arena, "/a/b+c%20d/?e/f"), "b+c d");
    assert_string_equal(dg_link_last_segment(arena, "7"), "7");
    assert_null(dg_link_last_segment(arena, "/"));
}

TEST(finds_the_next_page_among_links)
{
    assert_string_equal(dg_link_next(arena, "</a>; rel=prev, </b,c> ; x ; rel = next"), "/b,c");
    assert_string_equal(dg_link_next(arena, "</a>; t=\"\\\" </x>; rel=next\", </b>; rel=\"next\""),
                        "/b");
    static const char *const NONE[] = {"", "<", "</a>", "</a>; rel=nexts", "</a>; rel=\"\\"};
    for (size_t i = 0; i < DG_COUNT(NONE); i++)
        assert_null(dg_link_next(arena, NONE[i]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(takes_a_parameter_from_a_link),
        IN_SCRATCH(takes_the_last_segment),
        IN_SCRATCH(finds_the_next_page_among_links),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
