"""Operations that a crash interrupts are taken up from the journal."""

import contextlib
import json
import shutil
import sqlite3
from pathlib import Path

import pytest

from clouds.moto import native
from support.gateway import Gateway
from support.occi import IP_NETWORK, link, refused, size, ssh_key, user_data
from support.operations import HEADER, Operations, crash_at, meanwhile, settle_in, with_key
from support.waiting import eventually


@pytest.fixture(autouse=True)
def _brisk(mapping, config):
    settle_in(mapping, 0.3)
    config["reconcile_for"] = 0.3


@pytest.fixture
def start_paused(dragoman, tmp_path):
    command = [dragoman, "serve", "--pause-recovery", "-c", tmp_path / "dragoman.yaml"]
    with contextlib.ExitStack() as running:
        yield lambda: running.enter_context(Gateway(command, tmp_path))


def operations_at(gateway):
    return Operations(gateway.client("admin"))


@contextlib.contextmanager
def journal_in(folder):
    with contextlib.closing(sqlite3.connect(folder / "state/journal.sqlite3")) as journal, journal:
        yield journal


def documents_in(folder):
    with journal_in(folder) as journal:
        return " ".join(row[0] for row in journal.execute("SELECT document FROM operations"))


def age(folder, seconds):
    """Makes it seem that the one operation in the journal had its deadline that long ago."""
    with journal_in(folder) as journal:
        document = json.loads(journal.execute("SELECT document FROM operations").fetchone()[0])
        document["work"]["deadline"] -= (1800 + seconds) * 1000
        journal.execute("UPDATE operations SET document = ?", [json.dumps(document)])


@pytest.mark.parametrize(
    ("call", "delivered"),
    [
        ("ImportKeyPair", True),
        ("RunInstances", True),
        ("RunInstances", False),
        ("AttachVolume", True),
    ],
)
def test_an_interrupted_create_makes_one_machine(serve, cloud, proxy, call, delivered):
    first = serve()
    alice = first.client("alice")
    volume = alice.create("storage", size=1)
    before = cloud.inventory()
    lines = [*ssh_key(), link(volume)]
    title = 'a "b" \\ é <c>'
    crash_at(first, proxy, call, lambda: alice.create("compute", *lines, title=title), delivered)
    second = serve()
    assert operations_at(second).settle() == ["done", "done"]
    alice = second.client("alice")
    [vm] = alice.list("compute")
    assert (
        [each["InstanceId"] for each in cloud.machines()] == cloud.holders(volume) == [native(vm)]
    )
    assert alice.get(vm)["title"] == title
    assert proxy.changes().count(call) == (1 if delivered else 2)
    alice.delete(vm)
    assert cloud.inventory() == before


def test_an_interrupted_resize_ends_running(serve, cloud, proxy):
    vm = cloud.launch()
    first = serve()
    crash_at(
        first, proxy, "StopInstances", lambda: first.client("admin").update(vm, memory=4), True
    )
    assert operations_at(serve()).settle() == ["done"]
    assert (cloud.size(vm)[1], cloud.state(vm)) == (4096, "running")


def test_what_has_become_impossible_is_undone(serve, cloud, proxy):
    before = cloud.inventory()
    first = serve()
    create = first.client("alice").create
    crash_at(
        first,
        proxy,
        "CreateVpc",
        lambda: create("network", IP_NETWORK, address="10.1.0.0/24"),
        True,
    )
    proxy.refuse("CreateSubnet", "InvalidParameterValue")
    assert operations_at(serve()).settle() == ["undone"]
    assert cloud.inventory() == before


def test_a_restart_is_never_repeated(serve, cloud, proxy):
    vm = cloud.launch()
    first = serve()
    crash_at(
        first, proxy, "RebootInstances", lambda: first.client("admin").act(vm, "restart"), True
    )
    operations = operations_at(serve())
    operations.settle()
    assert "may have been carried out" in operations.list()[0]["failure"]
    assert proxy.changes() == ["RebootInstances"]


def test_promises_and_the_queue_outlast_a_crash_and_a_pause(
    serve, start_paused, cloud, proxy, tmp_path
):
    resized, doomed = cloud.launch(), cloud.launch()
    first = serve(reply_within=0)
    admin = first.client("admin")
    gate = proxy.gate("StopInstances|TerminateInstances|RunInstances")
    admin.update(resized, memory=4)
    admin.act(resized, "stop")
    admin.delete(doomed)
    new = admin.create("compute", size("t3-micro"), *user_data("a secret"))
    eventually(lambda: len(proxy.changes()) == 3)
    first.crash()
    gate.open()
    eventually(lambda: cloud.state(resized) == "stopped")
    assert "YSBzZWNyZXQ" in documents_in(tmp_path)

    second = start_paused()
    operations = operations_at(second)
    assert [each["held_up"] for each in operations.list("open")] == ["recovery is paused"] * 4
    assert new in second.client("admin").list("compute")
    with refused(404):
        second.client("admin").get(doomed)
    second.stop()
    assert len(proxy.changes()) == 3

    third = start_paused()
    operations = operations_at(third)
    operations.call("POST", "operations/resume")
    assert operations.settle() == ["done"] * 4
    later = [call for call in proxy.changes()[3:] if "Instance" in call]
    assert later == ["ModifyInstanceAttribute", "StartInstances", "StopInstances"]
    assert set(third.client("admin").list("compute")) == {resized, new}
    assert "YSBzZWNyZXQ" not in documents_in(tmp_path)


