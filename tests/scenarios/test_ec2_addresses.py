"""Elastic addresses, public machines, and the gateways that they need."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from clouds.fault_proxy import INSTANCE
from clouds.moto import tags
from support.occi import IP_NETWORK, PUBLIC, link, native, refused
from support.waiting import eventually

SSH = ("tcp", 22, 22, "0.0.0.0/0")
CAUSE = "Refused at the last moment."


@pytest.fixture
def network(alice):
    return alice.create("network", IP_NETWORK, address="10.1.0.0/24")


def holds(cloud, vm, address):
    interface = cloud.first_interface(vm)["NetworkInterfaceId"]
    return cloud.address(address).get("NetworkInterfaceId") == interface


def reservations(client, vm):
    targets = client.get(vm).links("networkinterface").values()
    return [target for target in targets if target.startswith("/ipreservation/")]


def test_an_address_is_retitled_by_its_allocation(alice, cloud):
    address = alice.create("ipreservation", title="front")
    assert alice.get(address)["address"] == native(address)
    alice.update(address, title="back")
    assert tags(cloud.address(address))["Name"] == "back"


def test_an_automatic_address_is_no_reservation(admin, cloud):
    vm = cloud.launch()
    assert admin.get(vm)["public_address"] == cloud.instance(vm)["PublicIpAddress"]
    assert reservations(admin, vm) == []


def test_a_link_routes_its_network_and_takes_the_first_interface(alice, cloud, network):
    second = alice.create("network", IP_NETWORK, address="10.2.0.0/24")
    vm = alice.create("compute", link(network), link(second))
    address = alice.create("ipreservation")
    nic = alice.create("networkinterface", source=vm, target=address)
    assert holds(cloud, vm, address)
    assert (cloud.is_routed(network), cloud.is_routed(second)) == (True, False)
    assert (alice.get(nic)["address"], alice.get(nic)["state"]) == (native(address), "active")
    alice.delete(nic)
    assert not holds(cloud, vm, address)
    assert "dragoman:reservation" not in tags(cloud.instance(vm))


def test_reading_machines_takes_one_call(alice, proxy):
    address = alice.create("ipreservation")
    vm = alice.create("compute", PUBLIC, link(address))
    proxy.calls.clear()
    assert reservations(alice, vm) == [address]
    assert alice.list("compute") == [vm]
    assert [call.action for call in proxy.calls] == ["DescribeInstances"] * 2


def test_an_address_is_neither_stolen_nor_displaced(alice, cloud, proxy):
    used, free = alice.create("ipreservation"), alice.create("ipreservation")
    holder, other = alice.create("compute", link(used)), alice.create("compute")
    public = alice.create("compute", PUBLIC)
    proxy.calls.clear()
    for vm, address in ((other, used), (holder, free), (holder, used), (public, free)):
        with refused(409):
            alice.create("networkinterface", source=vm, target=address)
    with refused(409):
        alice.create("compute", link(used))
    with refused(409, "in use"):
        alice.delete(used)
    assert proxy.changes() == []


def test_an_address_associated_outside_can_be_linked(admin, cloud, proxy):
    vm, address = cloud.launch(), admin.create("ipreservation")
    allocation = cloud.address(address)["AllocationId"]
    cloud.ec2.associate_address(AllocationId=allocation, InstanceId=native(vm))
    assert admin.get(address)["used"] is True
    with refused(409):
        admin.create("networkinterface", source=vm, target=admin.create("ipreservation"))
    admin.create("networkinterface", source=vm, target=address)
    assert "AssociateAddress" not in proxy.changes()
    assert reservations(admin, vm) == [address]


def test_a_link_whose_address_was_moved_is_inactive_and_leaves_it_alone(alice, cloud):
    address = alice.create("ipreservation")
    vm, other = alice.create("compute"), cloud.launch()
    nic = alice.create("networkinterface", source=vm, target=address)
    held = cloud.address(address)
    cloud.ec2.disassociate_address(AssociationId=held["AssociationId"])
    cloud.ec2.associate_address(AllocationId=held["AllocationId"], InstanceId=native(other))
    assert alice.get(nic)["state"] == "inactive"
    alice.delete(nic)
    assert holds(cloud, other, address)


def test_a_public_machine_has_each_piece(alice, cloud, proxy):
    before = cloud.inventory()
    network = alice.create("network", IP_NETWORK, address="10.1.0.0/24")
    private = alice.create("compute", link(network))
    assert not cloud.is_routed(network)
    proxy.hold_state("RunInstances", INSTANCE, "pending", reads=2)
    vm = alice.create("compute", PUBLIC, link(network))
    assert cloud.is_routed(network)
    assert holds(cloud, vm, alice.get(vm)["public_address"])
    [own] = cloud.groups(vm) - cloud.groups(private)
    assert cloud.groups(vm) > cloud.groups(private)
    assert cloud.admits(own) == {SSH}
    assert proxy.changes().count("AssociateAddress") == 1
    for each in (vm, private, network):
        alice.delete(each)
    assert cloud.inventory() == before


def test_a_public_machine_keeps_a_reservation_of_its_users(alice, cloud):
    address = alice.create("ipreservation")
    before = cloud.inventory()
    vm = alice.create("compute", PUBLIC, link(address))
    assert holds(cloud, vm, address)
    alice.delete(vm)
    assert cloud.inventory() == before


def test_public_machines_share_their_networks_gateway(alice, cloud, proxy, network):
    first, second = (alice.create("compute", PUBLIC, link(network)) for _ in range(2))
    assert proxy.changes().count("CreateInternetGateway") == 1
    alice.delete(first)
    assert cloud.is_routed(network)
    assert holds(cloud, second, alice.get(second)["public_address"])


def test_public_machines_may_race_for_the_gateway(alice, cloud, proxy):
    before = cloud.inventory()
    network = alice.create("network", IP_NETWORK, address="10.1.0.0/24")
    gate = proxy.gate("AttachInternetGateway", times=1)
    with ThreadPoolExecutor() as pool:
        loser = pool.submit(alice.create, "compute", PUBLIC, link(network))
        gate.await_call()
        machines = [alice.create("compute", PUBLIC, link(network))]
        gate.open()
        machines.append(loser.result())
    eventually(lambda: all(alice.get(vm).get("public_address") for vm in machines))
    assert cloud.is_routed(network)
    for each in (*machines, network):
        alice.delete(each)
    assert cloud.inventory() == before


def test_a_machine_terminated_elsewhere_leaves_only_its_address(alice, admin, cloud):
    before = cloud.inventory()
    network = alice.create("network", IP_NETWORK, address="10.1.0.0/24")
    vm = alice.create("compute", PUBLIC, link(network))
    [address] = admin.list("ipreservation")
    # As EC2 does at termination, and moto does not.
    cloud.ec2.disassociate_address(AssociationId=cloud.address(address)["AssociationId"])
    cloud.ec2.terminate_instances(InstanceIds=[native(vm)])
    alice.delete(network)
    admin.delete(address)
    assert cloud.inventory() == before


def test_a_vpc_made_outside_is_given_no_gateway(admin, cloud, proxy):
    vpc = cloud.add_vpc("10.1.0.0/16")
    subnet = cloud.add_subnet(vpc, "10.1.0.0/24")
    before = cloud.inventory()
    with refused(400, "not attached to any internet gateway"):
        admin.create("compute", PUBLIC, link(subnet))
    assert cloud.inventory() == before

    gateway = cloud.ec2.create_internet_gateway()["InternetGateway"]["InternetGatewayId"]
    cloud.ec2.attach_internet_gateway(InternetGatewayId=gateway, VpcId=vpc)
    vm = admin.create("compute", PUBLIC, link(subnet))
    assert holds(cloud, vm, admin.get(vm)["public_address"])
    assert not {"CreateInternetGateway", "CreateRoute"} & set(proxy.changes())


@pytest.mark.parametrize(
    "step",
    ["AllocateAddress", "AuthorizeSecurityGroupIngress", "CreateRoute", "AssociateAddress"],
)
def test_a_failed_public_machine_leaves_nothing(alice, cloud, proxy, network, step):
    before = cloud.inventory()
    proxy.refuse(step, "InvalidParameterValue", CAUSE)
    with refused(400, CAUSE):
        alice.create("compute", PUBLIC, link(network))
    assert cloud.inventory() == before


@pytest.mark.parametrize(
    "step",
    [
        "AllocateAddress",
        "CreateSecurityGroup",
        "AuthorizeSecurityGroupIngress",
        "CreateInternetGateway",
        "AssociateAddress",
    ],
)
def test_a_lost_reply_makes_nothing_twice(alice, cloud, proxy, network, step):
    proxy.drop_reply(step, times=1)
    vm = alice.create("compute", PUBLIC, link(network))
    assert holds(cloud, vm, alice.get(vm)["public_address"])
    assert proxy.changes().count(step) == 1


def test_a_failed_delete_gives_the_address_back(alice, cloud, proxy):
    vm = alice.create("compute", PUBLIC)
    before = cloud.inventory()
    proxy.refuse("TerminateInstances", "OperationNotPermitted", CAUSE)
    with refused(403, CAUSE):
        alice.delete(vm)
    assert cloud.inventory() == before


def test_an_address_that_outlives_its_machine_passes_to_the_owner(alice, admin, cloud):
    before = cloud.inventory()
    vm, other = alice.create("compute", PUBLIC), admin.create("compute")
    groups = set(admin.get(vm).links("securitygrouplink").values())
    (own,) = groups - set(admin.get(other).links("securitygrouplink").values())
    admin.create("securitygrouplink", source=other, target=own)
    alice.delete(vm)
    (address,) = alice.list("ipreservation")
    assert alice.list("securitygroup") == [own]
    alice.delete(address)
    admin.delete(other)
    alice.delete(own)
    assert cloud.inventory() == before
