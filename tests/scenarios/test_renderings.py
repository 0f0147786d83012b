"""The model, and the three text renderings."""

import pytest

from clouds.moto import OWN_IMAGE, tags
from support.occi import INFRASTRUCTURE, assignment, category, refused, size

KINDS = ["compute", "storage", "network", "storagelink", "networkinterface"]
TITLES = ['Žluť 東京 + a&b "x"', r"<a>, b; c=%20 \ ?x 'y'", "007"]


@pytest.mark.parametrize("rendering", ["text/plain", "text/occi"])
def test_the_model_has_the_kinds_and_the_providers_images_and_sizes(demo, rendering):
    model = demo.get("/-/", rendering).categories
    assert [model[INFRASTRUCTURE + kind]["location"] for kind in KINDS] == [f"/{k}/" for k in KINDS]
    assert model["urn:dragoman:os_tpl#debian-12"]["rel"] == INFRASTRUCTURE + "os_tpl"
    assert any(each.get("rel") == INFRASTRUCTURE + "resource_tpl" for each in model.values())


def test_the_model_follows_the_live_catalog(alice):
    model = alice.get("/-/").categories
    assert model[f"urn:dragoman:aws:os_tpl#{OWN_IMAGE}"]["rel"] == INFRASTRUCTURE + "os_tpl"
    assert model["urn:dragoman:aws:resource_tpl#t3-micro"]["class"] == "mixin"
    assert model["urn:dragoman:provider#aws"]["class"] == "mixin"
    assert alice.get("/.well-known/org/ogf/occi/-/").categories == model


def test_an_entity_is_the_same_in_body_and_in_headers(admin, cloud):
    vm = cloud.launch()
    body, headers = admin.get(vm, "text/plain"), admin.get(vm, "text/occi")
    assert (body.media_type, headers.media_type) == ("text/plain", "text/occi")
    assert "OCCI/1.1" in body.headers["Server"]
    assert headers["cores"] == 2
    assert headers.attributes == body.attributes
    assert headers.categories == body.categories
    assert headers.links("networkinterface") == body.links("networkinterface")


@pytest.mark.parametrize("rendering", ["text/plain", "text/occi", "text/uri-list"])
def test_a_collection(admin, cloud, rendering):
    machines = {cloud.launch(), cloud.launch()}
    listed = admin.get("/compute/", rendering)
    assert listed.media_type == rendering
    assert set(listed.locations) == machines


def test_an_entity_is_no_uri_list(admin, cloud):
    with refused(400, "uri-list"):
        admin.get(cloud.launch(), "text/uri-list")


def test_a_create_in_headers(alice, cloud):
    headers = {
        "Content-Type": "text/occi",
        "Category": category("storage").removeprefix("Category: "),
        "X-OCCI-Attribute": f"occi.storage.size=3, {assignment('occi.core.title', TITLES[0])}",
    }
    created = alice.request("POST", "/storage/", headers=headers)
    [disk] = created.locations
    assert created.status == 201
    assert created.headers["Location"] == alice.url + disk
    assert created.text == f"X-OCCI-Location: {alice.url}{disk}"
    assert (cloud.volume(disk)["Size"], tags(cloud.volume(disk))["Name"]) == (3, TITLES[0])


def test_a_body_with_crlf_and_blank_lines(alice, cloud):
    body = f"\r\n{category('storage')}\r\n\r\nX-OCCI-Attribute: occi.storage.size=3\r\n"
    [disk] = alice.request("POST", "/storage/", body=body.encode()).locations
    assert cloud.volume(disk)["Size"] == 3


@pytest.mark.parametrize("title", TITLES, ids=["unicode", "punctuation", "digits"])
def test_a_title_comes_back_byte_for_byte(alice, cloud, title):
    created = alice.create("compute", size("t3-micro"), title=title)
    renamed = alice.create("compute", size("t3-micro"), title="old")
    alice.update(renamed, title=title)
    for vm in created, renamed:
        assert tags(cloud.instance(vm))["Name"] == title
        assert assignment("occi.core.title", title).encode() in alice.get(vm).body
        assert alice.get(vm, "text/occi")["title"] == title


def test_a_name_given_outside_cannot_add_a_line(admin, cloud):
    name = {"Key": "Name", "Value": "a\r\nX-OCCI-Attribute: occi.compute.speed=9"}
    vm = cloud.launch(TagSpecifications=[{"ResourceType": "instance", "Tags": [name]}])
    for rendering in "text/plain", "text/occi":
        shown = admin.get(vm, rendering)
        assert shown["title"].endswith("speed=9")
        assert shown.get("speed") is None
