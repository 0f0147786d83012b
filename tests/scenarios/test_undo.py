"""What a failure leaves behind: nothing before the answer, and the cause after it."""

import pytest

from support.mappings import append_line
from support.occi import IP_NETWORK, link, refused, size, ssh_key
from support.waiting import eventually

CAUSE = "Refused at the last moment."


@pytest.fixture
def hurried(serve):
    """An admin who is answered after a second, done or not."""
    return serve(reply_within=1).client("admin")


@pytest.mark.parametrize("step", ["RunInstances", "AttachNetworkInterface", "AttachVolume"])
def test_a_failed_machine_leaves_the_cloud_as_it_was(alice, cloud, proxy, step):
    targets = [alice.create("network", IP_NETWORK, address=f"10.{n}.0.0/24") for n in (1, 2)]
    targets.append(alice.create("storage", size=1))
    before = cloud.inventory()
    proxy.refuse(step, "InvalidParameterValue", CAUSE)
    with refused(400, CAUSE):
        alice.create("compute", size("t3-micro"), *ssh_key(), *map(link, targets))
    assert "ImportKeyPair" in proxy.changes()
    assert cloud.inventory() == before
    assert alice.list("compute") == []


def test_a_failed_network_leaves_no_vpc(alice, cloud, proxy):
    before = cloud.inventory()
    proxy.refuse("CreateSubnet", "InvalidParameterValue", CAUSE)
    with refused(400, CAUSE):
        alice.create("network", IP_NETWORK, address="10.1.0.0/24")
    assert proxy.changes() == ["CreateVpc", "CreateSubnet", "DeleteVpc"]
    assert cloud.inventory() == before


def test_a_failed_start_leaves_a_stopped_machine_listed_and_intact(alice, cloud, proxy):
    vm = alice.create("compute", *ssh_key(), link(alice.create("storage", size=1)), title="mine")
    alice.act(vm, "stop")
    before, described = cloud.inventory(), alice.get(vm).text
    proxy.refuse("StartInstances", "InsufficientInstanceCapacity", CAUSE, 500)
    with refused(503, CAUSE):
        alice.act(vm, "start")
    assert (alice.list("compute"), alice.get(vm).text, cloud.inventory()) == (
        [vm],
        described,
        before,
    )
    proxy.heal()
    alice.act(vm, "start")
    assert cloud.state(vm) == "running"


def test_what_undo_cannot_remove_is_reported(alice, cloud, proxy):
    before = cloud.inventory()
    proxy.refuse("CreateSubnet", "InvalidParameterValue", CAUSE)
    proxy.refuse("DeleteVpc", "UnauthorizedOperation", status=403)
    with refused(400, CAUSE, "vpc-"):
        alice.create("network", IP_NETWORK, address="10.1.0.0/24")
    assert len(cloud.inventory().keys() - before) == 1


def test_an_acknowledged_machine_is_kept_with_the_cause(hurried, cloud, proxy):
    proxy.refuse("AttachVolume", "InvalidParameterValue", CAUSE)
    gate = proxy.gate("AttachVolume")
    vm = hurried.create("compute", size("t3-micro"), link(cloud.add_volume()))
    gate.open()
    assert CAUSE in eventually(lambda: hurried.get(vm).get("state.message"))
    assert hurried.list("compute") == [vm]
    assert len(cloud.machines()) == 1


def test_a_create_answered_before_it_has_an_id_keeps_its_location(hurried, cloud, proxy):
    gate = proxy.gate("RunInstances")
    vm = hurried.create("compute", size("t3-micro"))
    assert hurried.get(vm)["state"] != "active"
    gate.open()
    eventually(lambda: hurried.get(vm)["state"] == "active")
    assert hurried.list("compute") == [vm]
    hurried.delete(vm)
    eventually(lambda: cloud.machines() == [])


def test_a_deleted_machine_is_gone_at_once_and_back_if_that_fails(hurried, cloud, proxy):
    vm = cloud.launch()
    proxy.refuse("TerminateInstances", "UnauthorizedOperation", CAUSE, 403)
    gate = proxy.gate("TerminateInstances")
    hurried.delete(vm)
    with refused(404):
        hurried.get(vm)
    assert hurried.list("compute") == []
    gate.open()
    assert eventually(lambda: hurried.list("compute")) == [vm]
    assert CAUSE in hurried.get(vm)["state.message"]
    assert cloud.state(vm) == "running"


def test_a_half_done_delete_stays_listed_and_can_be_finished(alice, cloud, proxy):
    before = cloud.inventory()
    network = alice.create("network", IP_NETWORK, address="10.1.0.0/24")
    proxy.refuse("DeleteVpc", "UnauthorizedOperation", CAUSE, 403)
    with refused(403, CAUSE, "vpc-"):
        alice.delete(network)
    assert alice.list("network") == [network]
    assert alice.get(network)["state"] == "error"
    # The first delete's own retries are still refused.
    proxy.add(
        "DeleteVpc", lambda call, _: proxy.forward(call), when=lambda _: not alice.list("network")
    )
    alice.delete(network)
    assert (cloud.inventory(), alice.list("network")) == (before, [])


def test_a_delete_past_its_point_of_no_return_tries_again(alice, cloud, proxy):
    before = cloud.inventory()
    vm = alice.create("compute", *ssh_key())
    proxy.refuse("DeleteKeyPair", "InvalidParameterValue", times=1)
    alice.delete(vm)
    assert cloud.inventory() == before


def test_an_interface_left_loose_by_others_goes_with_its_network(alice, cloud):
    before = cloud.inventory()
    network = alice.create("network", IP_NETWORK, address="10.1.0.0/24")
    vm = alice.create("compute")
    interface = cloud.interface(alice.create("networkinterface", source=vm, target=network))
    cloud.ec2.detach_network_interface(AttachmentId=interface["Attachment"]["AttachmentId"])
    alice.delete(network)
    alice.delete(vm)
    assert cloud.inventory() == before


def test_what_the_rules_would_not_show_is_undone(mapping, serve, cloud):
    append_line(mapping / "up.rules", "[hide: (?r ec2:gib 7) -> (?r dg:hidden true)]")
    before = cloud.inventory()
    with refused(409, "does not show"):
        serve().client("alice").create("storage", size=7)
    assert cloud.inventory() == before
