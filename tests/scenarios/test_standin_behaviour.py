"""What the OpenNebula stand-in does beyond the recordings.

Run these on a real oned too (see clouds.opennebula.account), to check the expectations themselves.
"""

import pytest

from clouds.opennebula.account import number_of, open_account
from clouds.opennebula.protocol import ACTION, ALLOCATE, AUTHORIZATION, INTERNAL, Refusal
from support.waiting import eventually

DATABLOCK = "NAME=data TYPE=DATABLOCK"


@pytest.fixture
def one():
    with open_account() as account:
        yield account


@pytest.fixture
def vm(one):
    return number_of(one.launch())


def refusal(one, *call):
    with pytest.raises(Refusal) as caught:
        one.call(*call)
    return caught.value


def texts(one, vm, path):
    return [leaf.text or "" for leaf in one.info("vm", vm).findall(path)]


def change(one, vm, method, *parameters):
    one.call(method, vm, *parameters)
    one.await_state(vm, "RUNNING")


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ("DISK=[IMAGE_ID=0,SIZE=10]", "less than the image"),
        ("NIC=[NETWORK_ID=99999]", "does not exist"),
        ("NIC=[NETWORK_ID=0,IP=10.9.9.9]", "Cannot get IP/MAC lease"),
        ("VCPU=1.5", "VCPU attribute"),
        ("MEMORY=1e3", "MEMORY attribute"),
    ],
)
def test_a_bad_instantiation_leaves_nothing(one, extra, cause):
    before = one.inventory()
    refused = refusal(one, "template.instantiate", one.offer.template, "", True, extra, False)
    assert (refused.code, cause in refused.message) == (ALLOCATE, True)
    assert one.inventory() == before


@pytest.mark.parametrize(("extra", "count"), [("<T><NIC/></T>", 1), ("<T><NIC> </NIC></T>", 0)])
def test_only_a_value_replaces_a_section(one, extra, count):
    assert len(texts(one, one.instantiate(extra, hold=True), "TEMPLATE/NIC/IP")) == count


def test_an_empty_element_in_a_merge_changes_nothing(one):
    vm = one.instantiate("A=1 B=2", hold=True)
    one.call("vm.update", vm, "<T><A/><B> </B></T>", 1)
    assert (texts(one, vm, "USER_TEMPLATE/A"), texts(one, vm, "USER_TEMPLATE/B")) == (["1"], [""])


def test_a_resize_truncates(one):
    vm = one.instantiate("VCPU=2", hold=True)
    one.call("vm.resize", vm, "MEMORY=300.5 VCPU=0.5", False)
    assert texts(one, vm, "TEMPLATE/MEMORY") + texts(one, vm, "TEMPLATE/VCPU") == ["300", "2"]


def test_a_merged_context_is_expanded(one):
    vm = one.instantiate("CONTEXT=[KEPT=1]", hold=True)
    one.call("vm.updateconf", vm, 'CONTEXT=[A="$VMID@^_^@B=2"]', 1)
    found = [texts(one, vm, f"TEMPLATE/CONTEXT/{name}") for name in ("KEPT", "A", "B")]
    assert found == [["1"], [str(vm)], ["2"]]


def test_a_context_cannot_be_added(one):
    vm = one.call("vm.allocate", "CPU=1 MEMORY=1", True)
    assert refusal(one, "vm.updateconf", vm, "CONTEXT=[A=1]", 1).code == INTERNAL


def test_a_set_shows_terminated_machines_newest_first(one):
    first, second = one.instantiate(hold=True), one.instantiate(hold=True)
    one.call("vm.action", "terminate", second)
    document = one.call("vmpool.infoset", f"{first},{second},99999", True)
    assert 0 < document.index(f"<VM><ID>{second}<") < document.index(f"<VM><ID>{first}<")


def test_a_persistent_image_grows_with_its_disk(one, vm):
    image = number_of(one.add_image(64))
    assert refusal(one, "vm.attach", vm, f"DISK=[IMAGE_ID={image},SIZE=128]").code == ACTION
    change(one, vm, "vm.attach", f"DISK=[IMAGE_ID={image}]")
    assert refusal(one, "vm.diskresize", vm, 2, "64").code == ACTION
    change(one, vm, "vm.diskresize", 2, "128")
    eventually(lambda: one.info("image", image).findtext("SIZE") == "128")


