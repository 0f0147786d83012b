"""Caps, quotas and budgets, and the reports of what things cost."""

import contextlib
import csv
import functools
import io
import json
import sqlite3

import pytest

from support.gateway import configuration, write_configuration
from support.occi import link, native, provider, refused
from support.operations import Operations, crash_at
from support.people import api, command, user
from support.postgres import sql
from support.spending import behind, box, rush
from support.waiting import eventually

pytest_plugins = ["support.clock"]

HOUR = 60
JANUARY = 744 * HOUR
SMALL = {"cores": 1, "memory": 1}


def made(outcomes):
    return sorted(each for each in outcomes if isinstance(each, str))


def usage(client, query=""):
    rows = api(client, "GET", f"usage{query}")["usage"]
    return [(row["month"], row["user"], row["hours"], row["cost"]) for row in rows]


def in_journal(gateway, statement, *values):
    path = gateway.folder / "state/journal.sqlite3"
    with contextlib.closing(sqlite3.connect(path)) as state, state:
        state.execute(statement, values)


def test_a_hundred_creates_at_once_keep_to_caps_and_budgets(open_gateway):
    gateway = open_gateway(
        {"lab": box(cap={"machines": 14}), "shop": box(rates={"machine": 0.17}, burst=True)},
        quotas={"users": {"bob": {"budget": {"USD": 900}}}},
    )
    alice, bob = gateway.client("alice"), gateway.client("bob")
    outcomes = rush([alice], 100, provider("lab"), **SMALL)
    assert outcomes.count(503) == 86
    assert made(outcomes) == sorted(alice.list("compute"))
    assert "/compute/shop_" in alice.create("compute", **SMALL)
    outcomes = rush([bob], 100, provider("shop"), **SMALL)
    assert outcomes.count(403) == 93  # each costs 126.48 by the end of January
    assert made(outcomes) == sorted(bob.list("compute"))


def test_two_gateways_keep_to_one_cap_and_one_budget(open_gateway, database, ec2):
    aws = ec2.provider | {"cap": {"machines": 7}, "rates": {"machine": 0.17}, "rate_limits": False}
    quotas = {"users": {"bob": {"budget": {"USD": 400}}}}
    gateways = [open_gateway({"aws": aws}, state=database, quotas=quotas) for _ in range(2)]
    bobs = rush([each.client("bob") for each in gateways], 100, **SMALL)
    assert bobs.count(403) == 97
    alices = rush([each.client("alice") for each in gateways], 100, **SMALL)
    assert alices.count(503) == 96
    assert made(bobs + alices) == sorted(gateways[0].client("admin").list("compute"))
    eventually(lambda: not sql(database, "SELECT 1 FROM records WHERE operation IS NOT NULL"))


def test_quotas_bind_starts_and_resizes_of_users_and_groups(open_gateway):
    users = user("alice", groups=["web"]) | user("bob", groups=["web"]) | user("carol")
    quotas = {
        "users": {"*": {"machines": 2}, "alice": {"cores": 2}},
        "groups": {"web": {"cores": 3}},
    }
    gateway = open_gateway({"lab": box()}, users=users, quotas=quotas)
    alice, bob, carol = map(gateway.client, users)
    first = alice.create("compute", **SMALL)
    second = alice.create("compute", **SMALL)
    with refused(403, "alice has a quota of 2 cores"):
        alice.update(first, cores=2)
    alice.act(second, "stop")
    with refused(403, "alice has a quota of 2 machines"):
        alice.create("compute", provider("lab"), **SMALL)
    alice.update(first, cores=2)
    for starter in (alice, bob):
        with refused(403, "alice has a quota of 2 cores"):
            starter.act(second, "start")
    with refused(404):
        carol.act(second, "start")
    bob.create("compute", **SMALL)
    with refused(403, "the group web has a quota of 3 cores"):
        bob.create("compute", **SMALL)
    alice.delete(first)
    alice.act(second, "start")


