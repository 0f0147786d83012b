"""Plans that nobody wrote. The proxy refuses to resize a machine that has not stopped."""

import pytest

from clouds.fault_proxy import INSTANCE
from clouds.moto import native, tags
from support.mappings import remove_action
from support.occi import category, refused, size

RESIZE = ["StopInstances", "ModifyInstanceAttribute", "StartInstances"]


@pytest.fixture
def vm(cloud):
    """Running, with 2 cores and 1 GiB."""
    return cloud.launch("t3.micro")


def test_a_running_machine_is_stopped_changed_and_started(admin, cloud, proxy, vm):
    proxy.hold_state("StopInstances", INSTANCE, "stopping", reads=2)
    shown = admin.update(vm, cores=2, memory=4)
    assert proxy.changes() == RESIZE
    assert (shown["cores"], shown["memory"], shown["state"]) == (2, 4, "active")
    assert (cloud.size(vm), cloud.state(vm)) == ((2, 4096), "running")


def test_a_stopped_machine_stays_stopped(admin, cloud, proxy, vm):
    cloud.ec2.stop_instances(InstanceIds=[native(vm)])
    admin.update(vm, memory=4)
    assert proxy.changes() == ["ModifyInstanceAttribute"]
    assert (cloud.size(vm), cloud.state(vm)) == ((2, 4096), "stopped")


def test_a_size_template_resizes_too(admin, cloud, proxy, vm):
    admin.update(vm, size("c5-large"))
    assert proxy.changes() == RESIZE
    assert cloud.instance(vm)["InstanceType"] == "c5.large"


def test_changing_the_cores_alone_keeps_the_memory(admin, cloud):
    vm = cloud.launch("r5.xlarge")
    admin.update(vm, cores=2)
    assert cloud.size(vm)[1] == 32768


def test_a_rename_does_not_resize(admin, cloud, proxy):
    vm = cloud.launch("c5.large")  # which its cores and memory would not select
    admin.update(vm, title="renamed")
    echo = admin.get(vm).body.replace(b'"renamed"', b'"put back"')
    assert admin.request("PUT", vm, body=echo)["title"] == "put back"
    assert proxy.changes() == ["CreateTags", "CreateTags"]
    assert tags(cloud.instance(vm))["Name"] == "put back"
    assert cloud.instance(vm)["InstanceType"] == "c5.large"


def test_a_dry_run_gives_the_plan_and_changes_nothing(admin, proxy, vm):
    def calls(*request, **values):
        return [step for step in admin.plan(*request, **values) if step != "wait"]

    assert admin.plan("POST", vm, memory=4)[:3] == [RESIZE[0], "wait", RESIZE[1]]
    assert calls("POST", vm, memory=4) == RESIZE
    assert calls("POST", "/compute/", category("compute"), size("t3-micro")) == ["RunInstances"]
    # moto does not mark a first interface to go with its machine, as EC2 does.
    assert calls("DELETE", vm) == ["TerminateInstances", "DeleteNetworkInterface"]
    assert proxy.changes() == []
    assert admin.list("compute") == [vm]


def test_without_the_action_a_resize_is_refused(mapping, serve, cloud, proxy, vm):
    remove_action(mapping, "ModifyInstanceAttribute")
    admin = serve().client("admin")
    with refused(409, "type"):
        admin.update(vm, memory=4)
    assert proxy.changes() == []
    assert (cloud.size(vm), cloud.state(vm)) == ((2, 1024), "running")


def test_a_failed_resize_leaves_the_machine_running(admin, cloud, proxy, vm):
    proxy.refuse("ModifyInstanceAttribute", "InvalidParameterValue", "Not for this machine.")
    with refused(400, "Not for this machine."):
        admin.update(vm, memory=4)
    assert proxy.changes() == RESIZE
    assert (cloud.size(vm), cloud.state(vm)) == ((2, 1024), "running")
