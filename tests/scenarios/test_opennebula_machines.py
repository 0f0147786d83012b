"""Templates, states and listings of OpenNebula's machines."""

import pytest

from clouds.opennebula.account import number_of
from clouds.opennebula.adapter import texts
from support import occi
from support.occi import refused
from support.waiting import eventually

pytestmark = pytest.mark.cloud("opennebula")

SIZE = "CPU=0.1 MEMORY=64"


def os_tpl(number):
    return occi.mixin(number, "urn:dragoman:one:os_tpl#")


def message_of(client, path):
    return client.get(path).get("state.message") or ""


def test_a_machine_keeps_what_its_template_has(serve, cloud):
    template = cloud.add_template(
        f"{SIZE} DISK=[IMAGE_ID=0] DISK=[TYPE=swap,SIZE=8] NIC=[NETWORK_ID={cloud.offer.network}]"
        ' CONTEXT=[NETWORK=YES,OWN="kept",SSH_PUBLIC_KEY="old"]'
    )
    admin, volume, lan = serve().client("admin"), cloud.add_image(), cloud.add_network()
    links = occi.link(volume), occi.link(lan)
    vm = admin.create("compute", os_tpl(template), *occi.ssh_key(), *links, hostname="www")
    made = cloud.info("vm", vm).find("TEMPLATE")
    assert len(made.findall("DISK")) == 3
    assert texts(made, "NIC/NETWORK_ID") == [str(cloud.offer.network), occi.native(lan)]
    assert made.findtext("CONTEXT/OWN") == "kept"
    assert made.findtext("CONTEXT/ETH0_IP") == made.findtext("NIC/IP")
    assert made.findtext("CONTEXT/SSH_PUBLIC_KEY") == occi.PUBLIC_KEY
    assert made.findtext("CONTEXT/SET_HOSTNAME") == "www"
    shown = admin.get(vm)
    assert (shown["cores"], shown["memory"]) == (1, 64 / 1024)
    assert list(shown.links("storagelink").values()) == [volume]


def test_a_bare_template_gains_a_context_and_boots_with_its_link(serve, cloud, proxy):
    template, lan = cloud.add_template(SIZE), cloud.add_network()
    link = occi.link(lan, address="10.9.0.7")
    vm = serve().client("admin").create("compute", os_tpl(template), *occi.ssh_key(), link)
    assert proxy.changes() == ["template.instantiate", "vm.updateconf", "vm.action release"]
    variables = cloud.info("vm", vm).find("TEMPLATE/CONTEXT")
    assert variables.findtext("SSH_PUBLIC_KEY") == occi.PUBLIC_KEY
    assert variables.findtext("ETH0_IP") == "10.9.0.7"


def test_the_configured_network_serves_a_template_without_one(serve, config, cloud):
    template, lan = cloud.add_template(SIZE), cloud.add_network()
    config["providers"]["one"]["network"] = number_of(lan)
    alice = serve().client("alice")
    bare, wired = alice.create("compute", os_tpl(template)), alice.create("compute")
    assert list(alice.get(bare).links("networkinterface").values()) == [lan]
    assert lan not in alice.get(wired).links("networkinterface").values()


def test_a_daemon_that_cannot_merge_contexts_gets_no_key(serve, proxy):
    proxy.rewrite("system.version", r">\d+\.\d+\.\d+<", ">6.2.0<")
    with refused(400, "6.4", "6.2.0"):
        serve().client("alice").create("compute", *occi.ssh_key())
    assert proxy.changes() == []


def test_sizes_are_free_and_round_up(alice, cloud):
    vm = alice.create("compute", cores=3, memory=0.3)
    made = cloud.info("vm", vm).find("TEMPLATE")
    assert [float(made.findtext(name)) for name in ("VCPU", "CPU", "MEMORY")] == [3, 3, 308]


def test_a_terminated_machine_is_missing(admin, cloud):
    vm = cloud.launch()
    (link,) = admin.get(vm).links("networkinterface")
    cloud.call("vm.action", "terminate-hard", number_of(vm))
    cloud.await_state(vm, "DONE")
    for path in (vm, link):
        with refused(404):
            admin.get(path)
    with refused(404):
        admin.delete(vm)


def test_an_id_has_one_spelling(admin, cloud):
    number = number_of(cloud.launch())
    for kind in ("compute", "storage", "network"):
        for native in (f"0{number}", f"{number}x", f"{number}~2C{number}", "-1", "-2", "9" * 20):
            with refused(404):
                admin.get(f"/{kind}/one_{native}")


@pytest.mark.parametrize(
    ("verb", "state"), [("suspend", "SUSPENDED"), ("stop", "STOPPED"), ("undeploy", "UNDEPLOYED")]
)
def test_a_resize_ends_in_the_state_that_it_found(admin, cloud, verb, state):
    vm = cloud.launch()
    cloud.call("vm.action", verb, number_of(vm))
    cloud.await_state(vm, state)
    assert admin.update(vm, memory=0.5)["memory"] == 0.5
    assert cloud.state(vm) == state


