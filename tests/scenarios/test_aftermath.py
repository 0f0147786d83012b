"""After an operation has answered: its undo is tried again, and late calls are put right."""

import pytest

from clouds.fault_proxy import Reply
from support.occi import IP_NETWORK, link, refused, ssh_key
from support.operations import Operations, hold_back, settle_in
from support.waiting import eventually


@pytest.fixture(autouse=True)
def _brisk(mapping):
    settle_in(mapping, 0.2)


@pytest.fixture
def operations(admin):
    return Operations(admin)


def run_a_round(operations, operation):
    """Returns the operation after a round that began after this call."""

    def newest_lines():
        return operations.call("GET", f"operations/{operation}/trace")["trace"]

    earlier = len(newest_lines())
    due = operations.show(operation)["next_round"]
    operations.tell(operation, "retry")
    eventually(lambda: len(newest_lines()) > earlier)

    def is_over():
        shown = operations.show(operation)
        return (not shown["open"] or shown.get("next_round", due) != due) and shown

    return eventually(is_over)


def lose_every(proxy, action):
    """Hangs up on all such calls, and returns a function that delivers the first after all."""
    deliver = hold_back(proxy, action)
    proxy.add(action, lambda *_: None, when=lambda _: proxy.changes().count(action) > 1)
    return deliver


def test_a_failed_undo_is_retried_after_a_restart(serve, cloud, proxy):
    before = cloud.inventory()
    first = serve()
    proxy.refuse("CreateSubnet", "InvalidParameterValue")
    proxy.refuse("DeleteVpc", "UnauthorizedOperation", status=403)
    with refused(400, "unsettled", "vpc-"):
        first.client("alice").create("network", IP_NETWORK, address="10.1.0.0/24")
    first.stop()
    operations = Operations(serve().client("admin"))
    shown = run_a_round(operations, operations.await_status("unsettled"))
    assert (shown["status"], shown["outcome"]) == ("unsettled", "failed")
    assert "vpc-" in shown["unsettled"]
    proxy.refuse("Describe.*", "AuthFailure", status=401)
    assert run_a_round(operations, shown["id"])["status"] == "unsettled"
    proxy.heal()
    assert run_a_round(operations, shown["id"])["status"] == "undone"
    assert cloud.inventory() == before


def test_a_half_done_delete_finishes_by_itself(alice, operations, cloud, proxy):
    before = cloud.inventory()
    network = alice.create("network", IP_NETWORK, address="10.1.0.0/24")
    proxy.refuse("DeleteVpc", "UnauthorizedOperation", status=403)
    with refused(403, "vpc-"):
        alice.delete(network)
    proxy.heal()
    assert operations.settle() == ["done", "done"]
    assert (cloud.inventory(), alice.list("network")) == (before, [])


@pytest.mark.parametrize(("user_stops_it", "state"), [(False, "running"), (True, "stopped")])
def test_a_retried_undo_yields_to_a_later_wish(
    admin, operations, cloud, proxy, user_stops_it, state
):
    vm = cloud.launch()
    proxy.refuse("ModifyInstanceAttribute|StartInstances", "UnauthorizedOperation", status=403)
    with refused(403, "not restored"):
        admin.update(vm, memory=4)
    admin.update(vm, title="this is no wish about its state")
    if user_stops_it:
        admin.act(vm, "stop")
    unsettled = operations.await_status("unsettled")
    proxy.heal()
    assert not run_a_round(operations, unsettled)["open"]
    assert cloud.state(vm) == state


def test_a_double_that_arrives_after_a_restart_is_removed(serve, cloud, proxy):
    first = serve()
    deliver = hold_back(proxy, "CreateVpc")
    network = first.client("alice").create("network", IP_NETWORK, address="10.1.0.0/24")
    wanted = cloud.inventory()
    first.stop()
    second = serve()
    operations = Operations(second.client("admin"))
    watching = operations.await_status("watching")
    assert run_a_round(operations, watching)["status"] == "watching"
    deliver()
    assert cloud.inventory() != wanted
    assert run_a_round(operations, watching)["outcome"] == "done"
    assert (cloud.inventory(), second.client("alice").list("network")) == (wanted, [network])


