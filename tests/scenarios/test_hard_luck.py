"""What real EC2 does and moto does not: lagging reads, long throttling, machines that fall back."""

import re
import time

import pytest

from clouds.fault_proxy import Reply
from support.mappings import append_line
from support.occi import link, refused, size, ssh_key
from support.waiting import eventually

NO_VOLUMES = Reply(200, b"<DescribeVolumesResponse><volumeSet/></DescribeVolumesResponse>")


@pytest.fixture
def hurried(serve):
    """A user who is answered at once."""
    return serve(reply_within=0).client("alice")


def after_launch(proxy, deed):
    def launch(call, proceed):
        reply = proceed(call)
        deed(reply.tree().findtext(".//instanceId"))
        return reply

    proxy.add("RunInstances", launch)


def test_a_lagging_read_does_not_lose_what_is_new(alice, proxy):
    volume = alice.create("storage", size=1)
    proxy.add("DescribeVolumes", lambda call, proceed: NO_VOLUMES, times=2)
    assert alice.get(volume)["size"] == 1
    proxy.add("DescribeVolumes", lambda call, proceed: NO_VOLUMES, times=2)
    assert alice.get(alice.create("compute", link(volume))).links("storagelink")


def test_a_lagging_read_does_not_pass_for_a_deletion(alice, cloud, proxy):
    before = cloud.inventory()
    volume = alice.create("storage", size=1)
    proxy.refuse("DeleteVolume", "InvalidVolume.NotFound", times=1)
    proxy.add(
        "DescribeVolumes",
        lambda call, proceed: NO_VOLUMES,
        times=1,
        when=lambda call: "DeleteVolume" in proxy.changes(),
    )
    alice.delete(volume)
    assert cloud.inventory() == before


def test_throttling_only_delays_what_was_promised(hurried, proxy):
    proxy.throttle("CreateVolume", times=7)
    volume = hurried.create("storage", size=1)
    eventually(lambda: hurried.get(volume)["state"] == "online")


def test_a_start_that_falls_back_fails_with_the_reason(alice, proxy):
    vm = alice.create("compute")
    alice.act(vm, "stop")
    proxy.add("StartInstances", lambda call, proceed: Reply(200, b"<StartInstancesResponse/>"))
    reason = "<stateReason><message>Server.InsufficientInstanceCapacity</message></stateReason>"
    proxy.rewrite("DescribeInstances", "<stateReason>.*?</stateReason>", reason)
    with refused(502, "InsufficientInstanceCapacity"):
        alice.act(vm, "start")


def test_an_old_failure_in_a_lagging_read_does_not_fail_a_start(alice, proxy):
    vm = alice.create("compute")
    alice.act(vm, "stop")
    reason = "<stateReason><message>Server.InsufficientInstanceCapacity</message></stateReason>"
    proxy.rewrite("DescribeInstances", "<stateReason>.*?</stateReason>", reason)
    lag = {"times": 1, "when": lambda call: "StartInstances" in proxy.changes()}
    proxy.rewrite("DescribeInstances", "<name>running</name>", "<name>stopped</name>", **lag)
    alice.act(vm, "start")
    assert alice.get(vm)["state"] == "active"


@pytest.mark.parametrize("fate", ["stop_instances", "terminate_instances"])
def test_a_launch_that_dies_is_undone(alice, cloud, proxy, fate):
    before = cloud.inventory()
    after_launch(proxy, lambda made: getattr(cloud.ec2, fate)(InstanceIds=[made]))
    with refused(502, "RunInstances"):
        alice.create("compute", *ssh_key())
    assert cloud.inventory() == before


def test_poweroff_reaches_a_machine_that_is_stuck_stopping(admin, cloud, proxy):
    vm = cloud.launch()
    proxy.rewrite(
        "DescribeInstances",
        "<name>running</name>",
        "<name>stopping</name>",
        when=lambda call: not proxy.changes(),
    )
    admin.act(vm, "stop", method="poweroff")
    assert [call.get("Force") for call in proxy.calls_to("StopInstances")] == ["true"]


