"""What is Hetzner's own, against the stand-in. The common suite has the rest."""

import base64
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from clouds.hetzner import parts, servers
from suite.runner import rules_as_json, rules_from_json
from support.market import ranking
from support.occi import IP_NETWORK, PUBLIC, link, native, refused, ssh_key, user_data
from support.places import CHECKOUT

pytestmark = pytest.mark.cloud("hetzner")

KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAcAAQIDBAUGBwgJCgsMDQ4PEBESExQVFhcYGRobHB0e"


def compute_lines():
    """The rules and actions under each file's heading for compute, without comments."""
    folder = CHECKOUT / "mappings/hetzner"
    for path in [*folder.glob("*.rules"), folder / "actions.ttl"]:
        section = path.read_text().split("\n## Compute\n")[1].split("\n## ")[0]
        yield from (line for line in section.splitlines() if line and not line.startswith("#"))


def test_computes_life_cycle_is_short():
    lines = list(compute_lines())
    assert len(lines) <= 150
    assert max(map(len, lines)) <= 120
    assert f"| Compute's life cycle | {len(lines)} |" in (CHECKOUT / "docs/hetzner.md").read_text()


def test_a_lost_reply_to_any_create_is_settled_by_looking(alice, proxy, cloud):
    proxy.drop_reply("create_.*|attach_.*|apply_.*|set_firewall_rules")
    lan = alice.create("network", IP_NETWORK, address="10.1.0.0/24")
    group = alice.create("securitygroup", rules=rules_as_json(["tcp 80 0.0.0.0/0"]))
    targets = [lan, group, alice.create("storage", size=1), alice.create("ipreservation")]
    vm = alice.create("compute", *ssh_key(KEY), *map(link, targets))
    alice.act(vm, "save")
    repeated = {name for name in proxy.changes() if proxy.changes().count(name) > 1}
    assert repeated == {"create_firewall"}
    assert len(cloud.all("firewalls")) == len(proxy.calls_to("create_firewall")) == 2


def test_a_key_that_the_project_has_is_used_and_left(alice, adapter, cloud):
    _, key = servers.create_ssh_key(cloud, "laptop", f"{KEY} me@laptop")
    vm = alice.create("compute", *ssh_key(f"{KEY} another comment"))
    assert adapter.compute(vm)["key"] == key["public_key"]
    alice.delete(vm)
    assert cloud.all("ssh_keys") == [key]


def test_machines_made_at_once_share_a_new_key(alice, adapter, proxy, cloud):
    gate = proxy.gate("create_ssh_key", times=1)
    with ThreadPoolExecutor() as pool:
        late = pool.submit(alice.create, "compute", *ssh_key(KEY))
        gate.await_call()
        early = alice.create("compute", *ssh_key(KEY))
        gate.open()
    for vm in (early, late.result()):
        assert adapter.compute(vm)["key"] == KEY
        alice.delete(vm)
    assert cloud.all("ssh_keys") == cloud.all("firewalls") == []


def test_a_key_that_somebody_else_adds_meanwhile_is_never_deleted(alice, proxy, cloud):
    gate = proxy.gate("create_ssh_key", times=1)
    with ThreadPoolExecutor() as pool:
        late = pool.submit(alice.create, "compute", *ssh_key(KEY))
        gate.await_call()
        _, key = servers.create_ssh_key(cloud, "laptop", KEY)
        gate.open()
    alice.delete(late.result())
    assert cloud.all("ssh_keys") == [key]


def test_the_type_is_the_smallest_on_sale_where_the_machine_is(serve, adapter):
    adapter.provider["location"] = "ash"
    alice = serve().client("alice")
    vm = alice.create("compute", cores=2, memory=4)
    server = adapter.record("servers", vm)
    assert (server["server_type"]["name"], server["location"]) == ("cpx21", "ash")
    with refused(400, "no type in ash has 1 arm64 cores"):
        alice.create("compute", architecture="arm64")
    with refused(400, "no type in ash"):
        alice.update(vm, cores=64)


def test_a_machine_keeps_its_architecture_and_can_shrink_again(alice, adapter, proxy):
    arm = alice.create("compute", architecture="arm64")
    assert adapter.record("servers", arm)["server_type"]["name"] == "cax11"
    with refused(400, "arm64"):
        alice.update(arm, memory=8)

    vm = alice.create("compute")
    proxy.calls.clear()
    assert alice.update(vm, memory=8)["memory"] == 8
    assert proxy.changes() == ["shutdown_server", "change_server_type"]
    assert alice.update(vm, cores=2, memory=2)["memory"] == 2


