"""`dragoman app` and /dragoman/apps, on the sandbox."""

import json
import re

import pytest

from support.deployments import KEY, PREFIXES, PUBLIC_URL, Deployer, at, named, shop
from support.gateway import Gateway, configuration, serving
from support.occi import refused
from support.places import CHECKOUT
from support.shared_gateway import SANDBOX

KOPI = CHECKOUT / "examples/apps/kopi.ttl"


@pytest.fixture(scope="module")
def shared(dragoman, tmp_path_factory):
    providers = {"box": SANDBOX, "far": SANDBOX, "tight": SANDBOX | {"capacity": 2}}
    providers["natted"] = SANDBOX | {"nat": True}
    config = configuration(**{name: dict(each) for name, each in providers.items()})
    folder = tmp_path_factory.mktemp("deployment")
    with serving(dragoman, config | {"public_url": PUBLIC_URL}, folder) as gateway:
        yield gateway


@pytest.fixture
def alice(dragoman, shared):
    """Whatever a test has done, deleting must leave nothing."""
    user = Deployer(dragoman, shared)
    yield user
    for application in user.call("GET")["applications"]:
        user.call("DELETE", f"/{application['id']}")
    user.await_deletion()
    assert Deployer(dragoman, shared, "admin").entities() == set()


def rules(user, status, group):
    reply = user.client.get(named(status, "group", group)["location"])
    found = json.loads(reply["occi.securitygroup.rules"])
    return {(rule["port"], rule.get("range") or rule["group"]) for rule in found}


def holder(user, status, volume):
    location = named(status, "volume", volume)["location"]
    return [
        machine["name"]
        for machine in status["machines"]
        if location in user.client.get(machine["location"]).text
    ]


def test_the_demo_plans_deploys_shows_and_deletes_an_example(dragoman, tmp_path):
    with Gateway([dragoman, "serve", "--demo", "--listen", "127.0.0.1:0"], tmp_path) as gateway:
        user = Deployer(dragoman, gateway)
        plan = json.loads(user.succeed("plan", KOPI, "--json"))
        picture = user.succeed("plan", KOPI, "--format", "dot")
        assert picture.count(" -> ") == sum(len(step["after"]) for step in plan["steps"]) > 0
        assert "tosca_definitions_version" in user.succeed("plan", KOPI, "--format", "tosca")
        assert user.entities() == set()

        progress = user.succeed("deploy", KOPI)
        for step in plan["steps"]:
            assert f"{step['text']} at {step['provider']}\n" in progress
        assert len(user.client.list("compute")) == len(plan["placement"]["machines"])
        assert re.search(r"^kopi +deployed +1 ", user.succeed("status"), re.MULTILINE)
        assert re.fullmatch(r"url: http://[\d.]+/\n", user.succeed("outputs", "kopi"))
        assert "Nothing is to change." in user.succeed("plan", KOPI)

        assert user.succeed("delete", "kopi").endswith("kopi: deleted\n")
        assert user.entities() == set()
        assert user.run("status", "kopi").returncode == 1


def test_only_a_links_port_is_open_and_only_to_its_sources(alice):
    status = alice.deploy(shop(at("box"), at("box")))
    assert rules(alice, status, "web") == {("80", "0.0.0.0/0")}
    assert rules(alice, status, "db") == {("5432", named(status, "group", "web")["location"])}

    status = alice.deploy(shop(at("far") + "app:instances 2 ;", at("box")))
    webs = [each["public_address"] for each in status["machines"] if each["provider"] == "far"]
    assert len(webs) == 2
    assert rules(alice, status, "db") == {("5432", f"{address}/32") for address in webs}
    assert len(alice.client.list("securitygroup")) == 2


def test_an_address_is_reserved_only_where_it_is_needed(alice):
    def addressed(provider, more=""):
        package = 'app:installation [ a app:Package ; app:name "postgresql" ] ;'
        steps = alice.steps(shop(at(provider), at(provider) + package, more))
        return {step.split()[-1] for step in steps if step.startswith("reserve address")}

    assert addressed("box") == {"web-1", "db-1"}
    assert addressed("natted") == {"web-1"}
    output = ':where a app:Output ; app:value "{{db.publicAddress}}" .'
    assert addressed("natted", output) == {"web-1", "db-1"}


def test_deploying_again_changes_only_the_difference(alice):
    first = alice.deploy(shop())
    operations = alice.client.request("GET", "/dragoman/operations").text
    again = alice.deploy(shop())
    assert (again["version"], again["machines"]) == (1, first["machines"])
    assert alice.client.request("GET", "/dragoman/operations").text == operations

    database = named(first, "machine", "db")
    larger = shop(db="app:cores 4 ;")
    assert alice.steps(larger) == [f"resize machine {database['name']}"]
    assert alice.deploy(larger)["version"] == 2
    assert alice.client.get(database["location"])["occi.compute.cores"] == 4

    alice.client.act(database["location"], "stop")
    alice.client.delete(named(first, "machine", "web")["location"])
    wide_open = json.dumps([{"type": "inbound", "protocol": "all"}])
    alice.client.update(named(first, "group", "db")["location"], rules=wide_open)
    assert named(alice.status(), "machine", "web")["state"] == "missing"
    mended = alice.deploy(larger)
    assert [each["state"] for each in mended["machines"]] == ["active", "active"]
    assert mended["resources"] == first["resources"]
    assert {port for port, _ in rules(alice, mended, "db")} == {"5432"}


