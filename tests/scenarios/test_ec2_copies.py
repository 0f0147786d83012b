"""Snapshots, saved images, root volumes and the boot log."""

from urllib.parse import urlsplit

from clouds.fault_proxy import IMAGE, SNAPSHOT
from support.occi import link, native, refused


def location(reply):
    return urlsplit(reply.headers["Location"]).path


def test_a_restore_waits_for_its_snapshot(alice, cloud, proxy):
    proxy.hold_state("CreateSnapshot", SNAPSHOT, "pending", reads=6)
    snapshot = location(alice.act(alice.create("storage", size=2), "snapshot"))
    assert alice.get(snapshot)["state"] == "inactive"
    with refused(400, "2 GiB"):
        alice.create("storage", origin=snapshot, size=1)
    volume = cloud.volume(alice.create("storage", origin=snapshot, size=3))
    assert (volume["SnapshotId"], volume["Size"]) == (native(snapshot), 3)
    assert proxy.changes().count("CreateVolume") == 2


def test_a_save_neither_reboots_nor_copies_data_volumes(alice, proxy):
    vm = alice.create("compute", link(alice.create("storage", size=1), deviceid="/dev/sdg"))
    alice.act(vm, "save")
    [call] = proxy.calls_to("CreateImage")
    assert call["NoReboot"] == "true"
    devices = {name: value for name, value in call.items() if name.startswith("BlockDevice")}
    assert devices == {
        "BlockDeviceMapping.1.DeviceName": "/dev/sdg",
        "BlockDeviceMapping.1.NoDevice": "",
    }


def test_an_image_has_any_title_and_takes_its_snapshot_along(admin, cloud, proxy):
    vm, title = admin.create("compute"), 'Žluť 東京 + a&b "x"'
    before, snapshots = cloud.inventory(), admin.list("snapshot")
    proxy.hold_state("CreateImage", IMAGE, "pending", reads=2)
    image = location(admin.act(vm, "save", name=title))
    assert (admin.get(image)["title"], admin.get(image)["state"]) == (title, "active")
    backing = cloud.image(image)["BlockDeviceMappings"][0]["Ebs"]["SnapshotId"]
    assert admin.list("snapshot") == snapshots
    with refused(404):
        admin.get(f"/snapshot/aws_{backing}")
    admin.delete(image)
    assert cloud.inventory() == before


def test_a_failed_image_is_removed(alice, cloud, proxy):
    vm = alice.create("compute")
    before = cloud.inventory()
    proxy.hold_state("CreateImage", IMAGE, "failed", reads=100)
    with refused(502, "CreateImage"):
        alice.act(vm, "save")
    assert cloud.inventory() == before


def test_a_root_volume_is_rounded_up_and_holds_its_image(alice, cloud):
    with refused(400, "root_size", "15 GiB"):
        alice.create("compute", root_size=14)
    [root] = cloud.instance(alice.create("compute", root_size=20.5))["BlockDeviceMappings"]
    assert cloud.volume(root["Ebs"]["VolumeId"])["Size"] == 21


def test_a_boot_log_may_be_empty(alice, proxy):
    vm = alice.create("compute")
    proxy.rewrite("GetConsoleOutput", "<output>[^<]*</output>", "")
    assert alice.get(f"{vm}?boot-log").text == ""


def test_an_image_is_shown_with_its_template(alice):
    image = location(alice.act(alice.create("compute"), "save"))
    described = alice.get(image)
    assert f"urn:dragoman:aws:os_tpl#{native(image)}" in described.categories
    assert alice.request("PUT", image, described.text).status == 200
