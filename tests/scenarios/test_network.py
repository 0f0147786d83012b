"""Networks, each a subnet in a VPC, and machines' interfaces on them."""

from ipaddress import ip_address, ip_network

from clouds.moto import native, tags
from support.occi import IP_NETWORK, link, refused, size


def subnets_by_device(cloud, vm):
    interfaces = cloud.instance(vm)["NetworkInterfaces"]
    return {each["Attachment"]["DeviceIndex"]: each["SubnetId"] for each in interfaces}


def test_life_cycle(alice, cloud, proxy):
    before = cloud.inventory()
    network = alice.create("network", IP_NETWORK, address="10.1.0.0/24", title="lan")
    assert proxy.changes() == ["CreateVpc", "CreateSubnet"]
    subnet = cloud.subnet(network)
    assert subnet["CidrBlock"] == "10.1.0.0/24"
    assert cloud.inventory().keys() - before == {subnet["VpcId"], subnet["SubnetId"]}
    assert alice.list("network") == [network]

    shown = alice.get(network)
    assert (shown["address"], shown["title"], shown["state"]) == ("10.1.0.0/24", "lan", "active")

    alice.update(network, title="office")
    assert tags(cloud.subnet(network))["Name"] == "office"

    alice.delete(network)
    assert proxy.changes()[-2:] == ["DeleteSubnet", "DeleteVpc"]
    assert cloud.inventory() == before
    with refused(404):
        alice.get(network)


def test_a_vpc_shared_with_an_outside_subnet_survives(alice, cloud):
    network = alice.create("network", IP_NETWORK, address="10.1.0.0/24")
    vpc = cloud.subnet(network)["VpcId"]
    cloud.ec2.associate_vpc_cidr_block(VpcId=vpc, CidrBlock="10.2.0.0/24")
    cloud.add_subnet(vpc, "10.2.0.0/24")
    before = cloud.inventory()
    alice.delete(network)
    assert before.keys() - cloud.inventory() == {native(network)}


def test_a_vpc_made_outside_survives_its_last_subnet(admin, cloud):
    vpc = cloud.add_vpc("10.1.0.0/16")
    before = cloud.inventory()
    admin.delete(cloud.add_subnet(vpc, "10.1.0.0/24"))
    assert cloud.inventory() == before


def test_a_network_in_use_cannot_be_deleted(alice, cloud):
    network = alice.create("network", IP_NETWORK, address="10.1.0.0/24")
    alice.create("compute", size("t3-micro"), link(network))
    before = cloud.inventory()
    with refused(409):
        alice.delete(network)
    assert cloud.inventory() == before


def test_an_interfaces_life_cycle(alice, cloud):
    network = alice.create("network", IP_NETWORK, address="10.1.0.0/24")
    vm = alice.create("compute", size("t3-micro"))
    before = cloud.inventory()
    nic = alice.create("networkinterface", source=vm, target=network)
    interface = cloud.interface(nic)
    assert nic == f"/networkinterface/aws_{native(vm)}_{native(network)}_{native(nic)}"
    assert subnets_by_device(cloud, vm)[1] == native(network)
    assert nic in alice.list("networkinterface")
    assert alice.get(vm).links("networkinterface")[nic] == network

    shown = alice.get(nic)
    assert (shown["state"], shown["mac"]) == ("active", interface["MacAddress"])
    assert shown["address"] == interface["PrivateIpAddress"]
    assert ip_address(shown["address"]) in ip_network("10.1.0.0/24")

    alice.delete(nic)
    assert cloud.inventory() == before
    with refused(404):
        alice.get(nic)


def test_the_first_inline_network_is_the_primary_one(alice, cloud):
    second, first = (alice.create("network", IP_NETWORK, address=f"10.{n}.0.0/24") for n in (1, 2))
    before = cloud.inventory()
    vm = alice.create("compute", size("t3-micro"), link(first), link(second))
    assert subnets_by_device(cloud, vm) == {0: native(first), 1: native(second)}
    alice.delete(vm)
    assert cloud.inventory() == before


def test_the_primary_interface_cannot_be_deleted(admin, cloud, proxy):
    [nic] = admin.get(cloud.launch()).links("networkinterface")
    with refused(409):
        admin.delete(nic)
    assert proxy.changes() == []
