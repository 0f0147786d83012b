"""What existing OCCI clients send, and what they need back, in requests of our own.

Each test names the clients that it stands for. IM is the Infrastructure Manager, and OGF the
working group's test script.
"""

import json
import re
from urllib.parse import urlsplit

import pytest

from support.gateway import token_of
from support.occi import (
    INFRASTRUCTURE,
    OCCI,
    PUBLIC_KEY,
    attribute,
    category,
    image,
    kind_of,
    link,
    mixin,
    refused,
    split,
)
from support.shared_gateway import basic, send, serving_sandbox
from support.waiting import eventually

ROCCI = {"User-Agent": "rOCCI-core/4.3.6 rOCCI-api/4.3.15 OCCI/1.1"}
JSON = {"Accept": "application/occi+json", "Content-Type": "application/occi+json"}
COMPUTE_ACTION = OCCI + "infrastructure/compute/action#"
SIZES = "urn:dragoman:box:resource_tpl#"
PARAMETERS = ["scheme", "class", "title", "rel", "location", "attributes", "actions"]


@pytest.fixture(scope="module")
def box(dragoman, tmp_path_factory):
    with serving_sandbox(dragoman, tmp_path_factory.mktemp("quirks")) as gateway:
        yield gateway


@pytest.fixture(scope="module")
def user(box):
    return box.client("alice")


@pytest.fixture(scope="module")
def model(user):
    return user.get("/-/").categories


@pytest.fixture(scope="module")
def machine(user):
    """With a volume and a network. Tests leave it as it is."""
    disk, network = user.create("storage", size=1), user.create("network", address="10.1.0.0/24")
    return user.create("compute", link(disk), link(network), title="web")


def raw(box, start, *headers, body="", signed=True):
    lines = [f"{start} HTTP/1.1", f"Host: {urlsplit(box.url).netloc}", *headers]
    lines += [f"Authorization: {basic('alice')}"] if signed else []
    lines += [f"Content-Length: {len(body.encode())}"] if body else []
    return send(box.url, "\r\n".join([*lines, "", body]))


def created(reply):
    assert reply.status == 201
    return urlsplit(reply.headers["Location"]).path


# What arrives


def test_rocci_and_im_give_a_list_as_the_content_type(user):
    lines = category("storage"), attribute("occi.storage.size", 2)
    headers = {"Content-Type": "text/plain,text/occi"}
    assert (
        user.get(created(user.request("POST", "/storage/", *lines, headers=headers)))["size"] == 2
    )


def test_rocci_weighs_its_types_and_lists_as_uris(user, machine):
    assert user.get("/-/", "text/plain,text/occi;q=0.2").media_type == "text/plain"
    assert user.url + machine in user.get("/compute/", "text/uri-list").text.split("\n")


def test_rocci_jocci_and_im_invent_ids(user):
    disk = user.create("storage", size=1)
    invented = link(disk, id="l-1", source="/compute/im-1") + '; self="/storagelink/l-1"'
    vm = user.create("compute", invented, id="im-1")
    [(own, target)] = user.get(vm).links("storagelink").items()
    assert "im-1" not in vm
    assert (user.get(own)["source"], target) == (vm, disk)


def test_rocci_updates_with_only_a_mixin_and_needs_the_entity_back(user):
    vm = user.create("compute")
    assert SIZES + "large" in user.request("POST", vm, mixin("large", SIZES)).categories
    in_headers = user.request(
        "POST", vm, mixin("tiny", SIZES), headers=ROCCI | {"Accept": "text/occi"}
    )
    assert in_headers.headers["Location"] == vm
    definition = {"term": "huge", "scheme": SIZES, "depends": [INFRASTRUCTURE + "resource_tpl"]}
    body = json.dumps({"mixins": [definition | {"location": "/x/", "attributes": {}}]}).encode()
    [shown] = json.loads(user.request("POST", vm, body=body, headers=JSON | ROCCI).body)[
        "resources"
    ]
    assert SIZES + "huge" in shown["mixins"]


@pytest.mark.parametrize("headers", [{}, JSON, JSON | ROCCI], ids=["text", "json", "json of rocci"])
def test_jocci_and_pocci_put_what_they_got(user, headers):
    vm = user.create("compute", link(user.create("storage", size=1)), title="old-title")
    before = user.get(vm)
    echo = user.request("GET", vm, headers=headers).body.replace(b"old-title", b"new-title")
    assert user.request("PUT", vm, body=echo, headers=headers).status == 200
    after = user.get(vm)
    assert after.attributes == before.attributes | {"occi.core.title": "new-title"}
    assert after.links("storagelink") == before.links("storagelink") != {}


