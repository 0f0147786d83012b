"""OpenNebula's security groups, which belong to NICs, and its public addresses."""

import json

import pytest

from clouds.opennebula.account import number_of
from clouds.opennebula.adapter import groups_of
from support import occi
from support.occi import native, refused

pytestmark = pytest.mark.cloud("opennebula")

DEFAULT = "0"
HTTPS = json.dumps([{"type": "inbound", "protocol": "tcp", "port": "443"}])


def groups_by_nic(cloud, vm):
    return [groups_of(nic) for nic in cloud.info("vm", vm).findall("TEMPLATE/NIC")]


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
    assert groups_by_nic(cloud, vm) == [{native(group)}] * 2


def test_the_last_group_stays_and_so_does_its_last_interface(alice):
    shown = alice.get(alice.create("compute", occi.link(alice.create("securitygroup"))))
    for kind, cause in {"securitygrouplink": "not filtered", "networkinterface": "lose"}.items():
        (link,) = shown.links(kind)
        with refused(409, cause):
            alice.delete(link)


def test_the_configured_group_serves_a_machine_without_one(serve, config, cloud):
    number = cloud.call("secgroup.allocate", "NAME=usual RULE=[PROTOCOL=ALL,RULE_TYPE=outbound]")
    config["providers"]["one"]["security_group"] = number
    assert groups_by_nic(cloud, serve().client("alice").create("compute")) == [{str(number)}]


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


def test_a_template_without_a_nic_boots_public(serve, cloud, proxy):
    template = occi.mixin(cloud.add_template("CPU=0.1 MEMORY=64"), "urn:dragoman:one:os_tpl#")
    alice = serve().client("alice")
    with refused(400, "has none"):
        alice.create("compute", template, occi.link(alice.create("securitygroup")))
    vm = alice.create("compute", template, occi.PUBLIC)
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