def test_paused_operations_can_be_steered_one_by_one(serve, start_paused, cloud, proxy, tmp_path):
    machines = [cloud.launch() for _ in range(3)]
    first = serve(reply_within=0)
    gate = proxy.gate("StopInstances")
    ids = [first.client("admin").update(vm, memory=4).headers[HEADER] for vm in machines]
    eventually(lambda: len(proxy.changes()) == 3)
    first.crash()
    gate.open()
    with journal_in(tmp_path) as journal:
        damage = "UPDATE operations SET document = replace(document, ?, ?) WHERE id = ?"
        journal.execute(damage, ["StopInstances", "Unknown", ids[2]])
    operations = operations_at(start_paused())
    for operation, order in zip(ids, ["cancel", "abandon", "retry"], strict=True):
        operations.tell(operation, order)
    assert "`Unknown`" in operations.show(operations.await_status("held"))["held_up"]
    operations.tell(ids[2], "abandon")
    assert operations.settle() == ["abandoned", "abandoned", "cancelled"]
    assert [cloud.state(vm) for vm in machines] == ["running", "stopped", "stopped"]
    assert "ModifyInstanceAttribute" not in proxy.changes()


def test_the_journal_holds_no_credentials(gateway, alice, config, proxy, tmp_path):
    gate = proxy.gate("RunInstances")
    with meanwhile(alice.create, "compute"):
        gate.await_call()
        documents = documents_in(tmp_path)
        gate.open()
    assert "RunInstances" in documents
    for secret in [*config["providers"]["aws"]["credentials"].values(), "the-secret-token"]:
        assert secret not in documents


def test_the_deadline_passes_while_no_gateway_runs(serve, cloud, proxy, tmp_path):
    vm = cloud.launch()
    first = serve()
    crash_at(
        first, proxy, "StopInstances", lambda: first.client("admin").update(vm, memory=4), True
    )
    age(tmp_path, 60)
    assert operations_at(serve()).settle() == ["undone"]
    assert (cloud.size(vm)[1], cloud.state(vm)) == (1024, "running")


@pytest.mark.parametrize(
    ("order", "status", "left"), [("retry", "done", 0), ("cancel", "cancelled", 1)]
)
def test_an_old_delete_is_not_replayed_unasked(serve, cloud, proxy, tmp_path, order, status, left):
    vm = cloud.launch()
    first = serve()
    crash_at(first, proxy, "TerminateInstances", lambda: first.client("admin").delete(vm), False)
    age(tmp_path, 86400)
    second = serve()
    operations = operations_at(second)
    held = operations.await_status("held")
    assert second.client("admin").list("compute") == [vm]
    assert proxy.changes() == ["TerminateInstances"]
    operations.tell(held, order)
    assert operations.settle() == [status]
    assert len(cloud.machines()) == len(second.client("admin").list("compute")) == left


def test_an_operation_waits_for_its_own_cloud(serve, config, cloud, proxy):
    machines = [cloud.launch(), cloud.launch()]
    first = serve(reply_within=0)
    proxy.add("TerminateInstances", lambda *_: None)
    abandoned, _ = [
        first.client("admin").delete(vm).headers["Dragoman-Operation"] for vm in machines
    ]
    first.crash()
    elsewhere = {"aws": config["providers"]["aws"] | {"region": "eu-west-1"}}
    second = serve(providers=elsewhere)
    proxy.heal()
    operations = operations_at(second)
    assert all("another cloud" in each["held_up"] for each in operations.list())
    with refused(409, "account"):
        operations.tell(abandoned, "retry")
    operations.tell(abandoned, "abandon")
    operations.await_status("abandoned")
    assert len(cloud.machines()) == 2
    assert second.reload(config).startswith("reloaded")
    assert operations.settle() == ["abandoned", "done"]
    assert second.client("admin").list("compute") == machines[:1]


def test_the_key_of_an_operation_abandoned_without_its_cloud_says_so(serve, config, proxy):
    def create(gateway):
        return with_key(gateway.client("alice"), "k").create("storage", size=1)

    first = serve()
    crash_at(first, proxy, "CreateVolume", lambda: create(first), True)
    second = serve(providers={"aws": config["providers"]["aws"] | {"region": "eu-west-1"}})
    operations = operations_at(second)
    operations.tell(operations.list()[0]["id"], "abandon")
    assert operations.settle() == ["abandoned"]
    assert second.reload(config).startswith("reloaded")
    with refused(409, "abandoned"):
        create(second)
    assert proxy.changes() == ["CreateVolume"]


def test_recovery_waits_for_a_provider_that_is_down(serve, cloud, proxy):
    first = serve()
    crash_at(
        first, proxy, "CreateVolume", lambda: first.client("alice").create("storage", size=1), True
    )
    proxy.refuse(".*", "AuthFailure", status=401)
    serve().stop()
    proxy.heal()
    third = serve()
    assert operations_at(third).settle() == ["done"]
    assert len(third.client("alice").list("storage")) == 1


def test_what_release_0_1_0_left_open_is_finished(serve, cloud, tmp_path):
    recorded = Path(__file__).with_name("states") / "format-1"
    vm = json.loads(recorded.with_suffix(".json").read_text())["interrupted"]
    shutil.copytree(recorded, tmp_path / "state")
    with journal_in(tmp_path) as journal:
        journal.execute("UPDATE operations SET updated = unixepoch() - 86400")
    gateway = serve()
    operations = operations_at(gateway)
    held = operations.await_status("held")
    assert cloud.machines() == []
    operations.tell(held, "retry")
    assert operations.settle() == ["done", "done", "failed"]
    assert gateway.client("bob").get(vm)["state"] == "active"
    assert len(cloud.machines()) == 1
    assert operations.show(held)["calls"][0].startswith("RunInstances ImageId=")
