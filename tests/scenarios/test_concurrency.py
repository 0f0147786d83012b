"""Changes that meet: they queue, give way to a delete, join their twins and share their polls."""

import itertools
import threading

import pytest

from clouds.fault_proxy import Reply
from support.occi import attribute, link, refused, ssh_key
from support.operations import Operations, meanwhile
from support.waiting import PATIENCE, eventually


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


def test_a_thousand_who_wait_cost_one_poll_per_page(config, serve, proxy):
    def reply_to(call, content):
        return Reply(200, f"<{call.action}Response>{content}</{call.action}Response>".encode())

    def describe(call, _):
        ids = [value for name, value in call.parameters.items() if ".Value." in name]
        if len(ids) > 1:  # the test is quicker if no poll ends before all wait
            all_asked.wait(PATIENCE)
        polls.append(ids)
        items = "".join(
            f"<item><volumeId>{id_}</volumeId><status>creating</status></item>" for id_ in ids
        )
        return reply_to(call, f"<volumeSet>{items}</volumeSet>")

    def create(call, _):
        return reply_to(call, f"<volumeId>vol-{next(numbers):08x}</volumeId>")

    polls, numbers, all_asked = [], itertools.count(), threading.Event()
    proxy.add("CreateVolume", create)
    proxy.add("DescribeVolumes", describe)
    config["providers"]["aws"] |= {"rate_limits": False, "call_timeout": PATIENCE}
    gateway = serve(reply_within=0)
    for _ in range(1000):
        gateway.client("alice").create("storage", size=1)
    all_asked.set()
    eventually(lambda: [len(ids) for ids in polls[-5:]] == [200] * 5)
    start = len(polls)
    eventually(lambda: len(polls) >= start + 5)
    gateway.crash()
    proxy.calls.clear()
    assert {len(ids) for ids in polls[start:]} == {200}
    assert len({id_ for ids in polls[start - 5 :] for id_ in ids}) == 1000


def test_two_conflicting_changes_end_in_a_serial_outcome(admin, cloud, proxy):
    vm = cloud.launch()
    with (
        meanwhile(admin.update, vm, memory=4) as one,
        meanwhile(admin.update, vm, memory=8) as other,
    ):
        assert (one.result()["memory"], other.result()["memory"]) == (4, 8)
    assert proxy.changes() == ["StopInstances", "ModifyInstanceAttribute", "StartInstances"] * 2
    last = proxy.calls_to("ModifyInstanceAttribute")[1]["InstanceType.Value"]
    assert (cloud.instance(vm)["InstanceType"], cloud.state(vm)) == (last, "running")


def test_a_forced_stop_overtakes_a_graceful_one_that_hangs(hurried, cloud, proxy):
    def forces():
        return [call.get("Force") for call in proxy.calls_to("StopInstances")]

    vm = cloud.launch()
    stuck = ("<name>stopped</name>", "<name>stopping</name>")
    proxy.rewrite("DescribeInstances", *stuck, when=lambda _: "true" not in forces())
    hurried.act(vm, "stop")
    hurried.act(vm, "stop", method="poweroff")
    assert Operations(hurried).settle() == ["cancelled", "done"]
    assert forces() == [None, "true"]
    assert (hurried.get(vm)["state"], hurried.get(vm).get("state.message")) == ("inactive", None)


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
