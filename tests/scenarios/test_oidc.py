"""OpenID Connect bearer tokens, signed by PyJWT."""

import contextlib
import json
import time

import jwt
import pytest

from clouds.identity import AUDIENCE, DISCOVERY, Issuer, Key
from clouds.proxy import Reply
from support.gateway import serving
from support.occi import refused
from support.people import api, bearer, providers_of, status_of, two_sandboxes
from support.waiting import eventually

GROUPS = {
    "staff": {"role": "write", "providers": ["box"]},
    "web": {"role": "write", "providers": ["annex"], "groups": ["web"]},
    "auditors": {"role": "read"},
    "operators": {"role": "admin"},
}
NAMES = ["corp", "partner", "rotating", "hasty", "flaky", "moved", "plain", "large", "modern"]
ALGORITHMS = [kind + bits for kind in ("RS", "PS", "ES") for bits in ("256", "384", "512")]


@pytest.fixture(scope="module")
def issuers():
    """Keys are fetched for each apart, so a test that counts fetches has one of its own."""
    with contextlib.ExitStack() as running:
        issuers = {name: running.enter_context(Issuer()) for name in NAMES}
        issuers["corp"].keys += [Key("RS256"), Key("RS256", bits=1024)]
        yield issuers


@pytest.fixture(scope="module")
def gateway(dragoman, issuers, tmp_path_factory):
    oidc = {name: issuer.settings(groups=GROUPS) for name, issuer in issuers.items()}
    oidc["partner"] |= {"groups_claim": "realm.roles", "users": {"solo": {"role": "read"}}}
    oidc["modern"]["algorithms"] = ALGORITHMS
    oidc["hasty"]["recheck_after"] = oidc["flaky"]["recheck_after"] = 0.05
    with serving(dragoman, two_sandboxes(oidc=oidc), tmp_path_factory.mktemp("gateway")) as running:
        yield running


@pytest.fixture
def corp(issuers):
    return issuers["corp"]


def test_every_algorithm_can_be_allowed(gateway, issuers):
    issuer, rsa_key = issuers["modern"], issuers["corp"].keys[1]
    issuer.keys = [rsa_key, *map(Key, ALGORITHMS[6:])]
    for algorithm, key in zip(ALGORITHMS, [rsa_key] * 5 + issuer.keys, strict=True):
        token = jwt.encode(issuer.claims(), key.private, algorithm)
        assert status_of(bearer(gateway, token)) == 200, algorithm


def test_the_default_algorithms(gateway, corp):
    for key in corp.keys[:2]:
        assert status_of(bearer(gateway, corp.token(key, aud=["other", AUDIENCE]))) == 200
    assert not any("Authorization" in call.headers for call in corp.calls)