def test_methods_choose_the_hard_verbs(admin, cloud, proxy):
    vm = cloud.launch()
    admin.act(vm, "restart", method="cold")
    admin.act(vm, "stop", method="poweroff")
    assert proxy.changes() == ["vm.action reboot-hard", "vm.action poweroff-hard"]


def test_deleting_a_booting_machine_waits(serve, cloud, proxy):
    cloud.controls.hold("BOOT")
    alice = serve(reply_within=0.3).client("alice")
    vm = alice.create("compute")
    eventually(lambda: cloud.owned("vm"))
    cloud.await_state(0, "BOOT")
    alice.delete(vm)
    assert "vm.action terminate-hard" not in proxy.changes()
    cloud.controls.release("BOOT")
    cloud.await_state(0, "DONE")
    assert proxy.changes().count("vm.action terminate-hard") == 1


def test_a_machine_without_a_host_says_why(serve, cloud):
    template = cloud.add_template(f'{SIZE} SCHED_REQUIREMENTS="ID=99999"')
    alice = serve(reply_within=0.3).client("alice")
    vm = alice.create("compute", os_tpl(template))
    eventually(lambda: "Cannot dispatch VM" in message_of(alice, vm))
    assert alice.get(vm)["state"] == "inactive"
    alice.delete(vm)
    eventually(lambda: not cloud.owned("vm"))


def test_a_failed_boot_is_reported_and_undone(alice, cloud):
    cloud.controls.fail_next("BOOT")
    with refused(502, "the driver failed"):
        alice.create("compute")
    assert cloud.inventory() == {}


def test_a_machine_that_failed_shows_its_error(admin, cloud):
    cloud.controls.fail_next("BOOT")
    cloud.await_state(number := cloud.instantiate(), "BOOT_FAILURE")
    assert admin.get(vm := f"/compute/one_{number}")["state"] == "error"
    assert "the driver failed" in message_of(admin, vm)
    admin.delete(vm)
    assert cloud.state(vm) == "DONE"


def test_a_failed_start_is_noticed_and_its_error_spoils_no_other(admin, cloud):
    admin.act(vm := cloud.launch(), "stop")
    cloud.controls.fail_next("BOOT_POWEROFF")
    with refused(502, "the driver failed"):
        admin.act(vm, "start")
    admin.act(vm, "start")
    assert cloud.state(vm) == "RUNNING"


def test_an_unknown_state_is_listed_and_not_active(admin, cloud, proxy):
    vm = cloud.launch()
    proxy.rewrite("vmpool.*", "LCM_STATE&gt;3&lt;", "LCM_STATE&gt;99&lt;")
    assert admin.list("compute") == [vm]
    assert admin.get(vm)["state"] == "inactive"
    assert "99" in message_of(admin, vm)


@pytest.fixture
def small_pages(mapping):
    reads = mapping / "reads.ttl"
    reads.write_text(reads.read_text().replace("range.page=200", "range.page=3"))


@pytest.fixture
def held(cloud, small_pages):
    return [f"/compute/one_{cloud.instantiate(hold=True)}" for _ in range(8)]


def test_a_deletion_between_pages_hides_no_other_machine(held, admin, cloud, proxy):
    def delete_the_newest_afterwards(call, proceed):
        reply = proceed(call)
        cloud.call("vm.action", "terminate-hard", number_of(held[-1]))
        cloud.await_state(held[-1], "DONE")
        return reply

    proxy.add("vmpool.infoextended", delete_the_newest_afterwards, times=1)
    assert sorted(admin.list("compute")) == sorted(held)
    assert len(proxy.calls_to("vmpool.infoextended")) > 1


def test_a_failed_page_fails_the_list(held, admin, proxy):
    def is_later(call):
        return call.parameters[2] >= 0

    proxy.refuse("vmpool.infoextended", 8192, "Internal error", when=is_later)
    with refused(502, "Internal error"):
        admin.list("compute")


def test_links_cost_no_call_of_their_own(admin, cloud, proxy):
    for _ in range(5):
        cloud.instantiate(hold=True)
    admin.get("/-/")
    proxy.calls.clear()
    assert len(admin.list("networkinterface")) == 5
    assert [call.action for call in proxy.calls] == ["vmpool.infoextended"]


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        ("", "CLUSTER_ID = 0"),
        (r'SCHED_REQUIREMENTS="ID=\"0\" | ID=1"', '(ID="0" | ID=1) & CLUSTER_ID = 0'),
    ],
)
def test_the_zone_adds_to_the_templates_requirements(serve, config, cloud, own, expected):
    template = cloud.add_template(f"CPU=0.1 MEMORY=64 {own}")
    config["providers"]["one"] |= {"zone": 0, "images": {"own": template}}
    vm = serve().client("alice").create("compute")
    assert cloud.info("vm", vm).findtext("USER_TEMPLATE/SCHED_REQUIREMENTS") == expected
    assert cloud.state(vm) == "RUNNING"


def test_a_zone_goes_by_its_number(serve, config):
    config["providers"]["one"]["zone"] = "default"
    with refused(400, "`zone`"):
        serve().client("alice").create("compute")
