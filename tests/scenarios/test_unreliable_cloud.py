"""Lost replies, lagging reads, throttling and paging."""

import pytest

from clouds.fault_proxy import INSTANCE, VPC
from clouds.moto import native
from support.occi import IP_NETWORK, attribute, link, refused, size

REQUESTS = {
    "compute": [size("t3-micro")],
    "storage": [attribute("occi.storage.size", 1)],
    "network": [IP_NETWORK, attribute("occi.network.address", "10.1.0.0/24")],
}


@pytest.mark.parametrize(
    ("kind", "action"),
    [
        ("compute", "RunInstances"),
        ("storage", "CreateVolume"),
        ("network", "CreateVpc"),
        ("network", "CreateSubnet"),
    ],
)
def test_a_lost_reply_is_settled_by_looking(alice, cloud, proxy, kind, action):
    before = cloud.inventory()
    proxy.drop_reply(action, times=1)
    created = alice.create(kind, *REQUESTS[kind])
    assert len(proxy.calls_to(action)) == 1
    assert native(created) in cloud.inventory()
    alice.delete(created)
    assert cloud.inventory() == before


def test_a_lost_reply_and_a_lagging_read_still_give_one_machine(alice, cloud, proxy):
    proxy.hide_new(INSTANCE, times=2)
    proxy.drop_reply("RunInstances", times=1)
    vm = alice.create("compute", size("t3-micro"))
    assert [each["InstanceId"] for each in cloud.machines()] == [native(vm)]


def test_a_new_machine_that_is_not_known_yet_is_waited_for(admin, cloud, proxy):
    disk = cloud.add_volume()
    proxy.hide_new(INSTANCE, times=3)
    vm = admin.create("compute", size("t3-micro"), link(disk))
    assert len(cloud.machines()) == 1
    assert cloud.holders(disk) == [native(vm)]


def test_a_new_vpc_that_is_not_known_yet_is_waited_for(alice, cloud, proxy):
    before = cloud.inventory()
    proxy.hide_new(VPC, times=3)
    network = alice.create("network", *REQUESTS["network"])
    assert cloud.inventory().keys() - before == {native(network), cloud.subnet(network)["VpcId"]}


def test_throttled_calls_are_repeated(alice, cloud, proxy):
    proxy.throttle("RunInstances", times=2)
    vm = alice.create("compute", size("t3-micro"))
    assert proxy.changes() == ["RunInstances"] * 3
    assert len(cloud.machines()) == 1
    proxy.throttle("DescribeInstances", times=2)
    assert alice.list("compute") == [vm]


def test_every_list_follows_paging(admin, cloud, proxy):
    vpc = cloud.add_vpc("10.1.0.0/16")
    made = {
        "compute": {cloud.launch() for _ in range(5)},
        "storage": {cloud.add_volume() for _ in range(5)},
        "network": {cloud.add_subnet(vpc, f"10.1.{n}.0/24") for n in range(5)},
    }
    proxy.page("Describe.*", 2)
    for kind, paths in made.items():
        listed = admin.list(kind)
        assert set(listed) >= paths
        assert len(set(listed)) == len(listed)
    assert len(admin.list("networkinterface")) == 5


def test_the_catalog_follows_paging(serve, cloud, proxy):
    proxy.page("DescribeInstanceTypes", 100)
    model = serve().client("alice").get("/-/").categories
    for page in proxy.calls_to("DescribeInstanceTypes"):
        assert int(page["MaxResults"]) <= 100
    offered = cloud.ec2.describe_instance_type_offerings()["InstanceTypeOfferings"]
    nanos = [each["InstanceType"] for each in offered if each["InstanceType"].endswith(".nano")]
    assert len(proxy.calls_to("DescribeInstanceTypes")) > 5
    assert nanos
    for name in nanos:
        assert f"urn:dragoman:aws:resource_tpl#{name.replace('.', '-')}" in model


def test_a_failed_second_page_fails_the_list(admin, cloud, proxy):
    for _ in range(3):
        cloud.launch()
    proxy.page("DescribeInstances", 2)
    proxy.refuse(
        "DescribeInstances",
        "InternalError",
        "The page is lost.",
        500,
        when=lambda call: "NextToken" in call.parameters,
    )
    with refused(502, "The page is lost."):
        admin.list("compute")


def test_a_reply_cut_short_fails_the_list(admin, cloud, proxy):
    cloud.launch()
    proxy.rewrite("DescribeInstances", "</reservationSet>.*", "")
    with refused(502):
        admin.list("compute")


def test_a_read_is_one_call(admin, cloud, proxy):
    vm = cloud.launch()
    admin.get("/-/")
    proxy.calls.clear()
    admin.get(vm)
    admin.list("compute")
    assert [call.action for call in proxy.calls] == ["DescribeInstances"] * 2
