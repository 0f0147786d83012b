"""Marked secrets show in no reply, log, plan or explanation, and credentials not in the state."""

import base64
import subprocess

import pytest

from clouds.proxy import Reply
from suite.roster import on_each_cloud
from support.gateway import token_of
from support.occi import Refusal, category, ssh_key, user_data
from support.people import api, basic, basic_header, bearer, state_bytes

PASSWORD, WRONG = "marked-password-of-carol", "marked-wrong-credential"
SCRIPT = "#!/bin/sh\necho marked-user-data\n"
MEDIA = ["text/plain", "text/occi", "application/occi+json", "text/turtle"]


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def said(client, *request, **options):
    try:
        reply = client.request(*request, **options)
    except Refusal as refusal:
        reply = refusal.reply
    return f"{reply.headers}{reply.text}"


@pytest.fixture
def credentials(config, adapter):
    command = ["openssl", "passwd", "-6", PASSWORD]
    hashed = subprocess.check_output(command, text=True).strip()
    config["users"]["carol"] = {"password_hash": hashed, "role": "admin"}
    given = adapter.provider.get("credentials", {})
    return [
        *(given[name] for name in given if name not in ("username", "project", "access_key")),
        *(PASSWORD, hashed, basic_header("carol", PASSWORD).split()[1], WRONG, token_of("admin")),
    ]


@on_each_cloud()
def test_no_secret_shows(credentials, gateway, adapter, proxy, cli, tmp_path, cloud_name):
    carol, admin = basic(gateway, "carol", PASSWORD), gateway.client("admin")
    parts = {"key": ssh_key(), "user data": user_data(encoded(SCRIPT))}
    machine = [line for part in parts if part not in adapter.lacks for line in parts[part]]
    create = ["POST", "/compute/", category("compute"), *machine]
    (tmp_path / "create.http").write_text(
        f"POST /compute/ HTTP/1.1\nAuthorization: Bearer {token_of('admin')}\n\n"
        + "\n".join(create[2:])
    )
    explained = cli("explain", "-c", "dragoman.yaml", "create.http")
    assert explained.returncode == 0, explained.stderr
    checked = cli("check", "-c", "dragoman.yaml")
    shown = [explained.stdout, explained.stderr, checked.stdout, checked.stderr]

    shown.append(carol.request("POST", "/compute/?dry-run", *create[2:]).text)
    vm = carol.create("compute", *machine)
    shown += [said(carol, "GET", vm, headers={"Accept": media}) for media in MEDIA]
    shown.append(said(carol, "POST", vm, *user_data(encoded(SCRIPT * 2))))
    shown.append(said(carol, *create[:-1], create[-1].removesuffix('"')))
    for stranger in (
        bearer(gateway, WRONG),
        basic(gateway, "carol", WRONG),
        basic(gateway, WRONG, ""),
    ):
        shown.append(said(stranger, *create))
    shown += [said(admin, "GET", f"/dragoman/{path}") for path in ("users", "owners")]
    if proxy:
        proxy.add(".*", lambda *_: Reply(401, b""))
        shown.append(said(carol, *create))
        proxy.heal()
    for operation in api(admin, "GET", "operations")["operations"]:
        shown.append(admin.request("GET", f"/dragoman/operations/{operation['id']}").text)
    state = state_bytes(gateway)
    gateway.stop()

    everything = "\n".join([*shown, gateway.log])
    for secret in *credentials, "marked-user-data", encoded(SCRIPT)[:32]:
        assert [line for line in everything.splitlines() if secret in line] == []
    for secret in credentials:
        assert secret.encode() not in state + state_bytes(gateway)
