"""OpenNebula's security groups, which belong to NICs, and its public addresses."""

import json

import pytest

from clouds.opennebula.account import number_of
from clouds.opennebula.adapter import firewall, groups_of, public_nics
from support import occi
from support.occi import native, refused
from support.waiting import eventually

pytestmark = pytest.mark.cloud("opennebula")

DEFAULT = "0"
HTTPS = json.dumps([{"type": "inbound", "protocol": "tcp", "port": "443"}])


def groups_by_nic(cloud, vm):
    return [groups_of(nic) for nic in cloud.info("vm", vm).findall("TEMPLATE/NIC")]


def admitted(cloud, vm):
    return firewall(cloud.info("vm", vm))["admits"]


def operators_group(cloud):
    rules = "RULE=[PROTOCOL=ALL,RULE_TYPE=outbound] RULE=[PROTOCOL=TCP,RULE_TYPE=inbound,RANGE=25]"
    return str(cloud.call("secgroup.allocate", f"NAME=usual {rules}"))


@pytest.fixture
def unwired(cloud):
    """A template without a NIC. Only a gateway that starts later knows it."""
    return occi.mixin(cloud.add_template("CPU=0.1 MEMORY=64"), "urn:dragoman:one:os_tpl#")


def test_a_link_covers_every_interface(admin, cloud):
    networks = [occi.link(cloud.add_network(first)) for first in ("10.8.0.2", "10.9.0.2")]
    vm, group = admin.create("compute", *networks), admin.create("securitygroup", rules=HTTPS)
    link = admin.create("securitygrouplink", source=vm, target=group)
    assert groups_by_nic(cloud, vm) == [{DEFAULT, native(group)}] * 3
    with refused(409, "once"):
        admin.create("securitygrouplink", source=vm, target=group)
    admin.delete(link)
    assert groups_by_nic(cloud, vm) == [{DEFAULT}] * 3


def test_a_machine_born_in_a_group_leaves_the_open_one_before_it_boots(admin, cloud, proxy):
    group = admin.create("securitygroup", rules=HTTPS)
    proxy.calls.clear()
    vm = admin.create("compute", occi.link(cloud.add_network()), occi.link(group))
    assert proxy.changes()[1:4] == ["vm.attachsg", "vm.detachsg", "vm.action release"]
    assert groups_by_nic(cloud, vm) == [{native(group)}] * 2


def test_a_machine_may_ask_to_stay_in_the_default_group(admin, cloud):
    group = admin.create("securitygroup", rules=HTTPS)
    vm = admin.create("compute", occi.link(group), occi.link(f"/securitygroup/one_{DEFAULT}"))
    assert groups_by_nic(cloud, vm) == [{DEFAULT, native(group)}]


def test_a_later_address_opens_no_more_than_the_machines_groups(alice, cloud):
    group = alice.create("securitygroup", rules=HTTPS)
    vm = alice.create("compute", occi.link(group))
    alice.create("networkinterface", source=vm, target=alice.create("ipreservation"))
    assert admitted(cloud, vm) == {"tcp 443 0.0.0.0/0"}


def test_an_address_opens_nothing_on_a_machine_without_groups(alice, cloud, proxy):
    vm, address = alice.create("compute"), alice.create("ipreservation")
    proxy.calls.clear()
    alice.create("networkinterface", source=vm, target=address)
    assert proxy.changes() == ["vm.attachnic"], "it must be closed as it is plugged in"
    assert admitted(cloud, vm) == set()
    group = alice.create("securitygroup", rules=HTTPS)
    link = alice.create("securitygrouplink", source=vm, target=group)
    assert admitted(cloud, vm) == {"tcp 443 0.0.0.0/0"}
    alice.delete(link)
    assert admitted(cloud, vm) == set()
    for each in (vm, address, group):
        alice.delete(each)
    assert cloud.inventory() == {}


def test_a_machine_that_boots_on_an_address_is_closed(unwired, alice, cloud):
    vm = alice.create("compute", unwired, occi.link(alice.create("ipreservation")))
    assert admitted(cloud, vm) == set()
    assert not alice.get(vm).links("securitygrouplink")


def test_an_address_that_lost_its_group_is_not_plugged_in(unwired, alice, cloud):
    vm, address = alice.create("compute"), alice.create("ipreservation")
    (closed,) = cloud.owned("secgroup")
    cloud.call("secgroup.delete", int(closed.findtext("ID")))
    with refused(409, "closed group"):
        alice.create("networkinterface", source=vm, target=address)
    with refused(409):
        alice.create("compute", unwired, occi.link(address))


def test_an_address_that_cannot_be_closed_is_given_back(alice, cloud, proxy):
    proxy.refuse("vn.update", 512)
    with refused(403):
        alice.create("ipreservation")
    assert cloud.inventory() == {}


def test_an_operators_group_follows_to_later_interfaces(admin, cloud):
    number = operators_group(cloud)
    vm = admin.create("compute", occi.link(f"/securitygroup/one_{number}"))
    admin.create("networkinterface", source=vm, target=cloud.add_network())
    assert groups_by_nic(cloud, vm) == [{number}] * 2
    admin.create("networkinterface", source=vm, target=admin.create("ipreservation"))
    assert admitted(cloud, vm) == {"tcp 25 0.0.0.0/0"}


def test_the_configured_group_waits_for_a_first_interface(unwired, serve, config, cloud):
    number = config["providers"]["one"]["security_group"] = operators_group(cloud)
    admin = serve().client("admin")
    private, public = (admin.create("compute", unwired) for _ in range(2))
    admin.create("networkinterface", source=private, target=cloud.add_network())
    assert groups_by_nic(cloud, private) == [{number}]
    admin.create("networkinterface", source=public, target=admin.create("ipreservation"))
    assert admitted(cloud, public) == {"tcp 25 0.0.0.0/0"}


