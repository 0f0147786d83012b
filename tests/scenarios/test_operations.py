"""/dragoman/operations, /dragoman/providers and `dragoman operations`."""

import json

import pytest

from support.gateway import run, token_of
from support.occi import IP_NETWORK, category, refused, user_data
from support.operations import HEADER, Operations, meanwhile
from support.waiting import eventually


@pytest.fixture
def operations(admin):
    return Operations(admin)


@pytest.fixture
def command(dragoman, gateway, tmp_path):
    env = {"DRAGOMAN_URL": gateway.url, "DRAGOMAN_TOKEN": token_of("admin")}
    return lambda *words: run([dragoman, "operations", *words], tmp_path, env)


def test_an_operation_shows_its_steps_calls_and_outcome(alice, operations, command, proxy):
    reply = alice.request("POST", "/compute/", category("compute"), *user_data("a secret"))
    [vm] = alice.list("compute")
    shown = Operations(alice).show(reply.headers[HEADER])
    expected = {
        "status": "done",
        "user": "alice",
        "provider": "aws",
        "intent": "create",
        "entity": vm,
    }
    assert shown.items() >= expected.items()
    assert shown["steps"] == [{"action": "RunInstances", "state": "done"}]
    assert "UserData=[hidden]" in shown["calls"][0]

    proxy.refuse("ModifyInstanceAttribute", "InvalidParameterValue", "No.\x9b")
    with refused(400):
        alice.update(vm, memory=4)
    undone = operations.await_status("undone")
    steps = [(step["action"], step["state"]) for step in operations.show(undone)["steps"]]
    assert steps == [
        ("StopInstances", "done"),
        ("ModifyInstanceAttribute", "failed"),
        ("StartInstances", "done"),
    ]
    assert [line.split()[0] for line in command().stdout.splitlines()] == [
        "ID",
        undone,
        shown["id"],
    ]
    assert "2. ModifyInstanceAttribute: failed" in command("show", undone).stdout
    trace = command("trace", undone).stdout
    assert "undoing, since" in trace
    assert "StartInstances InstanceId.1=" in trace
    assert "\x9b" not in trace
    assert (
        json.loads(command("--status", "done", "--json").stdout)["operations"][0]["id"]
        == shown["id"]
    )
    assert "there is no operation nothing" in command("show", "nothing").stderr
    for misuse in (["show"], ["undo", undone], ["cancel", undone, "--open"]):
        assert command(*misuse).returncode == 2


@pytest.mark.cloud("sandbox")
def test_users_see_only_their_own_and_steer_none(config, serve):
    [(name, provider)] = config["providers"].items()
    config["providers"]["other"] = provider
    config["users"]["reader"] |= {"role": "admin", "providers": ["other"]}
    gateway = serve()
    alice, bob, admin, narrow = [
        Operations(gateway.client(user)) for user in ("alice", "bob", "admin", "reader")
    ]
    for _ in range(3):
        gateway.client("alice").create("storage", size=1)
    ids = [each["id"] for each in alice.list()]
    assert [each["id"] for each in admin.list("user=alice")] == ids
    page = alice.call("GET", "operations?limit=2")
    assert [each["id"] for each in page["operations"] + alice.list(f"before={page['next']}")] == ids
    for stranger in (bob, narrow):
        assert stranger.list() == []
        with refused(404):
            stranger.show(ids[0])
    with refused(404):
        narrow.call("POST", f"providers/{name}/freeze")
    for method, path in [
        ("GET", "operations?user=bob"),
        ("GET", f"operations/{ids[0]}/trace"),
        ("POST", f"operations/{ids[0]}/abandon"),
        ("POST", "operations/resume"),
        ("POST", f"providers/{name}/freeze"),
    ]:
        with refused(403):
            alice.call(method, path)
    with refused(409, "has ended"):
        admin.tell(ids[0], "retry")
    for query in ("limit=0", "limit=x", "colour=1", "open=false"):
        with refused(400, query):
            admin.list(query)


@pytest.mark.parametrize(
    ("order", "status", "left"), [("cancel", "cancelled", 0), ("abandon", "abandoned", 1)]
)
def test_a_cancel_undoes_and_an_abandon_does_not(
    alice, operations, command, cloud, proxy, order, status, left
):
    before = cloud.inventory()
    gate = proxy.gate("CreateVpc")
    with meanwhile(alice.create, "network", IP_NETWORK, address="10.1.0.0/24") as create:
        gate.await_call()
        assert command(order, operations.await_status("running")).returncode == 0
        gate.open()
        with refused(409, status):
            create.result()
    assert operations.settle() == [status]
    assert "CreateSubnet" not in proxy.changes()
    assert len(cloud.inventory().keys() - before) == left


def test_an_abandoned_delete_shows_its_entity_again(serve, cloud, proxy):
    vm = cloud.launch()
    admin = serve(reply_within=0).client("admin")
    proxy.throttle("TerminateInstances")
    Operations(admin).tell(admin.delete(vm).headers[HEADER], "abandon")
    assert eventually(lambda: admin.list("compute")) == [vm]
    assert "abandoned" in admin.get(vm)["state.message"]


def test_a_frozen_provider_gets_no_change_until_it_is_thawed(
    dragoman, serve, cloud, proxy, tmp_path
):
    vm = cloud.launch()
    first = serve(reply_within=0)
    gate = proxy.gate("StopInstances")
    first.client("admin").update(vm, memory=4)
    gate.await_call()
    env = {"DRAGOMAN_URL": first.url, "DRAGOMAN_TOKEN": token_of("admin")}
    freeze = run([dragoman, "operations", "freeze", "aws", "--reason", "repairs"], tmp_path, env)
    assert freeze.stdout == "aws is frozen: repairs\n"
    gate.open()
    first.stop()

    admin = serve().client("admin")
    operations = Operations(admin)
    with refused(503, "frozen", "repairs"):
        admin.create("storage", size=1)
    assert admin.get(vm)["state"] == "inactive"
    assert [each["held_up"] for each in operations.list()] == ["its provider is frozen"]
    assert proxy.changes() == ["StopInstances"]
    assert operations.call("POST", "providers/aws/thaw") == {"name": "aws", "frozen": False}
    assert operations.settle() == ["done"]
    assert (cloud.size(vm)[1], cloud.state(vm)) == (4096, "running")
