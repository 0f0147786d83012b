"""Dragoman's own API for operations, and what tests of interrupted ones need."""

import contextlib
import json
import re
from concurrent.futures import ThreadPoolExecutor

from support.occi import Client
from support.waiting import eventually

HEADER = "Dragoman-Operation"


class Operations:
    """The operations as one client sees them."""

    def __init__(self, client):
        self._client = client

    def call(self, method, path, body=None):
        body = json.dumps(body).encode() if body else None
        return json.loads(self._client.request(method, f"/dragoman/{path}", body=body).text)

    def list(self, query=""):
        return self.call("GET", f"operations?{query}")["operations"]

    def show(self, operation):
        return self.call("GET", f"operations/{operation}")

    def tell(self, operation, order):
        return self.call("POST", f"operations/{operation}/{order}")

    def await_status(self, status):
        """The id of the newest operation with this status, once there is one."""
        return eventually(lambda: self.list(f"status={status}"))[0]["id"]

    def settle(self):
        """Waits until none is open, and returns their statuses, sorted."""
        eventually(lambda: not self.list("open"))
        return sorted(each["status"] for each in self.list())


def with_key(client, key):
    return Client(client.url, client.headers | {"Idempotency-Key": key})


def settle_in(mapping, seconds):
    """Shortens every settle time in a copy of a mapping."""
    for path in mapping.glob("*.ttl"):
        path.write_text(re.sub(r"dg:settle [1-9]\d*", f"dg:settle {seconds}", path.read_text()))


def hold_back(proxy, action):
    """Hangs up on the next such call. Returns a function that delivers it after all."""
    held = []
    proxy.add(action, lambda call, proceed: held.append(lambda: proceed(call)), times=1)
    return lambda: eventually(lambda: held)[0]()


def crash_at(gateway, proxy, action, change, delivered):
    """Starts a change, and kills the gateway as it makes this call."""

    def crash(call, proceed):
        gateway.crash()
        if delivered:
            proceed(call)
        crashed.append(call)

    crashed = []
    proxy.add(action, crash, times=1)
    with contextlib.suppress(ConnectionError):
        change()
    eventually(lambda: crashed)


@contextlib.contextmanager
def meanwhile(change, *arguments, **values):
    """Runs a change in the background, and gives its future."""
    with ThreadPoolExecutor() as pool:
        yield pool.submit(change, *arguments, **values)
