"""Seeded random rules and data, in the language that Dragoman and Jena share.

Every predicate holds one sort of value. That lets the rules feed each other and still end, and
keeps them from what Jena leaves to chance: negation of deduced facts, and the spelling of reals.
"""

import random

from oracle.jena import literal

NAMESPACE = "urn:test#"
NODES = [f"n{i}" for i in range(7)]
CLASSES = ["A", "B", "C"]
VALUES = {
    "node": NODES,
    "class": CLASSES,
    "integer": range(-3, 7),
    "real": [0.25, 0.5, 1.0, 2.0, 3.5],
    "string": ["", "a", "b", "ab", "ba", "a1"],
}
# Rules conclude and read these, only read the GIVEN ones, and only conclude t:out.
DEDUCED = {
    "node": ["p", "q", "r"],
    "class": ["is"],
    "integer": ["i", "j"],
    "string": ["s"],
}
GIVEN = {"node": ["link"], "integer": ["size"], "real": ["weight"]}
COMPARISONS = ["equal", "notEqual", "lessThan", "greaterThan", "le", "ge"]
TYPE_TESTS = ["isLiteral", "notLiteral", "isBNode", "notBNode", "bound"]
DATATYPES = ["xsd:integer", "xsd:string", "xsd:long", "rdfs:Literal"]


def predicates(sort):
    return DEDUCED.get(sort, []) + GIVEN.get(sort, [])


def iri(name):
    return f"<{NAMESPACE}{name}>"


def spell(sort, value):
    """A constant in a rule. Jena would take a bare 0.5 for an xsd:float."""
    if sort in ("node", "class"):
        return f"t:{value}"
    return {"string": f"'{value}'", "real": f"'{value}'^^xsd:double"}.get(sort, str(value))


