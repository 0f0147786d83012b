"""What is Rackspace's own, against the stand-in, the published WADL and the published samples."""

import json
import re
from collections import Counter

import pytest
from lxml import etree

from clouds.rackspace.api import SERVICES, json_reply
from clouds.rackspace.tenant import PUBLIC_NET, SERVICE_NET
from support.occi import IP_NETWORK, link, native, refused, ssh_key, user_data
from support.places import CHECKOUT, SHARED

pytestmark = pytest.mark.cloud("rackspace")

PUBLISHED, SAMPLES = (
    SHARED / "descriptions/wadl/rackspace",
    SHARED / "providers/others/rackspace/v2",
)
needs_shared = pytest.mark.skipif(not SAMPLES.exists(), reason=f"{SAMPLES} is absent")

# Where the calls depart from the published WADL. docs/rackspace.md says why.
DEPARTURES = {
    "POST servers/*/actions": {"os-start", "os-stop", "createImage.name", "createImage.metadata"},
    "POST servers/*/os-volume_attachments": {"the verb"},
}


def use_every_operation(client):
    lan = client.create("network", IP_NETWORK, address="10.1.0.0/24")
    disk = client.create("storage", size=75)
    vm = client.create("compute", *ssh_key(), *user_data("aGk="), link(lan), link(disk))
    nic = client.create("networkinterface", source=vm, target=f"/network/rackspace_{SERVICE_NET}")
    client.update(vm, title="web", memory=2)
    for action in "stop", "start", "restart", "save":
        client.act(vm, action)
    for path in nic, *client.list("storagelink"), *client.list("image"), vm, disk, lan:
        client.delete(path)


def published_members():
    """By verb and path, the members that the published WADL gives a request."""
    members = {}
    for path in PUBLISHED.glob("wadl/*.wadl"):
        document = etree.parse(path, etree.XMLParser(load_dtd=True, no_network=True))
        for use in document.iterfind(".//{*}resource/{*}method"):
            method = document.find(f"{{*}}method[@id='{use.get('href')[1:]}']")
            steps = [each.get("path") for each in use.iterancestors("{*}resource")][::-1]
            address = re.sub(r"\{.*?\}", "*", "/".join(steps))
            members.setdefault(f"{method.get('name')} {address}", set()).update(
                (each.get("path") or each.get("name")).removeprefix("$.parameters.")
                for each in method.iterfind("{*}request//{*}param")
            )
    return members


def members_of(call):
    inner = {f"{name}.{member}" for name, value in call.json.items() for member in value or ()}
    return inner | {name for name, value in call.json.items() if not value} | call.query.keys()


@needs_shared
def test_calls_follow_the_published_wadl_where_it_is_right(admin, proxy):
    use_every_operation(admin)
    published, departures = published_members(), {}
    for call in proxy.calls:
        if call.path.startswith(SERVICES["cloudServersOpenStack"]):
            path = call.url.path.removeprefix(SERVICES["cloudServersOpenStack"] + "/")
            path = re.sub(r"[^/]*[0-9a-f]{12}[^/]*", "*", path).replace("/action", "/actions")
            known = published.get(operation := f"{call.method} {path}")
            if unknown := {"the verb"} if known is None else members_of(call) - known:
                departures.setdefault(operation, set()).update(unknown)
    assert departures == DEPARTURES


@needs_shared
def test_the_published_samples_are_understood_and_the_stand_in_keeps_to_them(admin, adapter, proxy):
    def sample(name):
        return json.loads((SAMPLES / f"{name}.json").read_bytes())

    def replay(action, body):
        proxy.add(action, lambda *_: json_reply(200, body))

    disk, _ = admin.create("storage", size=1), admin.create("network")
    admin.create("compute", link(disk))
    [server], [volume] = (
        sample("servers-list-det-rsp")["servers"],
        sample("volume-show-rsp").values(),
    )
    for kind, record in {
        "servers": server,
        "volumes": volume,
        "flavors": sample("flavor-detail-rsp")["flavor"],
        "images": sample("images-list-det-rsp")["images"][0],
        "networks": sample("network-list-rsp")["networks"][0],
    }.items():
        assert adapter.cloud.all(kind)[-1].keys() <= record.keys()

    replay("show_server", sample("server-det-rsp"))
    replay("show_volume", {"volume": volume, "volumes": []})
    replay("show_network", sample("network-list-rsp"))
    shown = admin.get(f"/compute/rackspace_{sample('server-det-rsp')['server']['id']}")
    names = "title", "state", "memory", "public_address"
    assert list(map(shown.get, names)) == ["api-test-server 2", "active", 0.5, "198.101.241.238"]
    shown = admin.get(f"/storage/rackspace_{volume['id']}")
    assert list(map(shown.get, ("title", "state", "size"))) == ["vol-001", "online", 100]
    titles = {admin.get(path)["title"] for path in admin.list("network")}
    assert titles == {"new_network", "public", "private"}


def test_no_rule_or_action_is_a_copy_of_openstacks():
    def statements(name):
        folder = CHECKOUT / "mappings" / name
        rules = "".join(path.read_text() for path in folder.glob("*.rules"))
        found = re.findall(r"^\[\w+:(.*?)\]$", rules, re.MULTILINE | re.DOTALL)
        found += (folder / "actions.ttl").read_text().split("\n\n")[1:]
        return {" ".join(each.split()) for each in found if not each.startswith("#")}

    assert statements("rackspace") & statements("openstack") == set()


def test_work_is_waited_for_and_a_lost_reply_doubles_nothing(alice, cloud, proxy):
    cloud.pace = 4
    proxy.drop_reply("create_(?!token).*")
    targets = alice.create("network"), alice.create("network"), alice.create("storage", size=1)
    vm = alice.create("compute", *ssh_key(), *map(link, targets))
    alice.act(vm, "save")
    kinds = "volume", "keypair", "server", "attachment", "interface", "image"
    assert Counter(proxy.changes()) == {"create_network": 2} | {f"create_{k}": 1 for k in kinds}
    assert PUBLIC_NET not in [port["network_id"] for port in cloud.ports_of(native(vm))]


def test_a_failed_build_gives_its_reason_and_leaves_nothing(alice, cloud):
    before, cloud.next_build_fails = cloud.inventory(), True
    with refused(502, "No valid host"):
        alice.create("compute", *ssh_key())
    assert cloud.inventory() == before


def test_a_flavor_without_a_disk_is_not_picked(alice, cloud):
    vm = alice.create("compute", cores=2, memory=3)
    assert cloud.find("servers", native(vm))["flavor"] == {"id": "5"}
