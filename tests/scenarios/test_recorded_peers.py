"""Recorded replies of other OCCI servers, pyssf and one with rOCCI 4's JSON, as a provider's."""

import re

import pytest

from clouds.occi.fixtures import PeerProxy
from clouds.proxy import FRAMING, Reply
from support.gateway import configuration, serving
from support.occi import mixin, refused
from support.places import SHARED

WIRE = SHARED / "occi/wire"
VM = "b44921db-10e4-4b67-952b-ed66880b1d93"

pytestmark = pytest.mark.skipif(not WIRE.exists(), reason=f"{WIRE} is absent")


def recorded(name):
    head, body = re.split(rb"\r?\n\r?\n", (WIRE / f"{name}.resp").read_bytes(), maxsplit=1)
    status, *lines = head.decode().splitlines()
    fields = [line.split(": ", 1) for line in lines]
    headers = {name: value for name, value in fields if name.lower() not in FRAMING}
    return Reply(int(status.split()[1]), body, headers)


class Replayer(PeerProxy):
    def __init__(self):
        super().__init__(None)
        self.names = {"discover": "rocci-cli/01-discover-model"}

    def forward(self, call):
        return recorded(self.names.get(call.action, "rocci-cli/18-error-404-get"))


@pytest.fixture(scope="module")
def server():
    with Replayer() as replayer:
        yield replayer


@pytest.fixture(scope="module")
def admin(dragoman, server, tmp_path_factory):
    config = configuration(old={"mapping": "occi", "endpoint": server.url})
    with serving(dragoman, config, tmp_path_factory.mktemp("gateway")) as gateway:
        yield gateway.client("admin")


def test_its_templates_are_offered(admin):
    offered = {each for each in admin.get("/-/").categories if "dragoman:old:" in each}
    assert offered == {
        "urn:dragoman:old:os_tpl#debian12",
        "urn:dragoman:old:resource_tpl#small",
        "urn:dragoman:old:resource_tpl#large",
    }


def test_a_machine_is_listed_and_read_with_its_links(admin, server):
    server.names["list compute"] = "rocci-cli/08-list-compute-get"
    server.names["get compute"] = "rocci-cli/07-create-compute-get"
    assert admin.list("compute") == [f"/compute/old_{VM}"]
    vm = admin.get(f"/compute/old_{VM}")
    assert (vm["title"], vm["hostname"], vm["state"]) == ("vm1", "vm1", "active")
    assert "urn:dragoman:old:resource_tpl#small" in vm.categories
    assert "publickey" not in vm.text
    [nic], [plug] = vm.links("networkinterface"), vm.links("storagelink")
    assert admin.get(nic)["address"] == "192.0.2.10"
    assert admin.get(plug)["deviceid"] == "/dev/vdb"


def test_a_create_is_known_by_its_location_and_not_by_its_id(admin, server):
    server.names["create compute"] = "rocci-cli/06-create-compute-post"
    server.names["get compute"] = "rocci-cli/07-create-compute-get"
    image = mixin("debian12", "urn:dragoman:old:os_tpl#")
    assert admin.create("compute", image) == f"/compute/old_{VM}"


def test_roccis_json_is_read(admin, server):
    server.names["list compute"] = server.names["get compute"] = (
        "rocci-cli-json/09-describe-all-get"
    )
    [vm] = admin.list("compute")
    assert admin.get(vm)["title"] == "vm1"


def test_what_it_lacks_is_missing_or_refused(admin):
    with refused(404):
        admin.get("/storage/old_nope")
    assert admin.list("securitygroup") == []
    with refused(400, "no kind securitygroup"):
        admin.create("securitygroup")
