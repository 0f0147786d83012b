"""What one user makes, another can neither see nor use, though they share the cloud's account."""

import contextlib
from urllib.parse import urlsplit

import pytest

from suite.roster import on_each_cloud
from support.occi import PUBLIC_KEY, attribute, kind_of, link, mixin, native, refused, ssh_key
from support.people import api


@pytest.fixture
def bob(gateway):
    return gateway.client("bob")


def made_by(reply):
    return urlsplit(reply.headers["Location"]).path


@contextlib.contextmanager
def hidden(path, owner, other, adapter):
    """The block tries to use the entity."""
    before = adapter.inventory()
    assert other.list(kind_of(path)) == []
    for attempt in (other.get, other.delete):
        with refused(404):
            attempt(path)
    yield
    assert owner.list(kind_of(path)) == [path]
    assert adapter.inventory() == before


@on_each_cloud(having="snapshot")
def test_a_snapshot(alice, bob, adapter, cloud_name):
    disk = alice.create("storage", size=1)
    snapshot = made_by(alice.act(disk, "snapshot"))
    with hidden(snapshot, alice, bob, adapter):
        with refused(404):
            bob.act(disk, "snapshot")
        with refused(400, "has no", native(snapshot)):
            bob.create("storage", size=1, origin=snapshot)


@on_each_cloud(having="save")
def test_an_image_and_its_template(admin, alice, bob, adapter, cloud_name):
    vm = alice.create("compute")
    saved = alice.act(vm, "save")
    [template] = saved.categories
    scheme, term = template.split("#")
    with hidden(made_by(saved), alice, bob, adapter):
        assert template in alice.get("/-/").categories
        assert template not in bob.get("/-/").categories
        with refused(404):
            bob.act(vm, "save")
        with refused(404, term):
            bob.create("compute", mixin(term, f"{scheme}#"))
    api(admin, "DELETE", f"owners{made_by(saved)}")
    assert [template in each.get("/-/").categories for each in (admin, alice, bob)] == [1, 0, 0]


@on_each_cloud(having="ipreservation")
def test_an_address(alice, bob, adapter, cloud_name):
    address = alice.create("ipreservation")
    with hidden(address, alice, bob, adapter), refused(400, "has no", native(address)):
        bob.create("compute", link(address))


@on_each_cloud(having="securitygroup")
def test_a_group(alice, bob, adapter, cloud_name):
    group = alice.create("securitygroup")
    with hidden(group, alice, bob, adapter), refused(400, "has no", native(group)):
        bob.create("compute", link(group))


@on_each_cloud(having="boot log")
def test_a_boot_log(alice, bob, adapter, cloud_name):
    vm = alice.create("compute")
    assert alice.get(f"{vm}?boot-log").text
    with hidden(vm, alice, bob, adapter), refused(404):
        bob.get(f"{vm}?boot-log")


def test_a_key_pair(alice, bob, adapter):
    vm = alice.create("compute", *ssh_key())
    name = adapter.cloud.instance(vm)["KeyName"]
    borrowing = bob.create(
        "compute",
        mixin("public_key", "http://schemas.openstack.org/instance/credentials#"),
        attribute("org.openstack.credentials.publickey.name", name),
    )
    assert adapter.compute(borrowing)["key"] is None
    bob.delete(borrowing)
    assert adapter.compute(vm)["key"].split()[:2] == PUBLIC_KEY.split()[:2]
