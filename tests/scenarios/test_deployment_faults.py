"""Deployments on EC2, through failures, crashes and a takeover."""

import base64
import gzip
from collections import Counter

import pytest
import yaml

from support.deployments import KEY, PREFIXES, PUBLIC_URL, Deployer, named, shop
from support.occi import native, refused
from support.operations import settle_in
from support.waiting import eventually

CREATES = {
    "CreateVpc": 1,
    "CreateSecurityGroup": 2,
    "CreateVolume": 1,
    "AllocateAddress": 1,
    "RunInstances": 2,
    "AttachVolume": 1,
}


def workers(statements):
    return f"""{PREFIXES} :shop a app:Application .
        :worker a app:Component ; app:alone true ; {statements} ."""


def creates(proxy):
    return Counter(action for action in proxy.changes() if action in CREATES)


def files_in(user_data):
    files = yaml.safe_load(user_data)["write_files"]
    return "".join(gzip.decompress(base64.b64decode(each["content"])).decode() for each in files)


def gate_reply(proxy, action):
    """Lets the next such call take effect, and keeps its reply back."""
    reached = []

    def withhold(call, proceed):
        reached.append(proceed(call))
        eventually(lambda: len(reached) > 1)

    proxy.add(action, withhold, times=1)
    return reached


def test_a_failed_update_gives_the_volume_back_and_a_silent_provider_loses_nothing(
    dragoman, gateway, adapter, cloud, proxy
):
    empty = cloud.inventory()
    alice = Deployer(dragoman, gateway)
    callback = 'app:configuration [ a app:File ; app:path "/w" ; app:content "{{web.address}}" ] ;'
    with refused(400, "public_url"):
        alice.submit(shop(db=callback))
    status = alice.deploy(shop())
    web, database = (named(status, "machine", name) for name in ("web", "db"))
    assert f"db={database['address']};" in files_in(adapter.compute(web["location"])["user_data"])
    (rule,) = cloud.group(named(status, "group", "db")["location"])["IpPermissions"]
    assert (rule["FromPort"], rule["ToPort"], rule["IpRanges"]) == (5432, 5432, [])
    sources = [pair["GroupId"] for pair in rule["UserIdGroupPairs"]]
    assert sources == list(cloud.groups(web["location"]))

    deployed = cloud.inventory()
    proxy.refuse("AttachVolume", "UnauthorizedOperation", status=403, times=1)
    alice.submit(shop(more=KEY))
    status = alice.settle()
    assert (status["state"], status["version"]) == ("deployed", 1)
    assert "cannot attach volume" in status["failure"]
    assert cloud.holders(named(status, "volume", "db")["location"]) == [
        native(database["location"])
    ]
    assert cloud.inventory() == deployed

    changes = proxy.changes()
    proxy.refuse("Describe.*", "UnauthorizedOperation", status=403)
    assert {each["state"] for each in alice.deploy(shop())["machines"]} == {"unknown"}
    alice.call("DELETE", "/shop")
    assert "cannot " in eventually(lambda: alice.progress()["progress"]["held_up"])
    assert proxy.changes() == changes
    with refused(409, "being deleted"):
        alice.submit(shop())
    proxy.heal()
    alice.await_deletion()
    assert cloud.inventory() == empty


def test_what_cannot_be_put_back_is_named(dragoman, serve, cloud, proxy):
    alice = Deployer(dragoman, serve(public_url=PUBLIC_URL))
    machines = alice.deploy(shop())["machines"]
    proxy.refuse("AttachVolume", "InvalidParameterValue")
    alice.submit(shop(more=KEY))
    status = alice.settle()
    assert "; not put right: cannot attach volume" in status["failure"]
    assert status["machines"] == machines
    assert len(cloud.machines()) == 2


@pytest.mark.cloud("sandbox")
def test_an_undo_gives_up_on_what_is_missing(dragoman, gateway, config):
    """The machine has been enlarged, and the size that it is to have is no longer on offer."""
    text = workers("app:cores 1")
    alice = Deployer(dragoman, gateway)
    machine = named(alice.deploy(text), "machine", "worker")["location"]
    alice.client.act(machine, "stop")
    alice.client.update(machine, cores=4)
    config["providers"]["box"]["allowed_sizes"] = ["none"]
    gateway.reload(config)
    alice.submit(text)
    failure = alice.settle()["failure"]
    assert "has no template" in failure.partition("; not put right: ")[2], failure


