#include "examples.h"

static void refused(const char *rules, const char *message)
{
    if (compile(rules))
        fail_msg("%s is accepted", rules);
    assert_contains(error.message, message);
}

TEST(jenas_forms_are_read)
{
    assert_output("# note\n// note\n@prefix y: <urn:x#> \n-> (y:a y:in 1) .\n"
                  "name: (?a :in ?b)->(?a,<urn:x#out>,?b),(?a :out urn:x#c). # note\n"
                  "[(?a :in '01'^^<" DG_XSD "int>) -> (?a :out -1.5e1) (?a :out '# //')]",
                  "'# //' -15r 1 :c");
}

TEST(mistakes_are_named)
{
    refused("\n[r:\n(?a :p) -> (?a :q 1)]", "a.rules:3: a pattern has a subject, a predicate and "
                                            "an object, but this has 2 terms (rule r)");
    refused("\n(?a :p ?b -> (?a :q 1) .",
            "a.rules:2: expected ')', but found '->' (rule a.rules:2)");
    refused("[(?a :p running) -> (?a :q 1)]", "but found 'running'");
    refused("[(?a :p 'x) -> (?a :q 1)]\n", "lacks its closing quote");
    refused("[(?a :p '\\d') -> (?a :q 1)]", "write a backslash as \\\\");
    refused("[(?a <urn:p 1) -> (?a :q 1)]", "<urn:p lacks its closing >");
    refused("[(?a :p 10.0.0.1) -> (?a :q 1)]", "10.0.0.1 is not a number");
    refused("[(?a :p 1) -> ]", "expected a conclusion");
    refused("[less(1, 2) -> (:a :q 1)]", "no built-in called less");
    refused("[sum(1, 2) -> (:a :q 1)]", "sum takes 3 arguments, not 2");
    refused("[noValue(:a) -> (:a :q 1)]", "noValue takes at least 2 arguments, not 1");
    refused("[none() -> (:a :q 1)]", "expected a clause");
    refused("[regex('a', '(') -> (:a :q 1)]",
            "the regex '(' is wrong: missing closing parenthesis");
    refused("[regex('a', 'a', ?g) -> (:a :q 1)]", "fewer groups than results");
    refused("@prefix y <urn:y>.", "expected a prefix and its colon");
}

TEST(what_is_left_out_of_jena_names_its_alternative)
{
    refused("[(?a :p ?b) -> drop(0)]", "drop is not supported: facts are never taken back");
    refused("[makeTemp(?a) -> (?a :q 1)]", "use makeSkolem");
    refused("[(?a :p f(?b)) -> (?a :q 1)]", "f(...) is a functor");
    refused("[(?a :p ?b) -> [(?a :q ?c) <- (?b :q ?c)]]", "nested backward rules");
    refused("@include <RDFS>.", "@include is not supported");
}

TEST(variables_must_be_bound)
{
    refused("[ge(?a, 1) -> (:a :q 1)]", "ge needs ?a");
    refused("[addOne(?a, ?b) -> (:a :q 1)]", "addOne needs ?a");
    refused("[none((?a :p ?b) ge(?b, ?c)) -> (:a :q 1)]", "ge needs ?c");
    refused("[noValue(?a :p) -> (?a :q 1)]", "the conclusion uses ?a");
    refused("[noValue(:a :p ?b) sum(1, 1, ?b) -> (:a :q 1)]",
            "sum binds ?b after a clause that tests it");
    refused("[(?a :p ?b) -> (?a :q ?b) ge(?b, 1)]", "move ge to the body");
}

TEST(aggregates_close_a_body)
{
    refused("[least(?b) (?a :p ?b) -> (?a :q 1)]", "least must come after");
    refused("[(?a :p ?b) per(?a) -> (?a :q 1)]", "per needs least");
    refused("[(?a :p ?b) count(?b) -> (?a :q 1)]", "must be a new variable");
    refused("[none((?a :p ?b) count(?n)) -> (:a :q 1)]", "count cannot be used inside none");
}

TEST(an_equivalence_must_work_both_ways)
{
    refused("[(?r :p ?a) product(?a, 0, ?b) <-> (?r :q ?b)]",
            "product cannot be inverted to find ?a");
    refused("[(?r :p ?a) sum(?a, ?a, ?b) <-> (?r :q ?b)]", "sum cannot be inverted");
    refused("[(?r :p ?a) max(?a, 1, ?b) <-> (?r :q ?b)]", "max cannot be inverted");
    refused("[(?r :p ?a) noValue(?r :s) <-> (?r :q ?a)]", "noValue cannot be inverted");
    refused("[(?r :p ?a) <-> (?r :q 1)]", "the conclusion uses ?a");
    refused("[<-> (:r :q 1)]", "each side of <-> needs a pattern");
}