@pytest.mark.parametrize("wired", [True, False])
def test_a_public_machine_takes_no_address_besides_its_reserved_one(unwired, alice, cloud, wired):
    address = alice.create("ipreservation")
    vm = alice.create("compute", *([] if wired else [unwired]), occi.PUBLIC, occi.link(address))
    (nic,) = public_nics(cloud.info("vm", vm))
    assert nic.findtext("IP") == alice.get(vm)["public_address"] == alice.get(address)["address"]
    assert nic.findtext("DRAGOMAN_PUBLIC") == "YES"
    assert admitted(cloud, vm) == {"tcp 22 0.0.0.0/0"}


def test_an_interface_that_is_undone_leaves_nothing_to_report(admin, cloud, proxy):
    vm = admin.create("compute", occi.link(admin.create("securitygroup")))
    network, before = cloud.add_network(), groups_by_nic(cloud, vm)
    proxy.refuse("vm.detachsg", 512)
    with pytest.raises(occi.Refusal, match="Refused by the test") as refusal:
        admin.create("networkinterface", source=vm, target=network)
    assert "not restored" not in str(refusal.value)
    assert groups_by_nic(cloud, vm) == before


def test_a_public_interface_that_is_left_open_says_so(serve, cloud, proxy):
    proxy.refuse("vm.detachsg", 512, when=lambda _: "vm.attachnic" in proxy.changes())
    admin = serve(reply_within=0.05).client("admin")
    vm = admin.create("compute", occi.PUBLIC)
    eventually(lambda: "Refused by the test" in (admin.get(vm).get("state.message") or ""))
    (made,) = cloud.owned("vm")
    assert "all 0.0.0.0/0" in firewall(made)["admits"]
    messages = [admin.get(nic).get("state.message") for nic in admin.list("networkinterface")]
    assert sum("admits everything" in (each or "") for each in messages) == 1


def test_the_last_group_stays_and_so_does_its_last_interface(alice):
    shown = alice.get(alice.create("compute", occi.link(alice.create("securitygroup"))))
    for kind, cause in {"securitygrouplink": "not filtered", "networkinterface": "lose"}.items():
        (link,) = shown.links(kind)
        with refused(409, cause):
            alice.delete(link)


def test_the_configured_group_serves_a_machine_without_one(serve, config, cloud):
    number = config["providers"]["one"]["security_group"] = operators_group(cloud)
    assert groups_by_nic(cloud, serve().client("alice").create("compute")) == [{number}]


def test_rules_from_elsewhere_are_shown_and_never_dropped(admin, cloud):
    number = cloud.call(
        "secgroup.allocate",
        'NAME=outside RULE=[PROTOCOL=TCP,RULE_TYPE=inbound,RANGE="80:81",IP=10.0.0.0,SIZE=256]'
        " RULE=[PROTOCOL=ICMP,RULE_TYPE=inbound,ICMP_TYPE=8]"
        " RULE=[PROTOCOL=UDP,RULE_TYPE=outbound]",
    )
    group, before = f"/securitygroup/one_{number}", cloud.inventory()
    shown = json.loads(admin.get(group)["rules"])
    assert shown == [
        {"type": "inbound", "protocol": "tcp", "port": "80-81", "range": "10.0.0.0/24"}
    ]
    for rules in (json.dumps(shown + json.loads(HTTPS)), "[]"):
        with refused(409):
            admin.update(group, rules=rules)
    assert cloud.inventory() == before
    admin.delete(group)
    assert cloud.inventory() == {}


def test_a_public_machine_admits_only_ssh(alice, cloud):
    vm = alice.create("compute", occi.PUBLIC)
    (own,) = cloud.owned("secgroup")
    assert groups_by_nic(cloud, vm) == [{own.findtext("ID")}] * 2
    alice.delete(vm)
    assert cloud.inventory() == {}


def test_a_template_without_a_nic_boots_public(unwired, alice, cloud, proxy):
    with refused(400, "has none"):
        alice.create("compute", unwired, occi.link(alice.create("securitygroup")))
    vm = alice.create("compute", unwired, occi.PUBLIC)
    nic = cloud.info("vm", vm).find("TEMPLATE/NIC")
    assert number_of(nic.findtext("NETWORK_ID")) == cloud.offer.network
    assert alice.get(vm)["public_address"] == nic.findtext("IP")
    assert "vm.attachnic" not in proxy.changes()


def test_a_public_machine_that_fails_leaves_nothing(alice, cloud):
    cloud.controls.fail_next("HOTPLUG_NIC")
    with refused(502, "AttachPublicNic"):
        alice.create("compute", occi.PUBLIC)
    assert cloud.inventory() == {}


def test_public_addresses_need_a_pool(serve, config):
    del config["providers"]["one"]["pool"]
    alice = serve().client("alice")
    with refused(400, "`pool`"):
        alice.create("ipreservation")
    with refused(400, "`pool`"):
        alice.create("compute", occi.PUBLIC)


def test_an_address_is_not_a_network(alice):
    address = alice.create("ipreservation")
    assert alice.list("network") == []
    with refused(404):
        alice.delete(f"/network/one_{native(address)}")


@pytest.mark.parametrize(
    "action", ["secgroup.allocate", "secgroup.update", "vm.attachsg", "vm.detachsg"]
)
def test_a_lost_reply_is_not_repeated(alice, cloud, proxy, action):
    proxy.drop_reply(action, times=1)
    vm = alice.create("compute", occi.link(group := alice.create("securitygroup", rules=HTTPS)))
    assert groups_by_nic(cloud, vm) == [{native(group)}]
    assert proxy.changes().count(action) == 1
