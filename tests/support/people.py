"""Credentials, and the gateway's own API and commands for users and owners."""

import base64
import json

import pytest

from support.gateway import configuration, run, token_of
from support.occi import Client, Refusal

SANDBOX = {"mapping": "sandbox", "images": {"debian-12": "sandbox-linux"}, "delay": 0}


def two_sandboxes(**settings):
    return configuration(box=dict(SANDBOX), annex=dict(SANDBOX)) | settings


def user(name, **keys):
    return {name: {"token": token_of(name), **keys}}


def bearer(gateway, token):
    return Client(gateway.url, {"Authorization": f"Bearer {token}"})


def basic_header(name, password):
    return "Basic " + base64.b64encode(f"{name}:{password}".encode()).decode()


def basic(gateway, name, password):
    return Client(gateway.url, {"Authorization": basic_header(name, password)})


def api(client, method, path, **members):
    body = json.dumps(members).encode() if members else None
    return json.loads(client.request(method, f"/dragoman/{path}", body=body).text)


def providers_of(client):
    scheme = "urn:dragoman:provider#"
    known = client.get("/-/").categories
    return [each.removeprefix(scheme) for each in known if each.startswith(scheme)]


def command(gateway, *arguments, caller="admin"):
    """Runs a subcommand against the gateway."""
    env = {"DRAGOMAN_URL": gateway.url, "DRAGOMAN_TOKEN": token_of(caller)}
    if gateway.url.startswith("https:"):
        env["DRAGOMAN_CA"] = "authority.pem"
    return run([gateway.process.args[0], *arguments], gateway.folder, env)


def printed(gateway, *arguments):
    """The fields of each line that a subcommand prints, which must succeed."""
    result = command(gateway, *arguments)
    assert result.returncode == 0, result.stderr
    return [line.split("\t") for line in result.stdout.splitlines()]


def audit_lines(gateway):
    return [line.partition(" audit ")[2] for line in gateway.log.splitlines() if " audit " in line]


def state_bytes(gateway):
    return b"".join(path.read_bytes() for path in (gateway.folder / "state").iterdir())


def status_of(client):
    """Of the request with which clients try their credentials."""
    try:
        return client.request("HEAD", "/-/").status
    except Refusal as refusal:
        return refusal.reply.status


def challenges_to(client):
    with pytest.raises(Refusal) as caught:
        client.request("HEAD", "/-/")
    assert caught.value.reply.status == 401
    return caught.value.reply.headers.get_all("WWW-Authenticate")
