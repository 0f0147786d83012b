"""OpenNebula's refusals, which all come inside HTTP 200, and its lost replies."""

import pytest

from support import occi
from support.occi import refused

pytestmark = pytest.mark.cloud("opennebula")


def test_a_quota_is_told_from_a_permission(admin, cloud):
    cloud.controls.quota["MEMORY"] = 512
    with refused(403, "QUOTA", "limit of 512"):
        admin.create("compute", memory=1)
    with refused(403, "AUTHORIZATION", "Not authorized"):
        admin.update(f"/network/one_{cloud.offer.network}", title="mine")


def test_a_locked_object_is_neither_a_quota_nor_tried_again(admin, cloud, proxy):
    volume = cloud.add_image()
    proxy.refuse("image.delete", 512, message := "IMAGE is locked.")
    with refused(403, "AUTHORIZATION", message):
        admin.delete(volume)
    assert proxy.changes() == ["image.delete"]


def test_a_restricted_attribute_is_named_and_nothing_is_left(alice, cloud, proxy):
    proxy.refuse("vm.attachnic", 512, message := "NIC includes a restricted attribute IP.")
    with refused(403, "AUTHORIZATION", message):
        alice.create("compute", occi.PUBLIC)
    assert cloud.inventory() == {}


def test_an_image_with_snapshots_cannot_be_cloned(admin, cloud, proxy):
    volume = cloud.add_image()
    before = cloud.inventory()
    proxy.refuse("image.clone", 2048, message := "Cannot clone images with snapshots")
    with refused(409, message):
        admin.act(volume, "snapshot")
    assert cloud.inventory() == before


def test_a_resize_past_the_quota_leaves_the_machine_running(admin, cloud):
    vm = cloud.launch()
    before = cloud.inventory()
    cloud.controls.quota["MEMORY"] = 512
    with refused(403, "MEMORY"):
        admin.update(vm, memory=1)
    assert cloud.inventory() == before


def test_a_full_datastore(alice):
    with refused(503, "Not enough space"):
        alice.create("storage", size=900)


@pytest.mark.parametrize(
    ("code", "message", "status"),
    [
        (2048, "Cannot delete image. There are 1 VMs using it.", 409),
        (8192, "Cannot delete image in state LOCKED", 409),
        (2048, "Something else", 400),
        (65536, "Cannot replicate", 502),
    ],
)
def test_the_message_tells_what_a_code_means(admin, cloud, proxy, code, message, status):
    proxy.refuse("image.delete", code, message)
    with refused(status, message):
        admin.delete(cloud.add_image())


def test_a_wrong_password_is_the_gateways_fault(serve, config):
    config["providers"]["one"]["credentials"]["password"] = "not-the-password"
    gateway = serve()
    with refused(502, "couldn't be authenticated"):
        gateway.client("alice").list("compute")
    assert "not-the-password" not in gateway.log


def test_a_wrong_path_is_not_a_missing_machine(serve, config):
    config["providers"]["one"]["endpoint"] += "x"
    with refused(502, "HTTP 404"):
        serve().client("admin").get("/compute/one_0")


def test_a_malformed_document_is_not_a_short_list(admin, cloud, proxy):
    cloud.instantiate(hold=True)
    proxy.rewrite("vmpool.infoextended", "&lt;/USER_TEMPLATE&gt;", "")
    with refused(502, "not well-formed"):
        admin.list("compute")


@pytest.mark.parametrize(
    "action",
    [
        *("image.allocate", "vntemplate.instantiate", "template.instantiate", "vm.updateconf"),
        *("vm.action release", "vm.attach", "vm.attachnic"),
    ],
)
def test_a_lost_reply_is_settled_by_looking(alice, cloud, proxy, action):
    proxy.drop_reply(action, times=1)
    links = occi.link(alice.create("storage", size=1)), occi.link(alice.create("network"))
    vm = alice.create("compute", *occi.ssh_key(), *links)
    assert alice.get(vm)["state"] == "active"
    assert proxy.changes().count(action) == 1
    assert len(cloud.inventory()) == 3


def test_a_lost_reservation_is_found_by_its_name(serve, config, cloud, proxy):
    config["providers"]["one"]["networks"] = {"reserve_from": cloud.offer.network, "size": 1}
    proxy.drop_reply("vn.reserve")
    lan = serve().client("alice").create("network")
    assert list(cloud.inventory()) == [f"vn-{occi.native(lan)}"]
