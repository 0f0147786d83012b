"""Faults, pages, and replies that are lost or are not what they should be."""

import base64

import pytest

from clouds.openstack.project import Project
from clouds.openstack.proxy import Call
from clouds.openstack.seed import add_image
from support.occi import Refusal, native, refused, user_data

pytestmark = pytest.mark.cloud("openstack")

SERVERS = "GET nova/servers/detail"
LISTS = "GET (nova/.*/detail|cinder/volumes/detail|neutron/(networks|ports)|glance/images)"


def page_by_one(call, proceed):
    path = call.path.replace("limit=1000", "limit=1")
    if "limit=" not in path:
        path += "&limit=1" if "?" in path else "?limit=1"
    return proceed(Call(call.method, path, call.headers, call.body))


def test_every_service_is_followed_through_its_pages(serve, cloud, proxy):
    own_image = add_image(cloud, name="own")
    expected = {
        "compute": {cloud.launch(), cloud.launch()},
        "storage": {cloud.add_volume(), cloud.add_volume()},
        "network": {cloud.private, cloud.add_network("other", "10.9.0.0/24")},
    }
    proxy.add(LISTS, page_by_one)
    admin = serve().client("admin")
    for kind, members in expected.items():
        assert members <= set(admin.list(kind))
    assert len(admin.list("networkinterface")) == 2
    terms = {category.partition("#")[2] for category in admin.get("/-/").categories}
    assert {own_image, "m1-tiny", "m1-small", "m1-medium"} <= terms
    assert any("marker" in call.parameters for call in proxy.calls_to("GET glance/images"))


def add_link(proxy, href):
    def link_on(body):
        body["servers_links"] = [{"rel": "next", "href": href}]

    proxy.edit_reply(SERVERS, link_on, times=1)


def test_a_link_gives_its_marker_and_is_not_followed(admin, cloud, proxy):
    vm = cloud.launch()
    add_link(proxy, f"{proxy.url}/keystone/elsewhere?marker={native(vm)}&all_tenants=1")
    assert admin.list("compute") == [vm]
    assert [call.parameters for call in proxy.calls_to(SERVERS)] == [{}, {"marker": native(vm)}]
    assert not proxy.calls_to("GET keystone/elsewhere")


@pytest.mark.parametrize(
    ("query", "status", "cause"),
    [("page=2", 502, "has no marker"), ("marker=deleted-meanwhile", 400, "not found")],
)
def test_a_failed_second_page_fails_the_list(admin, proxy, query, status, cause):
    add_link(proxy, f"/servers/detail?{query}")
    with refused(status, cause):
        admin.list("compute")


def test_another_document_is_not_an_empty_list(admin, proxy):
    proxy.refuse(SERVERS, 200, {"versions": []})
    with refused(502, 'lacks "servers"'):
        admin.list("compute")


def test_what_is_absent_or_another_projects_is_missing(admin, cloud):
    theirs = Project(cloud.admin)
    absent = ["00000000-0000-4000-8000-000000000000", "detail", "..", "a~2Fb"]
    paths = [f"/{kind}/stack_{id_}" for kind in ("compute", "storage", "network") for id_ in absent]
    for path in [*paths, theirs.private, theirs.add_volume()]:
        with refused(404):
            admin.get(path)


def test_a_404_that_is_not_novas_does_not_mean_gone(admin, cloud, proxy):
    vm = cloud.launch()
    unknown_path = {
        "message": "The resource could not be found.<br /><br />\n",
        "title": "Not Found",
    }
    proxy.refuse("GET nova/servers/ID", 404, unknown_path)
    with refused(502, "could not be found."):
        admin.get(vm)


def test_each_service_has_its_own_way_to_be_over_quota(alice, cloud):
    project = cloud.project_id
    cloud.admin.nova.put(f"/os-quota-sets/{project}", {"quota_set": {"instances": 0}})
    cloud.admin.neutron.put(f"/quotas/{project}", {"quota": {"network": 1}})
    for kind, values in {"compute": {}, "network": {}, "storage": {"size": 1001}}.items():
        with refused(403, "uota"):
            alice.create(kind, **values)


def test_a_release_that_is_too_old_is_not_the_clients_fault(admin, proxy):
    def ask_too_much(call, proceed):
        call.headers["OpenStack-API-Version"] = "compute 2.999"
        return proceed(call)

    proxy.add(SERVERS, ask_too_much)
    with refused(502, "is not supported by the API"):
        admin.list("compute")


def test_a_policy_is_told_from_a_quota(alice, proxy):
    proxy.refuse("POST nova/servers", 403, {"forbidden": {"message": "Policy doesn't allow it."}})
    with refused(403, "Policy doesn't allow it."):
        alice.create("compute")


def test_a_refusal_does_not_echo_user_data(alice):
    with pytest.raises(Refusal, match="400: .*user_data") as refusal:
        alice.create("compute", *user_data("secret!" * 7100))
    assert base64.b64encode(b"secret").decode() not in str(refusal.value)


@pytest.mark.parametrize(
    ("kind", "values", "call", "collection"),
    [
        ("compute", {}, "POST nova/servers", "servers"),
        ("storage", {"size": 1}, "POST cinder/volumes", "volumes"),
        ("network", {}, "POST neutron/networks", "networks"),
        ("network", {}, "POST neutron/subnets", "subnets"),
    ],
)
def test_a_lost_reply_is_settled_by_the_stamp(alice, cloud, proxy, kind, values, call, collection):
    before = cloud.inventory()
    proxy.drop_reply(call)
    made = alice.create(kind, **values)
    new = {key: where for key, (where, _) in cloud.inventory().items() if key not in before}
    assert native(made) in new
    assert list(new.values()).count(collection) == len(proxy.calls_to(call)) == 1


def test_a_stamp_is_verified_when_the_filter_is_ignored(alice, cloud, proxy):
    def ignore_filter(call, proceed):
        return proceed(Call(call.method, call.path.partition("?")[0], call.headers, call.body))

    def put_older_first(body):
        body["servers"].sort(key=lambda server: server["name"] == "mine")

    cloud.launch(tags=["another"])
    proxy.add(SERVERS, ignore_filter)
    proxy.edit_reply(SERVERS, put_older_first)
    proxy.drop_reply("POST nova/servers")
    assert cloud.server(alice.create("compute", title="mine"))["name"] == "mine"


def test_an_action_that_nova_cannot_find_the_server_for_is_tried_again(admin, cloud, proxy):
    vm = cloud.launch()
    not_yet = {"itemNotFound": {"code": 404, "message": "Instance could not be found."}}
    proxy.refuse("POST nova/servers/ID/action os-stop", 404, not_yet, times=1)
    admin.act(vm, "stop")
    assert cloud.server(vm)["status"] == "SHUTOFF"
