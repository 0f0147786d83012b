"""Apache Jena, from Debian's package, as the judge of what rules mean."""

import re
import subprocess
from collections import Counter
from pathlib import Path

JARS = [
    "jena-core",
    "jena-base",
    "jena-iri",
    "guava",
    "commons-codec",
    "commons-lang3",
    "slf4j-api",
    "slf4j-nop",
]
XSD = "http://www.w3.org/2001/XMLSchema#"
NUMBERS = {"int": int, "long": int, "integer": int, "float": float, "double": float}


class Jena:
    """A case is a path without its ending, beside which are CASE.rules and CASE.nt."""

    def __init__(self, folder):
        # Debian's jar does not start without this file, which it never reads from.
        messages = folder / "xerces/impl/xpath/regex/message.properties"
        messages.parent.mkdir(parents=True)
        messages.touch()
        self.class_path = ":".join([str(folder), *(f"/usr/share/java/{jar}.jar" for jar in JARS)])

    def run(self, *arguments):
        program = Path(__file__).with_name("Oracle.java")
        command = ["java", "-cp", self.class_path, program, *arguments]
        return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout

    def infer(self, cases):
        """For each case: its deductions, and how many of them came by recursion."""
        counts = self.run("infer", *cases).split()
        return [
            (facts(case.with_suffix(".out").read_text()), int(count))
            for case, count in zip(cases, counts, strict=True)
        ]

    def microseconds(self, case, runs):
        return float(self.run("time", case, str(runs)))


def write_case(case, rules, triples):
    case.with_suffix(".rules").write_text(rules)
    case.with_suffix(".nt").write_text("".join(" ".join(each) + " .\n" for each in triples))
    return case


def literal(value):
    """A Python value in N-Triples."""
    if isinstance(value, str):
        return f'"{value}"'
    kind = {bool: "boolean", int: "integer", float: "double"}[type(value)]
    return f'"{str(value).lower()}"^^<{XSD}{kind}>'


def canonical(term):
    typed = re.fullmatch(rf'"(.*)"\^\^<{XSD}(\w+)>', term)
    if typed and typed[2] in NUMBERS:
        return literal(NUMBERS[typed[2]](typed[1]) + 0)  # -0.0 + 0 is 0.0
    return literal(typed[1]) if typed and typed[2] == "string" else term


def facts(ntriples):
    """Triples in a form that two engines can share: a number has one spelling, and a blank node,
    which must not be an object, is known by what is said of it."""
    triples = {tuple(map(canonical, line[:-2].split(" ", 2))) for line in ntriples.splitlines()}
    described = {}
    for subject, *rest in sorted(triples):
        if subject.startswith("_:"):
            described.setdefault(subject, []).append(" ".join(rest))
    return Counter(
        " ".join(["; ".join(described.get(subject, [subject])), *rest])
        for subject, *rest in triples
    )
