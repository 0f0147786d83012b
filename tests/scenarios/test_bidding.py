"""Gateways that bid for each other's creates."""

import contextlib
import json
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from clouds.occi.fixtures import OcciAdapter, PeerProxy
from clouds.proxy import Reply
from support.gateway import configuration, serving, token_of
from support.market import box, order, ranking, reasons
from support.occi import PUBLIC_KEY, Client, category, provider, refused, ssh_key, standard_size
from support.occi import user_data as script
from support.operations import Operations, crash_at, meanwhile, settle_in, with_key
from support.people import api
from support.places import CHECKOUT
from support.waiting import PATIENCE, eventually

CALL = {"call": "0" * 32, "firm": True, "within": PATIENCE}


def priced(hourly, **settings):
    return box(rates={"core": hourly}, **settings)


@pytest.fixture(scope="module")
def sellers(dragoman, tmp_path_factory):
    configs = [
        configuration(box=priced(0.2, region="north")),
        configuration(box=priced(0.1, region="south")),
    ]
    with contextlib.ExitStack() as running:
        yield [
            running.enter_context(serving(dragoman, config, tmp_path_factory.mktemp("seller")))
            for config in configs
        ]


@pytest.fixture
def keep():
    with contextlib.ExitStack() as running:
        yield running.enter_context


@pytest.fixture
def peer(keep):
    """Gives a new user of a gateway, who calls it through a proxy."""
    return lambda gateway: OcciAdapter(gateway, keep(PeerProxy(gateway.url)))


@pytest.fixture
def start(keep, dragoman, tmp_path_factory):
    def gateway(providers, **settings):
        config = configuration(**providers) | settings
        return keep(serving(dragoman, config, tmp_path_factory.mktemp("gateway")))

    return gateway


@pytest.fixture
def dear(peer, sellers):
    return peer(sellers[0])


@pytest.fixture
def cheap(peer, sellers):
    return peer(sellers[1])


@pytest.fixture
def buyer(start, dear, cheap):
    """Gives alice, at a gateway that has both peers."""

    def client(**settings):
        gateway = start({"dear": dear.provider, "cheap": cheap.provider}, **settings)
        gateway.client("alice").get("/-/")
        return gateway.client("alice")

    return client


def sent(seller, action):
    return [call for call in seller.proxy.calls if call.action == action]


def machines(*sellers):
    return [len(seller.client.list("compute")) for seller in sellers]


def accepting(client, bid):
    return Client(client.url, client.headers | {"Dragoman-Bid": bid["id"]})


def test_the_best_bid_is_accepted_and_the_loser_learns_no_secret(buyer, dear, cheap):
    alice = buyer()
    rejections = []
    dear.proxy.add("reject", lambda call, proceed: rejections.append(proceed(call).status))
    secrets = [*ssh_key(), *script("echo hi"), "X-OCCI-Attribute: dragoman.compute.max_price=9"]
    vm = alice.create("compute", *secrets, standard_size("medium"), title="payroll")

    assert vm.startswith("/compute/cheap_")
    assert machines(dear, cheap) == [0, 1]
    assert eventually(lambda: rejections)[0] == 200
    assert {call.action for call in dear.proxy.calls} == {"discover", "call", "reject"}
    for seller in (dear, cheap):
        [call] = [json.loads(each.body) for each in sent(seller, "call")]
        assert call == CALL | {
            "call": call["call"],
            "mixins": ["urn:dragoman:os_tpl#debian-12"],
            "attributes": {"occi.compute.cores": "2", "occi.compute.memory": "2"},
        }
    [create] = sent(cheap, "create compute")
    assert PUBLIC_KEY in create.body.decode()
    with refused(404):
        api(cheap.client, "DELETE", f"bids/{create.headers['Dragoman-Bid']}")
    assert sent(cheap, "reject") == []