def test_a_size_that_is_left_to_the_provider_passes_no_quota(open_gateway):
    peer = behind(open_gateway({"box": box()}).url)
    alice = open_gateway({"lab": peer}, quotas={"users": {"*": {"cores": 1}}}).client("alice")
    alice.create("compute", cores=1)
    with refused(403, "must give occi.compute.cores"):
        alice.create("compute")


def test_under_a_budget_a_machine_of_unknown_price_may_shrink(open_gateway):
    gateway = open_gateway({"lab": box()})
    alice = gateway.client("alice")
    machine = alice.create("compute", cores=2, memory=4)
    gateway.reload(configuration(lab=box()) | {"quotas": {"users": {"*": {"budget": {"USD": 5}}}}})
    alice.update(machine, **SMALL)
    with refused(403, "is not known"):
        alice.update(machine, cores=2)


def test_a_budget_counts_what_is_spent_and_what_runs_until_the_month_ends(open_gateway, clock):
    providers = {"shop": box(rates={"machine": 1}), "unpriced": box()}
    quotas = {"users": {"alice": {"budget": {"USD": 800}}, "bob": {"budget": {"EUR": 9000}}}}
    gateway = open_gateway(providers, quotas=quotas)
    alice = gateway.client("alice")
    with refused(403, "price", "not known"):
        alice.create("compute", provider("unpriced"))
    with refused(403, "no budget in USD"):
        gateway.client("bob").create("compute", provider("shop"))
    first = alice.create("compute")
    clock.set(644 * HOUR)
    alice.delete(first)
    second = alice.create("compute")
    with refused(403, "800.00 USD", "744.00 is spent or committed", "add 100.00"):
        alice.create("compute")
    alice.act(second, "stop")
    third = alice.create("compute")
    with refused(403, "budget"):
        alice.act(second, "start")
    alice.delete(third)
    clock.set(JANUARY)
    alice.act(second, "start")


def test_usage_is_by_owner_and_month_and_outlasts_machines_and_restarts(open_gateway, clock):
    providers = {"shop": box(rates={"core": 0.5}), "unpriced": box()}
    gateway = open_gateway(providers)
    alice = gateway.client("alice")
    clock.set(JANUARY - 10 * HOUR)
    vm = alice.create("compute", provider("shop"), **SMALL)
    other = gateway.client("bob").create("compute", provider("unpriced"))
    clock.set(JANUARY + 2 * HOUR)
    gateway.client("bob").delete(other)
    alice.update(vm, cores=2)
    clock.set(JANUARY + 5 * HOUR)
    own = [("2031-01", "alice", 10, 5), ("2031-02", "alice", 5, 4)]
    assert usage(alice) == own
    alice.act(vm, "stop")
    clock.set(JANUARY + 9 * HOUR)
    alice.delete(vm)
    gateway.stop()
    gateway = open_gateway(providers, gateway.folder)
    assert usage(gateway.client("admin"), "?user=alice") == own
    assert command(gateway, "usage", "--month", "2031-02").stdout.splitlines() == [
        "MONTH    USER   GROUP  HOURS     COST  CURRENCY",
        "2031-02  alice  -       5.00     4.00  USD",
        "2031-02  bob    -       2.00  unknown  -",
    ]
    rows = command(gateway, "usage", "--csv", caller="bob").stdout.splitlines()
    assert rows[:2] == ["month,user,group,hours,cost,currency", '"2031-01","bob",,10.00,,']
    assert "2027-01" in command(gateway, "usage", "--month", "2031-13").stderr


def test_neither_a_crash_nor_a_machine_deleted_outside_leaks_allowance(open_gateway, ec2):
    providers = {"aws": ec2.provider | {"cap": {"machines": 1}}}
    gateway = open_gateway(providers, reply_within=0.1)
    gate = ec2.proxy.gate("RunInstances")
    vm = gateway.client("alice").create("compute")
    gate.await_call()
    gateway.crash()
    gate.open()
    alice = open_gateway(providers, gateway.folder).client("alice")
    with refused(503, "aws has a cap of 1 machines"):
        alice.create("compute")
    eventually(lambda: not api(alice, "GET", "operations?status=running")["operations"])
    alice.delete(vm)
    ec2.cloud.ec2.terminate_instances(InstanceIds=[native(alice.create("compute"))])
    usage(alice)
    alice.create("compute")


