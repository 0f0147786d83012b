"""Changes that meet: they queue, give way to a delete, join their twins and share their polls."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from support.occi import attribute, link, refused, ssh_key
from support.waiting import eventually


@pytest.fixture
def hurried(serve):
    """An admin who is answered almost at once."""
    return serve(reply_within=0.3).client("admin")


def test_changes_to_one_machine_run_in_their_order(hurried, cloud, proxy):
    vm = cloud.launch()
    gate = proxy.gate("StopInstances", times=1)
    hurried.update(vm, memory=4)
    hurried.act(vm, "stop")
    gate.open()
    calls = ["StopInstances", "ModifyInstanceAttribute", "StartInstances", "StopInstances"]
    eventually(lambda: proxy.changes() == calls and cloud.state(vm) == "stopped")
    assert cloud.size(vm)[1] == 4096


def test_a_delete_takes_over_a_create_that_has_no_id_yet(hurried, cloud, proxy):
    before = cloud.inventory()
    gate = proxy.gate("RunInstances")
    vm = hurried.create("compute", *ssh_key())
    gate.await_call()
    hurried.delete(vm)
    gate.open()
    eventually(lambda: "TerminateInstances" in proxy.changes() and cloud.inventory() == before)
    assert hurried.list("compute") == []


def test_a_delete_that_cannot_work_cancels_nothing(hurried, cloud, proxy):
    volume = hurried.create("storage", size=1)
    hurried.create("compute", link(volume))
    eventually(lambda: hurried.list("storagelink"))
    gate = proxy.gate("CreateTags", times=1)
    hurried.update(volume, title="new")
    hurried.update(volume, size=5)
    hurried.delete(volume)
    gate.open()
    eventually(lambda: hurried.list("storage"))
    assert (hurried.get(volume)["title"], hurried.get(volume)["size"]) == ("new", 5)
    assert "attached" in hurried.get(volume)["state.message"]


def test_a_failed_delete_restarts_the_machine_whose_resize_it_cut_short(hurried, cloud, proxy):
    vm = cloud.launch()
    proxy.refuse("TerminateInstances", "OperationNotPermitted")
    gate = proxy.gate("StopInstances", times=1)
    hurried.update(vm, memory=4)
    hurried.delete(vm)
    gate.open()
    eventually(lambda: hurried.list("compute"))
    assert "ModifyInstanceAttribute" not in proxy.changes()
    assert cloud.state(vm) == "running"


def test_a_repeated_create_joins_the_first(hurried, cloud, proxy):
    gate = proxy.gate("RunInstances")
    made_up = attribute("occi.core.id", "mine")
    first = hurried.create("compute", made_up)
    assert hurried.create("compute", made_up) == first
    assert hurried.create("compute", made_up, title="another") != first
    gate.open()
    eventually(lambda: len(cloud.machines()) == 2)


def test_one_poll_serves_all_who_wait(gateway, admin, cloud, proxy):
    machines = [cloud.launch() for _ in range(5)]
    proxy.rewrite("DescribeInstances", "<name>stopped</name>", "<name>stopping</name>")
    with ThreadPoolExecutor(len(machines)) as pool:
        stops = [pool.submit(gateway.client("admin").act, vm, "stop") for vm in machines]
        last = f"Filter.1.Value.{len(machines)}"
        eventually(lambda: any(last in call for call in proxy.calls_to("DescribeInstances")))
        proxy.heal()
    assert all(stop.result().status == 200 for stop in stops)


def test_owners_aliases_and_stored_attributes_outlive_the_gateway(serve, proxy):
    first = serve(reply_within=0.3)
    gate = proxy.gate("CreateSubnet")
    network = first.client("alice").create("network", label="blue")
    gate.open()
    first.stop()
    second = serve()
    described = second.client("alice").get(network)
    assert (described["label"], described["state"]) == ("blue", "active")
    assert second.client("alice").list("network") == [network]
    with refused(404):
        second.client("bob").get(network)
