"""Makes a change under a fault, and judges it by the cloud's own inventory."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from urllib.parse import urlsplit

from faults.errand import USER, Errand, is_verdict
from faults.injections import FAULTS, Injection, Step
from faults.rig import CHANGES, Layout
from support.occi import kind_of
from support.waiting import PATIENCE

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


def location_in(reply):
    return urlsplit(reply.headers["Location"]).path if reply and reply.status == 201 else None


def check_broken_promise(rig, reply):
    """What was acknowledged and then failed shows the cause. If it is new, it goes when told to."""
    client, new = rig.witness.client(USER), location_in(reply)
    assert client.get(new or rig.paths["machine"])["state.message"]
    if new:
        assert new in client.list(kind_of(new)), f"{new} is not listed"
        client.delete(new)
        rig.operations.settle()


def check_listing(rig, inventory, new):
    listed, machines = rig.witness.client(USER).list("compute"), rig.machines(inventory)
    if rig.layout is Layout.HASTY:  # they go by their aliases
        demand(len(listed), len(machines), "the number of machines listed")
    else:
        demand(sorted(listed), machines, "the machines listed")
    assert not new or new in rig.witness.client(USER).list(kind_of(new)), f"{new} is not listed"


def judge(rig, name, reply, censuses):
    """Whether the change was made."""
    [operation] = rig.operations.list("limit=1")
    is_made, is_early = operation["status"] == "done", operation["acknowledged"]
    if is_verdict(reply):
        demand(is_made or is_early, reply.status < 400, f"after {reply.status}, being done")
    if not is_made:
        demand(operation["status"], "failed" if is_early else "undone", "the operation's status")
    if is_early and not is_made:
        check_broken_promise(rig, reply)
    inventory = rig.dialect.inventory(rig.adapter)
    if is_made:
        check_goal(rig, name, inventory, censuses)
    else:
        demand(differences(inventory, rig.inventory), {}, "what the failure changed")
    check_listing(rig, inventory, is_made and location_in(reply))
    rig.inventory = inventory
    return is_made


def carry_out(rig, injection):
    """The client's reply, once all is settled."""
    rig.fault = injection
    with ThreadPoolExecutor() as pool:
        answered = pool.submit(injection.errand.run)
        try:
            if injection.step:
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
    newest = [rig.operations.show(each["id"]) for each in rig.operations.list("limit=2")]
    calls = ", ".join(action for action, *_ in injection.steps)
    return f"changing calls: {calls}\nnewest operations: {json.dumps(newest)}"


def attempt(rig, name, censuses, case=None):
    """Whether the change was made, and its steps."""
    errand = Errand(rig.gateway.url, CHANGES[name].request(rig.paths))
    kind = FAULTS[rig.layout][case.fault] if case else Injection
    injection = kind(rig, errand, case and case.step)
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
    names = list(censuses)
    while "delete" not in by_change and names[-1] not in by_change:
        names.pop()
    for name in [*names, "delete"]:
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
