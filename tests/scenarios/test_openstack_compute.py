"""Nova's states and sizes, and the plans that they call for."""

import pytest

from clouds.openstack.seed import add_image
from support.occi import category, image, link, mixin, native, refused, ssh_key, user_data
from support.waiting import eventually

pytestmark = pytest.mark.cloud("openstack")

SHOW = "GET nova/servers/ID"
CREATE = "POST nova/servers"
DELETE = "DELETE nova/servers/ID"


def actions(proxy):
    return [change.split()[-1] for change in proxy.changes()]


def flavor(name):
    return mixin(name, "urn:dragoman:stack:resource_tpl#")


@pytest.mark.parametrize(
    ("halt", "shown", "start"),
    [
        ("os-stop", "inactive", "os-start"),
        ("suspend", "suspended", "resume"),
        ("pause", "suspended", "unpause"),
    ],
)
def test_start_is_chosen_by_state(admin, cloud, proxy, halt, shown, start):
    vm = cloud.launch()
    cloud.act(vm, halt)
    assert admin.get(vm)["state"] == shown
    admin.act(vm, "start")
    assert actions(proxy) == [start]
    assert cloud.server(vm)["status"] == "ACTIVE"


def test_a_suspended_server_is_resumed_to_be_stopped(admin, cloud, proxy):
    vm = cloud.launch()
    cloud.act(vm, "suspend")
    admin.act(vm, "stop")
    assert actions(proxy) == ["resume", "os-stop"]
    assert cloud.server(vm)["status"] == "SHUTOFF"


def test_a_start_waits_for_a_stop_that_the_status_does_not_show_yet(admin, cloud, proxy):
    vm = cloud.launch()
    cloud.act(vm, "os-stop")
    stopping = {
        "status": "ACTIVE",
        "OS-EXT-STS:vm_state": "active",
        "OS-EXT-STS:task_state": "powering-off",
    }
    proxy.edit_reply(SHOW, lambda body: body["server"].update(stopping), times=3)
    admin.act(vm, "start")
    assert actions(proxy) == ["os-start"]
    assert cloud.server(vm)["status"] == "ACTIVE"


def test_a_cold_restart_is_a_hard_reboot(admin, cloud, proxy):
    vm = cloud.launch()
    admin.act(vm, "restart")
    admin.act(vm, "restart", method="cold")
    reboots = proxy.calls_to("POST nova/servers/ID/action reboot")
    assert [call.json["reboot"]["type"] for call in reboots] == ["SOFT", "HARD"]


@pytest.mark.parametrize(
    ("halt", "plan", "status"),
    [
        (None, ["resize", "confirmResize"], "ACTIVE"),
        ("os-stop", ["resize", "confirmResize"], "SHUTOFF"),
        ("pause", ["unpause", "resize", "confirmResize", "pause"], "PAUSED"),
    ],
)
def test_a_resize_is_confirmed_and_keeps_the_state(admin, cloud, proxy, halt, plan, status):
    vm = cloud.launch()
    if halt:
        cloud.act(vm, halt)
    admin.update(vm, flavor("m1-medium"))
    assert actions(proxy) == plan
    server = cloud.server(vm)
    assert (server["status"], server["flavor"]["original_name"]) == (status, "m1.medium")


def test_a_resize_that_nova_accepts_and_drops_is_a_failure(admin, cloud, proxy):
    vm = cloud.launch()
    proxy.refuse("POST nova/servers/ID/action resize", 202, None)
    with refused(502, "ResizeServer was accepted, but failed"):
        admin.update(vm, cores=2)
    assert actions(proxy) == ["resize"]


def test_a_flavor_fits_the_image_and_is_special_only_by_name(serve, config, cloud, proxy):
    def add_flavors(body):
        tiny = body["flavors"][0] | {"ram": 600, "disk": 5}
        body["flavors"] += [tiny | {"name": "gpu", "extra_specs": {"pci_passthrough:alias": "a:1"}}]

    proxy.edit_reply("GET nova/flavors/detail", add_flavors)
    config["providers"]["stack"]["images"]["big"] = add_image(cloud, name="big", min_disk=2)
    alice = serve().client("alice")
    for lines, memory in (((), 0.55), ((image("big"),), 0.5)):
        vm = alice.create("compute", *lines, memory=memory)
        assert cloud.server(vm)["flavor"]["original_name"] == "m1.small"
    assert "urn:dragoman:stack:resource_tpl#gpu" in alice.get("/-/").categories


def test_a_flavor_that_is_not_allowed_is_passed_over(serve, config, cloud):
    config["providers"]["stack"]["allowed_sizes"] = ["m1-medium"]
    vm = serve().client("alice").create("compute", memory=0.5)
    assert cloud.server(vm)["flavor"]["original_name"] == "m1.medium"


def test_a_server_in_error_shows_its_fault(admin, cloud):
    vm = cloud.launch(metadata={"fake_fail": "1"})
    shown = admin.get(vm)
    assert shown["state"] == "error"
    assert shown["state.message"] == cloud.server(vm)["fault"]["message"]
    admin.delete(vm)
    assert native(vm) not in cloud.inventory()


