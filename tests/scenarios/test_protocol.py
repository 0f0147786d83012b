"""The query interface, versions, HEAD, the two kinds of update, and the standard sizes."""

import pytest

from support.occi import (
    INFRASTRUCTURE,
    OCCI,
    PUBLIC_KEY,
    as_headers,
    attribute,
    category,
    link,
    location,
    mixin,
    refused,
    ssh_key,
    standard_size,
    user_data,
)

pytestmark = pytest.mark.cloud("sandbox")

CRTP = OCCI + "infrastructure/compute/template/1.1#"
SIZES = {
    "small": (1, 1),
    "medium": (2, 2),
    "large": (4, 4),
    "mem_small": (1, 4),
    "mem_medium": (2, 8),
    "mem_large": (4, 16),
}


def on(*clouds):
    return pytest.mark.parametrize(
        "where", [pytest.param(cloud, marks=pytest.mark.cloud(cloud)) for cloud in clouds]
    )


def related(client, *filters):
    return set(client.request("GET", "/-/", headers=as_headers(*filters)).categories)


def standard_sizes_of(shown):
    return [name.removeprefix(CRTP) for name in shown.categories if name.startswith(CRTP)]


def test_the_model_and_its_filters(alice):
    model = alice.get("/-/")
    assert alice.get("/.well-known/org/ogf/occi/-/").text == model.text
    assert "application/occi+json" in model.headers["Accept"]

    online = category("online", OCCI + "infrastructure/storage/action#", "action")
    assert related(alice, online) == {OCCI + "infrastructure/storage/action#online"}
    images = related(alice, mixin("os_tpl", INFRASTRUCTURE))
    assert {INFRASTRUCTURE + "os_tpl", "urn:dragoman:os_tpl#debian-12"} < images
    assert all("os_tpl" in name for name in images)
    of_compute = related(alice, category("compute"))
    assert images | {CRTP + "small", OCCI + "infrastructure/compute/action#stop"} < of_compute
    assert not any("storage" in name for name in of_compute)
    assert related(alice, online, category("compute")) == of_compute | related(alice, online)
    with refused(404, "teapot"):
        related(alice, category("teapot"))
    with refused(400, "categories"):
        related(alice, attribute("occi.core.title", "x"))


def test_every_advertised_location_is_a_collection(alice):
    vm = alice.create("compute")
    model = alice.get("/-/").categories
    holding = {
        name for name, c in model.items() if "location" in c and vm in alice.members(c["location"])
    }
    shown = set(alice.get(vm).categories)
    assert holding - shown == {
        OCCI + "core#entity",
        OCCI + "core#resource",
        INFRASTRUCTURE + "os_tpl",
        INFRASTRUCTURE + "resource_tpl",
        "urn:dragoman:box:os_tpl#sandbox-linux",
    }
    assert shown < holding


def test_versions(alice):
    def ask(agent):
        return alice.request("GET", "/compute/", headers={"User-Agent": agent})

    for agent in "c/1 OCCI/1.1", "OCCI/1.2", "rOCCI/4.3 x", "c OCCI/1.2 OCCI/2.0", "OCCI/x":
        assert {"OCCI/1.1", "OCCI/1.2", "OCCI-CRTP/1.1"} < set(ask(agent).headers["Server"].split())
    for agent in "c/1 OCCI/1.3", "OCCI/1.10", "c (linux) OCCI/2":
        with refused(501, "1.2"):
            ask(agent)


def test_head_is_get_without_the_body(alice):
    for path in alice.create("storage", size=1), "/-/", "/", "/storage/", "/mixin/provider/box/":
        head, whole = alice.request("HEAD", path), alice.get(path)
        assert (head.status, head.body) == (200, b"")
        assert int(head.headers["Content-Length"]) == len(whole.body) > 0
    with pytest.raises(AssertionError, match="404"):
        alice.request("HEAD", "/storage/absent")


def test_methods_that_a_path_lacks(alice):
    for method, path in ("PUT", "/-/"), ("PUT", "/compute/"), ("PUT", "/"), ("PATCH", "/-/"):
        with refused(405, "GET, HEAD, POST, DELETE"):
            alice.request(method, path)


