"""A create that finds no room on EC2 goes on to a sandbox cloud, also after it was answered."""

import pytest

from support.market import box, order
from support.occi import provider, refused, ssh_key, tag
from support.operations import Operations, with_key
from support.waiting import eventually

NO_ROOM = ("RunInstances", "InsufficientInstanceCapacity")


@pytest.fixture
def config(config):
    config["providers"]["aws"] |= {"billed": False, "cap": {"machines": 1}}
    config["providers"]["spare"] = box(cap={"machines": 1})
    return config


def await_running_at_spare(client, vm):
    assert Operations(client).settle() == ["done"]
    shown = client.get(vm)
    assert (shown["state"], shown["cores"], shown["title"]) == ("active", 2, "web")
    assert "urn:dragoman:provider#spare" in shown.categories
    assert client.list("compute") == client.list("compute", provider("spare")) == [vm]
    assert order(client) == ["aws t2.micro"]


def test_a_late_refusal_keeps_the_id_and_the_operation(serve, proxy, cloud):
    alice = serve(reply_within=0).client("alice")
    alice.get("/-/")
    before = cloud.inventory()
    proxy.refuse(*NO_ROOM, status=500)
    gate = proxy.gate("RunInstances")
    tagged = alice.define("prod")
    keyed = with_key(alice, "once")
    vm = keyed.create("compute", tag("prod"), *ssh_key(), cores=2, title="web")
    assert vm.startswith("/compute/aws_")
    gate.open()
    await_running_at_spare(alice, vm)
    assert cloud.inventory() == before
    assert alice.members(tagged) == [vm]
    assert keyed.create("compute", tag("prod"), *ssh_key(), cores=2, title="web") == vm

    alice.act(vm, "stop")
    eventually(lambda: alice.get(vm)["state"] == "inactive")
    disk = alice.create("storage", provider("spare"), size=1)
    Operations(alice).settle()
    alice.create("storagelink", source=vm, target=disk)
    alice.delete(vm)
    assert set(Operations(alice).settle()) == {"done"}
    assert alice.list("compute") == []


def test_a_late_refusal_across_a_crash(serve, proxy, cloud):
    gateway = serve(reply_within=0)
    gateway.client("alice").get("/-/")
    proxy.refuse("RunInstances", "VcpuLimitExceeded")
    launch, undo = proxy.gate("RunInstances"), proxy.gate("DeleteKeyPair", times=1)
    vm = gateway.client("alice").create("compute", *ssh_key(), cores=2, title="web")
    launch.open()
    undo.await_call()
    gateway.crash()
    undo.open()
    await_running_at_spare(serve().client("alice"), vm)
    assert cloud.machines() == []


def test_a_machine_that_its_provider_cannot_place(serve, proxy, cloud):
    alice = serve(reply_within=0).client("alice")
    alice.get("/-/")
    state = r"<instanceState>.*?</instanceState>"
    reason = "<stateReason><message>Server.InsufficientInstanceCapacity: no</message></stateReason>"
    proxy.rewrite("DescribeInstances", r"<stateReason>.*?</stateReason>", "")
    proxy.rewrite(
        "DescribeInstances",
        state,
        "<instanceState><code>80</code><name>stopped</name></instanceState>" + reason,
        when=lambda _: "TerminateInstances" not in proxy.changes(),
    )
    vm = alice.create("compute", cores=2, title="web")
    await_running_at_spare(alice, vm)
    assert cloud.machines() == []


def test_a_pinned_create_stays_and_says_why(serve, proxy):
    alice = serve(reply_within=0).client("alice")
    alice.get("/-/")
    proxy.refuse(*NO_ROOM, status=500)
    gate = proxy.gate("RunInstances")
    vm = alice.create("compute", provider("aws"))
    gate.open()
    assert Operations(alice).settle() == ["failed"]
    assert "InsufficientInstanceCapacity" in alice.get(vm)["state.message"]
    assert alice.list("compute", provider("spare")) == []


def test_without_the_brokers_keys_ec2_takes_only_what_is_impossible_at_home(config, serve):
    del config["providers"]["aws"]["billed"], config["providers"]["aws"]["cap"]
    config["providers"]["spare"] = box(capacity=1)
    gateway = serve()
    alice = gateway.client("alice")
    assert alice.create("compute").startswith("/compute/spare_")
    with refused(503, "burst: true"):
        alice.create("compute")
    assert alice.create("compute", cores=32).startswith("/compute/aws_")
    config["providers"]["aws"]["burst"] = False
    gateway.reload(config)
    with refused(400, "no size has 32 cores", "burst: true"):
        alice.create("compute", cores=32)


@pytest.mark.parametrize("is_own", [False, True])
def test_a_provider_that_is_down_is_still_own_or_billed(config, serve, proxy, is_own):
    if not is_own:
        del config["providers"]["aws"]["billed"]
    config["providers"]["spare"] = box(billed=True, software={"debian-12": ["git"]})
    proxy.refuse(".*", "AuthFailure", status=401)
    offers = order(serve().client("alice"), software="git")
    assert offers == ([] if is_own else ["spare tiny"])


def test_an_uncertain_create_is_settled_where_it_is(alice, proxy, cloud):
    proxy.drop_reply("RunInstances", times=1)
    assert alice.create("compute").startswith("/compute/aws_i-")
    assert len(cloud.machines()) == len(alice.list("compute")) == 1


def test_a_machine_that_has_started_is_not_replaced(alice, proxy):
    """It shut itself down, perhaps when its user data had done its work."""
    proxy.rewrite(
        "DescribeInstances",
        "<name>running</name>",
        "<name>stopped</name>",
        when=lambda _: "TerminateInstances" not in proxy.changes(),
    )
    with refused(502, "RunInstances"):
        alice.create("compute")
    assert alice.list("compute") == []
