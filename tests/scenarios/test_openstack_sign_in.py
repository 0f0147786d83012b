"""Keystone: the ways to sign in, the catalog, and tokens that end."""

import time

import pytest
import yaml

from clouds.openstack.proxy import SIGN_IN
from support.gateway import write_configuration
from support.occi import refused

pytestmark = pytest.mark.cloud("openstack")

EXPIRED = {"error": {"code": 401, "message": "The request you have made requires authentication."}}
LIST = "GET cinder/volumes/detail"


@pytest.fixture
def stack(config):
    return config["providers"]["stack"]


def write_cloud(folder, file, settings):
    (folder / file).write_text(yaml.safe_dump({"clouds": {"lab": settings}}))


def test_one_token_serves_every_service_at_its_microversion(alice, proxy):
    alice.list("compute")
    alice.list("storage")
    assert len(proxy.calls_to(SIGN_IN)) == 1
    versions = {call.action: call.headers.get("OpenStack-API-Version") for call in proxy.calls}
    assert versions["GET nova/servers/detail"] == "compute 2.61"
    assert versions[LIST] == "volume 3.44"


@pytest.mark.parametrize("by", ["id", "name"])
def test_an_application_credential_signs_in(serve, stack, cloud, by):
    made = cloud.keystone.post(
        f"/users/{cloud.user_id}/application_credentials",
        # Its tokens end with it, at a time that Keystone then writes without a Z.
        {"application_credential": {"name": "gateway", "expires_at": soon()}},
    )["application_credential"]
    del stack["credentials"]["password"]
    stack["credentials"] |= {f"application_credential_{key}": made[key] for key in (by, "secret")}
    volume = cloud.add_volume()
    assert serve().client("admin").list("storage") == [volume]


def soon():
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(time.time() + 600))


def test_a_named_cloud_signs_in_with_its_password_in_secure_yaml(serve, stack, cloud, tmp_path):
    auth = {"username": cloud.name, "project_id": cloud.project_id, "user_domain_name": "Default"}
    folder = tmp_path / ".config/openstack"
    folder.mkdir(parents=True)
    write_cloud(folder, "clouds.yaml", {"auth": auth, "region_name": "RegionOne"})
    write_cloud(folder, "secure.yaml", {"auth": {"password": cloud.password}})
    del stack["credentials"]
    stack["cloud"] = "lab"
    volume = cloud.add_volume()
    assert serve().client("admin").list("storage") == [volume]


def test_a_password_without_a_project_is_refused_at_the_start(cli, config, stack, tmp_path):
    del stack["credentials"]["project"]
    result = cli("check", "-c", write_configuration(tmp_path, config))
    assert result.returncode
    assert "a password needs a project" in result.stderr


def test_a_token_without_a_project_is_not_used(serve, proxy):
    proxy.edit_request(SIGN_IN, lambda body: body["auth"].pop("scope"))
    with refused(503, "not for a project"):
        serve().client("alice").list("compute")


def test_a_wrong_password_is_tried_once_and_never_shown(serve, stack, proxy):
    stack["credentials"]["password"] = "not-the-password"
    gateway = serve()
    for _ in range(3):
        with refused(502, "Keystone refused the credentials"):
            gateway.client("alice").list("compute")
    assert [call.action for call in proxy.calls] == [SIGN_IN]
    assert "not-the-password" not in gateway.log


def test_a_region_that_the_catalog_lacks_is_named(serve, stack):
    stack["region"] = "Atlantis"
    with refused(503, "no public endpoint", "Atlantis"):
        serve().client("alice").list("compute")


def test_one_of_several_regions_must_be_chosen(serve, stack, proxy):
    def add_region(body):
        for service in body["token"]["catalog"]:
            elsewhere = {"interface": "public", "region_id": "Two", "url": f"{proxy.url}/keystone"}
            service["endpoints"].insert(0, elsewhere)

    proxy.edit_reply(SIGN_IN, add_region)
    undecided = serve()
    with refused(503, "several regions", "`region`"):
        undecided.client("alice").list("compute")
    undecided.stop()
    stack["region"] = "RegionOne"
    assert serve().client("alice").list("compute") == []


def test_an_expired_token_is_renewed_unseen_and_the_change_is_made_once(alice, proxy, cloud):
    alice.get("/-/")
    proxy.refuse("POST cinder/volumes", 401, EXPIRED, times=1)
    volume = alice.create("storage", size=1)
    assert cloud.volume(volume)["status"] == "available"
    assert len(cloud.cinder.get("/volumes")["volumes"]) == 1
    assert len(proxy.calls_to(SIGN_IN)) == 2
    first, second = proxy.calls_to("POST cinder/volumes")
    assert first.headers["X-Auth-Token"] != second.headers["X-Auth-Token"]


def test_a_lasting_401_does_not_loop(alice, proxy):
    alice.get("/-/")
    proxy.calls.clear()
    proxy.refuse(LIST, 401, EXPIRED)
    with refused(502, "requires authentication"):
        alice.list("storage")
    assert [call.action for call in proxy.calls] == [LIST, SIGN_IN, LIST]


def shorten_life(body):
    """To 20 seconds, on a clock that is years behind."""
    body["token"] |= {"issued_at": "2020-01-01T00:00:00Z", "expires_at": "2020-01-01T00:00:20Z"}


def test_a_token_is_renewed_early_and_serves_on_if_that_fails(serve, proxy):
    proxy.edit_reply(SIGN_IN, shorten_life)
    alice = serve().client("alice")
    alice.list("storage")
    assert len(proxy.calls_to(SIGN_IN)) == 1
    proxy.refuse(SIGN_IN, 503, {})
    time.sleep(10)
    assert alice.list("storage") == []
    assert len(proxy.calls_to(SIGN_IN)) == 2
