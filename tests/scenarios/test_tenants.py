"""A provider is given the credentials of another account of the same cloud."""

import pytest

from clouds.moto import connect
from clouds.openstack.project import Project
from support.aws import ec2_client, instances, tags_of, with_keys
from support.deployments import Deployer, shop
from support.occi import refused
from support.operations import Operations, crash_at, settle_in
from support.waiting import eventually

ANOTHER = "another account"


def signed_in(config, credentials):
    return {name: each | {"credentials": credentials} for name, each in config["providers"].items()}


@pytest.fixture
def stranger(request, adapter):
    """The credentials of another account."""
    if adapter.name == "aws":
        return request.getfixturevalue("moto").second_account().credentials
    if adapter.name == "one":
        return {"username": "bob", "password": adapter.cloud.controls.users["bob"].password}
    return type(adapter)(Project(adapter.cloud.admin), adapter.proxy).provider["credentials"]


@pytest.mark.parametrize(
    "action",
    [
        "CreateVolume",
        pytest.param("image.allocate", marks=pytest.mark.cloud("opennebula")),
        pytest.param("POST cinder/volumes", marks=pytest.mark.cloud("openstack")),
    ],
)
def test_an_uncertain_create_waits_for_its_account(action, serve, config, mapping, proxy, stranger):
    settle_in(mapping, 0.3)
    first = serve()
    crash_at(first, proxy, action, lambda: first.client("alice").create("storage", size=1), True)
    changes = proxy.changes()
    second = serve(providers=signed_in(config, stranger))
    operations = Operations(second.client("admin"))
    (waiting,) = eventually(lambda: [each for each in operations.list() if "next_round" in each])
    assert ANOTHER in waiting["held_up"]
    with refused(409, ANOTHER):
        operations.tell(waiting["id"], "retry")
    assert second.reload(config).startswith("reloaded")
    operations.tell(waiting["id"], "retry")
    assert operations.settle() == ["done"]
    assert len(second.client("alice").list("storage")) == 1
    assert proxy.changes() == changes


def test_a_delete_is_not_done_elsewhere_and_goes_on_with_a_new_key(
    serve, config, cloud, proxy, stranger
):
    machines = [cloud.launch(), cloud.launch()]
    first = serve(reply_within=0)
    proxy.add("TerminateInstances", lambda *_: None)
    abandoned, kept = [
        first.client("admin").delete(vm).headers["Dragoman-Operation"] for vm in machines
    ]
    first.crash()
    proxy.heal()
    second = serve(providers=signed_in(config, stranger))
    operations = Operations(second.client("admin"))
    eventually(lambda: all("next_round" in each for each in operations.list()))
    operations.tell(abandoned, "abandon")
    operations.await_status("abandoned")
    key = connect("iam", cloud.url, cloud.credentials).create_access_key(UserName="tester")
    key = key["AccessKey"]
    rotated = {"access_key": key["AccessKeyId"], "secret_key": key["SecretAccessKey"]}
    second.reload(config | {"providers": signed_in(config, rotated)})
    operations.tell(kept, "retry")
    assert operations.settle() == ["abandoned", "done"]
    assert second.client("admin").list("compute") == machines[:1]


def test_an_application_is_neither_made_again_nor_forgotten(
    dragoman, serve, config, cloud, proxy, stranger
):
    gateway = serve()
    alice = Deployer(dragoman, gateway)
    alice.deploy(shop())
    deployed, changes = cloud.inventory(), proxy.changes()
    gateway.reload(config | {"providers": signed_in(config, stranger)})
    assert ANOTHER in alice.deploy(shop())["unread"]["aws"]
    alice.call("DELETE", "/shop")
    assert "--abandon" in eventually(lambda: alice.progress()["progress"]["held_up"])
    alice.succeed("delete", "shop", "--abandon")
    assert (cloud.inventory(), proxy.changes()) == (deployed, changes)


@pytest.mark.cloud("opennebula")
def test_the_ec2_front_keeps_its_tags(serve, config, cloud, stranger):
    cloud.launch()
    config |= with_keys(config)
    gateway = serve()
    client = ec2_client(gateway, "admin")
    [vm] = instances(client)
    client.create_tags(Resources=[vm], Tags=[{"Key": "a", "Value": "b"}])
    gateway.reload(config | {"providers": signed_in(config, stranger)})
    assert not instances(client)
    gateway.reload(config)
    assert tags_of(instances(client)[vm])["a"] == "b"