def test_a_powered_off_machine_gets_a_nic_at_once(one, vm):
    one.call("vm.action", "poweroff", vm)
    one.await_state(vm, "POWEROFF")
    one.call("vm.attachnic", vm, f"NIC=[NETWORK_ID={one.offer.network}]")
    assert texts(one, vm, "TEMPLATE/NIC/NIC_ID") == ["0", "1"]
    assert (one.state(vm), texts(one, vm, "TEMPLATE/NIC/ATTACH")) == ("POWEROFF", [])


@pytest.mark.parametrize(
    ("source", "code"),
    [
        (DATABLOCK, INTERNAL),
        (f"{DATABLOCK} SIZE=0.5", INTERNAL),
        (f"{DATABLOCK} SIZE=1 SOURCE=elsewhere", AUTHORIZATION),
        ("TYPE=DATABLOCK SIZE=1", ALLOCATE),
    ],
)
def test_a_bad_image(one, source, code):
    assert refusal(one, "image.allocate", source, one.offer.datastore).code == code


@pytest.mark.parametrize(
    "source", ["SIZE=1", "NAME=few SIZE=0", "NAME=many SIZE=99999", "NAME=at SIZE=1 IP=192.0.2.99"]
)
def test_a_bad_reservation(one, source):
    assert refusal(one, "vn.reserve", one.offer.network, source).code == ACTION


def test_a_reservation_drops_the_callers_attributes(one):
    network = one.info("vn", one.call("vn.reserve", one.offer.network, "NAME=few SIZE=2 MARK=1"))
    assert (network.findtext("AR_POOL/AR/SIZE"), network.find("TEMPLATE/MARK")) == ("2", None)


def test_a_bad_range_is_noticed_only_later(one):
    extra = "AR=[TYPE=IP4,IP=10.1.0,SIZE=2]"
    network = one.call("vntemplate.instantiate", one.offer.network_template, "bad", extra)
    eventually(lambda: one.info("vn", network).findtext("STATE") == "5")


@pytest.mark.parametrize(
    "rule",
    ["TCP,RANGE=1-2", "TCP,RANGE=1:99999", "ICMP,RANGE=1", "TCP,IP=0.0.0.0,SIZE=4294967296"],
)
def test_a_bad_rule(one, rule):
    group = one.call("secgroup.allocate", "NAME=group")
    source = f"RULE=[RULE_TYPE=inbound,PROTOCOL={rule}]"
    assert refusal(one, "secgroup.update", group, source, 1).code == INTERNAL


def test_a_nic_starts_in_the_default_group(one, vm):
    group = one.call("secgroup.allocate", "NAME=group")
    one.call("vm.attachsg", vm, 0, group)
    assert texts(one, vm, "TEMPLATE/NIC/SECURITY_GROUPS") == [f"0,{group}"]
    assert refusal(one, "vm.attachsg", vm, 0, group).code == ACTION
    one.call("vm.detachsg", vm, 0, 0)
    assert texts(one, vm, "TEMPLATE/NIC/SECURITY_GROUPS") == [str(group)]
    assert refusal(one, "vm.detachsg", vm, 0, 0).code == ACTION


@pytest.mark.parametrize("hold", [True, False])
def test_a_machine_repeats_the_rules_of_its_groups(one, hold):
    def ports():
        return texts(one, vm, "TEMPLATE/SECURITY_GROUP_RULE[SECURITY_GROUP_NAME='group']/RANGE")

    rule = "RULE=[RULE_TYPE=inbound,PROTOCOL=TCP,RANGE={}]".format
    group = one.call("secgroup.allocate", f"NAME=group {rule(22)}")
    one.await_state(vm := one.instantiate(hold=hold), "HOLD" if hold else "RUNNING")
    one.call("vm.attachsg", vm, 0, group)
    assert ports() == ["22"]
    one.call("secgroup.update", group, rule(80), 1)
    eventually(lambda: ports() == ["80"])
    one.call("vm.detachsg", vm, 0, group)
    assert ports() == []


