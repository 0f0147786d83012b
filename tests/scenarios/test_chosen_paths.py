"""A PUT makes an entity at a path of the client's choice, which is that user's alone."""

from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest

from support.occi import attribute, category, link, refused, ssh_key, user_data
from support.operations import Operations, crash_at

pytestmark = pytest.mark.cloud("sandbox")


def test_the_life_of_a_chosen_path(alice):
    made = alice.put("/123", "compute", title="one")
    assert (made.status, urlsplit(made.headers["Location"]).path) == (201, "/123")
    assert alice.get("/123")["id"] == alice.get("/compute/123")["id"] == "123"
    assert alice.list("compute") == alice.members("/compute/", attribute("occi.core.id", "123"))
    assert alice.list("compute") == ["/compute/123"]

    again = alice.put("/123", "compute", title="two")
    assert (again.status, again["id"], again["title"]) == (200, "123", "two")
    alice.act("/compute/123", "stop")
    assert alice.get("/123")["state"] == "inactive"
    assert "box_" not in alice.get("/123").text + alice.get("/", "application/occi+json").text

    alice.delete("/123")
    for path in "/123", "/compute/123":
        with refused(404):
            alice.get(path)
    assert alice.put("/123", "storage", size=1).status == 201


def test_chosen_paths_as_the_ends_of_links(alice):
    alice.put("/disks/data", "storage", size=1)
    alice.put("/network/lan", "network")
    alice.put("/compute/web", "compute", link("/network/lan"))
    alice.put("/plug", "storagelink", source="/compute/web", target=f"{alice.url}/disks/data")
    shown = alice.get("/compute/web")
    assert shown.links("storagelink") == {"/storagelink/plug": "/storage/data"}
    assert list(shown.links("networkinterface").values()) == ["/network/lan"]
    assert alice.request("PUT", "/plug", body=alice.get("/plug").body)["source"] == "/compute/web"
    to_data = attribute("occi.core.target", "/disks/data")
    assert alice.members("/link/", to_data) == ["/storagelink/plug"]

    alice.delete("/compute/web")
    assert alice.put("/plug", "network").status == 201


def test_a_put_may_be_repeated(alice):
    disk, other = (alice.create("storage", size=1) for _ in range(2))
    lines = [link(disk), *ssh_key(), *user_data("#!/bin/sh")]
    statuses = [alice.put("/web", "compute", *lines, title=title).status for title in "aab"]
    assert (statuses, alice.get("/web")["title"]) == ([201, 200, 200], "b")
    with refused(400, "userdata"):
        alice.put("/web", "compute", *user_data("#!/bin/bash"))
    with refused(400, "link", other.split("/")[2]):
        alice.put("/web", "compute", link(other))


def test_users_paths_do_not_meet(gateway, alice, admin):
    bob = gateway.client("bob")
    alice.put("/storage/data", "storage", size=1)
    for other in bob, admin:
        with refused(404):
            other.get("/storage/data")
    assert bob.put("/storage/data", "storage", size=2).status == 201
    assert [user.get("/storage/data")["size"] for user in (alice, bob)] == [1, 2]
    assert [path.split("_")[0] for path in admin.list("storage")] == ["/storage/box"] * 2

    for path in admin.list("storage"):
        admin.delete(path)
    assert alice.put("/storage/data", "storage", size=3).status == 201


def test_an_unbound_path_is_what_lies_beneath(alice):
    alice.put("/app/web/vm", "compute")
    alice.put("/app/disk", "storage", size=1)
    alice.put("/apple", "network")
    assert set(alice.members("/app/")) == {"/compute/vm", "/storage/disk"}
    assert alice.members("/app/web") == ["/compute/vm"]
    alice.delete("/app/")
    assert alice.members("/") == ["/network/apple"]
    with refused(404, "/app/"):
        alice.members("/app/")


