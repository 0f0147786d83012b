"""What is ElasticHosts' own, against the stand-in and the recorded samples."""

import json
import re
from collections import Counter

import pytest

from clouds.elastichosts.api import TEXT, parse
from clouds.elastichosts.zone import DEBIAN, GIB
from clouds.proxy import Reply
from support.occi import INFRASTRUCTURE, category, image, link, native, refused
from support.places import SHARED

pytestmark = pytest.mark.cloud("elastichosts")

SAMPLES = SHARED / "providers/others/elastichosts"
needs_samples = pytest.mark.skipif(not SAMPLES.exists(), reason=f"{SAMPLES} is absent")


def test_the_planner_finds_drive_image_wait_and_server(alice, adapter, cloud, proxy):
    plan = alice.request("POST", "/compute/?dry-run", category("compute")).text
    assert re.search(r"(?s)create_drive .*unpack_image .*wait [^\n]*'idle'.*create_server ", plan)
    cloud.pace = 3
    vm = alice.create("compute")
    assert proxy.changes() == ["create_drives", "image_drives", "create_servers"]
    assert adapter.compute(vm)["origin"] == DEBIAN


def test_speed_is_in_megahertz_and_size_in_bytes(alice, cloud, proxy):
    vm = alice.create("compute", cores=3, speed=1.1)
    server = cloud.find("servers", native(vm))
    assert (server["cpu"], server["smp"]) == ("3300", "3")
    proxy.calls.clear()
    alice.update(vm, speed=2.5)
    assert (server["cpu"], proxy.changes()) == ("7500", ["set_servers"])
    alice.update(vm, cores=2)
    assert (server["cpu"], alice.get(vm)["speed"]) == ("5000", 2.5)
    disk = alice.create("storage", size=2.5)
    assert cloud.find("drives", native(disk))["size"] == "2684354560"


def test_a_drive_of_ones_own_is_copied_as_it_is(serve, adapter, cloud):
    golden = cloud.create_drives({"name": "golden", "size": str(3 * GIB)})["drive"]
    adapter.provider["images"]["golden"] = golden
    facts = adapter.compute(serve().client("alice").create("compute", image("golden")))
    assert (facts["origin"], facts["root_size"]) == (golden, 3)


def test_a_lost_reply_doubles_nothing(alice, adapter, cloud, proxy):
    cloud.pace = 2
    proxy.drop_reply("(create|image|set)_.*")
    vm = alice.create(
        "compute", link(alice.create("network")), link(alice.create("storage", size=1))
    )
    made = {"create_drives": 2, "image_drives": 1, "create_servers": 1, "create_vlan": 1}
    assert made.items() <= Counter(proxy.changes()).items()
    assert adapter.compute(vm)["origin"] == DEBIAN
    assert "nic:0:dhcp" not in cloud.find("servers", native(vm))


def test_a_failure_at_any_step_leaves_no_boot_drive(alice, cloud, proxy):
    lan = alice.create("network")
    before = cloud.inventory()
    for step in "image_drives", "create_servers", "set_servers":
        proxy.refuse(step, 402, "billing", "the balance is too low", times=1)
        with refused(403, "the balance is too low"):
            alice.create("compute", link(lan))
        assert cloud.inventory() == before


def test_only_a_boot_drive_that_was_made_for_a_machine_goes_with_it(admin, adapter, cloud):
    ours, theirs = admin.create("compute"), adapter.launch()
    [disk] = admin.list("storage")
    with refused(409, "a drive that a machine has"):
        admin.delete(disk)
    admin.delete(theirs)
    cloud.destroy_servers(cloud.find("servers", native(ours)), {})
    assert len(admin.list("storage")) == 2, "a boot drive that has lost its machine is listed"


def test_a_machine_that_is_not_persistent_survives_a_restart(admin, adapter, proxy):
    vm = adapter.launch(persistent="false")
    admin.act(vm, "restart")
    admin.act(vm, "restart", method="cold")
    admin.act(vm, "stop", method="poweroff")
    commands = ["set", "shutdown", "start", "reset", "stop"]
    assert proxy.changes() == [f"{command}_servers" for command in commands]
    assert adapter.compute(vm)["state"] == "stopped"


def test_a_machine_has_three_slots(alice, cloud):
    *disks, spare = (alice.create("storage", size=1) for _ in range(4))
    vm = alice.create("compute", link(disks[0], deviceid="/dev/sdd"))
    for disk in disks[1:]:
        alice.create("storagelink", source=vm, target=disk)
    server = cloud.find("servers", native(vm))
    assert [server[slot] for slot in ("ide:1:1", "ide:0:1", "ide:1:0")] == list(map(native, disks))
    with refused(409, "slots"):
        alice.create("storagelink", source=vm, target=spare)


def test_a_title_cannot_become_a_key(alice, cloud):
    entity = {"kind": f"{INFRASTRUCTURE}compute", "title": "a\nide:0:1 another-drive"}
    headers = {"Content-Type": "application/occi+json"}
    with refused(400, "control character"):
        alice.request("POST", "/compute/", body=json.dumps(entity).encode(), headers=headers)
    assert cloud.all("servers") == cloud.all("drives") == []


@needs_samples
def test_the_recorded_replies_are_understood(admin, proxy):
    def replay(action, text):
        proxy.add(action, lambda *_: Reply(200, text.encode(), TEXT))

    def shown(kind, *names):
        return [tuple(map(admin.get(path).get, names)) for path in admin.list(kind)]

    running, stopped = (SAMPLES / "servers.txt").read_text().split("\n\n")
    replay("info_servers", f"{running}\n\n{stopped}")
    assert len(admin.list("compute")) == 2
    names = "title", "state", "cores", "speed", "memory", "public_address"
    for text, expected in [
        (running, ("jo", "active", 1, 2, 1, "46.20.114.124")),
        (stopped, ("Demo", "inactive", 1, 2, 1, None)),
        ((SAMPLES / "new_server.txt").read_text(), ("adriancole.test", "active", 1, 1, 0.5, None)),
    ]:
        replay("info_servers", text)
        assert shown("compute", *names) == [expected]
    replay("info_drives", (SAMPLES / "drive.txt").read_text())
    assert shown("storage", "size", "state") == [(8, "online")]


@needs_samples
def test_the_stand_in_takes_the_recorded_requests_and_answers_in_their_keys(cloud):
    def sample(name):
        return parse((SAMPLES / f"{name}.txt").read_text())

    drive_request, server_request = sample("create_drive"), sample("create_server")
    drive = cloud.create_drives(drive_request)
    server = cloud.create_servers(server_request | {"ide:0:0": drive["drive"]})
    assert drive.keys() - drive_request.keys() <= sample("drive").keys()
    assert server.keys() - server_request.keys() <= sample("new_server").keys()