def test_a_network_adds_the_default_group_to_its_own(one):
    group = one.call("secgroup.allocate", "NAME=group")
    extra = f"SECURITY_GROUPS={group}"
    network = one.call("vntemplate.instantiate", one.offer.network_template, "guarded", extra)
    listed = one.info("vn", network).findtext("TEMPLATE/SECURITY_GROUPS")
    assert set(listed.split(",")) == {"0", str(group)}


def test_a_template_can_be_deleted_with_its_image(one, vm):
    before = one.inventory()
    image = one.call("vm.disksaveas", vm, 0, "saved", "", -1)
    eventually(lambda: one.info("image", image).findtext("STATE") == "1")
    template = one.call("template.clone", one.offer.template, "saved", False)
    one.call("template.update", template, f"DISK=[IMAGE_ID={image}]", 1)
    one.call("template.delete", template, True)
    eventually(lambda: one.inventory() == before)


def test_persistence_changes_only_while_an_image_is_unused(one, vm):
    image = number_of(one.add_image())
    one.call("image.persistent", image, False)
    assert one.info("image", image).findtext("PERSISTENT") == "0"
    change(one, vm, "vm.attach", f"DISK=[IMAGE_ID={image}]")
    assert refusal(one, "image.persistent", image, True).code == INTERNAL


def test_the_inventory_shows_changes(one, vm):
    before = one.inventory()
    change(one, vm, "vm.attachnic", f"NIC=[NETWORK_ID={one.offer.network}]")
    assert one.inventory() != before
    change(one, vm, "vm.detachnic", 1)
    assert one.inventory() == before


# The controls


def test_a_held_hot_plug_marks_its_device(one, vm):
    one.controls.hold("HOTPLUG_NIC")
    one.call("vm.detachnic", vm, 0)
    assert (one.state(vm), texts(one, vm, "TEMPLATE/NIC/ATTACH")) == ("HOTPLUG_NIC", ["YES"])
    one.controls.release("HOTPLUG_NIC")
    one.await_state(vm, "RUNNING")
    assert texts(one, vm, "TEMPLATE/NIC") == []


@pytest.mark.parametrize(
    ("state", "method", "parameters"),
    [
        ("HOTPLUG_NIC", "vm.attachnic", ["NIC=[NETWORK_ID=0]"]),
        ("HOTPLUG_NIC", "vm.detachnic", [0]),
        ("HOTPLUG", "vm.detach", [0]),
    ],
)
def test_a_failed_hot_plug_leaves_no_trace(one, vm, state, method, parameters):
    before = one.inventory()
    one.controls.fail_next(state)
    change(one, vm, method, *parameters)
    assert one.inventory() == before


def test_an_unplaceable_machine_says_why_until_it_is_placed(one):
    one.controls.placeable = False
    vm = one.instantiate()
    eventually(lambda: texts(one, vm, "USER_TEMPLATE/SCHED_MESSAGE"))
    assert one.state(vm) == "PENDING"
    one.controls.placeable = True
    one.await_state(vm, "RUNNING")
    assert texts(one, vm, "USER_TEMPLATE/SCHED_MESSAGE") == []


def test_a_live_resize(one, vm):
    one.controls.live_resize = True
    change(one, vm, "vm.resize", "MEMORY=512", False)
    assert texts(one, vm, "TEMPLATE/MEMORY") == ["512"]


def test_while_an_image_is_being_cloned(one, vm):
    original = number_of(one.add_image())
    one.controls.hold("LOCKED")
    copy = one.call("image.clone", original, "copy", -1)
    assert refusal(one, "image.delete", original).code == ACTION
    assert refusal(one, "image.delete", copy).code == INTERNAL
    for image in (original, copy):
        assert refusal(one, "vm.attach", vm, f"DISK=[IMAGE_ID={image}]").code == ACTION
    waiting = one.instantiate(f"DISK=[IMAGE_ID={copy}]")
    assert one.state(waiting) == "CLONING"
    one.controls.release("LOCKED")
    one.await_state(waiting, "RUNNING")


def test_split_cdata_leaves_a_machine_that_cannot_be_terminated(one):
    one.controls.pace = 0
    vm = one.instantiate("<T><NOTE>a]]]]&gt;&lt;![CDATA[&gt;b</NOTE></T>", hold=True)
    one.call("vm.action", "terminate", vm)
    assert list(one.inventory()) == [f"vm-{vm}"]