def test_jocci_and_im_begin_with_a_head_without_credentials(box):
    challenge = raw(box, "HEAD /-/", signed=False)
    assert challenge.status == 401
    assert any(each.startswith("Basic ") for each in challenge.headers.get_all("WWW-Authenticate"))
    assert raw(box, "HEAD /-/", "Content-Type: text/plain").status == 200


def test_jocci_ends_lines_in_semicolons(user):
    disk = user.request(
        "POST", "/storage/", category("storage") + ";", attribute("occi.storage.size", 3) + ";"
    )
    assert user.get(created(disk))["size"] == 3


def test_im_doubles_the_first_slash(box, user, machine):
    [own] = user.get(machine).links("storagelink")
    assert raw(box, f"GET /{own}")["source"] == machine


def test_pocci_gives_urls_no_template_a_tiny_size_and_lf_cr(user):
    disk = user.create("storage", size=0.1)
    inline = link(disk).replace("<", "<" + user.url)
    body = f"{category('compute')}\n\r{inline}\n\r".encode()
    vm = created(user.request("POST", "/compute/", body=body))
    assert list(user.get(vm).links("storagelink").values()) == [disk]
    other = user.create("storage", size=0.1)
    made = user.create("storagelink", source=user.url + vm, target=user.url + other)
    assert user.get(made)["target"] == other
    action = (
        category("suspend", COMPUTE_ACTION, "action") + ';location="/suspend/";attributes="method"'
    )
    user.request("POST", f"{vm}?action=suspend", action)
    assert user.get(vm)["state"] == "suspended"


def test_pocci_is_told_that_its_architecture_is_made_up(user):
    with refused(400, "occi.compute.architecture", '"arch"'):
        user.create("compute", architecture="arch")


def test_pocci_filters_the_model_and_defines_a_size(user, model):
    first = next(iter(model))
    scheme, term = first.split("#")
    wanted = dict([category(term, scheme + "#").split(": ", 1)])
    assert first in user.request("GET", "/-/", headers=wanted).categories
    own = mixin("stuff", "http://example.com/mine#") + '; location="/mixin/resource_tpl/extra/"'
    assert user.request("POST", "/-/", f'{own}; rel="{INFRASTRUCTURE}resource_tpl"').status == 200


def test_ogf_has_no_credentials_no_class_and_paths_of_its_own(demo):
    headers = {
        "Content-Type": "text/occi",
        "Category": f'compute; scheme="{INFRASTRUCTURE}"',
        "X-OCCI-Attribute": r'occi.core.summary="a \"b\", c", occi.core.title="d"',
    }
    posted = created(demo.request("POST", "/", headers=headers))
    assert demo.request("PUT", "/123", headers=headers).status in (200, 201)
    for path in posted, "/123":
        assert (demo.get(path)["summary"], demo.get(path)["title"]) == ('a "b", c', "d")
    own = 'my; scheme="http://example.com/a#"; location="/my/"; rel="http://example.com/b#unknown"'
    demo.request("POST", "/-/", headers={"Content-Type": "text/occi", "Category": own})
    model = demo.get("/-/").categories
    assert model["http://example.com/a#my"]["class"] == "mixin"
    assert all(each["rel"] in model for each in model.values() if "rel" in each)


def test_several_are_loose_with_case_blanks_line_ends_and_numbers(box, user):
    kind = f'cAtEgOrY: compute;scheme="{INFRASTRUCTURE}";class=kind'
    made = raw(box, "POST /compute/", "X-Occi-Attribute: occi.compute.memory=2", body=kind)
    assert user.get(created(made))["memory"] == 2


@pytest.mark.parametrize(
    "header",
    [
        f"Authorization: {basic('alice')}",
        f"X-Auth-Token: {token_of('alice')}",
        f"Authorization: Bearer {token_of('alice')}",
    ],
    ids=["basic", "token", "bearer"],
)
def test_rocci_and_im_sign_in_unprompted(box, machine, header):
    assert machine in raw(box, "GET /compute/", header, signed=False).locations


def test_rocci_and_im_send_only_the_older_key_and_user_data_mixins(user):
    vm = user.create(
        "compute",
        mixin("public_key", "http://schemas.openstack.org/instance/credentials#"),
        mixin("user_data", "http://schemas.openstack.org/compute/instance#"),
        attribute("org.openstack.credentials.publickey.data", PUBLIC_KEY),
        attribute("org.openstack.compute.user_data", "aGVsbG8K"),
    )
    assert user.get(vm)["state"] == "active"


# What responses need


def test_im_needs_lines_that_end_in_lf(user, machine):
    for path in "/-/", "/compute/", machine:
        assert "\r" not in user.get(path).text