def test_peers_are_called_at_once_and_quotes_bind_nobody(buyer, dear, cheap):
    alice = buyer()
    for one, other in ((dear, cheap), (cheap, dear)):
        one.proxy.add(
            "call",
            lambda call, proceed, other=other: (
                eventually(lambda: sent(other, "call")) and proceed(call)
            ),
        )
    best, second = ranking(alice, cores=2)["ranked"]
    assert (best["provider"], best["cores"], best["price"]) == ("cheap", 2, 0.2)
    assert (second["region"], second["reason"]) == ("north", "price: 0.4, against 0.2 (own-first)")
    assert "Plan for cheap" in alice.request("POST", "/compute/?dry-run", category("compute")).text
    assert not any(json.loads(call.body)["firm"] for call in sent(dear, "call"))
    assert sent(dear, "reject") == dear.proxy.changes() == cheap.proxy.changes() == []

    assert [each.split()[0] for each in order(alice, region="north")] == ["dear"]
    assert "price is above 0.15" in reasons(alice, max_price=0.15)["dear"]


def test_each_side_has_its_own_policy_and_prices(start, peer, dear, cheap):
    clouds = {"far": priced(0.01, region="far"), "near": priced(0.3, region="near")}
    choosy = peer(start(clouds, policies=[{"region-only": "near"}]))
    cheap.provider["rates"] = {"machine": 5}
    providers = {"choosy": choosy.provider, "dear": dear.provider, "cheap": cheap.provider}
    alice = start(providers, policies=[{"preferred-provider": "cheap"}, "cheapest"]).client("alice")

    offers = [(offer["provider"], offer["price"]) for offer in ranking(alice)["ranked"]]
    assert offers == [("cheap", 5), ("dear", 0.2), ("choosy", 0.3)]
    assert "it declines to bid" in reasons(alice, region="far")["choosy"]


def test_a_peer_that_can_never_serve_keeps_no_work_from_a_billed_cloud(start, dear):
    alice = start({"dear": dear.provider, "paid": priced(1, billed=True, region="west")}).client(
        "alice"
    )
    assert [each.split()[0] for each in order(alice, region="west")] == ["paid"]
    assert "burst: true" in reasons(alice)["paid"]


def test_a_bid_is_its_users_and_is_accepted_once(dear, sellers):
    bid = api(dear.client, "POST", "bids", **CALL)
    assert (bid["price"], bid["currency"], bid["expires_in"]) == (0.2, "USD", 30)
    stranger = sellers[0].client("bob")
    with refused(404):
        api(stranger, "DELETE", f"bids/{bid['id']}")
    with refused(503, "not open"):
        accepting(stranger, bid).create("compute")

    accepting(dear.client, bid).create("compute")
    with refused(503, "not open"):
        accepting(dear.client, bid).create("compute")

    rejected, small = (api(dear.client, "POST", "bids", **CALL) for _ in range(2))
    api(dear.client, "DELETE", f"bids/{rejected['id']}")
    with refused(503, "not open"):
        accepting(dear.client, rejected).create("compute")
    with refused(503, "falls short of the bid"):
        accepting(dear.client, small).create("compute", cores=4)
    assert machines(dear) == [1]


def test_a_bad_call_is_refused(sellers):
    with refused(403, "read"):
        api(sellers[0].client("reader"), "POST", "bids", **CALL)
    for wrong, cause in [
        ({"call": "1"}, "32 hexadecimal digits"),
        ({"within": 0}, "within"),
        ({"mixins": ["small"]}, "type identifier"),
        ({"attributes": {"occi.compute.userdata": "aGk="}}, "does not belong"),
        ({"attributes": {"occi.compute.cores": "many"}}, "occi.compute.cores"),
    ]:
        with refused(400, cause):
            api(sellers[0].client("alice"), "POST", "bids", **CALL | wrong)


def test_an_expired_bid_fails_over(start, peer, dear):
    fickle = peer(start({"box": priced(0.1)}, bid_lifetime=0.001))
    fickle.proxy.delay("create compute", 0.1)
    alice = start({"dear": dear.provider, "fickle": fickle.provider}).client("alice")
    assert alice.create("compute").startswith("/compute/dear_")
    assert fickle.proxy.changes() == ["create compute"]
    assert machines(dear, fickle) == [1, 0]


