"""Volumes, and their links to machines."""

import pytest

from clouds.fault_proxy import VOLUME
from clouds.moto import native, tags
from support.occi import link, refused, size


@pytest.fixture
def vm(alice):
    return alice.create("compute", size("t3-micro"))


@pytest.fixture
def disk(alice):
    return alice.create("storage", size=1)


def test_life_cycle(alice, cloud, proxy):
    before = cloud.inventory()
    proxy.hold_state("CreateVolume", VOLUME, "creating", reads=2)
    disk = alice.create("storage", size=10, title="data")
    shown = alice.get(disk)
    assert (shown["size"], shown["title"], shown["state"]) == (10, "data", "online")
    assert (cloud.volume(disk)["Size"], tags(cloud.volume(disk))["Name"]) == (10, "data")
    assert alice.list("storage") == [disk]

    assert alice.update(disk, size=20)["size"] == 20
    assert cloud.volume(disk)["Size"] == 20

    alice.delete(disk)
    assert cloud.inventory() == before
    with refused(404):
        alice.get(disk)


def test_a_links_life_cycle(alice, cloud, vm, disk):
    before = cloud.inventory()
    attachment = alice.create("storagelink", source=vm, target=disk)
    assert attachment == f"/storagelink/aws_{native(vm)}_{native(disk)}"
    assert cloud.holders(disk) == [native(vm)]
    assert alice.list("storagelink") == [attachment]
    assert alice.get(vm).links("storagelink") == {attachment: disk}

    shown = alice.get(attachment)
    assert shown["source"].endswith(vm)
    assert shown["target"].endswith(disk)
    assert shown["state"] == "active"
    assert shown["deviceid"] == cloud.volume(disk)["Attachments"][0]["Device"]

    alice.delete(attachment)
    assert cloud.inventory() == before
    with refused(404):
        alice.get(attachment)


def test_sizes_round_up(alice, cloud):
    assert cloud.volume(alice.create("storage", size=0.1))["Size"] == 1
    assert cloud.volume(alice.create("storage", size=2.2))["Size"] == 3


def test_a_volume_cannot_shrink(alice, proxy):
    disk = alice.create("storage", size=10)
    with refused(409, "size"):
        alice.update(disk, size=5)
    assert proxy.changes() == ["CreateVolume"]


def test_a_root_volume_is_part_of_its_machine(admin, cloud):
    vm = cloud.launch()
    assert admin.list("storage") == []
    assert admin.get(vm).links("storagelink") == {}


def test_each_volume_gets_its_own_device(alice, cloud):
    disks = [alice.create("storage", size=1) for _ in range(3)]
    alice.create(
        "compute", size("t3-micro"), link(disks[0], deviceid="/dev/sdf"), *map(link, disks[1:])
    )
    devices = [cloud.volume(disk)["Attachments"][0]["Device"] for disk in disks]
    assert devices[0] == "/dev/sdf"
    assert len(set(devices)) == 3


@pytest.mark.parametrize("zone", ["us-east-1b", "us-east-1d"])
def test_a_machine_lands_in_its_inline_volumes_zone(admin, cloud, zone):
    disk = cloud.add_volume(zone)
    vm = admin.create("compute", link(disk), cores=1, memory=1)
    assert cloud.zone(vm) == zone
    assert cloud.holders(disk) == [native(vm)]


def test_a_volume_in_another_zone_cannot_be_attached(admin, cloud):
    vm = cloud.launch(Placement={"AvailabilityZone": "us-east-1a"})
    disk = cloud.add_volume("us-east-1b")
    before = cloud.inventory()
    with refused(409, "zone"):
        admin.create("storagelink", source=vm, target=disk)
    assert cloud.inventory() == before


def test_an_attached_volume_can_be_neither_deleted_nor_taken(alice, cloud, vm, disk):
    other = alice.create("compute", size("t3-micro"))
    alice.create("storagelink", source=vm, target=disk)
    with refused(409):
        alice.delete(disk)
    with refused(409):
        alice.create("storagelink", source=other, target=disk)
    assert cloud.holders(disk) == [native(vm)]
    assert alice.list("storage") == [disk]


def test_deleting_a_machine_keeps_its_data_volumes(alice, cloud, disk):
    before = cloud.inventory()
    alice.delete(alice.create("compute", size("t3-micro"), link(disk)))
    assert cloud.inventory() == before
    assert alice.list("storage") == [disk]
    assert alice.list("storagelink") == []


def test_a_volume_marked_outside_to_die_with_its_machine_is_kept_too(admin, cloud):
    disk = cloud.add_volume("us-east-1a")
    before = cloud.inventory()
    vm = cloud.launch(Placement={"AvailabilityZone": "us-east-1a"})
    cloud.ec2.attach_volume(VolumeId=native(disk), InstanceId=native(vm), Device="/dev/sdf")
    doomed = {"DeviceName": "/dev/sdf", "Ebs": {"DeleteOnTermination": True}}
    cloud.ec2.modify_instance_attribute(InstanceId=native(vm), BlockDeviceMappings=[doomed])
    admin.delete(vm)
    assert cloud.inventory() == before


def test_a_root_device_is_not_for_data(alice, proxy):
    vm, volume = alice.create("compute"), alice.create("storage", size=1)
    with refused(400, "/dev/xvda", "root"):
        alice.create("storagelink", source=vm, target=volume, deviceid="/dev/xvda")
    assert "AttachVolume" not in proxy.changes()
