"""Both dialects of JSON, and Turtle."""

import json
import re
from urllib.parse import urlsplit

import jsonschema
import pytest

from support.occi import INFRASTRUCTURE, OCCI, PUBLIC_KEY, link, native, refused, ssh_key, user_data
from support.places import SHARED

JSON = "application/occi+json"
ROCCI = "rOCCI-core/4.3.6 rOCCI-api/4.3.15 OCCI/1.1"
SCHEMA = SHARED / "occi/spec/occi-schema.json"
TITLE = 'Žluť "東京" \\ , ; <a>'
RULES = [{"type": "inbound", "protocol": "tcp", "port": "443", "range": "192.0.2.0/24"}]


def ask(client, method, path, document=None, agent="test"):
    headers = {"Accept": JSON, "Content-Type": JSON, "User-Agent": agent}
    reply = client.request(
        method, path, body=document and json.dumps(document).encode(), headers=headers
    )
    assert reply.media_type == JSON
    return json.loads(reply.body)


def path_of(entity):
    return f"/{entity['kind'].partition('#')[2]}/{entity['id']}"


def machine(client, *lines):
    disk = client.create("storage", size=1)
    return client.create("compute", link(disk), *lines, title=TITLE, cores=2), disk


@pytest.mark.skipif(not SCHEMA.exists(), reason=f"no {SCHEMA}")
def test_every_form_is_valid_against_the_specifications_schema(alice):
    definitions = json.loads(SCHEMA.read_text())["definitions"]

    def check(document, form):
        # Without their ids, the definitions can refer to each other in place.
        bare = {
            name: {k: v for k, v in each.items() if k != "id"} for name, each in definitions.items()
        }
        schema = {"definitions": bare, "$ref": f"#/definitions/{form}"}
        jsonschema.Draft4Validator(schema).validate(document)
        return document

    assert check(ask(alice, "GET", "/storage/"), "entity_collection") == {}
    vm, _ = machine(alice)
    group = {
        "kind": INFRASTRUCTURE + "securitygroup",
        "attributes": {"occi.securitygroup.rules": RULES},
    }
    check(ask(alice, "POST", "/securitygroup/", group), "resource")
    check(ask(alice, "GET", vm), "resource")
    check(ask(alice, "GET", "/compute/"), "resource_collection")
    [attached] = check(ask(alice, "GET", "/storagelink/"), "link_collection")["links"]
    check(ask(alice, "GET", path_of(attached)), "link")
    save = {"action": OCCI + "infrastructure/compute/action#save", "attributes": {"name": "copy"}}
    assert check(ask(alice, "POST", f"{vm}?action=save", save), "model")["mixins"]
    check(
        ask(alice, "POST", "/-/", {"term": "t", "scheme": "urn:mine#", "location": "/t/"}), "model"
    )
    assert check(ask(alice, "GET", "/-/"), "model").keys() == {"kinds", "mixins", "actions"}
    with pytest.raises(jsonschema.ValidationError):
        check(ask(alice, "GET", vm, agent=ROCCI), "resource")


def test_a_life_in_json(alice, adapter):
    disk = ask(
        alice,
        "POST",
        "/storage/",
        {"kind": INFRASTRUCTURE + "storage", "attributes": {"occi.storage.size": 2}},
    )
    target = {"location": path_of(disk), "kind": disk["kind"]}
    script = "#!/bin/sh\necho 'hi'\n"
    wanted = {
        "kind": INFRASTRUCTURE + "compute",
        "title": TITLE,
        "attributes": {"occi.compute.cores": 2, "occi.compute.userdata": script},
        "links": [{"kind": INFRASTRUCTURE + "storagelink", "target": target}],
    }
    vm = path_of(ask(alice, "POST", "/compute/", wanted))
    facts = adapter.compute(vm)
    assert (facts["title"], facts["cores"], facts["user_data"]) == (TITLE, 2, script)
    assert facts["volumes"] == [native(disk["id"])]

    shown = ask(alice, "GET", vm)
    assert ask(alice, "GET", "/compute/") == {"resources": [shown]}
    core = {"occi.core.id": shown["id"], "occi.core.title": shown["title"]}
    assert shown["attributes"] | core == alice.get(vm).attributes
    [attached] = [each for each in shown["links"] if each["target"] == target]
    assert attached["source"] == {"location": vm, "kind": wanted["kind"]}
    assert ask(alice, "GET", path_of(attached))["attributes"] == attached["attributes"]

    stop = OCCI + "infrastructure/compute/action#stop"
    assert stop in shown["actions"]
    ask(alice, "POST", f"{vm}?action=stop", {"action": stop})
    assert ask(alice, "POST", vm, {"title": "new"})["title"] == "new"
    assert (adapter.compute(vm)["state"], adapter.compute(vm)["title"]) == ("stopped", "new")


