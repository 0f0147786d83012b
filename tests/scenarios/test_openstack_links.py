"""Cinder's volumes, Neutron's networks, and what joins them to servers."""

import pytest

from clouds.openstack.seed import IMAGE
from support.occi import IP_NETWORK, link, native, refused
from support.waiting import eventually

pytestmark = pytest.mark.cloud("openstack")


def test_a_volume_in_error_shows_cinders_message(admin, cloud):
    volume = cloud.add_volume(metadata={"fake_fail": "1"})
    messages = eventually(lambda: cloud.cinder.get("/messages")["messages"])
    shown = admin.get(volume)
    assert shown["state"] == "error"
    assert shown["state.message"] in [message["user_message"] for message in messages]


def test_a_volume_that_fails_is_undone(alice, cloud, proxy):
    before = cloud.inventory()
    proxy.doom("volume")
    with refused(502, "CreateVolume was accepted, but failed"):
        alice.create("storage", size=1)
    assert cloud.inventory() == before


def test_a_volume_that_would_go_with_its_server_is_detached_first(admin, cloud):
    volume = cloud.add_volume()
    disks = [
        {"uuid": IMAGE, "source_type": "image", "destination_type": "local", "boot_index": 0},
        {"uuid": native(volume), "source_type": "volume", "destination_type": "volume"},
    ]
    vm = cloud.launch(block_device_mapping_v2=[d | {"delete_on_termination": True} for d in disks])
    admin.delete(vm)
    assert cloud.volume(volume)["status"] == "available"


def test_a_device_other_than_the_one_asked_for_is_not_passed_off(admin, cloud, proxy):
    vm, volume = cloud.launch(), cloud.add_volume()
    proxy.edit_request(
        "POST nova/servers/ID/os-volume_attachments",
        lambda body: body["volumeAttachment"].pop("device"),
    )
    with refused(502, "/dev/sdx"):
        admin.create("storagelink", source=vm, target=volume, deviceid="/dev/sdx")
    assert cloud.volume(volume)["status"] == "available"


def test_a_suspended_server_is_resumed_to_take_a_volume_and_suspended_again(admin, cloud):
    vm, volume = cloud.launch(), cloud.add_volume()
    cloud.act(vm, "suspend")
    admin.create("storagelink", source=vm, target=volume)
    assert (cloud.server(vm)["status"], cloud.volume(volume)["status"]) == ("SUSPENDED", "in-use")


def test_a_network_is_a_network_and_a_subnet(alice, cloud, proxy):
    before = cloud.inventory()
    asked = {"address": "10.1.0.0/24", "gateway": "10.1.0.254", "allocation": "static"}
    network = alice.create("network", IP_NETWORK, **asked)
    assert proxy.changes() == ["POST neutron/networks", "POST neutron/subnets"]
    shown = alice.get(network)
    assert {name: shown[name] for name in asked} == asked
    alice.delete(network)
    assert cloud.inventory() == before


def test_a_refused_subnet_takes_its_network_back(alice, cloud):
    before = cloud.inventory()
    with refused(400, "gateway_ip"):
        alice.create("network", IP_NETWORK, address="10.1.0.0/24", gateway="nowhere")
    assert cloud.inventory() == before


def test_a_network_that_is_down_is_inactive_though_its_status_is_active(admin, cloud):
    admin.act(cloud.private, "down")
    network = cloud.network(cloud.private)
    assert (network["status"], network["admin_state_up"]) == ("ACTIVE", False)
    assert admin.get(cloud.private)["state"] == "inactive"
    admin.act(cloud.private, "up")
    assert admin.get(cloud.private)["state"] == "active"


def test_a_network_on_a_router_is_not_deleted(admin, cloud, proxy):
    [subnet] = cloud.network(cloud.private)["subnets"]
    router = cloud.neutron.create("router")
    cloud.neutron.put(f"/routers/{router}/add_router_interface", {"subnet_id": subnet})
    with refused(409, "a network in use"):
        admin.delete(cloud.private)
    assert proxy.changes() == []


def test_every_port_goes_with_its_machine(admin, cloud):
    other = cloud.add_network("other", "10.9.0.0/24")
    before = cloud.inventory()
    vm = admin.create("compute", link(cloud.private), link(other))
    assert len(cloud.ports(vm)) == 2
    admin.delete(vm)
    assert cloud.inventory() == before


def test_the_port_that_nova_made_can_be_unlinked(admin, cloud):
    vm = cloud.launch()
    [interface] = admin.get(vm).links("networkinterface")
    admin.delete(interface)
    assert cloud.neutron.get("/ports")["ports"] == []
