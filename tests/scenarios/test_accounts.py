"""Nothing shows of a provider or an account that the user lacks."""

import pytest

from clouds.moto import tags
from support.gateway import serving
from support.occi import IP_NETWORK, Refusal, category, link, mixin, native, provider, refused
from support.people import SANDBOX, api, providers_of, two_sandboxes, user

KINDS = ["compute", "storage", "network", "storagelink", "networkinterface"]


def answer(client, *request):
    try:
        reply = client.request(*request)
    except Refusal as refusal:
        reply = refusal.reply
    return reply.status, reply.text


@pytest.mark.parametrize("role", ["write", "admin"])
def test_a_provider_that_the_user_lacks_does_not_exist(dragoman, tmp_path, role):
    config = two_sandboxes()
    config["providers"]["annex"]["images"] = {"annex-linux": "sandbox-linux"}
    with serving(dragoman, config, tmp_path) as gateway:
        alice = gateway.client("alice")
        disk = alice.create("storage", provider("annex"), size=1)
        vm = alice.create("compute", provider("annex"), link(disk))
        alice.request("POST", "/-/", mixin("tag", "urn:example#") + '; location="/tag/"')
        alice.request("POST", "/tag/", f"X-OCCI-Location: {vm}")
        [operation, *_] = api(alice, "GET", "operations")["operations"]
        config["users"] |= user("alice", role=role, providers=["box"])
        gateway.reload(config)
        own = alice.create("compute")

        paths = ["/-/", "/", "/tag/", *(f"/{kind}/" for kind in KINDS)]
        paths += [f"/dragoman/{each}" for each in ("operations", "providers", "users", "owners")]
        for path in paths:
            assert "annex" not in answer(alice, "GET", path)[1], path
        with refused(404):
            api(alice, "GET", f"operations/{operation['id']}")

        template = mixin("annex-linux", "urn:dragoman:os_tpl#")
        ends = f'X-OCCI-Attribute: occi.core.source="{own}", occi.core.target="{disk}"'
        for request in [
            ("GET", vm),
            ("DELETE", vm),
            ("DELETE", f"{vm}?dry-run"),
            ("GET", "/compute/", provider("annex")),
            ("POST", "/compute/", category("compute"), provider("annex")),
            ("POST", "/compute/?dry-run", category("compute"), template),
            ("POST", "/compute/?dry-run", category("compute"), link(disk)),
            ("POST", "/storagelink/", category("storagelink"), ends),
            ("POST", "/tag/", f"X-OCCI-Location: {vm}"),
            ("POST", "/dragoman/providers/annex/freeze"),
        ]:
            status, text = answer(alice, *request)
            imaginary = answer(alice, *(part.replace("annex", "atlantis") for part in request))
            assert status >= 400
            assert (status, text.replace("annex", "atlantis")) == imaginary


def test_an_own_account_is_wholly_its_users(serve, config, moto, cloud):
    own = moto.second_account()
    config["users"] |= user("carol", accounts={"aws": {"credentials": own.credentials}})
    theirs, shared = own.launch(), cloud.launch()
    gateway = serve()
    carol, admin = gateway.client("carol"), gateway.client("admin")
    assert (carol.list("compute"), admin.list("compute")) == ([theirs], [shared])
    carol.update(theirs, title="mine")
    assert tags(own.instance(theirs))["Name"] == "mine"
    disk = carol.create("storage", size=1)
    assert native(disk) in own.inventory()
    assert native(disk) not in cloud.inventory()
    for client, path in (carol, shared), (admin, theirs), (admin, disk):
        with refused(404):
            client.get(path)
    for path in "operations", "owners", "owners/carol":
        assert native(disk) not in str(api(admin, "GET", path))
    with refused(400, "does not use"):
        api(admin, "PUT", f"owners{shared}", user="carol")
    del config["users"]["carol"]
    gateway.reload(config)
    assert native(disk) not in str(api(admin, "GET", "operations"))


def test_a_provider_without_a_shared_account(serve, config, adapter):
    account = {"credentials": config["providers"]["aws"].pop("credentials")}
    config["providers"]["aws"]["shared"] = False
    config["providers"]["box"] = SANDBOX
    config["users"] |= user("carol", accounts={"aws": account})
    gateway = serve()
    assert providers_of(gateway.client("admin")) == ["box"]
    disk = gateway.client("carol").create("storage", provider("aws"), size=1)
    assert native(disk) in adapter.inventory()


@pytest.mark.cloud("opennebula")
def test_equal_ids_in_two_accounts_share_no_notes(serve, config, adapter):
    account = {"credentials": adapter.provider["credentials"]}
    config["users"] |= user("carol", accounts={adapter.name: account})
    gateway = serve()
    alice, carol = gateway.client("alice"), gateway.client("carol")
    network = alice.create("network", IP_NETWORK, address="10.1.0.0/24", label="Alice's")
    assert carol.get(network).get("label") is None
    carol.update(network, label="Carol's")
    assert alice.get(network)["label"] == "Alice's"


def test_what_was_made_outside_can_be_assigned(admin, alice, cloud, proxy):
    vm = cloud.launch()
    assert {"path": vm, "user": None, "group": None} in api(admin, "GET", "owners")["resources"]
    api(admin, "PUT", f"owners{vm}", user="alice")
    alice.act(vm, "stop")
    assert cloud.state(vm) == "stopped"
    proxy.refuse("DescribeVolumes", "UnauthorizedOperation", status=403)
    listing = api(admin, "GET", "owners/alice")
    assert ([each["path"] for each in listing["resources"]], list(listing["unread"])) == (
        [vm],
        ["aws"],
    )
