"""Another Dragoman as a provider, beyond what the common suite asks."""

import re
import subprocess
from dataclasses import replace

import pytest

from clouds.occi.fixtures import PeerProxy, at_peer
from clouds.proxy import Reply
from support.gateway import configuration, serving, token_of, write_configuration
from support.occi import PUBLIC_KEY, link, mixin, refused, ssh_key, user_data
from support.operations import Operations
from support.people import SANDBOX
from support.waiting import PATIENCE, eventually

pytestmark = pytest.mark.cloud("occi")

FROM_THE_PEER = {"Server": "other OCCI/1.1", "Content-Type": "text/plain"}


@pytest.fixture
def another(dragoman, tmp_path_factory):
    """Gives a further gateway, for a `with` block."""
    return lambda config: serving(dragoman, config, tmp_path_factory.mktemp("gateway"))


def chained(url, **credentials):
    return {"mapping": "occi", "endpoint": url, "credentials": credentials, "bid_timeout": PATIENCE}


def answer(proxy, action, *reply, **selection):
    proxy.add(action, lambda *_: Reply(*reply), **selection)


def sent(proxy, action):
    return [call for call in proxy.calls if call.action == action]


def test_a_create_is_one_call_with_all_that_was_asked(alice, adapter, proxy):
    targets = [alice.create("network") for _ in range(3)]
    disk = alice.create("storage", size=1)
    large = mixin("large", "urn:dragoman:peer:resource_tpl#")
    proxy.calls.clear()
    lines = [*ssh_key(), *user_data("echo hi"), *map(link, reversed(targets))]
    vm = alice.create("compute", large, *lines, link(disk, deviceid="/dev/vdd"))

    assert proxy.changes() == ["create compute"]
    [create] = sent(proxy, "create compute")
    body = create.body.decode()
    assert create.headers["Content-Type"] == "text/plain"
    assert f'occi.core.title="{create.headers["Idempotency-Key"]}"' in body
    assert PUBLIC_KEY in body
    assert 'user_data="ZWNobyBoaQ=="' in body
    assert re.findall(r"Link: <(/network/.*?)>", body) == [*map(at_peer, reversed(targets))]
    [plug] = alice.get(vm).links("storagelink")
    assert alice.get(plug)["deviceid"] == "/dev/vdd"
    assert adapter.compute(vm)["cores"] == 4

    alice.update(vm, mixin("small", "urn:dragoman:peer:resource_tpl#"))
    assert adapter.compute(vm)["memory"] == 2
    assert alice.update(vm, memory=3)["memory"] == 4
    assert alice.update(vm, cores=1, memory=0.5)["memory"] == 0.5


def test_what_was_made_at_the_peer_is_listed_with_or_without_json(admin, adapter, proxy):
    for title in "ab":
        adapter.client.create("storage", title=title, size=1)
    disks = admin.list("storage")
    assert sorted(admin.get(disk)["title"] for disk in disks) == ["a", "b"]

    proxy.calls.clear()
    whole = admin.get("/storage/", accept="application/occi+json").text
    assert [call.action for call in proxy.calls] == ["list storage"]
    proxy.without_header("Accept")
    assert admin.get("/storage/", accept="application/occi+json").text == whole
    assert len(sent(proxy, "get storage")) == 2

    answer(proxy, "get storage", 500, b"out of order", FROM_THE_PEER)
    with refused(502, "out of order"):
        admin.list("storage")


def test_no_other_reply_passes_for_an_empty_list_or_a_missing_entity(alice, proxy):
    disk = alice.create("storage", size=1)
    json, page = {"Content-Type": "application/occi+json"}, {"Content-Type": "text/html"}
    for *reply, cause in [
        (200, b"", page, "text/html"),
        (200, b'{"error": "no"}', json, "not a collection"),
        (200, b"X-OCCI-Location: http://127.0.0.1/other/1", FROM_THE_PEER, "in no collection"),
        (404, b"no such path", FROM_THE_PEER, "no such path"),
    ]:
        answer(proxy, "list storage", *reply)
        with refused(502, cause):
            alice.list("storage")
    answer(proxy, "get storage", 404, b"404 page not found", {"Content-Type": "text/plain"})
    with refused(502, "404"):
        alice.get(disk)


def test_a_vendors_kind_does_not_take_the_place_of_the_standards(serve, proxy):
    namesake = 'Category: storage; scheme="urn:vendor#"; class="kind"; location="/vendor/"\n'
    proxy.rewrite("discover", r"\A", namesake)
    assert serve().client("alice").create("storage", size=1)
    assert proxy.changes() == ["create storage"]


def test_a_refusal_keeps_its_words_and_gets_a_fitting_status(alice, proxy):
    with refused(400, "no size has 99 cores"):
        alice.create("compute", cores=99)
    for theirs, ours in {401: 502, 403: 403, 405: 400, 501: 400, 503: 503}.items():
        answer(proxy, "create storage", theirs, b"not\ntoday", FROM_THE_PEER)
        with refused(ours, "peer", "not today"):
            alice.create("storage", size=1)


def test_a_lost_reply_is_made_good_by_the_stamp_alone(alice, adapter, proxy):
    proxy.without_header("Idempotency-Key")
    proxy.without_header("Accept")
    proxy.drop_reply("create .*")
    vm, disk = alice.create("compute"), alice.create("storage", size=1)
    plug = alice.create("storagelink", source=vm, target=disk)
    assert proxy.changes() == ["create compute", "create storage", "create storagelink"]
    assert [len(adapter.client.list(kind)) for kind in ("compute", "storage")] == [1, 1]
    assert alice.get(plug)["state"] == "active"


