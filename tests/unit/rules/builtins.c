#include "examples.h"

/* What the body binds ?x to. */
static void gives(const char *body, const char *expected)
{
    assert_output(dg_format(arena, "[%s -> (:a :out ?x)]", body), expected);
}

static void decides(const char *body, bool expected)
{
    gives(dg_format(arena, "%s oneOf(?x true)", body), expected ? "true" : "");
}

TEST(numbers_and_times_compare_by_value)
{
    decides("equal(2, 2.0) le(2, 2.0) notEqual(2, '2') equal(:a, :a)", true);
    decides("lessThan(9007199254740992, 9007199254740993)", true);
    decides("lessThan('a', 'b')", false);
    decides("ge('a', 'a')", false);
    decides(
        "equal('2020-01-01T01:00:00+01:00'^^xsd:dateTime, '2020-01-01T00:00:00Z'^^xsd:dateTime)",
        true);
    decides(
        "lessThan('2020-01-01T00:00:00Z'^^xsd:dateTime, '2020-01-01T00:00:00.5Z'^^xsd:dateTime)",
        true);
}

TEST(arithmetic_keeps_integers_and_never_wraps)
{
    gives("quotient(-7, 2, ?x)", "-3");
    gives("quotient(7, 2.0, ?x)", "3.5r");
    gives("product(0.5, 1024, ?x)", "512r");
    gives("min(1, 1.0, ?x)", "1");
    gives("max(1, 1.0, ?x)", "1r");
    gives("addOne(?x, 5)", "4");
    gives("ceiling(1.01, ?x)", "2");
    gives("ceiling(-1.5, ?x)", "-1");
    gives("real(2, ?x)", "2r");
    gives("quotient(1, 0, ?x)", "");
    gives("quotient(1.0, 0, ?x)", "");
    gives("quotient(-9223372036854775808, -1, ?x)", "");
    gives("sum(9223372036854775807, 1, ?x)", "");
    gives("ceiling(1e19, ?x)", "");
    gives("sum('1', 1, ?x)", "");
    decides("sum(1, 2, 3)", true);
    decides("sum(1, 2, 4)", false);
}

TEST(text_is_joined_and_taken_apart)
{
    gives("strConcat('a\\'\\n', \"'\", 2, 0.5, true, :b, ?x)", "'a\\'\\n\\'20.5trueurn:x#b'");
    gives("uriConcat(<urn:x#>, 'b', ?x)", ":b");
    decides(dg_format(arena, "strConcat('%s', 'b', ?y) regex(?y, '(a|b)*') regex(?y, 'a{20000}b')",
                      repeated("a", 20000)),
            true);
    gives("regex('ab', '(a|ab)', ?x)", "'ab'");
    gives("regex('ž', '(x)?.', ?x)", "''");
    gives("strConcat('(.)', '.', ?p) regex('ab', ?p, ?x)", "'a'");
    gives("strConcat('(', ?p) regex('ab', ?p, ?x)", "");
    decides("regex('abc', 'b')", false);
    decides("regex('a\\n', 'a')", false);
}

TEST(a_skolem_node_depends_on_its_arguments_alone)
{
    decides("makeSkolem(?a, :r, 1) makeSkolem(?b, :r, 1) equal(?a, ?b) isBNode(?a)", true);
    decides("makeSkolem(?a, 'ab', 'c') makeSkolem(?b, 'a', 'bc') equal(?a, ?b)", false);
    decides("makeSkolem(?a, 1) makeSkolem(?b, '1') equal(?a, ?b)", false);
}

TEST(types_are_told_apart)
{
    decides("isDType(127, xsd:byte) notDType(128, xsd:byte) isDType(1, xsd:decimal)", true);
    decides("notDType(1, xsd:double) notDType(:a, rdfs:Literal) isDType('1'^^:t, :t)", true);
    decides("isLiteral(false) notLiteral(:a) notBNode(:a) unbound(?free) bound(1)", true);
    decides("bound(?free)", false);
}

TEST(ipv4_blocks_are_strict)
{
    static const char *const BAD[] = {
        "10.0.0.1/24", "10.0.0.0",    "10.0.0.0/",    "10.0.0.0/33",           "10.0.0.0/08",
        "10.0.0/24",   "010.0.0.0/8", "10.0.0.0/24 ", "100.100.100.1000000/8", "::/0"};
    gives("ipv4Block('0.0.0.0/0', ?x)", "0");
    gives("ipv4Block('10.1.2.3/32', ?x)", "32");
    gives("ipv4Host('10.0.0.0/23', 511, ?x)", "'10.0.1.255'");
    gives("ipv4Host('10.0.0.0/23', 512, ?x)", "");
    gives("ipv4Host('10.0.0.0/23', -1, ?x)", "");
    for (size_t i = 0; i < DG_COUNT(BAD); i++)
        gives(dg_format(arena, "ipv4Block('%s', ?x)", BAD[i]), "");
}