TEST(recursion_cannot_pass_a_negation_or_an_aggregate)
{
    refused("[one: (?a :p ?b) none((?a :q ?b)) -> (?a :r ?b)]\n[two: (?a :r ?b) -> (?a :q ?b)]",
            "a.rules:1: recursion through none: it reads what rule two (a.rules:2) concludes");
    refused("[(?a :r 1) -> (?a :q 1)] [(?a :p ?b) noValue(?a :q) -> (?a :r ?b)]",
            "through noValue");
    refused("[(?a :p ?b) noValue(?a :q 1) -> (?a ?b 1)]", "through noValue");
    refused("[(?a :p ?b) count(?n) -> (?a :p ?n)]", "through count");
}

TEST(limits_are_stated)
{
    assert_output(dg_format(arena, "[%s -> (:a :out 1)]", repeated("noValue(:a :p 1)", 63)), "1");
    refused(dg_format(arena, "[%s -> (:a :q 1)]", repeated("(?a :p 1)", 64)),
            "more than 64 clauses");
    refused(repeated("none(", 100000), "more than 64 clauses");
    refused(repeated("[-> (:a :p 1)]", 5001), "more than 5000 rules");
    refused(dg_format(arena, "[(?a ?b ?c) %s -> (:a :q 1)]", repeated("noValue(?a :p)", 62)),
            "more than 64 variables");
}

TEST(each_file_has_its_own_prefixes_and_direction)
{
    dg_rule_list up = {0};
    dg_rule_list down = {0};
    terms = dg_terms_new(arena);
    write_file("a", "@prefix x: <urn:x#>. [(?r x:p ?v) <-> (?r x:q ?v)] [-> (x:a x:p 1)]");
    write_file("b", "[-> (x:a x:p 1)]");
    assert_true(dg_rules_read(arena, terms, "a", &up, &down, &error));
    assert_int_equal(up.count, 2);
    assert_int_equal(down.count, 1);
    assert_false(dg_rules_read(arena, terms, "b", &up, &down, &error));
    assert_contains(error.message, "b:1: the prefix of x:a is not declared");
    assert_false(dg_rules_read(arena, terms, "a", &up, NULL, &error));
    assert_contains(error.message, "write -> for <->");
}

TEST(the_texts_of_an_action_share_a_scope)
{
    dg_scope scope = {.arena = arena, .terms = dg_terms_new(arena), .prefixes = &PREFIXES};
    dg_place place = {"actions.ttl", 10};
    dg_clauses clauses = {0};
    dg_assignments inputs = {0};
    assert_true(dg_clauses_parse(&scope, "\nge(?n, 1), (?x :size ?n)", place, &clauses, &error));
    assert_false(dg_clauses_check(&scope, &clauses, (bool[2]){0}, &error));
    assert_contains(error.message, "actions.ttl:11: ge needs ?n");
    bool bound[] = {true, false};
    assert_true(dg_clauses_check(&scope, &clauses, bound, &error) && bound[1]);

    assert_true(
        dg_assignments_parse(&scope, "Id.*=?x, a:B-c = 'y=1, z',N=2", place, &inputs, &error));
    assert_int_equal(inputs.count, 3);
    assert_string_equal(inputs.items[0].name, "Id.*");
    assert_int_equal(inputs.items[0].value.variable, 1);
    assert_string_equal(dg_spelling(scope.terms, inputs.items[1].value.constant), "y=1, z");
    assert_false(dg_assignments_parse(&scope, "Id ?x", place, &inputs, &error));
    assert_contains(error.message, "expected Name=value, but found 'Id ?x'");
    assert_false(dg_clauses_parse(&scope, "count(?c)", place, &clauses, &error));
    assert_contains(error.message, "count cannot be used outside a rule");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(jenas_forms_are_read),
        IN_SCRATCH(mistakes_are_named),
        IN_SCRATCH(what_is_left_out_of_jena_names_its_alternative),
        IN_SCRATCH(variables_must_be_bound),
        IN_SCRATCH(aggregates_close_a_body),
        IN_SCRATCH(an_equivalence_must_work_both_ways),
        IN_SCRATCH(recursion_cannot_pass_a_negation_or_an_aggregate),
        IN_SCRATCH(limits_are_stated),
        IN_SCRATCH(each_file_has_its_own_prefixes_and_direction),
        IN_SCRATCH(the_texts_of_an_action_share_a_scope),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