def test_names_sizes_and_ids(admin, adapter):
    outside = adapter.launch("made-by-hand")
    assert admin.get(outside)["title"] == "made-by-hand"
    assert admin.get(outside)["public_address"] == adapter.compute(outside)["public_address"]
    assert admin.list("ipreservation") == []
    assert admin.update(outside, title="a b", hostname="web-1")["title"] == "a b"
    assert adapter.record("servers", outside)["name"] == "web-1"

    before = adapter.inventory()
    with refused(409, "already used"):
        admin.create("compute", hostname="web-1")
    with refused(400, "userdata"):
        admin.create("compute", *user_data(base64.b64encode(b"\x1f\x8b\x08\x00\xff").decode()))
    assert adapter.inventory() == before

    assert admin.get(admin.create("storage", size=0.5))["size"] == 10
    for id_ in ("1", "actions", f"0{native(outside)}", "9" * 30):
        with refused(404):
            admin.get(f"/compute/hetzner_{id_}")


def test_a_locked_server_is_waited_for(alice, adapter, proxy):
    vm = alice.create("compute", PUBLIC)
    proxy.refuse("poweroff_server", 423, "locked", times=2)
    alice.act(vm, "stop", method="poweroff")
    assert adapter.compute(vm)["state"] == "stopped"
    with refused(409, "no other"):
        alice.create("networkinterface", source=vm, target=alice.create("ipreservation"))


def test_a_failed_create_leaves_nothing(alice, adapter, proxy):
    before = adapter.inventory()
    proxy.refuse("create_server", 403, "resource_limit_exceeded")
    with refused(403, "resource_limit_exceeded"):
        alice.create("compute", *ssh_key(KEY))
    assert adapter.inventory() == before


def test_an_action_that_fails_is_reported_with_its_cause_and_undone(alice, adapter, cloud):
    before = adapter.inventory()
    cloud.doomed["create_server"] = "resource_unavailable"
    with refused(503, "create_server was accepted, but failed: resource_unavailable"):
        alice.create("compute", *ssh_key(KEY))
    assert adapter.inventory() == before

    vm, group = alice.create("compute"), alice.create("securitygroup")
    before = adapter.inventory()
    for operation, ask in {
        "change_server_type": lambda: alice.update(vm, memory=8),
        "reboot_server": lambda: alice.act(vm, "restart"),
        "apply_firewall_to_resources": lambda: alice.create(
            "securitygrouplink", source=vm, target=group
        ),
        "delete_server": lambda: alice.delete(vm),
    }.items():
        cloud.doomed[operation] = "action_failed"
        with refused(502, f"{operation} was accepted, but failed: action_failed: it broke"):
            ask()
        assert adapter.inventory() == before


def test_a_firewall_from_elsewhere_is_shown_and_not_rewritten(admin, adapter, cloud):
    anywhere = ["0.0.0.0/0", "::/0"]
    rules = [
        {"direction": "in", "protocol": "tcp", "port": "any", "source_ips": anywhere},
        {"direction": "in", "protocol": "icmp", "source_ips": ["10.0.0.0/8"], "description": "x"},
        {"direction": "out", "protocol": "udp", "port": "53", "destination_ips": anywhere},
    ]
    _, firewall = parts.create_firewall(cloud, "office", rules)
    group = f"/securitygroup/hetzner_{firewall['id']}"
    shown = admin.get(group)["rules"]
    assert sorted(rules_from_json(shown)) == ["icmp 10.0.0.0/8", "tcp 1-65535 0.0.0.0/0"]

    before = adapter.inventory()
    for changed in ([], json.loads(shown) + json.loads(rules_as_json(["tcp 22 10.0.0.0/8"]))):
        with refused(409):
            admin.update(group, rules=json.dumps(changed))
    assert adapter.inventory() == before

    vm = adapter.launch("guarded", firewalls=[{"firewall": firewall["id"]}])
    [guard] = admin.get(vm).links("securitygrouplink")
    with refused(409, "open to all"):
        admin.delete(guard)
    admin.delete(vm)
    admin.delete(group)
    assert cloud.all("firewalls") == []


def test_its_own_prices_count_once_their_currency_is_known(serve):
    gateway = serve()
    alice = gateway.client("alice")
    assert ranking(alice, max_price=1)["ranked"] == []
    assert "the prices of hetzner are in EUR" in gateway.log
    gateway.stop()
    alice = serve(currency="EUR").client("alice")
    best = ranking(alice)["ranked"][0]
    assert (best["size"], best["price"], best["currency"]) == ("cx23", 0.006, "EUR")
    assert alice.get(alice.create("compute"))["memory"] == 4
