"""Users define mixins of their own, and tag entities with them."""

import contextlib
import json
import sqlite3

import pytest

from support.gateway import Gateway, write_configuration
from support.occi import (
    INFRASTRUCTURE,
    TAG_SCHEME,
    category,
    link,
    location,
    mixin,
    refused,
    tag,
)

pytestmark = pytest.mark.cloud("sandbox")


def tags_in(reply):
    return {name.removeprefix(TAG_SCHEME) for name in reply.categories if TAG_SCHEME in name}


def test_the_verbs_of_a_tags_collection(alice):
    red = alice.define("red", "/colours/red/")
    vm, disk, net = (
        alice.create("compute"),
        alice.create("storage", size=1),
        alice.create("network"),
    )
    assert alice.members(red) == []
    assert alice.request("POST", red, location(alice.url + vm)).locations == [vm]
    assert set(alice.request("POST", red, location(disk), location(vm)).locations) == {vm, disk}
    assert set(alice.members("/colours/")) == {vm, disk}
    assert alice.members("/storage/", tag("red")) == alice.members(red, category("storage"))
    assert tags_in(alice.get(vm)) == {"red"}

    assert set(alice.request("PUT", red, location(net), location(vm)).locations) == {vm, net}
    alice.request("DELETE", red, location(vm))
    assert alice.members(red) == [net]
    alice.delete(red)
    assert alice.members(red) == []
    with refused(404):
        alice.delete("/colours/")
    assert len(alice.members("/")) == 3


def test_tags_in_creates_and_updates(alice):
    red, blue = alice.define("red"), alice.define("blue")
    disk = alice.create("storage", tag("red"), size=1)
    assert tags_in(alice.request("POST", disk, tag("blue"))) == {"red", "blue"}
    assert tags_in(alice.request("PUT", disk, body=alice.get(disk).body)) == {"red", "blue"}
    assert alice.members("/", tag("red"), tag("blue")) == [disk]
    assert tags_in(alice.put(disk, "storage", tag("blue"))) == {"blue"}
    assert alice.members("/", tag("blue"), tag("red")) == []
    assert (alice.members(red), alice.members(blue)) == ([], [disk])

    vm = alice.create("compute", link(disk))
    [plug] = alice.get(vm).links("storagelink")
    alice.request("POST", red, location(plug))
    assert TAG_SCHEME + "red" in alice.get(vm).text
    alice.delete(vm)
    alice.create("storagelink", source=alice.create("compute"), target=disk)
    assert alice.members(red) == []


def test_a_tag_goes_with_its_link(alice):
    red = alice.define("red")
    ends = {"source": alice.create("compute"), "target": alice.create("storage", size=1)}
    plug = alice.create("storagelink", tag("red"), **ends)
    assert alice.members(red) == [plug]
    alice.delete(plug)
    assert alice.create("storagelink", **ends) == plug
    assert alice.members(red) == []


def test_removing_a_mixin_untags(alice):
    red = alice.define("red")
    alice.request("POST", "/-/", f'{tag("dark")}; rel="{TAG_SCHEME}red"')
    disk = alice.create("storage", tag("red"), size=1)
    alice.request("DELETE", "/-/", tag("red"))
    assert "rel" not in alice.get("/-/").categories[TAG_SCHEME + "dark"]
    assert tags_in(alice.get(disk)) == set()
    with refused(404):
        alice.members(red)
    assert alice.members(alice.define("red")) == []


def test_tags_are_their_users_alone(gateway, alice, admin):
    bob = gateway.client("bob")
    red = alice.define("red")
    disk = alice.create("storage", tag("red"), size=1)
    assert tags_in(admin.get(disk)) == tags_in(admin.get("/-/")) == set()
    with refused(404):
        admin.members(red)

    bob.define("red")
    own = bob.create("network")
    with refused(404, disk):
        bob.request("POST", red, location(own), location(disk))
    assert bob.members(red) == []
    admin.request("POST", admin.define("blue"), location(disk))
    assert tags_in(alice.get(disk)) == {"red"}
    with refused(403, "role"):
        gateway.client("reader").define("red")


