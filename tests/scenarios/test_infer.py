"""dragoman infer, judged by Apache Jena and by what it says of bad files."""

import re

import pytest

from oracle.jena import Jena, facts, literal, write_case
from oracle.random_rules import random_case
from support.gateway import run

CASES = 300
RULES = """\
# Memory, both ways.
@prefix : <urn:x#>.

[memory: (?r :gib ?gib), product(?gib, 1024, ?mib)
    <-> (?r :mib ?mib)]
// A rule without brackets.
(?r :note ?text) -> (?r :title ?text) .
"""
DATA = '''\
@prefix : <urn:x#> .

:a :gib 0.5 ; :note """Žluť 東京
+ a&b "x" \\\\""" .
:b :mib 512 .
'''
DEDUCTIONS = [
    f"<urn:x#a> <urn:x#mib> {literal(512)} .",
    '<urn:x#a> <urn:x#title> "Žluť 東京\\n+ a&b \\"x\\" \\\\" .',
    f"<urn:x#b> <urn:x#gib> {literal(0.5)} .",
]


@pytest.fixture
def infer(dragoman, tmp_path):
    def with_files(rules=RULES, data=DATA, arguments=("my.rules", "my.ttl")):
        for name, text in [("my.rules", rules), ("my.ttl", data)]:
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return run([dragoman, "infer", *arguments], tmp_path)

    return with_files


def test_random_rules_give_what_jena_gives(dragoman, tmp_path):
    cases = [write_case(tmp_path / f"seed{seed}", *random_case(seed)) for seed in range(CASES)]
    verdicts = Jena(tmp_path).infer(cases)
    for case, (expected, _) in zip(cases, verdicts, strict=True):
        result = run([dragoman, "infer", f"{case}.rules", f"{case}.nt"], tmp_path)
        assert (result.returncode, result.stderr) == (0, "")
        assert facts(result.stdout) == expected, case
    assert sum(recursive > 0 for _, recursive in verdicts) > CASES / 3
    assert sum(expected.total() for expected, _ in verdicts) > CASES * 20


@pytest.mark.parametrize(
    "save",
    [
        pytest.param(lambda text: text, id="plain"),
        pytest.param(lambda text: text.replace("\n", "\r\n"), id="CRLF"),
        pytest.param(lambda text: "\ufeff" + text, id="BOM"),
        pytest.param(lambda text: f"\n \n{text}\n\n", id="blank lines"),
        pytest.param(str.rstrip, id="no final newline"),
    ],
)
def test_only_deductions_are_printed_however_the_files_were_saved(infer, save):
    result = infer(save(RULES), save(DATA))
    assert (result.returncode, sorted(result.stdout.splitlines())) == (0, DEDUCTIONS)


def test_repeat_adds_a_time(infer):
    result = infer(arguments=["my.rules", "--repeat", "500", "my.ttl"])
    assert sorted(result.stdout.splitlines()) == DEDUCTIONS
    assert float(re.fullmatch(r"(\S+) microseconds of CPU per run\n", result.stderr)[1]) > 0


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("[bad: (?r :a ?x) -> (?r :b ?y)]", "uses ?y, which the body does not bind"),
        ("[bad: (?r ec2:a ?x) -> (?r :b ?x)]", "prefix of ec2:a is not declared"),
        ("[bad: (?r :a ?x) -> remove(0)]", "guard the conclusion with noValue"),
        ("[bad: (?r :a ?x) <- (?r :b ?x)]", "backward rules are not supported"),
        ("[bad: (?r :a ?x), noValue(?r :b) -> (?r :b 1)]", "recursion through noValue"),
        ("[bad: (?r :a ?x), ceiling(?x ?y) <-> (?r :b ?y)]", "ceiling cannot be inverted"),
        ("[bad: (?r :a ?x) -> (?r :b ?x)\n", "expected a clause or ']'"),
        ("[bad: (?r :mib ?x), strConcat(?x ?x ?y) -> (?r :mib ?y)]", "64 MiB of new text"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_bad_rule_is_named_with_its_line_and_cause(infer, rule, cause, newline):
    result = infer((RULES + rule).replace("\n", newline))
    assert (result.returncode, result.stdout) == (1, "")
    assert re.fullmatch(r"dragoman: my\.rules:8: .* \(rule bad\)\n", result.stderr)
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("given", "status", "message"),
    [
        ({"data": DATA + ":c :mib ; ."}, 1, "my.ttl:6: syntax error"),
        ({"rules": RULES.encode("utf-16")}, 1, "my.rules: is not UTF-8"),
        ({"arguments": ["my.rules", "lost.ttl"]}, 1, "lost.ttl: cannot be read"),
        ({"arguments": ["my.rules"]}, 2, "name a rule file and a data file"),
        ({"arguments": ["my.rules", "my.ttl", "--repeat", "2x"]}, 2, "--repeat takes a number"),
        ({"arguments": ["my.rules", "my.ttl", "--repeat"]}, 2, "--repeat needs a value"),
        ({"arguments": ["my.rules", "my.ttl", "--fast"]}, 2, "no option --fast"),
    ],
)
def test_other_bad_input_is_refused(infer, given, status, message):
    result = infer(**given)
    assert (result.returncode, result.stdout) == (status, "")
    assert message in result.stderr