def test_a_location_elsewhere_is_not_followed(alice, proxy):
    with PeerProxy(None) as elsewhere:

        def moved(call, proceed):
            reply = proceed(call)
            location = reply.headers["Location"].replace(proxy.url, elsewhere.url)
            return replace(reply, headers=reply.headers | {"Location": location})

        proxy.add("create storage", moved)
        assert alice.get(alice.create("storage", size=1))["size"] == 1
        answer(proxy, "list storage", 307, b"", {"Location": f"{elsewhere.url}/storage/"})
        with refused(502, "307"):
            alice.list("storage")
    assert elsewhere.calls == []


def test_a_failure_after_the_peers_answer_is_noticed_and_undone(alice, adapter, proxy):
    vm = alice.create("compute", memory=2)
    before = adapter.inventory()
    trouble = 'X-OCCI-Attribute: occi.compute.state.message="the host is on fire"'

    answer(proxy, "update compute", 200, b"", FROM_THE_PEER)
    proxy.rewrite("get compute", r"\Z", trouble, when=lambda _: sent(proxy, "update compute"))
    with refused(502, "the host is on fire"):
        alice.update(vm, memory=4)

    proxy.rewrite("get compute", 'state="active"', 'state="inactive"')
    with refused(502, "the host is on fire"):
        alice.create("compute")
    assert adapter.inventory() == before


def test_a_peer_that_answers_early_is_waited_for(another, serve, config):
    hasty = configuration(box=SANDBOX | {"delay": 0.1}) | {"reply_within": 0.001}
    hashed = subprocess.check_output(["openssl", "passwd", "-6", "sesame"], text=True).strip()
    hasty["users"]["carol"] = {"password_hash": hashed}
    with another(hasty) as peer:
        config["providers"]["peer"] = chained(peer.url, username="carol", password="sesame")
        alice = serve().client("alice")
        disk = alice.create("storage", size=1)
        vm = alice.create("compute", link(disk), memory=2)
        assert alice.get(vm)["state"] == "active"
        assert [*alice.get(vm).links("storagelink").values()] == [disk]
        grown = alice.update(vm, memory=3)
        assert (grown["memory"], grown["state"]) == (4, "active")
        nic = alice.create("networkinterface", source=vm, target=alice.create("network"))
        assert alice.get(nic)["state"] == "active"


def test_a_delete_that_fails_after_the_peers_answer_leaves_the_owner(another, serve, config, proxy):
    with another(config | {"reply_within": 0}) as peer:
        config["providers"]["peer"] = chained(peer.url, token=token_of("bob"))
        bob, alice = peer.client("bob"), serve(reply_within=0).client("alice")
        vm = alice.create("compute")
        assert Operations(alice).settle() == ["done"]

        answer(proxy, "delete compute", 403, b"it is protected", FROM_THE_PEER)
        gate = proxy.gate("delete compute")
        alice.delete(vm)
        gate.await_call()
        eventually(lambda: bob.list("compute") == [])
        assert len(bob.request("GET", "/compute/", headers={"Dragoman-Via": ""}).locations) == 1
        gate.open()
        assert "failed" in Operations(alice).settle()
        assert alice.list("compute") == [vm]
        assert "it is protected" in alice.get(vm)["state.message"]

        proxy.heal()
        alice.delete(vm)
        Operations(alice).settle()
        assert alice.list("compute") == bob.list("compute") == []


def test_a_size_that_is_not_allowed_cannot_be_had_by_its_numbers(serve, adapter):
    adapter.provider["allowed_sizes"] = ["small"]
    alice = serve().client("alice")
    vm = alice.create("compute", mixin("small", "urn:dragoman:peer:resource_tpl#"))
    with refused(400, "resource_tpl"):
        alice.create("compute", cores=8)
    with refused(400, "resource_tpl"):
        alice.update(vm, cores=8)


def test_a_circle_of_gateways_is_refused_until_it_is_opened(another, serve, config):
    with PeerProxy(None) as back:
        answer(back, ".*", 503, b"not yet", FROM_THE_PEER)
        onward = configuration(back=chained(back.url, token=token_of("bob")))
        with another(onward) as second:
            config["providers"]["peer"] = chained(second.url, token=token_of("alice"))
            first = serve()
            alice = first.client("alice")
            alice.get("/-/")
            back.peer_url = first.url
            back.heal()

            with refused(502, "its own provider"):
                alice.list("compute")
            with refused(502, "its own provider"):
                alice.create("storage", size=1)
            assert len(back.calls) < 10

            assert second.reload(configuration(box=dict(SANDBOX))).startswith("reloaded")
            assert alice.list("compute") == []


def test_a_malformed_trail_is_refused(adapter):
    with refused(400, "Dragoman-Via"):
        adapter.client.request("GET", "/compute/", headers={"Dragoman-Via": "somewhere"})


def test_two_ways_to_sign_in_are_refused(cli, config, tmp_path):
    config["providers"]["peer"]["credentials"]["username"] = "carol"
    result = cli("check", "-c", write_configuration(tmp_path, config))
    assert result.returncode == 1
    assert "`credentials.token` or `credentials.username`" in result.stderr
