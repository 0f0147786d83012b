"""Makes a change under a fault, and judges it by the cloud's own inventory."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from urllib.parse import urlsplit

from faults.errand import USER, Errand, is_verdict
from faults.injections import FAULTS, Injection, Step
from faults.rig import CHANGES
from support.waiting import PATIENCE, eventually

LINKS = {"volumes": ("storage", "storagelink"), "networks": ("network", "networkinterface")}


@dataclass(frozen=True)
class Case:
    step: Step
    fault: str

    def __str__(self):
        return f"{self.step}/{self.fault}"


class Breach(AssertionError):
    """A promise is broken, and the rig is in no state to go on."""

    def __init__(self, case, story):
        super().__init__(story)
        self.case = case  # None for a change without a fault


def demand(actual, expected, what):
    assert actual == expected, f"{what}: {actual}, not {expected}"


def differences(inventory, expected):
    names = inventory.keys() | expected.keys()
    pairs = {name: (expected.get(name), inventory.get(name)) for name in names}
    return {name: f"{old} -> {new}" for name, (old, new) in pairs.items() if old != new}


def check_facts(rig, machine, facts, expected):
    shown = rig.witness.client(USER).get(machine)
    for fact, (kind, link_kind) in LINKS.items():
        targets = [path for path in shown.links(link_kind).values() if path in rig.paths.values()]
        facts[fact] = rig.names_of(kind, facts[fact])
        demand(sorted(targets), sorted(rig.paths[n] for n in expected[fact]), "the links shown")
    demand({fact: facts[fact] for fact in expected}, expected, "the machine's facts")


def check_goal(rig, name, inventory, censuses):
    """Notes the census of a change that has none yet."""
    if CHANGES[name].facts is None:
        rig.facts = None
        demand(differences(inventory, rig.bare), {}, "what is left")
        return
    machines = rig.machines(inventory)
    demand(len(machines), 1, "the number of machines")
    [rig.paths["machine"]] = machines
    rig.facts = (rig.facts or {}) | CHANGES[name].facts
    facts = rig.adapter.compute(rig.paths["machine"])
    census = dict(rig.dialect.census(inventory), links=sum(len(facts[each]) for each in LINKS))
    check_facts(rig, rig.paths["machine"], facts, rig.facts)
    demand(census, censuses.setdefault(name, census), "the census")


def judge(rig, name, reply, censuses):
    """Whether the change was made."""
    inventory, client = rig.adapter.inventory(), rig.witness.client(USER)
    [operation] = rig.operations.list("limit=1")
    is_made = operation["status"] == "done"
    if is_verdict(reply):
        demand(is_made, reply.status < 400, f"after the answer {reply.status}, being done")
    if is_made:
        check_goal(rig, name, inventory, censuses)
    else:
        demand(differences(inventory, rig.inventory), {}, "what the failure changed")
        demand(operation["status"], "undone", "the operation's status")
    demand(sorted(client.list("compute")), rig.machines(inventory), "the machines listed")
    if reply and reply.status == 201:
        client.get(urlsplit(reply.headers["Location"]).path)
    rig.inventory = inventory
    return is_made


def carry_out(rig, injection):
    """The client's reply, once all is settled."""
    rig.fault = injection
    with ThreadPoolExecutor() as pool:
        answered = pool.submit(injection.errand.run)
        try:
            if injection.step:
                eventually(lambda: injection.struck.is_set() or answered.done())
                assert injection.struck.wait(PATIENCE), "the fault found nothing to strike"
                injection.follow_up(answered)
            reply = answered.result()
        finally:
            injection.errand.hang_up()
    injection.await_outcome()
    injection.slow_down()
    rig.operations.settle()
    rig.fault = None
    return reply


def evidence(rig, injection):
    operation = rig.operations.show(rig.operations.list("limit=1")[0]["id"])
    calls = ", ".join(action for action, *_ in injection.steps)
    return f"changing calls: {calls}\noperation: {json.dumps(operation)}"


def attempt(rig, name, censuses, case=None):
    """Whether the change was made, and its steps."""
    errand = Errand(rig.gateway.url, CHANGES[name].request(rig.paths))
    injection = FAULTS[case.fault](rig, errand, case.step) if case else Injection(rig, errand)
    try:
        reply = carry_out(rig, injection)
        is_made = judge(rig, name, reply, censuses)
        assert is_made or case, f"it failed without a fault: {reply and reply.text}"
    except Exception as cause:
        raise Breach(case, f"{case or name}: {cause!r}\n{evidence(rig, injection)}") from cause
    return is_made, [Step(name, *step) for step in injection.steps]


def survey(rig, changes=CHANGES):
    """A clean run. Returns its steps, and the census after each change."""
    censuses = {}
    return [step for name in changes for step in attempt(rig, name, censuses)[1]], censuses


def live(rig, cases, censuses, report=lambda case, is_made: None):
    """One machine's life, under at most one case for each change. What fails is asked for again."""
    by_change = {case.step.change: case for case in cases}
    for name in [*censuses, "delete"]:
        is_made = False
        if case := by_change.get(name):
            is_made, _ = attempt(rig, name, censuses, case)
            report(case, is_made)
        if not is_made:
            attempt(rig, name, censuses)


def lives_for(cases):
    """Packs cases into the fewest lives."""
    lives = []
    for case in cases:
        roomy = (life for life in lives if all(c.step.change != case.step.change for c in life))
        if life := next(roomy, None):
            life.append(case)
        else:
            lives.append([case])
    return lives
