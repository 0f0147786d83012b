"""OpenNebula's volumes and networks, and plugging them in."""

import pytest

from clouds.opennebula.account import number_of
from support import occi
from support.occi import refused

pytestmark = pytest.mark.cloud("opennebula")

PLUGS = pytest.mark.parametrize(
    ("kind", "maker", "state"),
    [("storagelink", "add_image", "HOTPLUG"), ("networkinterface", "add_network", "HOTPLUG_NIC")],
)


@PLUGS
def test_a_failed_attach_is_noticed(admin, cloud, kind, maker, state):
    vm, target = cloud.launch(), getattr(cloud, maker)()
    cloud.controls.fail_next(state)
    with refused(502, "was accepted, but failed"):
        admin.create(kind, source=vm, target=target)
    assert target not in admin.get(vm).links(kind).values()
    assert admin.get(admin.create(kind, source=vm, target=target))["state"] == "active"


@PLUGS
def test_a_failed_detach_is_noticed(admin, cloud, kind, maker, state):
    link = admin.create(kind, source=cloud.launch(), target=getattr(cloud, maker)())
    cloud.controls.fail_next(state)
    with refused(502, "was accepted, but failed"):
        admin.delete(link)
    assert admin.get(link)["state"] == "active"


def test_a_create_whose_last_link_fails_is_undone(admin, cloud):
    links = occi.link(cloud.add_image()), occi.link(cloud.add_network())
    before = cloud.inventory()
    cloud.controls.fail_next("HOTPLUG_NIC")
    with refused(502, "AttachNic"):
        admin.create("compute", *links)
    assert cloud.inventory() == before


def test_hot_plugs_go_one_at_a_time(admin, cloud, proxy):
    """The daemon refuses a second one, which would show as a call too many."""
    targets = [cloud.add_image(), cloud.add_image(), cloud.add_network()]
    admin.create("compute", *map(occi.link, targets))
    assert sorted(proxy.changes()[2:]) == ["vm.attach", "vm.attach", "vm.attachnic"]


def test_a_stopped_machine_takes_links_and_stays_stopped(admin, cloud, proxy):
    vm = cloud.launch()
    admin.act(vm, "stop")
    disk = admin.create("storagelink", source=vm, target=cloud.add_image(), deviceid="/dev/vdc")
    nic = admin.create("networkinterface", source=vm, target=cloud.add_network())
    assert admin.get(disk)["deviceid"] == "/dev/vdc"
    admin.delete(disk)
    admin.delete(nic)
    assert cloud.state(vm) == "POWEROFF"
    assert "vm.action resume" not in proxy.changes()


def test_an_interfaces_id_does_not_recur(admin, cloud):
    vm, lan = cloud.launch(), cloud.add_network()
    admin.delete(old := admin.create("networkinterface", source=vm, target=lan))
    new = admin.create("networkinterface", source=vm, target=lan)
    with refused(404):
        admin.delete(old)
    assert admin.get(new)["state"] == "active"


def test_an_address_is_checked(admin, cloud):
    ends = {"source": cloud.launch(), "target": cloud.add_network()}
    with refused(400, "IPv4 address"):
        admin.create("networkinterface", address="10.9.0", **ends)
    assert (
        admin.get(admin.create("networkinterface", address="10.9.0.7", **ends))["address"]
        == "10.9.0.7"
    )
    with refused(409, "lease"):
        admin.create("networkinterface", address="10.9.0.7", **ends)


def test_only_datablocks_are_volumes(admin, cloud):
    vm, volume = cloud.launch(), cloud.add_image()
    assert admin.list("storage") == [volume]
    assert admin.get(vm).links("storagelink") == {}


def test_a_volume_that_would_lose_its_writes_is_not_attached(admin, cloud):
    number = cloud.call(
        "image.allocate", "NAME=copied TYPE=DATABLOCK SIZE=8", cloud.offer.datastore
    )
    with refused(409, "persistent"):
        admin.create("storagelink", source=cloud.launch(), target=f"/storage/one_{number}")


def test_a_failed_growth_is_noticed(admin, cloud):
    volume = cloud.add_image()
    admin.create("storagelink", source=cloud.launch(), target=volume)
    cloud.controls.fail_next("DISK_RESIZE")
    with refused(502, "ResizeDisk"):
        admin.update(volume, size=2)
    assert admin.get(volume)["size"] == 1


def capacity_of_the_default_datastore(mib):
    return r"(NAME&gt;default&lt;.*?TOTAL_MB&gt;)\d+", rf"\g<1>{mib}"


def test_the_only_datastore_needs_no_setting(serve, config, cloud, proxy):
    del config["providers"]["one"]["datastore"]
    proxy.rewrite("datastorepool.info", *capacity_of_the_default_datastore(0))
    volume = serve().client("alice").create("storage", size=0.5)
    made = cloud.info("image", volume)
    assert (made.findtext("DATASTORE_ID"), made.findtext("SIZE")) == ("100", "512")


def test_two_datastores_need_the_setting(serve, config, proxy):
    del config["providers"]["one"]["datastore"]
    proxy.rewrite("datastorepool.info", *capacity_of_the_default_datastore(9))
    with refused(400, "`datastore`"):
        serve().client("alice").create("storage", size=1)


def test_a_network_from_a_template_fills_its_block(alice, cloud):
    lan = alice.create("network", occi.IP_NETWORK, address="10.3.0.0/23", gateway="10.3.0.1")
    addresses = cloud.info("vn", lan).find("AR_POOL/AR")
    assert (addresses.findtext("IP"), addresses.findtext("SIZE")) == ("10.3.0.2", "509")
    for block in ("10.3.0.1/24", "10.3.0.0/31", "fd00::/64"):
        with refused(400, block):
            alice.create("network", occi.IP_NETWORK, address=block)


def test_a_network_by_reservation(serve, config, cloud):
    config["providers"]["one"]["networks"] = {"reserve_from": cloud.offer.network, "size": 2}
    alice = serve().client("alice")
    lan = alice.create("network", title="a&b")
    made = cloud.info("vn", lan)
    assert number_of(made.findtext("PARENT_NETWORK_ID")) == cloud.offer.network
    assert made.findtext("AR_POOL/AR/SIZE") == "2"
    assert alice.get(lan)["title"] == "a&b"
    alice.delete(alice.create("compute", occi.link(lan)))
    alice.delete(lan)
    with refused(400, "occi.network.address"):
        alice.create("network", occi.IP_NETWORK, address="10.3.0.0/24")
    assert cloud.inventory() == {}


@pytest.mark.parametrize("ways", [{}, {"template": 0, "reserve_from": 0}])
def test_networks_need_one_way_to_be_made(serve, config, ways):
    del config["providers"]["one"]["networks"]
    config["providers"]["one"] |= {"networks": ways} if ways else {}
    with refused(400, "networks.template", "networks.reserve_from"):
        serve().client("alice").create("network")