def test_a_late_arrival_of_an_undone_create_is_removed(alice, operations, cloud, proxy):
    before = cloud.inventory()
    deliver = lose_every(proxy, "RunInstances")
    with refused(502, "may yet appear"):
        alice.create("compute")
    deliver()
    assert len(cloud.machines()) == 1
    run_a_round(operations, operations.await_status("watching"))
    assert (cloud.inventory(), alice.list("compute")) == (before, [])


@pytest.mark.cloud("opennebula")
def test_an_undone_machine_is_not_listed_while_its_lost_link_is_watched_for(alice, cloud, proxy):
    disk = alice.create("storage", size=1)
    before = cloud.inventory()
    hold_back(proxy, "vm.attach")
    proxy.refuse("vm.attach", 512, when=lambda _: proxy.changes().count("vm.attach") > 1)
    with refused(403, "may yet appear"):
        alice.create("compute", link(disk))
    assert (cloud.inventory(), alice.list("compute")) == (before, [])


def test_the_watch_ends_with_its_window(serve, proxy):
    gateway = serve(reconcile_for=0.5)
    hold_back(proxy, "CreateVolume")
    gateway.client("alice").create("storage", size=1)
    assert Operations(gateway.client("admin")).settle() == ["done"]


@pytest.mark.parametrize("user_links_again", [False, True])
def test_a_late_link_goes_unless_it_was_asked_for_again(
    admin, operations, cloud, proxy, user_links_again
):
    vm, volume = cloud.launch(), cloud.add_volume()
    deliver = lose_every(proxy, "AttachVolume")
    with refused(502):
        admin.create("storagelink", source=vm, target=volume)
    proxy.heal()
    if user_links_again:
        admin.create("storagelink", source=vm, target=volume)
    else:
        deliver()
    assert cloud.holders(volume)
    run_a_round(operations, operations.await_status("watching"))
    assert bool(cloud.holders(volume)) == user_links_again


def test_a_stop_that_lands_after_its_resize_is_put_right(admin, operations, cloud, proxy):
    vm = cloud.launch()
    deliver = hold_back(proxy, "StopInstances")
    admin.update(vm, memory=4)
    deliver()
    assert cloud.state(vm) == "stopped"
    watching = operations.await_status("watching")
    run_a_round(operations, watching)
    assert (cloud.size(vm)[1], cloud.state(vm)) == (4096, "running")
    cloud.ec2.stop_instances(InstanceIds=[cloud.instance(vm)["InstanceId"]])
    run_a_round(operations, watching)
    assert cloud.state(vm) == "stopped"


def test_a_delete_that_lands_after_it_failed_is_finished(alice, operations, cloud, proxy):
    volume = alice.create("storage", size=1)
    before = cloud.inventory()
    vm = alice.create("compute", *ssh_key(), link(volume))
    deliver = lose_every(proxy, "TerminateInstances")
    with refused(502, "may yet take effect"):
        alice.delete(vm)
    assert alice.list("compute") == [vm]
    deliver()
    assert run_a_round(operations, operations.await_status("watching"))["outcome"] == "done"
    assert (cloud.inventory(), alice.list("compute")) == (before, [])


def test_a_late_stop_that_overturns_a_start_is_not_waited_out(admin, cloud, proxy):
    vm = cloud.launch()
    deliver = hold_back(proxy, "StopInstances")

    def overturn(call, proceed):
        reply = proceed(call)
        deliver()
        return reply

    proxy.add("StartInstances", overturn, times=1)
    admin.update(vm, memory=4)
    assert (cloud.size(vm)[1], cloud.state(vm)) == (4096, "running")
    assert proxy.changes().count("StartInstances") == 2


def test_a_repeat_that_the_lost_call_makes_invalid_is_no_failure(admin, cloud, proxy):
    vm = cloud.launch()

    def too_late(*_):
        deliver()
        return Reply.error("InvalidParameterValue", "It is not running.")

    proxy.add("StopInstances", too_late, times=1)
    deliver = hold_back(proxy, "StopInstances")
    admin.act(vm, "stop")
    assert cloud.state(vm) == "stopped"
    assert proxy.changes() == ["StopInstances"] * 2