@pytest.mark.parametrize(
    ("claims", "cause"),
    [
        ({"iss": "https://elsewhere.example"}, "not valid"),
        ({"iss": None}, "not valid"),
        ({"aud": "other"}, "audience"),
        ({"aud": None}, "audience"),
        ({"exp": 1}, "expired"),
        ({"exp": None}, "no expiry"),
        ({"exp": "never"}, "no expiry"),
        ({"nbf": 2**32}, "not valid yet"),
        ({"sub": None}, "no subject"),
        ({"sub": ""}, "empty"),
        ({"sub": "x" * 600}, "overlong"),
        ({"header": {"crit": ["x"]}}, "extension"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_flawed_token(gateway, corp, claims, cause):
    with refused(401, cause):
        bearer(gateway, corp.token(**claims)).get("/-/")


def test_only_the_issuers_own_signature_counts(gateway, corp, issuers):
    _, strong, weak = corp.keys
    head, _, signature = corp.token().split(".")
    promoted = jwt.utils.base64url_encode(json.dumps(corp.claims(groups="operators")).encode())
    for token, cause in [
        (jwt.encode(corp.claims(), None, "none"), "algorithm"),
        (jwt.encode(corp.claims(), strong.published["n"], "HS256"), "algorithm"),
        (jwt.encode(corp.claims(), strong.private, "PS256"), "algorithm"),
        (f"{head}.{promoted.decode()}.{signature}", "signature"),
        (corp.token(issuers["partner"].keys[0]), "signature"),
        (corp.token(weak), "signature"),
        (f"{head}..", "not valid"),
        ("a=.aa.aa", "not valid"),
    ]:
        with refused(401, cause):
            bearer(gateway, token).get("/-/")


def test_a_token_ends_at_its_expiry(gateway, corp):
    expiry = time.time() + 1
    client = bearer(gateway, corp.token(exp=expiry))
    eventually(lambda: status_of(client) == 401)
    assert time.time() >= expiry


@pytest.mark.parametrize(
    ("groups", "providers"),
    [
        ("staff", ["box"]),
        (["web", "staff", "other"], ["box", "annex"]),
        (["auditors", "staff"], ["box"]),
        (["auditors"], ["box", "annex"]),
    ],
    ids=str,
)
def test_the_highest_role_gives_the_providers(gateway, corp, groups, providers):
    assert providers_of(bearer(gateway, corp.token(groups=groups))) == providers


def test_groups_give_roles(gateway, corp):
    with refused(403, "read"):
        bearer(gateway, corp.token(groups=["auditors"])).create("storage", size=1)
    assert api(bearer(gateway, corp.token(groups=["staff", "operators"])), "GET", "users")
    for groups in ["other"], None, [["staff"]]:
        with refused(403, "corp:ann", "no rights"):
            bearer(gateway, corp.token(groups=groups)).get("/-/")


def test_groups_share_resources(gateway, corp):
    one, other = (bearer(gateway, corp.token(sub=sub, groups=["web"])) for sub in ("one", "other"))
    disk = one.create("storage", size=1)
    assert other.list("storage") == [disk]


def test_a_listed_subject_needs_no_group(gateway, issuers):
    assert status_of(bearer(gateway, issuers["partner"].token(sub="solo"))) == 200
    assert status_of(bearer(gateway, issuers["partner"].token())) == 403


def test_equal_names_from_different_sources_are_different_owners(gateway, corp, issuers):
    namesakes = [
        gateway.client("alice"),
        bearer(gateway, corp.token(sub="alice")),
        bearer(gateway, corp.token(sub="alice/web")),
        bearer(gateway, corp.token(sub="alice~2Fweb")),
        bearer(gateway, issuers["partner"].token(sub="alice", realm={"roles": ["staff"]})),
    ]
    disks = [[each.create("storage", size=1)] for each in namesakes]
    assert [each.list("storage") for each in namesakes] == disks


def test_an_outside_user_can_be_disabled(gateway, corp):
    leaver, admin = bearer(gateway, corp.token(sub="auth0|7")), gateway.client("admin")
    disk = leaver.create("storage", size=1)
    assert api(admin, "POST", "users/corp:auth0%7C7/disable")["name"] == "corp:auth0~7C7"
    with refused(403, "disabled"):
        leaver.get(disk)
    assert [each["path"] for each in api(admin, "GET", "owners/corp:auth0~7C7")["resources"]] == [
        disk
    ]
    assert "corp:auth0~7C7" in [each["name"] for each in api(admin, "GET", "users")["users"]]


def test_a_new_key_is_fetched_but_unknown_ones_are_rationed(gateway, issuers):
    issuer = issuers["rotating"]
    old = bearer(gateway, issuer.token())
    assert [status_of(old) for _ in range(3)] == [200] * 3
    assert issuer.fetches == 1
    issuer.keys = [Key()]
    assert status_of(bearer(gateway, issuer.token())) == 200
    assert issuer.fetches == 2
    started = time.monotonic()
    assert {status_of(old) for _ in range(30)} == {401}
    assert issuer.fetches <= 5 + (time.monotonic() - started) / 10


def test_a_withdrawn_key_stops_working(gateway, issuers):
    client = bearer(gateway, issuers["hasty"].token())
    assert status_of(client) == 200
    issuers["hasty"].keys = []
    eventually(lambda: status_of(client) == 401)


def test_known_keys_serve_while_the_issuer_is_down(gateway, issuers):
    issuer = issuers["flaky"]
    client = bearer(gateway, issuer.token())
    issuer.add(".*", lambda *_: Reply(500, b""), times=1)
    with refused(503, "flaky"):
        client.get("/-/")
    assert status_of(client) == 200
    issuer.add(".*", lambda *_: Reply(200, b"<html>"))
    eventually(lambda: status_of(client) != 200 or "not JSON" in gateway.log)
    assert status_of(client) == 200


@pytest.mark.parametrize(
    ("name", "discovery", "cause"),
    [
        ("moved", {"issuer": "https://elsewhere.example"}, "names another issuer"),
        ("plain", {"jwks_uri": "keys.json"}, "not an https:// address"),
        ("large", {"padding": "x" * 2**20}, "too large"),
    ],
    ids=["moved", "plain", "large"],
)
def test_a_bad_discovery_document(gateway, issuers, name, discovery, cause):
    issuers[name].discovery |= discovery
    assert status_of(bearer(gateway, issuers[name].token())) == 503
    assert [call.action for call in issuers[name].calls] == [DISCOVERY]
    assert cause in gateway.log