def test_paths_that_cannot_be_chosen(alice):
    alice.put("/a/taken", "network")
    for path, status, cause in (
        ("/b/taken", 409, "taken"),
        ("/network/box_net-9", 404, "box_net-9"),
        ("/x/box_net-9", 409, "provider's id"),
        ("/mixin/x", 409, "/mixin/"),
        ("/ec2/x", 409, "/ec2/"),
        ("/a%20b", 400, "segment"),
        ("/a/.b", 400, "segment"),
        ("/" + "x" * 300, 413, "255"),
        ("/storage/x", 400, "network"),
    ):
        with refused(status, cause):
            alice.put(path, "network")
    with refused(400, "kind"):
        alice.request("PUT", "/x", attribute("occi.core.title", "x"))
    assert alice.plan("PUT", "/network/rehearsed", category("network"))
    assert alice.members("/") == ["/network/taken"]


@pytest.mark.cloud("ec2")
def test_a_path_outlasts_a_restart_but_not_its_entity(serve, cloud):
    gateway = serve()
    gateway.client("alice").put("/storage/data", "storage", size=1)
    gateway.stop()
    alice = serve().client("alice")
    assert alice.get("/storage/data")["size"] == 1

    [volume] = cloud.ec2.describe_volumes()["Volumes"]
    cloud.ec2.delete_volume(VolumeId=volume["VolumeId"])
    assert alice.put("/storage/data", "storage", size=2).status == 201
    assert alice.get("/storage/data")["size"] == 2


@pytest.mark.cloud("ec2")
def test_two_puts_at_once_make_one_entity(alice, proxy):
    gate = proxy.gate("CreateVolume")
    with ThreadPoolExecutor() as pool:
        first = pool.submit(alice.put, "/storage/data", "storage", size=1)
        gate.await_call()
        with refused(409, "being made"):
            alice.put("/elsewhere/data", "storage", size=2)
        gate.open()
        assert first.result().status == 201
    assert proxy.changes() == ["CreateVolume"]


@pytest.mark.cloud("ec2")
def test_two_gateways_make_one_entity(join, proxy):
    one, other = (join().client("alice") for _ in range(2))
    gate = proxy.gate("CreateVolume")
    with ThreadPoolExecutor() as pool:
        first = pool.submit(one.put, "/data", "storage", size=1)
        gate.await_call()
        for path, kind in ("/data", "network"), ("/elsewhere/data", "storage"):
            with refused(409, "being made"):
                other.put(path, kind)
        gate.open()
        assert first.result().status == 201
    assert other.put("/data", "storage", size=1).status == 200
    assert proxy.changes() == ["CreateVolume"]


@pytest.mark.cloud("ec2")
def test_a_path_that_a_dead_gateway_was_taking_is_free(serve, proxy):
    gateway = serve()
    alice = gateway.client("alice")
    alice.get("/-/")
    gate = proxy.gate("Describe.*", times=1)
    with ThreadPoolExecutor() as pool:
        pool.submit(alice.put, "/data", "storage", size=1, origin="/snapshot/aws_snap-0")
        gate.await_call()
        gateway.crash()
        gate.open()
    assert serve().client("alice").put("/data", "storage", size=1).status == 201


@pytest.mark.cloud("ec2")
def test_a_put_that_is_sent_again_after_a_crash_makes_nothing(serve, cloud, proxy):
    gateway = serve()
    alice = gateway.client("alice")
    crash_at(gateway, proxy, "CreateVolume", lambda: alice.put("/data", "storage", size=1), True)
    gate = proxy.gate("CreateVolume|DescribeVolumes")
    alice = serve().client("alice")
    with refused(409, "being made"):
        alice.put("/data", "storage", size=1)
    gate.open()
    assert Operations(alice).settle() == ["done"]
    assert alice.put("/data", "storage", size=1).status == 200
    assert len(cloud.ec2.describe_volumes()["Volumes"]) == 1