@pytest.mark.cloud("opennebula")
def test_tidying_goes_on_when_the_owner_has_been_removed(dragoman, gateway, config, cloud, proxy):
    alice, admin = (Deployer(dragoman, gateway, user) for user in ("alice", "admin"))
    application = alice.deploy(workers("app:instances 2"))["id"]
    proxy.refuse("vm.action terminate.*", 512)
    alice.submit(workers("app:instances 1"))
    eventually(lambda: alice.progress()["progress"]["held_up"])
    del config["users"]["alice"]
    gateway.reload(config)
    proxy.heal()
    eventually(lambda: admin.progress(application)["state"] == "deployed")
    assert (admin.progress(application)["failure"], len(cloud.owned("vm"))) == (None, 1)


def test_nothing_is_forgotten_that_may_still_exist(
    dragoman, serve, config, mapping, moto, cloud, proxy
):
    settle_in(mapping, 0)
    elsewhere = {"endpoint": moto.url, "credentials": dict(moto.second_account().credentials)}
    gateway = serve()
    alice = Deployer(dragoman, gateway)
    alice.deploy(shop())
    deployed, changes = cloud.inventory(), proxy.changes()
    proxy.rewrite(
        "DescribeVolumes",
        r"(?s)<volumeSet>.*</volumeSet>",
        "<volumeSet/>",
        when=lambda call: b"vol-" not in call.body,
    )
    assert alice.steps(shop()) == []
    alice.deploy(shop())
    assert proxy.changes() == changes

    aws = config["providers"]["aws"]
    gateway.reload(config | {"providers": {"aws": aws | elsewhere}})
    assert "another cloud or account" in alice.status()["unread"]["aws"]
    alice.call("DELETE", "/shop")
    assert "may no longer lead" in eventually(lambda: alice.progress()["progress"]["held_up"])
    with refused(400, "abandon"):
        alice.call("DELETE", "/shop?abandon=false")
    alice.succeed("delete", "shop", "--abandon")
    assert cloud.inventory() == deployed


def test_crashes_double_and_orphan_nothing(dragoman, serve, mapping, cloud, proxy):
    empty = cloud.inventory()
    actions = ("CreateSecurityGroup", "RunInstances", "TerminateInstances")
    settle_in(mapping, 1)
    replies = [gate_reply(proxy, action) for action in actions]
    gateway = serve(reply_within=0.1)
    Deployer(dragoman, gateway).submit(shop())
    for action, reply in zip(actions, replies, strict=True):
        if action == "TerminateInstances":
            status = Deployer(dragoman, gateway).settle()
            assert (status["state"], status["failure"]) == ("deployed", None)
            assert len(cloud.machines()) == len(status["machines"]) == 2
            assert len(cloud.ec2.describe_addresses()["Addresses"]) == 1
            Deployer(dragoman, gateway).call("DELETE", "/shop")
        eventually(lambda reply=reply: reply)
        gateway.crash()
        reply.append(None)
        gateway = serve(reply_within=0.1)
    Deployer(dragoman, gateway).await_deletion()
    assert cloud.inventory() == empty


def test_one_gateway_at_a_time_deploys_and_another_takes_over(dragoman, join, proxy):
    first, second = (join(lease=1, public_url=PUBLIC_URL) for _ in range(2))
    reply = gate_reply(proxy, "AttachVolume")
    accepted = Deployer(dragoman, first).submit(shop())
    eventually(lambda: reply)
    alice = Deployer(dragoman, second)
    assert alice.submit(shop())["change"] == accepted["change"]
    with refused(409, "being deployed"):
        alice.submit(shop(db="app:cores 2 ;"))
    first.crash()
    reply.append(None)
    status = alice.settle()
    assert (status["state"], status["failure"]) == ("deployed", None)
    assert creates(proxy) == CREATES
