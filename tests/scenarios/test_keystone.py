"""Keystone tokens: on a stand-in, and once on the real service."""

from concurrent.futures import ThreadPoolExecutor

import jwt
import pytest

from clouds.identity import Issuer, Key, Keystone
from clouds.openstack.api import Session, send
from clouds.openstack.seed import add_user
from clouds.proxy import Reply
from support.gateway import serving, token_of
from support.occi import Client, refused
from support.people import (
    api,
    basic,
    bearer,
    challenges_to,
    providers_of,
    status_of,
    two_sandboxes,
)
from support.waiting import eventually

GRANTS = {
    "projects": {"p1": {"role": "write", "providers": ["box"]}},
    "users": {"boss": {"role": "admin"}},
}


def holder(gateway, token):
    return Client(gateway.url, {"X-Auth-Token": token})


@pytest.fixture(scope="module")
def keystone():
    with Keystone() as running:
        yield running


@pytest.fixture(scope="module")
def issuer():
    with Issuer() as running:
        yield running


@pytest.fixture(scope="module")
def gateway(dragoman, keystone, issuer, tmp_path_factory):
    config = two_sandboxes(
        keystone={"url": keystone.url, "recheck_after": 3600, **GRANTS},
        oidc={"corp": issuer.settings(groups={"staff": {"role": "read"}})},
    )
    with serving(dragoman, config, tmp_path_factory.mktemp("gateway")) as running:
        yield running


@pytest.fixture(autouse=True)
def _fresh_keystone(keystone):
    keystone.heal()
    keystone.calls.clear()


def test_the_challenge_names_keystone_and_nothing_else(gateway, keystone):
    for client in gateway.client(), basic(gateway, "someone", "their Keystone password"):
        assert challenges_to(client) == [f"Keystone uri='{keystone.url}'"]


def test_only_listed_projects_and_users_get_in(gateway, keystone):
    assert providers_of(holder(gateway, keystone.token("u1", "p1"))) == ["box"]
    assert api(holder(gateway, keystone.token("boss")), "GET", "users")
    for project in "p2", None:
        with refused(403, "keystone:u1", "no rights"):
            holder(gateway, keystone.token("u1", project)).get("/-/")


def test_a_token_is_validated_once(gateway, keystone):
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(status_of, [holder(gateway, keystone.token("u1", "p1"))] * 24)) == {200}
    assert [call.path for call in keystone.calls] == ["/v3/auth/tokens?nocatalog"]


def test_a_remembered_token_ends_at_its_expiry_or_with_its_user(gateway, keystone):
    brief = holder(gateway, keystone.token("u1", "p1", lasting=1.5))
    eventually(lambda: status_of(brief) == 401)
    leaver = holder(gateway, keystone.token("leaver", "p1"))
    assert status_of(leaver) == 200
    api(gateway.client("admin"), "POST", "users/keystone:leaver/disable")
    assert status_of(leaver) == 403


def test_keystones_alice_is_not_the_files(gateway, keystone):
    disk = gateway.client("alice").create("storage", size=1)
    with refused(404):
        holder(gateway, keystone.token("alice", "p1")).get(disk)


def test_no_other_credential_is_sent_to_keystone(gateway, keystone, issuer):
    assert status_of(holder(gateway, token_of("alice"))) == 200
    assert status_of(holder(gateway, issuer.token())) == 200
    for token in (
        token_of("alice") + "-mistyped",
        "dg_" + "0" * 64,
        issuer.token(exp=1),
        issuer.token(iss="https://elsewhere.example"),
        issuer.token(iss=None),
        keystone.token("u1", "p1") + " x",
    ):
        assert status_of(holder(gateway, token)) == status_of(bearer(gateway, token)) == 401
    assert status_of(basic(gateway, "alice", keystone.token("u1", "p1"))) == 401
    assert keystone.calls == []


def test_keystones_signed_tokens_are_sent_there_too(gateway, keystone):
    token = jwt.encode({"sub": "u1", "openstack_methods": ["password"]}, Key().private, "ES256")
    keystone.tokens[token] = keystone.tokens[keystone.token("u1", "p1")]
    assert status_of(holder(gateway, token)) == 200


@pytest.mark.parametrize(
    "reply",
    [Reply(500, b""), Reply(200, b"{}"), Reply(302, b"", {"Location": "/v3/auth/tokens"})],
    ids=lambda reply: reply.status,
)
def test_a_failing_keystone_admits_nobody_and_is_not_remembered(gateway, keystone, reply):
    token = keystone.token("u1", "p1")
    keystone.add(".*", lambda *_: reply, times=1)
    with refused(503, "keystone"):
        holder(gateway, token).get("/-/")
    assert status_of(holder(gateway, token)) == 200
    assert token not in gateway.log


def test_the_real_keystone(dragoman, openstack_operator, tmp_path):
    url = openstack_operator.auth_url
    add_user(openstack_operator, tmp_path.parent.name + "-guest", "member")
    guest = Session(url, tmp_path.parent.name + "-guest")
    projects = {guest.project_id: {"role": "write"}}
    settings = {"url": url, "challenge": False, "recheck_after": 0.1, "projects": projects}
    with serving(dragoman, two_sandboxes(keystone=settings), tmp_path) as gateway:
        member = holder(gateway, guest.token)
        disk = member.create("storage", size=1)
        assert api(gateway.client("admin"), "GET", "owners")["resources"][0] == {
            "path": disk,
            "user": f"keystone:{guest.user_id}",
            "group": None,
        }
        assert status_of(holder(gateway, openstack_operator.token)) == 403
        assert challenges_to(holder(gateway, guest.token[:-8]))[0].startswith("Basic")
        revoking = {"X-Auth-Token": guest.token, "X-Subject-Token": guest.token}
        send("DELETE", f"{url}/auth/tokens", headers=revoking)
        eventually(lambda: status_of(member) == 401)
