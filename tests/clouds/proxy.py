"""An HTTP proxy that records a gateway's calls and misbehaves on demand.

A fault is a function `fault(call, proceed)` that returns a Reply, or None to hang up. The newest
sees a call first. Each method that adds one takes a regular expression for the call's action,
`times` (how often; by default always) and `when` (a test of the call).
"""

import contextlib
import http.client
import itertools
import math
import re
import threading
import time
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from support.waiting import PATIENCE

FRAMING = {"connection", "content-length", "keep-alive", "transfer-encoding"}


@dataclass
class Call:
    """A request. Each cloud's subclass adds `action`, its name, and `is_read`."""

    method: str
    path: str
    headers: dict
    body: bytes


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes
    headers: dict = field(default_factory=dict)

    @classmethod
    def fetch(cls, url, call):
        """Sends a call to the host of `url`."""
        connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=2 * PATIENCE)
        with contextlib.closing(connection):
            connection.request(call.method, call.path, call.body or None, call.headers)
            response = connection.getresponse()
            headers = {n.title(): v for n, v in response.getheaders() if n.lower() not in FRAMING}
            return cls(response.status, response.read(), headers)


class Gate:
    """Keeps calls waiting until it is opened."""

    def __init__(self):
        self._reached, self._opened = threading.Event(), threading.Event()

    def __call__(self, call, proceed):
        self._reached.set()
        self._opened.wait(PATIENCE)
        return proceed(call)

    def await_call(self):
        assert self._reached.wait(PATIENCE), "no call reached the gate"

    def open(self):
        self._opened.set()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(ConnectionError):  # the caller gave up
            super().handle()

    def _relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        call = self.server.call_type(self.command, self.path, dict(self.headers), body)
        reply = self.server.answer(call)
        if reply is None:
            self.close_connection = True
            return
        self.send_response_only(reply.status)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.send_header("Content-Length", len(reply.body))
        self.end_headers()
        self.wfile.write(reply.body)

    do_DELETE = do_GET = do_PATCH = do_POST = do_PUT = _relay


class Proxy(ThreadingHTTPServer):
    """Serves for the length of a `with` block. A subclass gives `call_type` and `forward(call)`."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls = []
        self._faults, self._gates = [], []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()
        return self

    def __exit__(self, *_):
        self.heal()
        self.go_away()
        if self.calls:  # pytest shows them beside a failure
            print("Calls:", ", ".join(call.action for call in self.calls))

    def answer(self, call):
        self.calls.append(call)
        return self._through(list(self._faults), call)

    def _through(self, faults, call):
        if not faults:
            return self.forward(call)
        return faults[-1](call, lambda passed: self._through(faults[:-1], passed))

    def changes(self):
        """The names of the calls so far that are not reads."""
        return [call.action for call in self.calls if not call.is_read]

    def heal(self):
        """Removes every fault."""
        self._faults.clear()
        for gate in self._gates:
            gate.open()

    def go_away(self):
        """Refuses new connections, and hangs up on old ones."""
        self.add(".*", lambda *_: None)
        self.shutdown()
        self.server_close()

    def add(self, action, fault, times=math.inf, when=lambda call: True):
        """Applies a fault to the calls whose action matches a regular expression."""
        applied = itertools.count()

        def selective(call, proceed):
            chosen = re.fullmatch(action, call.action) and when(call) and next(applied) < times
            return fault(call, proceed) if chosen else proceed(call)

        self._faults.append(selective)

    def delay(self, action, seconds, **selection):
        def late(call, proceed):
            time.sleep(seconds)
            return proceed(call)

        self.add(action, late, **selection)

    def gate(self, action, **selection):
        self._gates.append(gate := Gate())
        self.add(action, gate, **selection)
        return gate

    def drop_reply(self, action, **selection):
        """Lets the call take effect, then hangs up."""
        self.add(action, lambda call, proceed: proceed(call) and None, **selection)

    def rewrite(self, action, pattern, replacement, **selection):
        def rewritten(call, proceed):
            reply = proceed(call)
            text = re.sub(pattern, replacement, reply.body.decode(), flags=re.DOTALL)
            return replace(reply, body=text.encode())

        self.add(action, rewritten, **selection)
