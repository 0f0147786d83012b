"""Filters, pages, and changes to all the members of a collection."""

import json

import pytest

from support.occi import (
    IP_NETWORK,
    Refusal,
    as_headers,
    attribute,
    category,
    image,
    link,
    location,
    mixin,
    native,
    provider,
    refused,
    size,
    tag,
)
from support.people import api

pytestmark = pytest.mark.cloud("sandbox")

JSON = "application/occi+json"


def titled(title):
    return attribute("occi.core.title", title)


def test_filters(alice):
    web = alice.create("compute", title="web", cores=2, memory=4)
    idle = alice.create("compute", summary="spare")
    net = alice.create("network", title="web")
    alice.act(idle, "stop")
    for path, filters, expected in (
        ("/compute/", [titled("web")], [web]),
        ("/", [titled("web")], [web, net]),
        ("/", [titled("web"), category("network")], [net]),
        ("/compute/", [titled("")], [idle]),
        ("/compute/", [attribute("occi.core.summary", "spare")], [idle]),
        ("/compute/", [attribute("occi.compute.memory", 4), image("debian-12")], [web]),
        ("/compute/", [attribute("occi.compute.state", "inactive"), titled("web")], []),
        ("/resource/", [IP_NETWORK, provider("box")], [net]),
        ("/compute/", [IP_NETWORK], []),
        ("/mixin/os_tpl/debian-12/", [attribute("occi.core.id", web.split("/")[2])], [web]),
    ):
        assert alice.members(path, *filters) == expected, filters


def test_a_filter_is_never_ignored(alice):
    alice.create("compute")
    for line, status, cause in (
        (attribute("occi.compute.hue", 1), 400, "hue"),
        (attribute("occi.compute.cores", "many"), 400, "cores"),
        (attribute("occi.compute.userdata", "x"), 400, "userdata"),
        (link("/storage/box_x"), 400, "link"),
        (mixin("turbo", "urn:example#"), 404, "turbo"),
        (image("plan-9"), 404, "plan-9"),
        (provider("moon"), 404, "moon"),
    ):
        for method in "GET", "DELETE":
            with refused(status, cause):
                alice.request(method, "/compute/", headers=as_headers(line))
    assert len(alice.list("compute")) == 1


@pytest.mark.cloud("ec2")
def test_the_provider_filters_where_it_can(admin, cloud, proxy):
    web, odd = (admin.create("compute", title=title) for title in ("web", "w*"))
    large = cloud.launch("m5.large")
    admin.act(odd, "stop")

    def handed_on(line, expected):
        assert set(admin.members("/compute/", line)) == expected
        sent = proxy.calls_to("DescribeInstances")[-1]
        return sent.get("Filter.1.Name"), sent.get("Filter.1.Value.1")

    state = "occi.compute.state"
    assert handed_on(titled("web"), {web}) == ("tag:Name", "web")
    assert handed_on(attribute(state, "active"), {web, large}) == ("instance-state-name", "running")
    assert handed_on(size("m5-large"), {large}) == ("instance-type", "m5.large")
    # Several of EC2's states are inactive, and it would take the star for a pattern.
    assert handed_on(attribute(state, "inactive"), {odd}) == (None, None)
    assert handed_on(titled("w*"), {odd}) == (None, None)


def test_pages(alice):
    everything = {alice.create("storage", size=1) for _ in range(11)} | {alice.create("network")}
    pages = [alice.members(f"/?page={n}&number=5") for n in range(1, 5)]
    assert [len(page) for page in pages] == [5, 5, 2, 0]
    assert [path for page in pages for path in page] == alice.members("/?page=1")
    assert {path for page in pages for path in page} == everything
    assert alice.members("/storage/?number=11") == sorted(alice.list("storage"))
    assert alice.members(f"/storage/?page={10**30}") == []
    assert len(alice.get("/-/?page=2&number=3").categories) == 3
    for query, status in ("number=1001", 413), ("page=0", 400), ("number=-1", 400):
        with refused(status, query.split("=")[0]):
            alice.members(f"/storage/?{query}")
    with refused(400, "page"):
        alice.delete("/storage/?page=1")


@pytest.mark.cloud("ec2")
def test_whole_entities_cost_no_more_calls(admin, cloud, proxy):
    machines = [cloud.launch() for _ in range(10)]
    red = admin.define("red")
    admin.request("PUT", red, *map(location, machines))
    for path in "/compute/", red:
        before = len(proxy.calls)
        listed = json.loads(admin.get(path, JSON).body)["resources"]
        assert [each["attributes"]["occi.compute.state"] for each in listed] == ["active"] * 10
        assert len(proxy.calls) == before + 1