@pytest.mark.parametrize("reply_within", [PATIENCE, 0], ids=["at once", "after the answer"])
def test_a_bid_that_cannot_be_honoured_fails_over(start, peer, dear, cheap, reply_within):
    middle = peer(start({"cheap": cheap.provider}, reply_within=reply_within))
    providers = {"dear": dear.provider, "middle": middle.provider}
    alice = start(providers, reply_within=reply_within).client("alice")
    full = Reply(503, b"no room", {"Server": "OCCI/1.2"})
    cheap.proxy.add("create compute", lambda *_: full)
    gate = cheap.proxy.gate("create compute", when=lambda _: not reply_within)

    vm = alice.create("compute")
    if not reply_within:
        eventually(lambda: sent(middle, "get compute"))
        gate.open()
    assert "done" in Operations(alice).settle()
    assert alice.list("compute", provider("dear")) == alice.list("compute") == [vm]
    assert "Dragoman-Bid" in sent(dear, "create compute")[0].headers
    assert machines(dear, middle, cheap) == [1, 0, 0]


def test_a_seller_falls_back_only_on_what_is_as_good_as_its_bid(start, peer):
    clouds = {name: priced(0.1, capacity=1) for name in "ab"} | {"c": priced(0.5)}
    seller = peer(start(clouds))
    alice = start({"peer": seller.provider}).client("alice")
    alice.create("compute")
    alice.create("compute")
    with refused(503):
        alice.create("compute")
    assert machines(seller) == [2]


def test_creates_at_once_fill_each_sellers_cap_and_quota_and_no_more(start, peer):
    capped = peer(start({"box": priced(0.1, cap={"machines": 3})}))
    rationing = start({"box": priced(0.2)}, quotas={"users": {"bob": {"machines": 2}}})
    rationed = peer(rationing).provider | {"credentials": {"token": token_of("bob")}}
    budget = {"users": {"alice": {"budget": {"USD": 10000}}}}
    alice = start({"capped": capped.provider, "rationed": rationed}, quotas=budget).client("alice")
    with ThreadPoolExecutor() as pool:
        made = list(pool.map(alice.create, ["compute"] * 5))
    assert sorted(alice.list("compute")) == sorted(made)
    assert [*machines(capped), len(rationing.client("bob").list("compute"))] == [3, 2]
    with refused(503, "declines to bid", "cap of 3", "quota of 2"):
        alice.create("compute")


def test_an_acceptance_that_is_sent_again_joins_the_first(start, peer, cheap):
    middle = peer(start({"cheap": cheap.provider}))
    keyed = with_key(accepting(middle.client, api(middle.client, "POST", "bids", **CALL)), "once")
    gate = cheap.proxy.gate("create compute")
    with meanwhile(keyed.create, "compute") as first:
        gate.await_call()
        with meanwhile(keyed.create, "compute") as second:
            middle.client.list("compute")
            gate.open()
    assert first.result() == second.result()
    assert machines(cheap) == [1]


def test_an_accepted_bid_survives_a_crash(start, keep, dragoman, dear, cheap, tmp_path):
    mapping = shutil.copytree(CHECKOUT / "mappings/occi", tmp_path / "occi")
    settle_in(mapping, 0.3)
    providers = {"dear": dear.provider, "cheap": cheap.provider | {"mapping": str(mapping)}}
    first = start(providers)
    alice = first.client("alice")
    alice.get("/-/")
    crash_at(first, cheap.proxy, "create compute", lambda: alice.create("compute"), False)
    # The planned call has it too. This copy is for a create that has to be planned anew.
    with contextlib.closing(sqlite3.connect(first.folder / "state/journal.sqlite3")) as journal:
        [(bid,)] = journal.execute("SELECT json_extract(document, '$.work.bid') FROM operations")
    keep(serving(dragoman, configuration(**providers), first.folder))
    assert eventually(lambda: cheap.client.list("compute"))
    lost, repeated = sent(cheap, "create compute")
    assert repeated.headers["Dragoman-Bid"] == lost.headers["Dragoman-Bid"] == bid