def test_im_and_pocci_need_a_create_answered_just_so(box, user):
    body = f"{category('storage')}\n{attribute('occi.storage.size', 1)}"
    disk = raw(box, "POST /storage/", body=body)
    assert (disk.status, disk.reason) == (201, "Created")
    assert disk.text == f"X-OCCI-Location: {disk.headers['Location']}"
    assert disk.headers["Location"].startswith(box.url + "/storage/")
    ends = (
        attribute("occi.core.source", user.create("compute")),
        attribute("occi.core.target", created(disk)),
    )
    assert user.request("POST", "/storagelink/", category("storagelink"), *ends).status == 201


def test_pocci_rocci_and_jocci_need_a_path_for_every_kind_and_mixin(model):
    assert {OCCI + "core#" + term for term in ("entity", "resource", "link")} <= model.keys()
    for each in model.values():
        assert each["class"] == "action" or re.fullmatch(r"/\S+/", each["location"])


def test_pocci_and_rocci_need_urls_that_begin_with_their_endpoint(user, machine):
    host = f"localhost:{urlsplit(user.url).port}"
    listed = user.request("GET", "/compute/", headers={"Host": host, "Accept": "text/uri-list"})
    assert f"http://{host}{machine}" in listed.text.split()


def test_rocci_and_jocci_rebuild_urls_from_ids(user, machine):
    shown = user.get(machine)
    for path in machine, *shown.links("storagelink"), *shown.links("networkinterface"):
        assert f"/{kind_of(path)}/{user.get(path)['id']}" == path


def test_im_and_rocci_assume_the_usual_paths(model):
    for kind in "compute", "storage", "network", "storagelink", "networkinterface":
        assert model[INFRASTRUCTURE + kind]["location"] == f"/{kind}/"


def test_rocci_and_jocci_need_plain_terms_and_names(alice):
    """EC2's sizes have dots in their names."""
    model = alice.get("/-/").categories
    assert "urn:dragoman:aws:resource_tpl#t3-micro" in model
    for identifier, each in model.items():
        assert re.fullmatch(r"[a-z0-9][a-z0-9_-]*", identifier.partition("#")[2])
        assert not re.search(r"[A-Z]", each.get("attributes", ""))


def test_jocci_needs_titles_without_escapes_and_rocci_headers_without_commas(user):
    own = mixin("quoted", "http://example.com/mine#") + r'; title="a \"b\", c"; location="/quoted/"'
    user.request("POST", "/-/", own)
    for rendering, title in ("text/plain", "a 'b', c"), ("text/occi", "a 'b' - c"):
        model = user.get("/-/", rendering).categories
        assert model["http://example.com/mine#quoted"]["title"] == title


def test_rocci_and_jocci_need_everything_in_order(user, model, machine):
    for each in model.values():
        assert list(each) == [name for name in PARAMETERS if name in each]
    lines = user.get(machine).text.splitlines()
    assert lines[0] == category("compute")
    assert all(len(split(line, ",")) == 1 for line in lines)
    assert re.search(r'^Link: <\S+>; rel="\S+"; self="\S+"; category="', "\n".join(lines), re.M)


def test_rocci_needs_a_state_message_kept_from_its_state(serve, cloud, proxy):
    hurried = serve(reply_within=1).client("admin")
    proxy.refuse("AttachVolume", "InvalidParameterValue", "no room")
    gate = proxy.gate("AttachVolume")
    vm = hurried.create("compute", link(cloud.add_volume()))
    gate.open()
    eventually(lambda: hurried.get(vm).get("state.message"))
    names = list(hurried.get(vm).attributes)
    assert names.index("occi.compute.state.message") < names.index("occi.compute.state")
    [shown] = json.loads(hurried.request("GET", vm, headers=JSON | ROCCI).body)["resources"]
    nested = shown["attributes"]["occi"]["compute"]
    assert nested["state"] == hurried.get(vm)["state"]
    assert "no room" in nested["state_message"]


def test_rocci_needs_numbers_without_exponents(user):
    disk = user.create("storage", size=10_000)
    assert attribute("occi.storage.size", 10_000) in user.get(disk).text.splitlines()


def test_jocci_needs_every_rel_to_be_advertised(user):
    model = user.get("/-/").categories
    related = [each for each in model.values() if "rel" in each]
    assert related
    assert all(model[each["rel"]]["class"] == each["class"] for each in related)


def test_jocci_and_pocci_need_an_empty_list_to_be_200_with_a_type(box):
    empty = box.client("bob").get("/compute/", "text/occi+plain")
    assert (empty.text, empty.media_type) == ("", "text/plain")
    assert "Content-Type" in empty.headers