def test_an_action_on_a_collection(alice):
    red = alice.define("red")
    tagged, plain = alice.create("compute", tag("red")), alice.create("compute", title="plain")
    alice.create("storage", tag("red"), size=1)

    def states():
        return [alice.get(vm)["state"] for vm in (tagged, plain)]

    assert "Plan for " + plain in alice.request("POST", "/compute/?action=stop&dry-run").text
    with refused(400, "method"):
        alice.act("/compute/", "stop", method="gently")
    with refused(404, "resize"):
        alice.request("POST", "/compute/?action=resize")
    assert states() == ["active", "active"]

    alice.request("POST", f"{red}?action=stop")
    assert states() == ["inactive", "active"]
    with refused(409, "1 of 2 failed", tagged):
        alice.act("/compute/", "suspend")
    assert states() == ["inactive", "suspended"]
    alice.request("POST", "/?action=start", headers=as_headers(titled("plain")))
    assert states() == ["inactive", "active"]


def test_deleting_a_collection(gateway, alice):
    bobs = gateway.client("bob").create("storage", size=1)
    first, second, kept = (alice.create("storage", size=1, title=t) for t in "abc")
    alice.request("DELETE", "/storage/", headers=as_headers(titled("a")))
    with refused(404, first):
        alice.request("DELETE", "/storage/", location(second), location(first))
    alice.request("DELETE", "/storage/", location(second))
    assert alice.list("storage") == [kept]

    alice.create("compute", link(kept), link(alice.create("network")))
    assert len(alice.delete("/").headers["Dragoman-Operation"].split(", ")) == 3
    alice.delete("/")
    assert gateway.client("admin").members("/") == [bobs]


def test_a_collection_with_anothers_resource_is_not_changed(alice, admin):
    own, alices = admin.create("compute", title="own"), alice.create("compute")
    for method, path in ("DELETE", "/compute/"), ("DELETE", "/"), ("POST", "/?action=stop"):
        with refused(403, alices, "nothing was changed"):
            admin.request(method, path)
    assert [admin.get(vm)["state"] for vm in (own, alices)] == ["active"] * 2

    plug = admin.create("storagelink", source=own, target=alice.create("storage", size=1))
    for path, culprit in ("/storagelink/", plug), ("/compute/", own):
        with refused(403, culprit):
            admin.request("DELETE", path, location(culprit))
    admin.delete(plug)
    admin.request("DELETE", "/compute/", headers=as_headers(titled("own")))
    assert admin.list("compute") == [alices]


def test_what_is_only_shared_or_assigned_is_not_swept_away(config, serve):
    for name in "alice", "bob":
        config["users"][name]["groups"] = ["team"]
    alice, bob, admin = map(serve().client, ("alice", "bob", "admin"))
    shared, assigned = bob.create("storage", size=1), admin.create("network")
    api(admin, "PUT", f"owners{assigned}", user="alice")
    for path, member in ("/storage/", shared), ("/network/", assigned):
        with refused(403, member):
            alice.delete(path)
        alice.delete(member)


@pytest.mark.cloud("ec2")
def test_what_was_made_outside_is_not_swept_away(admin, cloud, proxy):
    own, outside = admin.create("storage", size=1), cloud.add_volume()
    with refused(403, outside):
        admin.delete("/storage/")
    assert proxy.changes() == ["CreateVolume"]
    assert set(admin.list("storage")) == {own, outside}


@pytest.mark.cloud("ec2")
def test_members_that_fail_stay_and_are_named(alice, proxy):
    for _ in range(3):
        alice.create("storage", size=1)
    made = alice.act("/storage/", "snapshot").locations
    assert len(made) == 3
    assert set(made) == set(alice.list("snapshot"))
    proxy.refuse("DeleteSnapshot", "UnauthorizedOperation", "Not this one.", times=1)
    with refused(403, "1 of 3 failed", "Not this one."):
        alice.delete("/snapshot/")
    assert len(alice.list("snapshot")) == 1


def test_a_link_does_not_show_anothers_resource(alice, admin):
    vm, secret = alice.create("compute"), admin.create("storage", size=1)
    plug = admin.create("storagelink", source=vm, target=secret)
    replies = alice.get(vm), alice.update(vm, title="x"), alice.get("/"), alice.get("/", JSON)
    assert not any(native(secret) in reply.text for reply in replies)
    with refused(404):
        alice.delete(plug)
    alice.delete(vm)
    assert admin.members("/") == [secret]


def test_an_error_does_not_name_anothers_resource(alice, admin):
    disk = alice.create("storage", size=1)
    secret = native(admin.create("compute", link(disk)))
    with refused(409, secret):
        admin.delete(disk)
    for path in disk, "/storage/":
        with pytest.raises(Refusal, match=r"409: .*\(another's\)") as refusal:
            alice.delete(path)
        assert secret not in refusal.value.reply.text


def test_a_list_that_names_nothing_is_not_the_whole_collection(alice):
    red = alice.define("red")
    disk = alice.create("storage", tag("red"), size=1)
    for media, body in (
        (JSON, b"{}"),
        (JSON, b'{"resources": []}'),
        (JSON, b'{"resources": [{"id": "a"}, {"id": "b"}]}'),
        ("text/uri-list", b"\n"),
    ):
        for method, path in ("DELETE", "/storage/"), ("DELETE", red), ("POST", "/?action=offline"):
            with refused(400):
                alice.request(method, path, body=body, headers={"Content-Type": media})
    assert alice.members(red) == [disk]