def test_a_replacement_takes_over_the_volume_and_an_unused_volume_stays(alice):
    first = alice.deploy(shop())
    keyed = shop(more=KEY)
    steps = [step.split()[0] for step in alice.steps(keyed) if " db" in step]
    assert steps == ["create", "stop", "detach", "attach", "delete"]
    second = alice.deploy(keyed)
    assert second["resources"] == first["resources"]
    assert named(second, "machine", "db")["location"] != named(first, "machine", "db")["location"]
    assert holder(alice, second, "db") == [named(second, "machine", "db")["name"]]

    third = alice.deploy(PREFIXES + ":shop a app:Application . :web a app:Component .")
    assert alice.client.list("storage") == [named(first, "volume", "db")["location"]]
    assert len(third["machines"]) == len(alice.client.list("compute")) == 1


def test_a_failure_is_undone(alice):
    three = shop(at("tight") + "app:instances 2 ;", at("tight"))
    result = alice.run("deploy", text=three)
    assert result.returncode == 1
    assert "shop was undone: cannot create machine" in result.stderr
    assert alice.status()["state"] == "failed"
    assert alice.entities() == set()

    before = alice.deploy(shop(at("tight"), at("tight")))
    entities = alice.entities()
    result = alice.run("deploy", text=three.replace("5432", "5433"))
    assert result.returncode == 1
    assert "shop is back at version 1" in result.stderr
    assert alice.entities() == entities
    assert alice.status()["machines"] == before["machines"]
    assert {port for port, _ in rules(alice, before, "db")} == {"5432"}


def test_a_delete_cuts_a_deployment_short(alice):
    alice.submit(shop("app:instances 20 ;"))
    alice.delete()
    assert alice.entities() == set()


def test_an_application_is_its_owners_and_its_inputs_are_not_shown(dragoman, shared, alice):
    secret = 'app:configuration [ a app:File ; app:path "/etc/key" ; app:content "{{key}}" ] ;'
    text = shop(secret, more=":key a app:Input .")
    said = alice.succeed("deploy", "--input", "key", text=text, env={"key": "hunter2"})
    said += alice.succeed("plan", "--json", "--input", "key=hunter2", text=text)
    status = alice.status()
    assert "hunter2" not in said + json.dumps(status) + shared.log
    assert status["version"] == 1
    assert f'action="deploy application" target="/dragoman/apps/{status["id"]}"' in shared.log

    bob, reader, admin = (Deployer(dragoman, shared, name) for name in ("bob", "reader", "admin"))
    assert (bob.call("GET")["applications"], bob.entities()) == ([], set())
    for method, path in [("GET", "shop"), ("GET", status["id"]), ("DELETE", status["id"])]:
        with refused(404, "there is no application"):
            bob.call(method, f"/{path}")
    assert reader.steps(shop())
    with refused(403, "role read"):
        reader.submit(shop())
    with refused(403, "secrets"):
        admin.call("GET", f"/{status['id']}/outputs")
    assert admin.status(status["id"])["machines"] == status["machines"]


def test_what_cannot_be_deployed_is_refused_before_any_change(alice):
    platform = f"""{PREFIXES} :shop a app:Application .
        :web a app:Component ; app:needs [ app:property "java_version" ; app:atLeast 6 ] .
        :paas a app:Offer ; app:platform true ; app:provider "somewhere" ; app:price 0.01 ;
            app:has [ app:name "java_version" ; app:value 7 ] ."""
    assert "It cannot be deployed" in alice.succeed("plan", text=platform)
    with refused(400, "paas"):
        alice.submit(platform)
    with refused(400, "cannot be the name of a package"):
        alice.submit(shop('app:installation [ a app:Package ; app:name "--force" ] ;'))
    with refused(400, "over 50 rules"):
        alice.submit(shop(at("far") + "app:instances 51 ;", at("box")))
    with refused(409, "provider"):
        alice.submit(shop(at("nowhere")))
    with refused(400, "dryrun"):
        alice.submit(shop(), "?dryrun")
    with refused(400, "app.ttl:"):
        alice.submit(shop("app:corse 2 ;"))
    assert "name" in alice.run("deploy", "--name", "a/b", text=shop()).stderr
    assert alice.run("delete").returncode == 2
    assert alice.call("GET")["applications"] == []


def test_without_a_public_url_the_limits_are_told_first(dragoman, tmp_path):
    def mentions(count):
        file = 'app:configuration [ a app:File ; app:path "/w" ; app:content "{{db[*].address}}" ]'
        return f"""{PREFIXES} :shop a app:Application .
            :db a app:Component ; app:alone true ; app:instances 1500 .
            :web a app:Component ; app:alone true ; app:instances {count} ; {file} ."""

    with serving(dragoman, configuration(box=SANDBOX), tmp_path) as gateway:
        alice = Deployer(dragoman, gateway)
        with refused(400, "may take 16384"):
            alice.submit(mentions(1))
        with refused(413, "over 100000 addresses"):
            alice.submit(mentions(70))
        warning = "web-1 will not learn when db-1 is replaced"
        assert warning in alice.succeed("plan", text=shop())
        assert warning in alice.run("deploy", text=shop()).stderr


@pytest.mark.parametrize(("settings", "status"), [({}, 413), ({"public_url": PUBLIC_URL}, 400)])
def test_the_setups_are_bounded_all_together(dragoman, tmp_path, settings, status):
    content = "x" * 2**19
    parts = "".join(
        f":part{n} a app:Component ; app:alone true ; app:configuration :file ." for n in range(65)
    )
    text = f"""{PREFIXES} :shop a app:Application . {parts}
        :file a app:File ; app:path "/w" ; app:content "{content}" ."""
    with serving(dragoman, configuration(box=SANDBOX) | settings, tmp_path) as gateway:
        alice = Deployer(dragoman, gateway)
        with refused(status, "setups would take over 32 MiB"):
            alice.submit(text)
        assert alice.call("GET")["applications"] == []