def test_bad_definitions_define_nothing(alice):
    alice.define("red")
    for line, status, cause in (
        (f'{tag("red")}; location="/other/"', 409, "defined already"),
        (f'{tag("x")}; location="/red/"', 409, "taken"),
        (f'{tag("x")}; location="/good/"', 409, "taken"),
        (f'{tag("x")}; location="/compute/"', 409, "taken"),
        (f'{tag("x")}; location="/mixin/os_tpl/debian-12/"', 409, "taken"),
        (f'{tag("x")}; location="/dragoman/x/"', 409, "/dragoman/"),
        (f'{tag("x")}; location="/a b/"', 400, "segment"),
        (f'{tag("x")}; attributes="a.b"', 400, "attributes"),
        (f'{tag("x")}; title="{"t" * 300}"', 413, "255"),
        (tag("m1.small"), 400, "m1.small"),
        (mixin("x", "http://example.org/<b>#"), 400, "scheme"),
        (mixin("x", INFRASTRUCTURE), 403, "not for a user"),
        (category("x", TAG_SCHEME), 400, "kind"),
    ):
        with refused(status, cause):
            alice.request("POST", "/-/", tag("good"), line)
    with refused(403, "os_tpl"):
        alice.request("DELETE", "/-/", tag("red"), mixin("os_tpl", INFRASTRUCTURE))
    alice.request("POST", "/-/?dry-run", tag("rehearsed"))
    assert tags_in(alice.get("/-/")) == {"red"}

    alice.request("POST", "/-/", *(tag(f"t{n}") for n in range(63)))
    with refused(413, "64"):
        alice.define("one-more")


def test_what_a_definition_may_say(alice):
    template = f'location="/mixin/resource_tpl/huge/"; rel="{INFRASTRUCTURE}resource_tpl"'
    for _ in range(2):
        alice.request("POST", "/-/", f"{tag('huge')}; {template}", f'{tag("odd")}; rel="urn:x#y"')
    model = alice.get("/-/").categories
    assert model[TAG_SCHEME + "huge"]["rel"] == INFRASTRUCTURE + "resource_tpl"
    assert "rel" not in model[TAG_SCHEME + "odd"]

    only_disks = {"term": "cold", "scheme": TAG_SCHEME, "applies": [INFRASTRUCTURE + "storage"]}
    body = json.dumps({"mixins": [only_disks]}).encode()
    alice.request("POST", "/-/", body=body, headers={"Content-Type": "application/occi+json"})
    with refused(403, "cold", "network"):
        alice.create("network", tag("cold"))
    assert [alice.create("storage", tag("cold"), size=1)] == alice.members("/cold/")


@pytest.mark.cloud("ec2")
def test_tags_outlast_a_crash(serve):
    gateway = serve()
    alice = gateway.client("alice")
    red = alice.define("red")
    disk = alice.create("storage", tag("red"), size=1)
    gateway.crash()
    assert serve().client("alice").members(red) == [disk]


@pytest.mark.cloud("ec2")
def test_marks_on_what_was_deleted_outside_last_a_week(dragoman, config, cloud, tmp_path):
    clock = tmp_path / "clock"
    command = [dragoman, "serve", "-c", write_configuration(tmp_path, config)]

    def marks_after(days):
        clock.write_text(str(2e9 + days * 24 * 3600))
        alice.list("storage")
        alice.define(f"day{days}")  # its commit comes after the list's
        with contextlib.closing(sqlite3.connect(tmp_path / "state/journal.sqlite3")) as journal:
            query = "SELECT key FROM records WHERE shelf IN ('marks', 'paths')"
            return " ".join(key for [key] in journal.execute(query))

    with Gateway(command, tmp_path, {"DRAGOMAN_CLOCK_FILE": str(clock)}) as gateway:
        alice = gateway.client("alice")
        red = alice.define("red")
        alice.put("/gone", "storage", tag("red"), size=1)
        [volume] = cloud.ec2.describe_volumes()["Volumes"]
        alice.put("/kept", "storage", tag("red"), size=1)
        cloud.ec2.delete_volume(VolumeId=volume["VolumeId"])
        traces = volume["VolumeId"], "/gone"
        for days, stored in (0, True), (6, True), (8, False):
            marks = marks_after(days)
            assert [each in marks for each in traces] == [stored] * 2
        assert alice.members(red) == ["/storage/kept"]