TEST(ipv4_blocks_have_sizes_and_masks)
{
    gives("ipv4Size('10.0.0.0/23', ?x)", "512");
    gives("ipv4Size('10.0.0.1/23', ?x)", "");
    gives("oneOf(?x, '10.0.1.0/24', '10.0.2.0/24', '10.0.0.0/8'), ipv4Within(?x, '10.0.0.0/23')",
          "'10.0.1.0/24'");
    gives("ipv4Mask(0, ?x)", "'0.0.0.0'");
    gives("ipv4Mask(20, ?x)", "'255.255.240.0'");
    gives("ipv4Mask(33, ?x)", "");
    gives("ipv4Mask(?x, '255.255.255.255')", "32");
    gives("ipv4Mask(?x, '255.0.255.0')", "");
}

TEST(made_ids_follow_from_their_values)
{
    gives("makeId(?a, 'a-', 1), makeId(?a, 'a-', 1), regex(?a, '(a-)[0-9a-f]{17}', ?x)", "'a-'");
    gives("oneOf(?x, 1, 2), makeId(?a, 'a-', 1), makeId(?a, 'a-', ?x)", "1");
}

TEST(base64_is_decoded_only_to_text)
{
    gives("base64('ab', ?x)", "'YWI='");
    gives("base64(?x, 'YWI=')", "'ab'");
    gives("base64(?x, 'YWI')", "");
    gives("base64(?x, ' YWI=')", "");
    gives("base64(?x, 'YQBi')", "");
    gives("base64(?x, '/w==')", "");
}

TEST(integers_and_lists_are_read_from_text)
{
    gives("integer('-42', ?x)", "-42");
    gives("oneOf(?t, '', ' 1', '1.5', '1x', '9223372036854775808') integer(?t, ?x)", "");
    decides("inList(10, '0, 10,100') inList('a', 'a')", true);
    decides("inList(1, '0,10')", false);
    decides("inList('', 'a,,b')", false);
}

/* Sends a value across an equivalence between ?a and ?b, in one direction and then in the other. */
static void maps(const char *calls, const char *a, const char *forth, const char *b,
                 const char *back)
{
    assert_output(dg_format(arena, "[-> (:r :in %s)] [(?r :in ?a) %s <-> (?r :out ?b)]", a, calls),
                  forth);
    assert_output(dg_format(arena, "[-> (:r :in %s)] [(?r :out ?a) %s <-> (?r :in ?b)]", b, calls),
                  back);
}

TEST(equivalences_invert_their_built_ins)
{
    maps("product(?a, 1024, ?b)", "0.5", "512", "512", "0.5r");
    maps("product(1024, ?a, ?b)", "2", "2048", "2048", "2r");
    maps("product(?a, 1000, ?b)", "1.001", "1001", "1001", "1.001r");
    maps("quotient(?a, 4, ?b)", "2", "0.5r", "0.5", "2");
    maps("quotient(8, ?a, ?b)", "2", "4r", "4", "2r");
    maps("difference(10, ?a, ?b)", "3", "7", "7", "3");
    maps("difference(?a, 10, ?b)", "3", "-7", "-7", "3");
    maps("product(?a, 2, ?c) sum(1, ?c, ?b)", "3", "7", "7", "3r");
    maps("ge(?a, 5) addOne(?a, ?b)", "3", "", "4", "");
    maps("strConcat('<', ?a, '>', '>', ?b)", "'x'", "'<x>>'", "'<x>>'", "'x'");
    maps("strConcat('aa', ?a, 'aa', ?b)", "''", "'aaaa'", "'aaa'", "");
    maps("base64(?a, ?b)", "'x'", "'eA=='", "'eA=='", "'x'");
    maps("uriConcat(<urn:x#>, ?a, ?b)", "'x'", ":x", ":x", "'x'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(numbers_and_times_compare_by_value),
        IN_SCRATCH(arithmetic_keeps_integers_and_never_wraps),
        IN_SCRATCH(text_is_joined_and_taken_apart),
        IN_SCRATCH(a_skolem_node_depends_on_its_arguments_alone),
        IN_SCRATCH(types_are_told_apart),
        IN_SCRATCH(ipv4_blocks_are_strict),
        IN_SCRATCH(ipv4_blocks_have_sizes_and_masks),
        IN_SCRATCH(made_ids_follow_from_their_values),
        IN_SCRATCH(base64_is_decoded_only_to_text),
        IN_SCRATCH(integers_and_lists_are_read_from_text),
        IN_SCRATCH(equivalences_invert_their_built_ins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
