"""SIGHUP: new files take over whole, or not at all, and nothing under way notices."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.occi import refused, size
from support.waiting import eventually

on_sandbox = pytest.mark.cloud("sandbox")


@on_sandbox
def test_users_come_and_go_and_machines_stay(gateway, config, alice):
    vm = alice.create("compute", title="kept")
    config["users"]["carol"] = config["users"].pop("bob") | {"token": "the-secret-token-of-carol"}
    assert gateway.reload(config).startswith("reloaded")
    assert gateway.client("carol").list("compute") == []
    with refused(401):
        gateway.client("bob").list("compute")
    assert alice.get(vm)["title"] == "kept"


@on_sandbox
def test_no_request_is_dropped(gateway, alice):
    over = threading.Event()

    def work():
        made = []
        while not (over.is_set() and made):
            made.append(alice.create("storage", size=1))
            assert alice.get(made[-1])["size"] == 1
        return made

    with ThreadPoolExecutor() as background:
        workers = [background.submit(work) for _ in range(3)]
        verdicts = {gateway.reload().split()[0] for _ in range(5)}
        over.set()
        made = [path for worker in workers for path in worker.result()]
    assert verdicts == {"reloaded"}
    assert sorted(alice.list("storage")) == sorted(made)


@on_sandbox
def test_a_changed_rule_takes_effect_and_a_broken_one_does_not(mapping, serve):
    gateway = serve()
    alice = gateway.client("alice")
    vm = alice.create("compute")
    rules = mapping / "up.rules"
    rules.write_text(rules.read_text() + "[(?r rdf:type occi:Compute) -> (?r occi:summary 'new')]")
    assert gateway.reload().startswith("reloaded")
    assert alice.get(vm)["summary"] == "new"
    rules.write_text("[broken")
    verdict = gateway.reload()
    assert verdict.startswith("not reloaded")
    assert "up.rules:1" in verdict
    assert alice.get(vm)["summary"] == "new"


@on_sandbox
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"users": {}}, "user"),
        ({"listen": "127.0.0.1:1"}, "`listen` needs a restart"),
        ({"state": "./elsewhere"}, "`state` needs a restart"),
    ],
)
def test_bad_files_leave_the_old_ones_serving(gateway, config, alice, change, cause):
    verdict = gateway.reload(config | change)
    assert verdict.startswith("not reloaded")
    assert cause in verdict
    assert alice.list("compute") == []


def test_an_account_with_an_open_operation_cannot_be_taken_away(gateway, config, alice, proxy):
    aws = config["providers"]["aws"]
    gate = proxy.gate("RunInstances")
    with ThreadPoolExecutor() as background:
        create = background.submit(alice.create, "compute", size("t3-micro"))
        gate.await_call()
        removed = gateway.reload(config | {"providers": {"other": aws}})
        moved = gateway.reload(config | {"providers": {"aws": aws | {"region": "eu-west-1"}}})
        unchanged = gateway.reload(config)
        gate.open()
        vm = create.result()
    assert "aws has open operations" in removed
    assert "aws has open operations" in moved
    assert unchanged.startswith("reloaded")
    assert alice.list("compute") == [vm]


def test_changes_of_one_machine_stay_serial_across_a_reload(gateway, admin, cloud, proxy):
    vm = cloud.launch()
    gate = proxy.gate("ModifyInstanceAttribute")
    with ThreadPoolExecutor() as background:
        resize = background.submit(admin.update, vm, memory=4)
        gate.await_call()
        gateway.reload()
        reads = len(proxy.calls)
        stop = background.submit(admin.act, vm, "stop")
        eventually(lambda: len(proxy.calls) > reads)
        gate.open()
        resize.result()
        stop.result()
    assert (cloud.size(vm), cloud.state(vm)) == ((2, 4096), "stopped")
