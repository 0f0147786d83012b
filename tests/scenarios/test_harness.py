"""The test cloud is as strict, and as faulty, as the scenarios assume. boto3 is the client."""

import contextlib
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from botocore.exceptions import ClientError, ConnectionClosedError

from clouds.fault_proxy import INSTANCE
from clouds.moto import Account, native, tags


@pytest.fixture
def proxied(proxy, cloud):
    return Account(proxy.url, cloud.credentials)


@contextlib.contextmanager
def fails_with(code):
    with pytest.raises(ClientError) as failure:
        yield
    assert failure.value.response["Error"]["Code"] == code


def resize(account, vm):
    account.ec2.modify_instance_attribute(InstanceId=native(vm), InstanceType={"Value": "t3.large"})


def test_signatures_are_checked_through_the_proxy(proxy, cloud, proxied):
    name = {"ResourceType": "instance", "Tags": [{"Key": "Name", "Value": "Ž + a&b"}]}
    assert tags(cloud.instance(proxied.launch(TagSpecifications=[name]))) == {"Name": "Ž + a&b"}
    with fails_with("AuthFailure"):
        Account(proxy.url, cloud.credentials | {"secret_key": "wrong"}).machines()
    cloud.revoke_key()
    with fails_with("AuthFailure"):
        proxied.machines()


def test_launch_parameters_are_checked(proxied):
    with fails_with("InvalidKeyPair.NotFound"):
        proxied.launch(KeyName="absent")
    with fails_with("InvalidInstanceType.NotFound"):
        proxied.launch("t3.absent")


def test_the_inventory_notices_a_machine_until_it_is_terminated(cloud):
    before = cloud.inventory()
    vm = cloud.launch()
    assert {new.split("-")[0] for new in cloud.inventory().keys() - before} == {"i", "vol", "eni"}
    cloud.ec2.terminate_instances(InstanceIds=[native(vm)])
    assert cloud.inventory() == before


def test_a_resize_must_wait_until_the_machine_has_stopped(proxy, proxied):
    vm = proxied.launch()
    proxy.hold_state("StopInstances", INSTANCE, "stopping", reads=2)
    with fails_with("IncorrectInstanceState"):
        resize(proxied, vm)
    proxied.ec2.stop_instances(InstanceIds=[native(vm)])
    with fails_with("IncorrectInstanceState"):
        resize(proxied, vm)
    assert [proxied.state(vm) for _ in range(3)] == ["stopping", "stopping", "stopped"]
    resize(proxied, vm)
    assert proxied.size(vm) == (2, 8192)


def test_zones_and_dependencies_are_enforced(proxied):
    network = proxied.add_subnet(proxied.add_vpc("10.1.0.0/16"), "10.1.0.0/24", "us-east-1b")
    vm = native(proxied.launch(SubnetId=native(network)))
    far, near = (native(proxied.add_volume(zone)) for zone in ("us-east-1c", "us-east-1b"))
    with fails_with("InvalidVolume.ZoneMismatch"):
        proxied.ec2.attach_volume(VolumeId=far, InstanceId=vm, Device="/dev/sdf")
    proxied.ec2.attach_volume(VolumeId=near, InstanceId=vm, Device="/dev/sdf")
    with fails_with("DependencyViolation"):
        proxied.ec2.delete_subnet(SubnetId=native(network))
    proxied.ec2.terminate_instances(InstanceIds=[vm])
    proxied.ec2.delete_subnet(SubnetId=native(network))


def test_a_dropped_reply_has_had_its_effect(proxy, cloud, proxied):
    proxy.drop_reply("RunInstances")
    with pytest.raises(ConnectionClosedError):
        proxied.launch()
    assert len(cloud.machines()) == 1


def test_a_throttled_call_has_had_none(proxy, cloud, proxied):
    proxy.throttle("RunInstances", times=1)
    with fails_with("RequestLimitExceeded"):
        proxied.launch()
    proxied.launch()
    assert len(cloud.machines()) == 1
    assert proxy.changes() == ["RunInstances", "RunInstances"]


def test_a_new_id_is_hidden_for_a_while(proxy, proxied):
    old = proxied.launch()
    proxy.hide_new(INSTANCE, times=3)
    new = proxied.launch()
    with fails_with("InvalidInstanceID.NotFound"):
        proxied.ec2.stop_instances(InstanceIds=[native(new)])
    with fails_with("InvalidInstanceID.NotFound"):
        proxied.instance(new)
    assert [each["InstanceId"] for each in proxied.machines()] == [native(old)]
    assert proxied.state(new) == "running"


def test_replies_are_paged_and_rewritten(proxy, proxied):
    for _ in range(5):
        proxied.add_volume()
    proxy.page("DescribeVolumes", 2)
    proxy.rewrite("DescribeVolumes", "<size>1<", "<size>7<")
    pages = proxied.ec2.get_paginator("describe_volumes").paginate()
    assert [[each["Size"] for each in page["Volumes"]] for page in pages] == [[7, 7], [7, 7], [7]]


def test_calls_wait_at_a_gate_and_for_a_delay(proxy, cloud, proxied):
    proxy.delay("RunInstances", 0.2)
    gate = proxy.gate("RunInstances")
    with ThreadPoolExecutor() as background:
        launch = background.submit(proxied.launch)
        gate.await_call()
        assert cloud.machines() == []
        opened = time.monotonic()
        gate.open()
        assert cloud.state(launch.result()) == "running"
    assert time.monotonic() - opened >= 0.2