def test_rocci_and_jocci_read_only_the_first_header_of_a_name(user, machine):
    user.create("compute")
    headers = user.get(machine, "text/occi").headers
    for name in "Category", "Link", "X-OCCI-Attribute":
        [joined] = headers.get_all(name)
        assert "," in joined
        assert ", " not in joined
    listed = user.get("/compute/", "text/occi").headers
    assert user.url + machine in listed["Location"].split(",")


def test_rocci_splits_headers_inside_quotes(user):
    disk = user.create("storage", size=1, title="a, b")
    assert user.request("GET", disk, headers=ROCCI | {"Accept": "text/occi"})["title"] == "a%2C b"
    assert user.request("GET", disk, headers=ROCCI)["title"] == "a, b"


def test_rocci_needs_a_host_in_the_scheme_of_every_kind(alice):
    model = alice.request("GET", "/-/", headers=ROCCI).categories
    kinds = {
        name.partition("#")[2]: each for name, each in model.items() if each["class"] == "kind"
    }
    assert all(urlsplit(each["scheme"]).hostname for each in kinds.values())
    kind = category("snapshot", kinds["snapshot"]["scheme"])
    origin = attribute("dragoman.snapshot.origin", alice.create("storage", size=1))
    snapshot = created(alice.request("POST", "/snapshot/", kind, origin, headers=ROCCI))
    assert alice.request("GET", snapshot, headers=ROCCI).text.startswith(kind)
    assert "urn:dragoman:infrastructure#snapshot" in alice.get(snapshot).categories


def test_pocci_and_rocci_need_an_action_answered_with_a_bare_200(box, user):
    vm = user.create("compute")
    done = raw(box, f"POST {vm}?action=stop", body=category("stop", COMPUTE_ACTION, "action"))
    assert (done.status, done.reason, done.text) == (200, "OK", "")
    body = json.dumps({"action": COMPUTE_ACTION + "start", "attributes": {}}).encode()
    done = user.request("POST", f"{vm}?action=start", body=body, headers=JSON | ROCCI)
    assert (done.status, json.loads(done.body)) == (200, {})
    assert user.get(vm)["state"] == "active"


def test_pocci_needs_what_is_deleted_to_be_not_found_at_once(box, user):
    vm = user.create("compute")
    user.delete(vm)
    gone = raw(box, f"GET {vm}")
    assert (gone.status, gone.reason) == (404, "Not Found")


def test_pocci_can_supply_few_required_attributes(model):
    kinds = "compute", "storage", "network", "storagelink", "networkinterface"
    usable = [model[INFRASTRUCTURE + kind] for kind in kinds]
    usable += [each for each in model.values() if each.get("rel", "").endswith("_tpl")]
    declared = " ".join(each.get("attributes", "") for each in usable)
    required = set(re.findall(r"(\S+)\{required\}", declared))
    assert required - {"occi.core.source", "occi.core.target"} == {"occi.storage.size"}


def test_im_reads_addresses_from_links_and_deletes_the_volumes_that_it_finds(alice):
    disk = alice.create("storage", size=1)
    network = alice.create("network", address="10.2.0.0/24")
    vm = alice.create("compute", link(disk), link(network))
    lines = alice.get(vm).text.splitlines()
    [interface] = [line for line in lines if line.startswith("Link: </network/")]
    assert re.search(r'occi.networkinterface.address="10\.2\.0\.\d+"', interface)
    assert re.search(r'occi.networkinterface.interface="\D*\d', interface)
    [volume] = [line for line in lines if line.startswith("Link: </storage/")]  # not the root disk
    assert 'self="/storagelink/' in volume
    assert f'occi.core.target="{disk}"' in volume


def test_im_tells_networks_apart_by_address_and_needs_none_to_create(user, machine):
    [network] = user.get(machine).links("networkinterface").values()
    assert user.get(network)["address"] == "10.1.0.0/24"
    assert user.get(user.create("compute"))["state"] == "active"


def test_im_reads_gib_matches_templates_by_prefix_and_stops_by_suspending(user, model):
    [term] = [each.partition("#")[2] for each in model if "os_tpl#debian" in each]
    vm = user.create("compute", image(term), memory=2)
    user.act(vm, "suspend")
    assert (user.get(vm)["memory"], user.get(vm)["state"]) == (2, "suspended")


def test_ogf_wants_all_of_1_1_advertised(user, model):
    reply = user.get("/-/")
    assert "OCCI/1.1" in reply.headers["Server"].split()
    assert category("compute") + "; " in reply.text
    assert "occi.compute.speed" in model[INFRASTRUCTURE + "compute"]["attributes"].split()
    for term in "backup", "snapshot", "resize":
        action = f"{OCCI}infrastructure/storage/action#{term}"
        assert action in model
        assert action in model[INFRASTRUCTURE + "storage"]["actions"].split()