def test_a_share_whose_operation_was_never_journalled_is_given_back(open_gateway):
    providers = {"lab": box(cap={"machines": 1})}
    gateway = open_gateway(providers)
    gateway.stop()
    hold = json.dumps({"account": "lab", "owner": "bob", "size": [1, 100, 1024], "running": True})
    in_journal(gateway, "INSERT INTO records VALUES ('holds', 'lost', 0, 0, '', 'lost', ?)", hold)
    open_gateway(providers, gateway.folder).client("alice").create("compute")


def test_abandoning_what_cannot_be_resumed_gives_its_share_back(open_gateway, ec2):
    providers = {"aws": ec2.provider, "lab": box()}
    quotas = {"users": {"alice": {"machines": 1}}}
    first = open_gateway(providers, quotas=quotas)
    create = functools.partial(first.client("alice").create, "compute", provider("aws"))
    crash_at(first, ec2.proxy, "RunInstances", create, False)
    in_journal(first, "UPDATE operations SET document = json_remove(document, '$.work.user')")
    second = open_gateway(providers, first.folder, quotas=quotas)
    alice, operations = second.client("alice"), Operations(second.client("admin"))
    [stuck] = operations.list()
    assert "cannot be resumed" in second.log
    with refused(403, "quota of 1 machines"):
        alice.create("compute", provider("lab"))
    operations.tell(stuck["id"], "abandon")
    operations.await_status("abandoned")
    alice.create("compute", provider("lab"))


def test_leftovers_are_what_no_machine_has(open_gateway, ec2):
    upkeep = {"currency": "USD", "volume": 0.08, "snapshot": 0.05}
    gateway = open_gateway({"aws": ec2.provider | {"upkeep": upkeep}})
    alice = gateway.client("alice")
    used = alice.create("storage", size=5)
    alice.create("compute", link(used), link(alice.create("ipreservation")))
    volume = alice.create("storage", size=10, title='=HYPERLINK("x"),é')
    snapshot = alice.act(used, "snapshot").headers["Location"].removeprefix(gateway.url)
    address = gateway.client("bob").create("ipreservation", title="007")
    listed = csv.DictReader(io.StringIO(command(gateway, "leftovers", "--csv").stdout))
    rows = {row["path"]: row for row in listed if row["user"] or "snapshot" not in row["path"]}
    assert {path: (row["user"], row["cost"]) for path, row in rows.items()} == {
        volume: ("alice", "0.80"),
        snapshot: ("alice", "0.25"),
        address: ("bob", ""),
    }
    assert rows[volume]["title"] == '\'=HYPERLINK("x"),é'
    assert rows[address]["title"] == "'007"
    own = command(gateway, "leftovers", caller="bob").stdout.splitlines()[1:]
    assert [line.split() for line in own] == [[address, "bob", "-", "-", "unknown", "-", "007"]]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"quotas": {"users": {"bob": {"budget": 100}}}}, "amounts by currency"),
        ({"quotas": {"users": {"bob": {"machines": 1.5}}}}, "machines must be a whole number"),
        ({"quotas": {"groups": {"web": {"priority": 1}}}}, "unknown key 'priority'"),
        ({"providers": {"lab": box(cap={"cores": -1})}}, "cores must be a number"),
        ({"providers": {"lab": box(cap="found")}}, "cap is 'discovered', or"),
        ({"providers": {"lab": box(cap="discovered")}}, "lab cannot have cap: discovered"),
        ({"reservations": {"webhooks": {"ops": "file:///x"}}}, "http or https"),
    ],
)
def test_a_bad_limit_is_named(cli, tmp_path, settings, cause):
    path = write_configuration(tmp_path, configuration(lab=box()) | settings)
    result = cli("check", "-c", path)
    assert result.returncode == 1
    assert "dragoman.yaml:" in result.stderr
    assert cause in result.stderr
