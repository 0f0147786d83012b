"""A request whose client can hang up, and takes any answer or none."""

import contextlib
import http.client
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

from support import occi
from support.gateway import token_of
from support.waiting import PATIENCE

USER = "alice"


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    lines: tuple = ()


def creation(kind, *lines, **values):
    return Request(
        "POST", f"/{kind}/", (occi.category(kind), *lines, *occi.attributes(kind, values))
    )


def update(path, **values):
    return Request("POST", path, tuple(occi.attributes(occi.kind_of(path), values)))


def invocation(path, action):
    scheme = f"{occi.OCCI}infrastructure/{occi.kind_of(path)}/action#"
    return Request("POST", f"{path}?action={action}", (occi.category(action, scheme, "action"),))


def deletion(path):
    return Request("DELETE", path)


class Errand:
    def __init__(self, url, request, key=None):
        self._request = request
        self._headers = {"Authorization": f"Bearer {token_of(USER)}", "Content-Type": "text/plain"}
        self._headers |= {"Idempotency-Key": key} if key else {}
        self._connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=2 * PATIENCE)

    @contextlib.contextmanager
    def _connected(self):
        broken = ConnectionError, http.client.HTTPException
        with contextlib.closing(self._connection), contextlib.suppress(*broken):
            yield

    def _send(self):
        request = self._request
        body = "\n".join(request.lines).encode()
        self._connection.request(request.method, request.path, body, self._headers)

    def run(self):
        """The reply, or None if the connection broke."""
        with self._connected():
            self._send()
            return occi.Reply(self._connection.getresponse())
        return None

    def send_and_hang_up(self):
        with self._connected():
            self._send()

    def hang_up(self):
        with contextlib.suppress(OSError, AttributeError):  # it is over already
            self._connection.sock.shutdown(socket.SHUT_RDWR)


def is_verdict(reply):
    """Whether it tells how the change went. A gateway that has lost its lease says it cannot."""
    return bool(reply) and not (reply.status == 503 and "stays open" in reply.text)


def is_passing(reply):
    """Whether it invites another try."""
    return reply.status == 429 or reply.status >= 500
