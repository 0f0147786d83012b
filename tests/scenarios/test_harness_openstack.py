"""The OpenStack fixtures do what the scenarios assume. The tests' own client is the caller."""

import pytest

from clouds.openstack.api import ApiError, Session
from clouds.openstack.project import Project
from support.occi import PUBLIC_KEY, native
from support.waiting import eventually

pytestmark = pytest.mark.cloud("openstack")


@pytest.fixture
def proxied(cloud, proxy):
    return Session(proxy.auth_url, cloud.name)


def test_the_inventory_holds_its_own_project_and_no_other(cloud):
    neighbour = Project(cloud.admin)
    before, neighbours = cloud.inventory(), neighbour.inventory()
    cloud.nova.post("/os-keypairs", {"keypair": {"name": "key", "public_key": PUBLIC_KEY}})
    cloud.launch()
    cloud.add_volume()
    cloud.add_network("lan", "10.1.0.0/24")
    new = sorted(kind for key, (kind, _) in cloud.inventory().items() if key not in before)
    assert new == ["keypairs", "networks", "ports", "servers", "subnets", "volumes"]
    assert neighbour.inventory() == neighbours


def test_the_catalog_leads_every_call_through_the_proxy(proxy, proxied, cloud):
    vm = native(cloud.launch())
    proxied.nova.post(f"/servers/{vm}/action", {"os-stop": None})
    proxied.cinder.get("/volumes/detail")
    proxied.neutron.get("/networks?name=private")
    proxied.glance.get("/images")
    assert [call.action for call in proxy.calls] == [
        "POST keystone/auth/tokens",
        "POST nova/servers/ID/action os-stop",
        "GET cinder/volumes/detail",
        "GET neutron/networks",
        "GET glance/images",
    ]
    assert proxy.changes() == ["POST nova/servers/ID/action os-stop"]


def test_calls_are_refused_edited_and_doomed(proxy, proxied, cloud):
    proxy.doom("volume")
    proxy.edit_reply("GET cinder/volumes/ID", lambda body: body["volume"].update(size=7))
    proxy.refuse("POST cinder/volumes", 413, {"overLimit": {"message": "Too many."}}, times=1)
    with pytest.raises(ApiError, match="413 .*Too many"):
        proxied.cinder.create("volume", size=1)
    volume = proxied.cinder.create("volume", size=1)
    eventually(lambda: cloud.volume(volume)["status"] == "error")
    assert proxied.cinder.get(f"/volumes/{volume}")["volume"]["size"] == 7