def test_a_resize_does_not_erase_local_disks(alice, proxy):
    vm = alice.create("compute", size("m5d-large"))
    with refused(400, "local disks"):
        alice.update(vm, memory=16)
    alice.act(vm, "stop")
    assert alice.update(vm, memory=16)["memory"] == 16


def test_a_disk_that_the_image_brought_goes_with_the_machine(mapping, serve, cloud, proxy):
    # moto's images have one disk, so the catalog is told of a second.
    disk = "makeSkolem(?d, ?i) -> (?d ec2:diskOf ?i), (?d ec2:diskDevice '/dev/sdb')"
    append_line(mapping / "catalog.rules", f"[disk: (?i ec2:builtFor ?a), {disk}]")

    def add_disk(made):
        volume = cloud.ec2.create_volume(AvailabilityZone="us-east-1a", Size=1)["VolumeId"]
        cloud.ec2.attach_volume(InstanceId=made, VolumeId=volume, Device="/dev/sdb")
        doomed = [{"DeviceName": "/dev/sdb", "Ebs": {"DeleteOnTermination": True}}]
        cloud.ec2.modify_instance_attribute(InstanceId=made, BlockDeviceMappings=doomed)

    alice = serve().client("alice")
    before = cloud.inventory()
    after_launch(proxy, add_disk)
    alice.delete(alice.create("compute"))
    assert cloud.inventory() == before


def test_the_first_cause_outlasts_the_requests_queued_behind_it(hurried, proxy):
    proxy.refuse("RunInstances", "InvalidParameterValue", "The real cause.")
    gate = proxy.gate("RunInstances")
    vm = hurried.create("compute")
    hurried.act(vm, "stop")
    gate.open()
    message = eventually(
        lambda: re.search(".*; then .*", hurried.get(vm).get("state.message") or "")
    )
    assert "The real cause." in message[0]
    assert hurried.get(vm)["state"] == "error"
    hurried.delete(vm)
    assert hurried.list("compute") == []


def test_a_machine_found_only_after_the_deadline_is_still_its_owners(serve, cloud, proxy):
    alice = serve(reply_within=0, finish_within=2).client("alice")
    alice.list("compute")
    proxy.drop_reply("RunInstances", times=1)
    blind_until = time.monotonic() + 2.3
    proxy.refuse(
        "DescribeInstances",
        "InternalError",
        status=500,
        when=lambda call: time.monotonic() < blind_until,
    )
    vm = alice.create("compute")
    eventually(lambda: alice.get(vm)["state"] == "active")
    alice.delete(vm)
    eventually(lambda: cloud.machines() == [])


def test_a_late_double_is_removed(mapping, serve, cloud, proxy):
    actions = mapping / "actions.ttl"
    actions.write_text(actions.read_text().replace("dg:settle 30", "dg:settle 0.3"))
    held = []

    def arrive_late(call, proceed):
        """Holds the first call back, unanswered, and delivers it along with the second."""
        held.append(lambda: proceed(call))
        return [deliver() for deliver in held][-1] if len(held) == 2 else None

    proxy.add("CreateVolume", arrive_late)
    alice = serve().client("alice")
    before = cloud.inventory()
    volume = alice.create("storage", size=1)
    assert proxy.changes() == ["CreateVolume", "CreateVolume", "DeleteVolume"]
    assert (alice.list("storage"), len(cloud.inventory().keys() - before)) == ([volume], 1)


def test_the_model_does_not_wait_for_a_provider_that_has_failed(serve, proxy):
    proxy.refuse("DescribeImages", "UnauthorizedOperation", status=403)
    alice = serve().client("alice")
    image = "urn:dragoman:os_tpl#debian-12"
    assert image not in alice.get("/-/").categories
    proxy.heal()
    gate = proxy.gate("DescribeImages")
    assert image not in alice.get("/-/").categories
    gate.open()
    eventually(lambda: image in alice.get("/-/").categories)
