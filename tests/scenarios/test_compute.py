"""A machine's life on EC2."""

import base64

import pytest

from clouds.fault_proxy import INSTANCE
from clouds.moto import X86_IMAGE, native, tags
from support.occi import OCCI, PUBLIC_KEY, attribute, image, mixin, refused, size, ssh_key

OPENSTACK = "http://schemas.openstack.org/"
OPENSTACK_KEY = (
    mixin("public_key", OPENSTACK + "instance/credentials#"),
    attribute("org.openstack.credentials.publickey.data", PUBLIC_KEY),
)
SCRIPT = "#!/bin/sh -c 'echo Ž + a&b'"
USER_DATA = (
    mixin("user_data", OCCI + "infrastructure/compute#"),
    attribute("occi.compute.userdata", SCRIPT),
)
OPENSTACK_USER_DATA = (
    mixin("user_data", OPENSTACK + "compute/instance#"),
    attribute("org.openstack.compute.user_data", base64.b64encode(SCRIPT.encode()).decode()),
)


def test_life_cycle(alice, cloud, proxy):
    before = cloud.inventory()
    vm = alice.create("compute", image("debian-12"), size("t3-micro"), title="web")
    instance = cloud.instance(vm)
    assert (instance["ImageId"], instance["InstanceType"]) == (X86_IMAGE, "t3.micro")
    assert alice.list("compute") == [vm]

    shown = alice.get(vm)
    assert shown["id"] == f"aws_{instance['InstanceId']}"
    assert (shown["title"], shown["state"]) == ("web", "active")
    assert (shown["cores"], shown["memory"], shown["architecture"]) == (2, 1, "x64")
    assert shown.actions & {"start", "stop", "restart"} == {"stop", "restart"}

    alice.act(vm, "stop")
    assert (alice.get(vm)["state"], cloud.state(vm)) == ("inactive", "stopped")
    assert alice.get(vm).actions == {"start", "save"}

    alice.act(vm, "start")
    assert (alice.get(vm)["state"], cloud.state(vm)) == ("active", "running")

    alice.act(vm, "restart")
    assert proxy.changes()[-2:] == ["StartInstances", "RebootInstances"]

    alice.delete(vm)
    assert cloud.inventory() == before
    assert alice.list("compute") == []
    with refused(404):
        alice.get(vm)


def test_a_create_is_answered_once_the_machine_runs(alice, proxy):
    proxy.hold_state("RunInstances", INSTANCE, "pending", reads=2)
    vm = alice.create("compute", cores=1, memory=1)
    assert alice.get(vm)["state"] == "active"


def test_title_summary_and_hostname_are_tags(alice, cloud):
    vm = alice.create("compute", size("t3-micro"), title="a", summary="b", hostname="c")
    shown = alice.update(vm, summary="d")
    assert (shown["title"], shown["summary"], shown["hostname"]) == ("a", "d", "c")
    stored = tags(cloud.instance(vm))
    assert stored.pop("dragoman:stamp")
    assert stored == {"Name": "a", "dragoman:summary": "d", "dragoman:hostname": "c"}


def test_a_change_made_outside_shows_at_once(alice, cloud):
    vm = alice.create("compute", size("t3-micro"))
    assert alice.get(vm)["state"] == "active"
    cloud.ec2.stop_instances(InstanceIds=[native(vm)])
    assert alice.get(vm)["state"] == "inactive"
    cloud.ec2.terminate_instances(InstanceIds=[native(vm)])
    assert alice.list("compute") == []


@pytest.mark.parametrize("key", [ssh_key(), OPENSTACK_KEY], ids=["occi", "openstack"])
def test_a_key_pair_comes_and_goes_with_its_machine(alice, cloud, key):
    same_key = cloud.ec2.import_key_pair(KeyName="same", PublicKeyMaterial=PUBLIC_KEY.encode())
    before = cloud.inventory()
    vm = alice.create("compute", size("t3-micro"), *key)
    [pair] = cloud.ec2.describe_key_pairs(KeyNames=[cloud.instance(vm)["KeyName"]])["KeyPairs"]
    assert pair["KeyFingerprint"] == same_key["KeyFingerprint"]
    alice.delete(vm)
    assert cloud.inventory() == before


def test_a_key_pair_made_outside_outlives_the_machine(admin, cloud):
    cloud.ec2.import_key_pair(KeyName="deploy", PublicKeyMaterial=PUBLIC_KEY.encode())
    before = cloud.inventory()
    admin.delete(cloud.launch(KeyName="deploy"))
    assert cloud.inventory() == before


@pytest.mark.parametrize("lines", [USER_DATA, OPENSTACK_USER_DATA], ids=["occi", "openstack"])
def test_user_data_reaches_the_machine(alice, cloud, lines):
    vm = alice.create("compute", size("t3-micro"), *lines)
    stored = cloud.ec2.describe_instance_attribute(InstanceId=native(vm), Attribute="userData")
    assert base64.b64decode(stored["UserData"]["Value"]).decode() == SCRIPT


def test_a_stopped_machine_cannot_restart(admin, cloud, proxy):
    vm = cloud.launch()
    cloud.ec2.stop_instances(InstanceIds=[native(vm)])
    with refused(409, "restart"):
        admin.act(vm, "restart")
    assert proxy.changes() == []


def test_a_machine_in_an_unknown_state_is_listed_and_not_active(admin, cloud, proxy):
    vm = cloud.launch()
    proxy.rewrite("DescribeInstances", "16</code><name>running<", "112</code><name>levitating<")
    assert admin.list("compute") == [vm]
    assert admin.get(vm)["state"] != "active"
