"""What the EC2 front keeps: across crashes, gateways and changes of key."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from support.aws import (
    ENCODED,
    SCRIPT,
    ec2_client,
    failing,
    instances,
    launch,
    state_of,
    tags,
    tags_of,
    user_data,
    with_keys,
)
from support.operations import Operations
from support.postgres import sql
from support.waiting import eventually

pytestmark = pytest.mark.cloud("opennebula")
config = pytest.fixture(with_keys)


def await_calls(database):
    """Until nothing is left to do for any."""
    left = "SELECT 1 FROM records WHERE shelf ~ 'intents|carriers|tickets' AND document IS NOT NULL"
    eventually(lambda: not sql(database, left))


def test_a_crash_during_a_call_loses_neither_its_tags_nor_its_token(serve, proxy):
    wanted = {"ClientToken": "t", "UserData": SCRIPT, "TagSpecifications": tags("instance", a="b")}
    first, gate = serve(), proxy.gate("template.instantiate")
    with ThreadPoolExecutor() as background:
        background.submit(launch, ec2_client(first), **wanted)
        gate.await_call()
        first.crash()
    gate.open()
    client = ec2_client(serve())
    [vm] = eventually(lambda: instances(client, Filters=[{"Name": "tag:a", "Values": ["b"]}]))
    assert user_data(client, vm) == ENCODED
    assert launch(client, **wanted) == list(instances(client)) == [vm]


def test_another_gateway_undoes_a_call_that_started_too_few(join, database, proxy, adapter):
    before = adapter.inventory()
    first, _ = join(lease=2), join(lease=2)
    gate = proxy.gate("template.instantiate")
    proxy.refuse("template.instantiate", 512, times=1)
    with ThreadPoolExecutor() as background:
        background.submit(launch, ec2_client(first), 2)
        gate.await_call()
        eventually(lambda: sql(database, "SELECT 1 FROM operations WHERE status = 'undone'"))
        first.crash()
    gate.open()
    await_calls(database)
    assert sorted(sql(database, "SELECT status FROM operations")) == ["done", "done", "undone"]
    assert adapter.inventory() == before


def test_a_type_that_is_answered_early_lasts_as_long_as_its_size(join, database, proxy):
    gateway = join(reply_within=0.05)
    client, alice = ec2_client(gateway), gateway.client("alice")

    def type_at_rest():
        Operations(alice).settle()
        await_calls(database)
        return instances(client)[vm]["InstanceType"]

    gate = proxy.gate("template.instantiate")
    [vm] = launch(client, InstanceType="t3.small")
    gate.open()
    assert type_at_rest() == "t3.small"
    client.stop_instances(InstanceIds=[vm])
    [path] = alice.list("compute")
    alice.update(path, cores=2, memory=8)
    enlarged = type_at_rest()
    assert enlarged.endswith(".large")

    gate = proxy.gate("vm.resize")
    client.modify_instance_attribute(InstanceId=vm, InstanceType={"Value": "c6i.large"})
    gate.open()
    assert type_at_rest() == "c6i.large"
    alice.update(path, memory=8)
    assert type_at_rest() == enlarged


def test_gateways_agree_on_ids_and_take_turns_for_each_user(join, proxy):
    gateways = join(), join()
    one, other = map(ec2_client, gateways)
    [vm] = launch(one)
    assert instances(other, InstanceIds=[vm]) == instances(one)
    with ThreadPoolExecutor() as background:
        calls = [
            background.submit(client.create_tags, Resources=[vm], Tags=[{"Key": key}])
            for client, key in zip([one, other] * 4, "abcdefgh", strict=True)
        ]
        for call in calls:
            call.result()
        gate = proxy.gate("vntemplate.instantiate")
        vpc = one.create_vpc(CidrBlock="10.1.0.0/16")["Vpc"]["VpcId"]
        held = background.submit(one.create_subnet, VpcId=vpc, CidrBlock="10.1.2.0/24")
        gate.await_call()
        overlapping = background.submit(other.create_subnet, VpcId=vpc, CidrBlock="10.1.2.0/25")
        ec2_client(gateways[0], "bob").create_key_pair(KeyName="meanwhile", KeyType="ed25519")
        gate.open()
        held.result()
        with failing("InvalidSubnet.Conflict"):
            overlapping.result()
    shown = instances(other)
    assert set("abcdefgh") <= set(tags_of(shown[vm]))
    for gateway in gateways:
        gateway.stop()
    assert instances(ec2_client(join()), InstanceIds=[vm]) == shown


def test_user_data_is_sealed_under_its_users_key(serve, config):
    gateway = serve()
    [vm] = launch(ec2_client(gateway), UserData=SCRIPT)
    gateway.stop()
    assert ENCODED.encode() not in state_of(gateway)

    gateway = serve()
    alice = config["users"]["alice"]
    former, alice["secret_key"] = alice["secret_key"], "the-second-secret-key"
    client = ec2_client(gateway, secret=alice["secret_key"])
    gateway.reload(config)
    with failing("UnsupportedOperation", "former_secret_key"):
        user_data(client, vm)
    alice["former_secret_key"] = former
    gateway.reload(config)
    assert user_data(client, vm) == ENCODED
    gateway.stop()
    gateway = serve()
    instances(ec2_client(gateway, secret=alice["secret_key"]))
    del alice["former_secret_key"]
    gateway.reload(config)
    assert user_data(ec2_client(gateway, secret=alice["secret_key"]), vm) == ENCODED
