"""What is FlexiScale's own. The stand-in validates each test's requests by the published schema."""

import re
from collections import Counter

import pytest

from clouds.flexiscale.api import PUBLISHED
from support.occi import link, native, refused, ssh_key
from support.places import SHARED

pytestmark = pytest.mark.cloud("flexiscale")

FAULTS = SHARED / "providers/others/flexiscale/fault-strings.txt"
needs_published = pytest.mark.skipif(not PUBLISHED.exists(), reason=f"{PUBLISHED} is absent")


def use_every_operation(client):
    lan, disk = client.create("network"), client.create("storage", size=1)
    vm = client.create("compute", *ssh_key(), link(disk))
    nic = client.create("networkinterface", source=vm, target=lan)
    client.update(vm, title="<web> & ]]>", memory=2)
    client.update(disk, size=2)
    client.update(lan, title="office")
    client.act(vm, "restart")
    assert (client.get(vm)["title"], client.get(disk)["size"]) == ("<web> & ]]>", 2)
    for path in nic, vm, disk, lan:
        client.delete(path)


@needs_published
def test_the_mapping_checks_and_runs_on_the_published_wsdl(mapping, cli, serve, cloud, proxy):
    manifest, published = mapping / "mapping.ttl", PUBLISHED / "flexiant-UserAPI.wsdl"
    manifest.write_text(manifest.read_text().replace('"flexiscale.wsdl"', f'"{published}"'))
    assert str(published) in manifest.read_text()
    checked = cli("check", mapping)
    assert checked.returncode == 0, checked.stderr

    before = cloud.inventory()
    use_every_operation(serve().client("alice"))
    assert cloud.inventory() == before
    assert len({call.action for call in proxy.calls}) == 15


@needs_published
def test_every_operation_is_valid_by_the_published_schema(serve, adapter, proxy):
    adapter.provider |= {"server_offer": "offer-1", "disk_offer": "offer-2"}
    use_every_operation(serve().client("alice"))
    assert len({call.action for call in proxy.calls}) == 15
    assert proxy.invalid == []

    [call] = [call for call in proxy.calls if call.action == "createDisk"]
    assert call.inputs["skeleton_disk"]["productOfferUUID"] == "offer-2"
    call.message[0].remove(call.message[0].find("iso"))
    proxy.forward(call)
    assert "iso" in proxy.invalid.pop(), "the validation can fail"


def test_jobs_are_waited_for(alice, adapter, cloud, proxy):
    cloud.pace = 3
    vm = alice.create("compute")
    alice.act(vm, "restart", method="cold")
    assert [job["status"] for job in cloud.jobs] == ["SUCCESSFUL"] * 3
    assert proxy.changes() == ["createServer", "changeServerStatus", "changeServerStatus"]
    assert [c.inputs["safe"] for c in proxy.calls if "safe" in c.inputs] == ["true", "false"]
    assert alice.get(vm)["public_address"] == "203.0.113.7"


def test_a_lost_reply_doubles_nothing(alice, proxy):
    proxy.drop_reply("(create|attach).*")
    targets = alice.create("network"), alice.create("storage", size=1)
    alice.create("compute", *ssh_key(), *map(link, targets))
    assert list(Counter(proxy.changes()).values()) == [1] * 8


def test_a_failed_job_gives_its_reason_and_leaves_nothing(alice, cloud):
    targets = alice.create("network"), alice.create("storage", size=1)
    before = cloud.inventory()
    for job in "CREATE_SSHKEY", "CREATE_SERVER", "CREATE_NIC", "ATTACH_NIC", "START_SERVER":
        cloud.doomed[job] = f"{job} went wrong"
        with refused(502, f"{job} went wrong"):
            alice.create("compute", *ssh_key(), *map(link, targets))
        after = cloud.inventory()
        after["DISK"][native(targets[1])]["index"] = "0"  # it means nothing for a detached disk
        assert after == before


def test_a_refused_interface_is_not_left_loose(alice, adapter, cloud, proxy):
    lan, vm = alice.create("network"), alice.create("compute")
    before = cloud.inventory()
    proxy.refuse("attachNetworkInterface", 500, "ExtilityException", "Too many interfaces")
    with refused(400, "Too many interfaces"):
        alice.create("networkinterface", source=vm, target=lan)
    assert cloud.inventory() == before


def test_of_several_data_centres_one_must_be_named(serve, adapter, cloud):
    second = cloud.add("VDC", {"resourceName": "Second"})["resourceUUID"]
    gateway = serve()
    with refused(400, "vdc"):
        gateway.client("alice").create("storage", size=1)
    gateway.stop()
    adapter.provider["vdc"] = "Second"
    disk = serve().client("alice").create("storage", size=1)
    assert cloud.find(native(disk))["vdcUUID"] == second


@pytest.mark.skipif(not FAULTS.exists(), reason=f"{FAULTS} is absent")
def test_the_recorded_faults_have_their_meanings(alice, proxy):
    texts = re.findall(r"FaultError: (.*)>", FAULTS.read_text())
    vm = alice.create("compute")
    for start, status in {"Bad num": 400, "InvalidCred": 502, "Your cred": 502}.items():
        [text] = [each for each in texts if each.startswith(start)]
        proxy.refuse("modifyServer", 500, "ExtilityException", text, times=1)
        with refused(status):
            alice.update(vm, title=start)
    for start in "An unexpected", "Server Not Stopped", "Server is currently", 'Server "':
        [text] = [each for each in texts if each.startswith(start)]
        proxy.refuse("modifyServer", 500, "ExtilityException", text, times=1)
        alice.update(vm, title=start)  # it is tried again
        assert alice.get(vm)["title"] == start