def test_a_build_that_fails_is_undone_with_its_key_pair(alice, cloud, proxy):
    before = cloud.inventory()
    proxy.doom("server")
    with refused(502, "CreateServer was accepted, but failed: "):
        alice.create("compute", *ssh_key())
    assert cloud.inventory() == before


def test_a_build_that_fails_after_the_answer_stays_as_an_error(serve, proxy):
    proxy.doom("server")
    alice = serve(reply_within=0).client("alice")
    vm = alice.create("compute")
    eventually(lambda: alice.get(vm)["state"] == "error")
    assert alice.list("compute") == [vm]


def test_a_delete_that_leaves_the_server_in_error_is_a_failure(admin, cloud, proxy):
    vm = cloud.launch(metadata={"fake_fail": "1"})
    proxy.refuse("DELETE nova/servers/ID", 202, None)
    with refused(502, "DeleteServer was accepted, but failed"):
        admin.delete(vm)
    assert admin.list("compute") == [vm]


def test_a_server_outlives_its_image(serve, cloud):
    own = add_image(cloud, name="short-lived")
    vm = cloud.launch(imageRef=own)
    cloud.glance.delete(f"/images/{own}")
    admin = serve().client("admin")
    shown = admin.get(vm)
    assert (shown["state"], shown["cores"], shown["memory"]) == ("active", 1, 0.5)
    admin.update(vm, memory=2)
    assert cloud.server(vm)["flavor"]["ram"] == 2048


def test_a_configured_image_that_is_gone_spoils_no_other(serve, config):
    config["providers"]["stack"]["images"]["gone"] = "00000000-0000-4000-8000-000000000000"
    categories = serve().client("alice").get("/-/").categories
    assert "urn:dragoman:os_tpl#debian-12" in categories
    assert "urn:dragoman:os_tpl#gone" not in categories


@pytest.mark.parametrize(("action", "status"), [("shelve", "SHELVED"), ("rescue", "RESCUE")])
def test_a_server_that_is_set_aside_says_so_and_can_be_deleted(admin, cloud, action, status):
    vm = cloud.launch()
    cloud.act(vm, action)
    shown = admin.get(vm)
    assert shown["state"] == "inactive"
    assert status in shown["state.message"]
    with refused(409):
        admin.act(vm, "start")
    admin.delete(vm)
    assert native(vm) not in cloud.inventory()


def test_a_deleted_server_that_still_shows_active_is_waited_for(admin, cloud, proxy):
    vm = cloud.launch()
    ghost = {"server": cloud.server(vm)}
    proxy.refuse(SHOW, 200, ghost, times=3, when=lambda _: DELETE in proxy.changes())
    admin.delete(vm)
    assert proxy.changes() == [DELETE]
    assert native(vm) not in cloud.inventory()


def test_user_data_beyond_novas_limit_is_refused_and_leaves_nothing(alice, cloud):
    before = cloud.inventory()
    with refused(400, "user_data"):
        alice.create("compute", *ssh_key(), *user_data("#" * 49_200))
    assert cloud.inventory() == before


def test_an_unknown_status_is_not_called_active(admin, cloud, proxy):
    vm = cloud.launch()
    proxy.edit_reply(SHOW, lambda body: body["server"].update(status="HIBERNATING"))
    shown = admin.get(vm)
    assert shown["state"] == "inactive"
    assert "HIBERNATING" in shown["state.message"]


def test_a_server_without_a_title_still_has_a_name(alice, cloud):
    vm = alice.create("compute", summary="about")
    assert alice.get(vm).get("title") is None
    assert alice.update(vm, title="web")["title"] == cloud.server(vm)["name"] == "web"
    shown = alice.update(vm, title="", summary="")
    assert (shown.get("title"), shown.get("summary")) == (None, None)
    assert cloud.server(vm)["name"].startswith("dragoman-")


def test_a_key_pair_goes_with_its_machine_unless_it_is_anothers(alice, admin, cloud):
    before = cloud.inventory()
    own = alice.create("compute", *ssh_key())
    pair = cloud.server(own)["key_name"]
    admin.delete(cloud.launch(key_name=pair))
    assert pair in cloud.inventory()
    alice.delete(own)
    assert cloud.inventory() == before


def test_the_default_network_is_the_only_one_that_dragoman_did_not_make(serve, config, cloud):
    del config["providers"]["stack"]["network"]
    first = serve()
    first.client("alice").create("network")
    first.stop()
    alice = serve().client("alice")
    vm = alice.create("compute")
    assert list(alice.get(vm).links("networkinterface").values()) == [cloud.private]


def test_among_several_networks_none_is_guessed(serve, config, cloud):
    del config["providers"]["stack"]["network"]
    other = cloud.add_network("other", "10.9.0.0/24")
    admin = serve().client("admin")
    with refused(400, "`network` in the configuration"):
        admin.create("compute")
    assert "CreateServer" in admin.plan("POST", "/compute/", category("compute"), link(other))


def test_a_configured_network_and_zone_are_used(serve, config, cloud, proxy):
    other = cloud.add_network("other", "10.9.0.0/24")
    config["providers"]["stack"] |= {"network": native(other), "zone": "nova"}
    vm = serve().client("alice").create("compute")
    assert [port["network_id"] for port in cloud.ports(vm)] == [native(other)]
    assert proxy.calls_to(CREATE)[0].json["server"]["availability_zone"] == "nova"