def test_a_lost_acceptance_makes_one_machine(buyer, dear, cheap):
    cheap.proxy.drop_reply("create compute")
    assert buyer().create("compute").startswith("/compute/cheap_")
    assert machines(dear, cheap) == [0, 1]


@pytest.mark.parametrize("silent_at", ["call", "discover"])
def test_a_silent_peer_costs_only_its_timeout(start, cheap, silent_at):
    cheap.proxy.gate(silent_at)
    cheap.provider["bid_timeout"] = 0.1
    alice = start({"cheap": cheap.provider, "own": priced(1)}).client("alice")
    assert alice.create("compute").startswith("/compute/own_")
    assert reasons(alice)["cheap"] in ("it has not answered in time", "it made no bid within 0.1 s")
    assert cheap.proxy.changes() == []


def test_a_call_is_passed_on_once_and_with_less_time(start, peer, cheap):
    middle = peer(start({"cheap": cheap.provider, "own": priced(1)}))
    call = CALL | {"within": 40}
    assert api(middle.client, "POST", "bids", **call)["price"] == 0.1
    assert api(middle.client, "POST", "bids", **call)["price"] == 1
    [onward] = [json.loads(each.body) for each in sent(cheap, "call")]
    assert (onward["call"], onward["within"], onward["firm"]) == (call["call"], 30, False)


def test_a_call_does_not_go_round_a_circle(start, peer, keep):
    back = keep(PeerProxy(None))
    back.add(".*", lambda *_: Reply(503, b"not yet"))
    first = start({"own": priced(0.1)})
    returning = {"mapping": "occi", "endpoint": back.url, "bid_timeout": PATIENCE}
    returning |= {"credentials": {"token": token_of("bob")}, "images": {"debian-12": "debian-12"}}
    third = start({"first": returning, "own": priced(0.2)})
    second = peer(start({"third": peer(third).provider}))
    assert first.reload(configuration(second=second.provider)).startswith("reloaded")
    alice = first.client("alice")
    alice.get("/-/")
    back.peer_url = first.url
    back.heal()
    eventually(lambda: "in time" not in str(ranking(third.client("admin"))))
    statuses = []

    def noted(call, proceed):
        statuses.append((reply := proceed(call)).status)
        return reply

    back.add("call", noted)
    vm = alice.create("compute")
    assert alice.get(vm)["state"] == "active"
    assert statuses == [400] * 3  # once in the round of each gateway
    assert back.changes() == []


def test_a_peer_that_does_not_bid_is_an_ordinary_provider(start, dear, cheap, peer, sellers):
    plain = peer(sellers[1])
    plain.proxy.rewrite("discover", "urn:dragoman:infrastructure#", "urn:other#")
    plain.provider["self_starting"] = True
    cheap.proxy.add("call", lambda *_: Reply(404, b"nothing serves this"))
    dear.provider["bid_timeout"] = 0
    providers = {"plain": plain, "older": cheap, "uncalled": dear}
    alice = start({name: each.provider for name, each in providers.items()}).client("alice")
    for name, seller in providers.items():
        alice.create("compute", provider(name))
        assert "Dragoman-Bid" not in sent(seller, "create compute")[0].headers
    assert sent(plain, "call") == sent(dear, "call") == []


def test_a_malformed_bid_loses(buyer, cheap):
    alice = buyer()
    for wrong in ({"price": -1}, {"id": "../compute/"}, {"size": "a\nb"}, {"cores": "2"}):

        def spoiled(call, proceed, wrong=wrong):
            reply = proceed(call)
            return replace(reply, body=json.dumps(json.loads(reply.body) | wrong).encode())

        cheap.proxy.add("call", spoiled, times=1)
        assert reasons(alice) == {"cheap": "its bid is malformed"}
