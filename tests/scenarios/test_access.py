"""Who may see and change what."""

import pytest

from clouds.moto import native, tags
from support.gateway import token_of
from support.occi import Client, link, refused, size


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Authorization": "Bearer wrong"},
        {"Authorization": "Bearer "},
        {"X-Auth-Token": "wrong"},
    ],
    ids=["none", "wrong", "empty", "wrong-x-auth-token"],
)
def test_nothing_is_served_without_a_token(gateway, cloud, proxy, headers):
    stranger, vm = Client(gateway.url, headers), cloud.launch()
    gateway.client("admin").get("/-/")
    proxy.calls.clear()
    for path in "/", "/-/", "/compute/", vm, "/absent":
        with refused(401, "token"):
            stranger.get(path)
    with refused(401):
        stranger.create("storage", size=1)
    with refused(401):
        stranger.delete(vm)
    assert proxy.calls == []


def test_health_needs_no_token(gateway):
    assert gateway.client().request("GET", "/dragoman/health").status == 200


def test_x_auth_token_works_like_a_bearer_token(gateway, alice):
    disk = alice.create("storage", size=1)
    assert Client(gateway.url, {"X-Auth-Token": token_of("alice")}).list("storage") == [disk]


def test_an_admin_manages_what_was_made_outside(admin, cloud):
    vm = cloud.launch(Placement={"AvailabilityZone": "us-east-1a"})
    disk = cloud.add_volume("us-east-1a")
    network = cloud.add_subnet(cloud.add_vpc("10.1.0.0/16"), "10.1.0.0/24")
    assert (admin.list("compute"), admin.list("storage")) == ([vm], [disk])
    assert network in admin.list("network")

    admin.update(vm, title="adopted")
    admin.create("storagelink", source=vm, target=disk)
    admin.act(vm, "stop")
    assert tags(cloud.instance(vm))["Name"] == "adopted"
    assert (cloud.holders(disk), cloud.state(vm)) == ([native(vm)], "stopped")

    for path in vm, disk, network:
        admin.delete(path)
        assert native(path) not in cloud.inventory()


@pytest.mark.parametrize("maker", ["outside", "bob"])
def test_a_writer_neither_sees_nor_changes_what_others_made(gateway, alice, admin, cloud, maker):
    if maker == "outside":
        vm, disk = cloud.launch(), cloud.add_volume()
    else:
        bob = gateway.client("bob")
        vm, disk = bob.create("compute", size("t3-micro")), bob.create("storage", size=1)
    before = cloud.inventory()
    assert admin.list("compute") == [vm]
    for kind in "compute", "storage", "network", "storagelink", "networkinterface":
        assert alice.list(kind) == []
    for attempt in (
        lambda: alice.get(vm),
        lambda: alice.update(vm, title="mine"),
        lambda: alice.act(vm, "stop"),
        lambda: alice.plan("DELETE", vm),
        lambda: alice.delete(vm),
    ):
        with refused(404):
            attempt()
    with refused(400, native(disk)):
        alice.create("compute", size("t3-micro"), link(disk))
    assert cloud.inventory() == before


def test_a_reader_changes_nothing(gateway, cloud, proxy):
    reader, vm = gateway.client("reader"), cloud.launch()
    assert reader.get("/-/").categories
    for attempt in (
        lambda: reader.create("storage", size=1),
        lambda: reader.update(vm, title="mine"),
        lambda: reader.act(vm, "stop"),
        lambda: reader.delete(vm),
    ):
        with refused(403, "read"):
            attempt()
    assert proxy.changes() == []


def test_the_log_holds_no_secret(gateway, alice, cloud, proxy):
    proxy.refuse("CreateVolume", "AuthFailure", status=401)
    with refused(502):
        alice.create("storage", size=1)
    gateway.stop()
    assert token_of("alice") not in gateway.log
    assert cloud.credentials["secret_key"] not in gateway.log