def test_a_create_at_the_root_or_an_abstract_kind(alice):
    for path in "/", "/resource/":
        made = alice.request("POST", path, category("network"))
        assert (made.status, made.locations[0].split("_")[0]) == (201, "/network/box")
    with refused(400, "kind"):
        alice.request("POST", "/link/", category("network"))
    with refused(404, "/netwrok/"):
        alice.request("POST", "/netwrok/", category("network"))
    assert len(alice.members("/")) == 2


@on("sandbox", "ec2", "opennebula")
@pytest.mark.usefixtures("where")
def test_a_full_update_removes_labels_and_nothing_else(alice):
    disk = alice.create("storage", size=1)
    vm = alice.create(
        "compute", link(disk), ssh_key()[1], cores=2, memory=4, title="a", summary="b", hostname="c"
    )
    before = alice.get(vm)
    assert alice.request("PUT", vm, body=before.body).attributes == before.attributes
    assert alice.update(vm, title="z")["summary"] == "b"

    after = alice.put(vm, "compute", summary="new")
    assert [after.get(name) for name in ("title", "summary", "hostname")] == [None, "new", None]
    assert (after["cores"], after["memory"]) == (before["cores"], before["memory"])
    assert after.links("storagelink") == before.links("storagelink") != {}
    assert alice.get(vm).attributes == after.attributes


def test_the_standard_sizes(alice):
    model = alice.get("/-/").categories
    for name, (cores, memory) in SIZES.items():
        assert model[CRTP + name]["rel"] == INFRASTRUCTURE + "resource_tpl"
        shown = alice.get(alice.create("compute", standard_size(name), cores=64))
        assert cores <= shown["cores"] < 64
        assert shown["memory"] >= memory
        assert standard_sizes_of(shown) == [name]
    with refused(400, "one resource_tpl"):
        alice.create("compute", standard_size("small"), standard_size("large"))
    alice.create(
        "compute", standard_size("small"), attribute("occi.compute.ephemeral_storage.size", 10)
    )


def test_a_new_size_replaces_the_old(alice):
    vm = alice.create("compute", standard_size("small"))
    grown = alice.request("POST", vm, standard_size("large"))
    assert (grown["cores"], grown["state"], standard_sizes_of(grown)) == (4, "active", ["large"])
    assert standard_sizes_of(alice.request("PUT", vm, body=grown.body)) == ["large"]
    assert (alice.members("/mixin/large/"), alice.members("/mixin/small/")) == ([vm], [])
    assert standard_sizes_of(alice.update(vm, cores=2, memory=2)) == []

    assert alice.request("POST", "/mixin/large/", location(vm)).locations == [vm]
    assert alice.get(vm)["cores"] == 4
    for method, path in ("DELETE", "/mixin/large/"), ("POST", "/mixin/ipnetwork/"):
        with refused(403, "mixin"):
            alice.request(method, path, location(vm))


@on("ec2", "opennebula", "openstack")
def test_a_standard_size_at_a_provider(alice, adapter, where):
    vm = alice.create("compute", standard_size("medium"))
    made = adapter.compute(vm)
    assert min(made["cores"], made["memory"]) >= 2
    assert where == "opennebula" or made["root_size"] >= 20
    assert standard_sizes_of(alice.get(vm)) == ["medium"]


@pytest.mark.cloud("ec2")
def test_both_families_of_key_and_user_data(alice, adapter):
    fedcloud = (
        mixin("public_key", "http://schemas.openstack.org/instance/credentials#"),
        attribute("org.openstack.credentials.publickey.data", PUBLIC_KEY),
        mixin("user_data", "http://schemas.openstack.org/compute/instance#"),
        attribute("org.openstack.compute.user_data", "IyEvYmluL3No"),
    )
    model = alice.get("/-/").text
    for lines in fedcloud, (*ssh_key(), *user_data("#!/bin/sh")):
        assert all(line in model for line in lines[::2])
        made = adapter.compute(alice.create("compute", *lines))
        assert (made["key"], made["user_data"]) == (PUBLIC_KEY, "#!/bin/sh")


@pytest.mark.cloud("ec2")
def test_a_backup_is_a_snapshot(alice):
    made = alice.act(alice.create("storage", size=1), "backup").locations
    assert alice.list("snapshot") == made != []
