"""What a user is told names nothing that is another's, even where that is in the way."""

import pytest

from clouds.proxy import Reply
from support.occi import attribute, link, location, native, refused
from support.operations import HEADER, Operations


@pytest.mark.cloud("opennebula")
def test_an_id_that_is_a_number(alice, admin):
    vm = admin.create("compute")
    disk, group = alice.create("storage", size=1), alice.create("securitygroup")
    admin.create("storagelink", source=vm, target=disk)
    admin.create("securitygrouplink", source=vm, target=group)
    with refused(409, f"(Vm#{native(vm)} one:id '{native(vm)}')"):
        admin.delete(group)
    with refused(409, f"Group#{native(group)}", "(Vm#(another's) one:id [hidden])"):
        alice.delete(group)
    plan = alice.request("POST", f"{disk}?dry-run", attribute("occi.storage.size", 2)).text
    assert "vm.id=Vm#(another's) device.id=2" in plan


@pytest.mark.cloud("sandbox")
def test_plans_and_operations(alice, admin):
    vm, disk = alice.create("compute"), admin.create("storage", size=1)
    admin.create("storagelink", source=vm, target=disk)
    assert native(disk) in admin.request("DELETE", f"{vm}?dry-run").text
    plan = alice.request("DELETE", f"{vm}?dry-run").text
    operation = alice.request("DELETE", vm).headers[HEADER]
    for told in plan, str(Operations(alice).show(operation)):
        assert "(another" in told
        assert native(disk) not in told


@pytest.mark.cloud("sandbox")
def test_the_cursor_of_operations(config, serve):
    [(name, provider)] = config["providers"].items()
    config["providers"]["other"] = provider
    config["users"]["bob"]["providers"] = ["other"]
    config["users"]["reader"] |= {"role": "admin", "providers": [name]}
    gateway = serve()
    for user in "alice", "bob", "alice", "bob", "bob":
        gateway.client(user).create("storage", size=1)
    narrow = Operations(gateway.client("reader"))
    page = narrow.call("GET", "operations?limit=1")
    newer, older = narrow.list()
    assert (page["operations"], page["next"]) == ([newer], newer["id"])
    assert narrow.list(f"limit=1&before={page['next']}") == [older]


def test_anothers_alias(serve, cloud, proxy):
    gateway = serve(reply_within=0.1)
    alice, bob = gateway.client("alice"), gateway.client("bob")
    gate = proxy.gate("CreateVolume")
    alias = alice.create("storage", size=1)
    gate.open()
    Operations(alice).settle()
    [volume] = cloud.ec2.describe_volumes()["Volumes"]
    guessed = f"/storage/aws_{volume['VolumeId']}"
    assert alice.request("POST", alice.define("red"), location(guessed)).locations == [alias]
    with refused(404, guessed):
        bob.request("POST", bob.define("red"), location(guessed))
    with refused(400, volume["VolumeId"]):
        bob.create("compute", link(guessed))


def test_a_badly_encoded_reply_stays_out_of_the_log(gateway, alice, proxy):
    body = b"<?xml version='1.0' encoding='EUC-JP'?><DescribeVolumesResponse>" + b"\xff" * 400
    proxy.add("DescribeVolumes", lambda *_: Reply(200, body))
    with refused(502):
        alice.list("storage")
    assert "0xFF" not in gateway.log