class Rule:
    def __init__(self, chance, negates):
        self.chance = chance
        self.variables = {sort: [] for sort in [*VALUES, "other"]}
        self.body = []
        self.head = []
        self.pattern(self.fresh("node"))
        for _ in range(chance.choice([0, 1, 1, 2])):
            self.pattern(self.operand("node") if chance.random() < 0.85 else None)
        calls = [self.compare, self.test_type, self.calculate, self.calculate_real]
        calls += [self.concatenate, self.match, self.invent, *[self.negate] * negates]
        for _ in range(chance.choice([0, 1, 1, 2])):
            chance.choice(calls)()
        for _ in range(chance.choice([1, 1, 2])):
            self.conclude()

    def fresh(self, sort):
        name = f"?v{sum(map(len, self.variables.values()))}"
        self.variables[sort].append(name)
        return name

    def operand(self, sort, fresh=0):
        if self.chance.random() < fresh:
            return self.fresh(sort)
        if self.variables[sort] and self.chance.random() < 0.9:
            return self.chance.choice(self.variables[sort])
        return spell(sort, self.chance.choice(VALUES[sort]))

    def anything(self):
        return self.operand(self.chance.choice(list(VALUES)))

    def call(self, name, *arguments):
        self.body.append(f"{name}({', '.join(arguments)})")

    def pattern(self, subject):
        sort = self.chance.choice(["node", "node", "integer", *VALUES])
        predicate = self.chance.choice(predicates(sort))
        value = self.operand(sort, fresh=0.75)
        # A new subject is made last, so that it is not the object too. Jena's RETE engine misses
        # the matches of (?x p ?x) if ?x is new there and the pattern is not the first.
        self.body.append(f"({subject or self.fresh('node')} t:{predicate} {value})")

    def compare(self):
        sorts = self.chance.choice([["integer", "real"], ["integer"], list(VALUES)])
        operands = [self.operand(self.chance.choice(sorts)) for _ in range(2)]
        self.call(self.chance.choice(COMPARISONS), *operands)

    def test_type(self):
        if self.chance.random() < 0.5:
            self.call(self.chance.choice(TYPE_TESTS), self.anything())
        else:
            name = self.chance.choice(["isDType", "notDType"])
            self.call(name, self.anything(), self.chance.choice(DATATYPES))

    def calculate(self):
        name = self.chance.choice(["sum", "difference", "product", "quotient", "min", "max", ""])
        first = self.operand("integer")
        second = self.chance.choice(["2", "-3"]) if name == "quotient" else self.operand("integer")
        result = self.fresh("integer")
        if name:
            self.call(name, first, second, result)
        else:
            self.call("addOne", *self.chance.sample([first, result], 2))
        self.call("ge", result, "-9")
        self.call("le", result, "9")

    def calculate_real(self):
        name = self.chance.choice(["sum", "difference", "product", "quotient", "min", "max"])
        self.call(name, self.operand("integer"), self.operand("real"), self.report())

    def concatenate(self):
        parts = [self.operand(self.chance.choice(["string", "integer"])) for _ in range(2)]
        if self.chance.random() < 0.3:
            self.call("uriConcat", self.operand("node"), *parts, self.report())
        else:
            result = self.fresh("string")
            self.call("strConcat", *parts, result)
            self.call("regex", result, "'.{0,3}'")

    def match(self):
        pattern = self.chance.choice(["(a|ab)(.)?", r"(\\D*)(\\d*)", "(.*?)(b+)", "(.)(.*)"])
        text = self.operand("string")
        self.call("regex", text, f"'{pattern}'", self.fresh("string"), self.fresh("string"))

    def invent(self):
        key, node = self.operand("node"), self.fresh("other")
        self.call("makeSkolem", node, key)
        self.head.append(f"({node} t:out {self.anything()})")

    def negate(self):
        sort = self.chance.choice(list(GIVEN))
        value = [self.operand(sort)] * self.chance.randrange(2)
        self.call("noValue", self.operand("node"), f"t:{GIVEN[sort][0]}", *value)

    def report(self):
        result = self.fresh("other")
        self.head.append(f"({self.operand('node')} t:out {result})")
        return result

    def conclude(self):
        sort = self.chance.choice(["class", *(s for s in DEDUCED for _ in self.variables[s])])
        predicate = self.chance.choice(DEDUCED[sort])
        self.head.append(f"({self.operand('node')} t:{predicate} {self.operand(sort)})")

    def __str__(self):
        separator = self.chance.choice([", ", " ", "\n    "])
        sides = f"{separator.join(self.body)} -> {separator.join(self.head)}"
        return self.chance.choice([f"[rule: {sides}]", f"[{sides}]", f"{sides} ."])


def classic(chance, negates):
    """A rule of a shape that chance seldom finds."""
    a, b = (f"t:{chance.choice(DEDUCED['node'])}" for _ in range(2))
    shapes = [
        f"[(?x {a} ?y) (?y {b} ?z) -> (?x {a} ?z)]",
        f"[(?x {a} ?y) (?x t:i ?n) addOne(?n ?m) lessThan(?m 9) -> (?y t:i ?m)]",
        f"[lessThan(?n ?m) (?x t:j ?n) (?y t:size ?m) -> (?x {a} ?y)]",
        f"[-> (t:n0 {a} t:n1) (t:n1 t:j 2)]",
    ]
    if not negates:
        shapes += [
            f"[-> ({a} t:under {b})] [(?x ?p ?y) (?p t:under ?q) -> (?x ?q ?y)]",
            f"[(?x ?p ?x) (?x {a} ?y) -> (?y ?p ?y)]",
        ]
    return chance.choice(shapes)


def random_case(seed):
    """The text of a rule file, and triples in N-Triples terms."""
    chance = random.Random(seed)
    negates = chance.random() < 0.5
    rules = [str(Rule(chance, negates)) for _ in range(chance.randint(3, 9))]
    rules += [classic(chance, negates) for _ in range(chance.randint(0, 3))]
    chance.shuffle(rules)
    triples = [
        (iri(chance.choice(NODES)), iri(predicate), term(chance.choice(values)))
        for sort, values in VALUES.items()
        for term in [iri if sort in ("node", "class") else literal]
        for predicate in predicates(sort)
        for _ in range(chance.choice([0, 3, 5, 12]))
    ]
    return "\n".join([f"@prefix t: <{NAMESPACE}>.", *rules, ""]), triples
