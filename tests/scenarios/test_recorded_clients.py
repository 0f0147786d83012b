"""Whole sessions, recorded between real clients and another server, sent to the gateway."""

import re
from urllib.parse import urlsplit

import pytest

from support.gateway import token_of
from support.places import SHARED
from support.shared_gateway import basic, send, serving_sandbox

RECORDINGS = SHARED / "occi/wire"
ENTITY = re.compile(r"/([a-z]+)/[0-9a-f-]{36}")
SIZES = "urn:dragoman:box:resource_tpl#"
OUR_NAMES = {
    "http://example.org/occi/os_tpl#": "urn:dragoman:os_tpl#",
    "http://example.org/occi/resource_tpl#": SIZES,
    "debian12": "debian-12",
    basic("user", "pass"): basic("alice"),
}
OUR_STATUS = {
    "13-infra-create-006-post.http": 409,  # the volume is attached to another machine by then
    "16-core-create-001-post.http": 400,  # the architecture is made up
    "24-core-update-001-put.http": 200,  # the other server refused its own rendering
}

pytestmark = pytest.mark.skipif(not RECORDINGS.is_dir(), reason=f"no recordings in {RECORDINGS}")


class Replay:
    """Puts the gateway's own address, templates and entities into each request."""

    def __init__(self, client):
        self.client, self.url, self.paths, self.newest = client, client.url, {}, {}

    def _our_path(self, found):
        """For an entity that no recorded request made: a new machine, or the newest of its kind."""
        theirs, kind = found[0], found[1]
        if theirs not in self.paths:
            is_machine = kind == "compute"
            self.paths[theirs] = (
                self.client.create(kind) if is_machine else self.newest.get(kind, theirs)
            )
        return self.paths[theirs]

    def send(self, file):
        text = re.sub(r"127\.0\.0\.1:\d+", urlsplit(self.url).netloc, file.read_bytes().decode())
        for theirs, ours in OUR_NAMES.items():
            text = text.replace(theirs, ours)
        text = re.sub(r"(?i)(X-Auth-Token:) \S+", rf"\1 {token_of('alice')}", text)
        head, body = ENTITY.sub(self._our_path, text).split("\r\n\r\n", 1)
        head = re.sub(r"(?i)(Content-Length:) \d+", rf"\1 {len(body.encode())}", head)
        reply = send(self.url, f"{head}\r\n\r\n{body}")
        if reply.status == 201:
            made = ENTITY.search(file.with_suffix(".resp").read_text())
            self.paths[made[0]] = self.newest[made[1]] = urlsplit(reply.headers["Location"]).path
        return reply


@pytest.mark.parametrize(
    "session", ["pocci", "pocci-header", "rocci-cli", "rocci-cli-header", "rocci-cli-json"]
)
def test_a_session_gets_the_recorded_statuses(dragoman, tmp_path, session):
    index = (RECORDINGS / session / "INDEX.tsv").read_text().splitlines()
    assert len(index) > 50
    with serving_sandbox(dragoman, tmp_path) as gateway:
        replay = Replay(gateway.client("alice"))
        for step, _, status, name in (line.split("\t") for line in index):
            reply = replay.send(RECORDINGS / session / name)
            assert reply.status == OUR_STATUS.get(name, int(status)), (step, name, reply.text)
