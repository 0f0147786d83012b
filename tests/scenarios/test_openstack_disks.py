"""Root volumes, snapshots and saved images."""

import contextlib
import uuid

import pytest

from clouds.openstack.seed import IMAGE, add_image
from support.occi import image, mixin, native, refused, standard_size

pytestmark = pytest.mark.cloud("openstack")


def volumes(cloud):
    return cloud.cinder.get("/volumes/detail")["volumes"]


@contextlib.contextmanager
def private_flavor(cloud, **sizes):
    """A flavor that only this project sees, and the mixin that names it."""
    nova, name = cloud.admin.nova, f"private-{uuid.uuid4().hex[:8]}"
    flavor = nova.create("flavor", name=name, **sizes, **{"os-flavor-access:is_public": False})
    nova.post(f"/flavors/{flavor}/action", {"addTenantAccess": {"tenant": cloud.project_id}})
    yield mixin(name, "urn:dragoman:stack:resource_tpl#")
    nova.delete(f"/flavors/{flavor}")


@pytest.fixture
def diskless(cloud):
    with private_flavor(cloud, vcpus=3, ram=512, disk=0) as named:
        yield named


def test_a_standard_size_gets_its_disk(serve, cloud):
    sizes = {"vcpus": 4, "ram": 4096}
    with private_flavor(cloud, **sizes, disk=39), private_flavor(cloud, **sizes, disk=0):
        serve().client("alice").create("compute", standard_size("large"))
    assert [volume["size"] for volume in volumes(cloud)] == [40]


def test_a_root_volume_is_part_of_its_machine(admin, cloud):
    before = cloud.inventory()
    vm = admin.create("compute", root_size=2.5)
    assert [(volume["size"], volume["status"]) for volume in volumes(cloud)] == [(3, "in-use")]
    shown = admin.get(vm)
    assert "urn:dragoman:os_tpl#debian-12" in shown.categories
    assert not shown.links("storagelink")
    assert admin.list("storage") == admin.list("storagelink") == []
    admin.delete(vm)
    assert cloud.inventory() == before


def test_a_diskless_flavor_gets_a_root_volume_unasked(diskless, serve, config, cloud):
    config["providers"]["stack"]["images"]["big"] = add_image(cloud, name="big", min_disk=12)
    alice = serve().client("alice")
    alice.create("compute", diskless)
    alice.create("compute", image("big"), cores=3, memory=0.5)
    assert sorted(volume["size"] for volume in volumes(cloud)) == [10, 12]


def test_a_machine_on_a_volume_may_take_a_flavor_with_less_disk(alice, cloud):
    vm = alice.create("compute", memory=2, root_size=5)
    alice.update(vm, memory=0.5)
    assert cloud.server(vm)["flavor"]["original_name"] == "m1.tiny"


@pytest.mark.parametrize("kind", ["volume", "server"])
def test_a_failure_leaves_no_root_volume(alice, cloud, proxy, kind):
    before = cloud.inventory()
    proxy.doom(kind)
    if kind == "volume":  # the fake driver fails only blank ones
        proxy.edit_request("POST cinder/volumes", lambda body: body["volume"].pop("imageRef"))
    with refused(502, "was accepted, but failed"):
        alice.create("compute", root_size=2)
    assert cloud.inventory() == before


def test_the_image_of_a_machine_on_a_volume_outlives_it(alice, cloud, proxy):
    before = cloud.inventory()
    vm = alice.create("compute", root_size=2)
    proxy.drop_reply("POST cinder/volumes/ID/action os-volume_upload_image", times=1)
    [template] = alice.act(vm, "save", name="golden").categories
    alice.delete(vm)
    [saved] = alice.list("image")
    assert (alice.get(saved)["title"], len(volumes(cloud))) == ("golden", 1)
    scheme, term = template.split("#")
    clone = alice.create("compute", mixin(term, f"{scheme}#"))
    assert cloud.server(clone)["image"]["id"] == native(saved)
    alice.delete(clone)
    alice.delete(saved)
    assert cloud.inventory() == before


def test_a_clone_is_hidden_only_while_its_image_lasts(admin, cloud):
    admin.act(admin.create("compute", root_size=2), "save")
    [saved] = admin.list("image")
    assert admin.list("storage") == []
    cloud.glance.delete(f"/images/{native(saved)}")
    [clone] = admin.list("storage")
    assert admin.get(clone)["size"] == 2


def test_the_datastore_is_the_type_of_new_volumes(serve, config, cloud):
    name = f"fast-{uuid.uuid4().hex[:8]}"
    cloud.admin.cinder.post("/types", {"volume_type": {"name": name}})
    config["providers"]["stack"]["datastore"] = name
    alice = serve().client("alice")
    alice.create("storage", size=1)
    alice.create("compute", root_size=2)
    assert [volume["volume_type"] for volume in volumes(cloud)] == [name, name]


def test_an_attached_volume_is_copied_and_kept_for_its_snapshot(admin, cloud):
    volume = cloud.add_volume(size=2)
    attachment = admin.create("storagelink", source=cloud.launch(), target=volume)
    admin.act(volume, "snapshot", name="nightly")
    admin.delete(attachment)
    with refused(409, "snapshots"):
        admin.delete(volume)
    [snapshot] = admin.list("snapshot")
    assert admin.update(snapshot, title="weekly")["title"] == "weekly"
    assert cloud.volume(admin.create("storage", origin=snapshot, size=3))["size"] == 3


def test_no_lost_reply_doubles_a_copy(admin, cloud, proxy):
    vm, volume = cloud.launch(), cloud.add_volume()
    proxy.drop_reply("POST cinder/snapshots", times=1)
    proxy.drop_reply("POST nova/servers/ID/action createImage", times=1)
    admin.act(volume, "snapshot")
    admin.act(vm, "save")
    kinds = [kind for kind, _ in cloud.inventory().values()]
    assert (kinds.count("snapshots"), kinds.count("images")) == (1, 1)


def test_a_save_whose_image_vanishes_has_failed(admin, cloud, proxy):
    vm = cloud.launch()

    def spoil(body):
        cloud.settle(vm)
        cloud.glance.delete(f"/images/{body['image_id']}")

    proxy.edit_reply("POST nova/servers/ID/action createImage", spoil)
    with refused(502, "CreateImage was accepted, but failed"):
        admin.act(vm, "save")


def test_a_public_image_is_no_saved_one(admin, cloud):
    own = add_image(cloud, name="own", visibility="private")
    assert [native(path) for path in admin.list("image")] == [own]
    with refused(404):
        admin.delete(f"/image/stack_{IMAGE}")
