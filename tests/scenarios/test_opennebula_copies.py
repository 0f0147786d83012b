"""Snapshots, saved machines and root disks on OpenNebula."""

from urllib.parse import urlsplit

import pytest

from clouds.opennebula.account import number_of
from support import occi
from support.occi import refused

pytestmark = pytest.mark.cloud("opennebula")


def made_by(reply):
    return urlsplit(reply.headers["Location"]).path


def template_from(reply):
    ((scheme, term),) = (name.split("#") for name in reply.categories)
    return occi.mixin(term, f"{scheme}#")


def test_a_copy_has_its_origin_but_not_its_labels(alice, proxy):
    volume = alice.create("storage", size=1, title="data", summary="mine")
    snapshot = made_by(alice.act(volume, "snapshot"))
    restored = alice.create("storage", size=0.5, origin=snapshot)
    assert [each[0] for each in proxy.calls_to("image.clone")] == [
        *map(number_of, (volume, snapshot))
    ]
    shown = alice.get(snapshot)
    assert (shown.get("title"), shown.get("summary")) == (None, None)
    assert urlsplit(shown["origin"]).path == volume
    assert sorted(alice.list("storage")) == sorted([volume, restored])
    assert alice.get(restored)["size"] == 1
    with refused(400, "occi.storage.size"):
        alice.create("storage", size=2, origin=snapshot)


def test_an_attached_volume_is_copied_through_its_machine(alice, proxy):
    vm = alice.create("compute", occi.link(volume := alice.create("storage", size=1)))
    snapshot = made_by(alice.act(volume, "snapshot", name="Žluť"))
    assert len(proxy.calls_to("vm.disksaveas")) == 1
    assert alice.get(snapshot)["title"] == "Žluť"
    restored = alice.create("storage", size=1, origin=snapshot)
    assert alice.get(alice.create("storagelink", source=vm, target=restored))["state"] == "active"


def test_a_saved_machine_boots_its_own_disk_in_its_templates_manner(alice, cloud):
    saved = alice.act(alice.create("compute"), "save", name="a&b")
    (disk,) = cloud.owned("image")
    assert alice.list("storage") == []
    clone = alice.create("compute", template_from(saved))
    made = cloud.info("vm", clone).find("TEMPLATE")
    assert made.findtext("DISK/IMAGE_ID") == disk.findtext("ID")
    assert made.findtext("CONTEXT/ETH0_IP") == made.findtext("NIC/IP")
    assert alice.get(clone).get("title") is None
    with refused(409, "made from it"):
        alice.delete(made_by(saved))


def test_a_second_generation_takes_only_its_own_disk_along(alice, cloud):
    first = alice.act(alice.create("compute"), "save")
    before = cloud.inventory()
    second = alice.act(clone := alice.create("compute", template_from(first)), "save")
    alice.delete(clone)
    alice.delete(made_by(second))
    assert cloud.inventory() == before


def test_a_save_that_fails_at_its_last_step_leaves_nothing(alice, cloud, proxy):
    vm = alice.create("compute")
    before = cloud.inventory()
    proxy.refuse("template.update", 512)
    with refused(403):
        alice.act(vm, "save")
    assert cloud.inventory() == before


def test_a_failed_copy_of_a_disk_is_noticed(alice, cloud):
    vm = alice.create("compute")
    cloud.controls.fail_next("HOTPLUG_SAVEAS")
    with refused(502, "SaveDisk"):
        alice.act(vm, "save")
    assert cloud.owned("image") == []


@pytest.mark.parametrize("action", ["vm.disksaveas", "template.clone", "template.update"])
def test_a_lost_reply_makes_no_second_copy(alice, cloud, proxy, action):
    proxy.drop_reply(action, times=1)
    alice.act(alice.create("compute"), "save")
    assert proxy.changes().count(action) == 1
    assert len(cloud.inventory()) == 3


def test_a_root_disk_cannot_shrink(alice, cloud):
    with refused(409, "root disk"):
        alice.create("compute", root_size=0.5)
    assert cloud.inventory() == {}


def test_a_disk_size_that_is_no_number_spoils_no_list(admin, cloud):
    number = cloud.instantiate('DISK=[IMAGE_ID=0,SIZE="2048.5"]', hold=True)
    assert admin.list("compute") == [f"/compute/one_{number}"]
