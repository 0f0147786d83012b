"""Basic sign-in."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.gateway import environment, serving, token_of
from support.occi import Client, refused
from support.people import api, basic, bearer, challenges_to, status_of, two_sandboxes

PASSWORD = "päss: wörd "


def hashed(dragoman, text):
    return subprocess.run(
        [dragoman, "user", "hash"],
        input=text.encode(),
        capture_output=True,
        env=environment("/nonexistent"),
    )


def openssl_hash(password):
    command = ["openssl", "passwd", "-6", "-stdin"]
    return subprocess.check_output(command, input=password, text=True).strip()


@pytest.fixture(scope="module")
def config(dragoman):
    config = two_sandboxes()
    config["users"] |= {
        "carol": {"password_hash": hashed(dragoman, f"{PASSWORD}\r\n").stdout.decode().strip()},
        **{name: {"password_hash": openssl_hash(name)} for name in ("dave", "erin", "fred")},
    }
    return config


@pytest.fixture(scope="module")
def gateway(dragoman, config, tmp_path_factory):
    with serving(dragoman, config, tmp_path_factory.mktemp("gateway")) as running:
        yield running


def test_a_password_signs_its_user_in(gateway):
    with ThreadPoolExecutor(16) as pool:
        statuses = pool.map(status_of, [basic(gateway, "carol", PASSWORD)] * 16)
    assert set(statuses) == {200}
    disk = basic(gateway, "carol", PASSWORD).create("storage", size=1)
    assert basic(gateway, "carol", PASSWORD).list("storage") == [disk]
    assert basic(gateway, "dave", "dave").list("storage") == []


def test_clients_that_ask_first_are_challenged(gateway):
    schemes = [each.split()[0] for each in challenges_to(gateway.client())]
    assert schemes == ["Basic", "Bearer"]


def test_a_token_is_a_password_for_its_own_user_only(gateway):
    assert status_of(basic(gateway, "alice", token_of("alice"))) == 200
    assert status_of(basic(gateway, "admin", token_of("alice"))) == 401
    assert status_of(bearer(gateway, "dave")) == 401


@pytest.mark.parametrize("name", ["carol", "alice", "nobody", ""])
def test_a_refusal_does_not_tell_who_exists(gateway, name):
    # An unknown name is checked against some user's hash, and one of these is that user's password.
    for password in (PASSWORD.strip() if name == "carol" else PASSWORD, "dave", "erin", "fred", ""):
        with refused(401, "the user name or password is wrong"):
            basic(gateway, name, password).get("/-/")


@pytest.mark.parametrize("header", ["Basic", "Basic !", "Basic ZGF2ZQ==", "Basic AA==", "Digest x"])
def test_an_unreadable_header(gateway, header):
    with refused(401, "Authorization must be"):
        Client(gateway.url, {"Authorization": header}).get("/-/")


def test_guessing_is_slowed_for_that_name_alone(gateway):
    guesses = (status_of(basic(gateway, "erin", f"guess {number}")) for number in range(1000))
    assert next(status for status in guesses if status != 401) == 429
    assert status_of(basic(gateway, "dave", "dave")) == 200


def test_a_remembered_password_does_not_outlast_its_user(gateway, config):
    admin, fred = gateway.client("admin"), basic(gateway, "fred", "fred")
    assert status_of(fred) == 200
    api(admin, "POST", "users/fred/disable")
    assert status_of(fred) == 403
    api(admin, "POST", "users/fred/enable")
    assert status_of(fred) == 200
    config["users"]["fred"]["password_hash"] = openssl_hash("new")
    assert gateway.reload(config).startswith("reloaded")
    assert (status_of(fred), status_of(basic(gateway, "fred", "new"))) == (401, 200)


@pytest.mark.parametrize("text", ["", "\n", "two\nlines", "x" * 600], ids=len)
def test_what_cannot_be_a_password_is_not_hashed(dragoman, text):
    result = hashed(dragoman, text)
    assert (result.returncode, result.stdout) == (1, b"")
    assert b"password" in result.stderr