def test_rules_are_an_array_except_for_rocci(alice):
    group = {
        "kind": INFRASTRUCTURE + "securitygroup",
        "attributes": {"occi.securitygroup.rules": RULES},
    }
    made = ask(alice, "POST", "/securitygroup/", group)
    assert made["attributes"]["occi.securitygroup.rules"] == RULES
    [nested] = ask(alice, "GET", path_of(made), agent=ROCCI)["resources"]
    assert json.loads(nested["attributes"]["occi"]["securitygroup"]["rules"]) == RULES
    assert '"array"' in json.dumps(ask(alice, "GET", "/-/"))
    assert '"array"' not in json.dumps(ask(alice, "GET", "/-/", agent=ROCCI))


def test_rocci_gets_its_own_dialect(demo):
    vm, disk = machine(demo)
    shown = ask(demo, "GET", vm, agent=ROCCI)
    [resource] = shown["resources"]
    assert resource["attributes"]["occi"]["core"] == {"id": resource["id"], "title": TITLE}
    assert resource["attributes"]["occi"]["compute"]["cores"] == 2
    [attached] = [each for each in shown["links"] if each["target"] == disk]
    assert (attached["source"], attached["rel"]) == (vm, INFRASTRUCTURE + "storage")
    assert attached["location"] == path_of(attached)
    demo.create("compute")
    listed = ask(demo, "GET", "/compute/", agent=ROCCI)
    assert attached in listed["links"]
    assert attached["location"] in {r["location"]: r for r in listed["resources"]}[vm]["links"]
    [kind] = [k for k in ask(demo, "GET", "/-/", agent=ROCCI)["kinds"] if k["term"] == "storage"]
    assert kind["related"] == [OCCI + "core#resource"]
    size = {"type": "number", "mutable": True, "required": True}
    assert kind["attributes"]["occi"]["storage"]["size"] == size


def test_a_bad_document_changes_nothing(demo):
    disk = {"kind": INFRASTRUCTURE + "storage", "attributes": {"occi.storage.size": 1}}
    with refused(400, "colour"):
        ask(demo, "POST", "/storage/", disk | {"colour": "red"})
    with refused(400):
        ask(demo, "POST", "/storage/", {"resources": [disk, disk]})
    with refused(400, "line 2"):
        demo.request("POST", "/storage/", body=b'{\n"kind"', headers={"Content-Type": JSON})
    assert demo.list("storage") == []


def test_turtle_has_only_the_hubs_words_and_no_secret(alice, cli, tmp_path):
    vm, disk = machine(alice, *ssh_key(), *user_data("marker text"))
    shown = alice.get(vm, "text/turtle")
    assert shown.media_type == "text/turtle"
    (tmp_path / "vm.ttl").write_bytes(shown.body)
    (tmp_path / "echo.rules").write_text(
        "[(?s ?p ?o), notEqual(?p, <urn:said>) -> (?p <urn:said> ?o)]"
    )
    said = re.findall(r"<(\S+)> <urn:said> (.*) \.", cli("infer", "echo.rules", "vm.ttl").stdout)
    hub = "urn:dragoman:occi#"
    assert (hub + "title", json.dumps(TITLE, ensure_ascii=False)) in said
    assert (hub + "target", f"<{alice.url}{disk}>") in said
    assert (hub + "offers", f"<{hub}stop>") in said
    assert {urlsplit(p).fragment for p, _ in said if not p.startswith(hub)} == {"type"}
    assert all(value.startswith(f"<{hub}") for p, value in said if p.endswith("#type"))
    assert not re.search(f"marker|bWFya2Vy|{PUBLIC_KEY.split()[1]}", shown.text)
    assert f"<{alice.url}{vm}> a occi:Compute" in alice.get("/compute/", "text/turtle").text
