"""A proxy for the EC2 Query API that records calls and misbehaves on demand.

Requests go upstream byte for byte, Host included, so their signatures stay valid. A fault is a
function `fault(call, proceed)` that returns a Reply, or None to hang up. The newest sees a call
first. Each method that adds one takes `times` (how often; by default always) and `when` (a test
of the call).
"""

import contextlib
import http.client
import itertools
import math
import re
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from support.waiting import PATIENCE

NAMESPACE = "http://ec2.amazonaws.com/doc/2016-11-15/"
CATALOG = {"DescribeInstanceTypes", "DescribeInstanceTypeOfferings"}


@dataclass(frozen=True)
class ResourceType:
    create: str
    describe: str
    id: str
    state: str
    not_found: str


# fmt: off
INSTANCE = ResourceType("RunInstances", "DescribeInstances", "instanceId", "instanceState/name",
                        "InvalidInstanceID.NotFound")
VOLUME = ResourceType("CreateVolume", "DescribeVolumes", "volumeId", "status",
                      "InvalidVolume.NotFound")
VPC = ResourceType("CreateVpc", "DescribeVpcs", "vpcId", "state", "InvalidVpcID.NotFound")
# fmt: on


class Call:
    def __init__(self, path, headers, body):
        self.path, self.headers, self.body = path, headers, body
        self.parameters = dict(parse_qsl(body.decode(), keep_blank_values=True))
        self.action = self.parameters.get("Action", "")


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes

    @classmethod
    def error(cls, code, message, status=400):
        error = f"<Error><Code>{code}</Code><Message>{escape(message)}</Message></Error>"
        body = f"<Response><Errors>{error}</Errors><RequestID>0</RequestID></Response>"
        return cls(status, body.encode())

    @classmethod
    def of(cls, tree):
        tree.set("xmlns", NAMESPACE)
        return cls(200, ElementTree.tostring(tree, encoding="utf-8"))

    def tree(self):
        return ElementTree.fromstring(re.sub(rb' xmlns="[^"]*"', b"", self.body, count=1))


def main_list(tree):
    return next((child for child in tree if child.tag.endswith("Set")), [])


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

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        reply = self.server.answer(Call(self.path, dict(self.headers), body))
        if reply is None:
            self.close_connection = True
            return
        self.send_response(reply.status)
        self.send_header("Content-Type", "text/xml;charset=UTF-8")
        self.send_header("Content-Length", len(reply.body))
        self.end_headers()
        self.wfile.write(reply.body)

    def log_message(self, *_):
        pass


class FaultProxy(ThreadingHTTPServer):
    """Serves for the length of a `with` block. `catalog` keeps the replies that never change."""

    request_queue_size = 128

    def __init__(self, upstream, catalog):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls = []
        self.held_states = {}  # by id: what reads report for now
        self._upstream, self._catalog = urlsplit(upstream).netloc, catalog
        self._faults, self._gates = [], []
        self._one_at_a_time = threading.Lock()  # moto is not thread-safe

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()
        return self

    def __exit__(self, *_):
        self.heal()
        self.go_away()
        print("Calls:", *(call.action for call in self.calls))  # pytest shows it beside a failure

    def answer(self, call):
        self.calls.append(call)
        return self._through(list(self._faults), call)

    def _through(self, faults, call):
        if not faults:
            return self._forward(call)
        return faults[-1](call, lambda passed: self._through(faults[:-1], passed))

    def _forward(self, call):
        if call.body in self._catalog:
            return self._catalog[call.body]
        connection = http.client.HTTPConnection(self._upstream)
        with self._one_at_a_time, contextlib.closing(connection):
            connection.request("POST", call.path, call.body, call.headers)
            response = connection.getresponse()
            reply = Reply(response.status, response.read())
        if call.action in CATALOG and reply.status == 200:
            self._catalog[call.body] = reply
        return reply

    def calls_to(self, action):
        return [call.parameters for call in self.calls if call.action == action]

    def changes(self):
        """The names of the calls so far that are not reads."""
        return [call.action for call in self.calls if not call.action.startswith("Describe")]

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

    def refuse(self, action, code, message="Refused by the test.", status=400, **selection):
        self.add(action, lambda *_: Reply.error(code, message, status), **selection)

    def throttle(self, action, **selection):
        self.refuse(action, "RequestLimitExceeded", "Request limit exceeded.", 503, **selection)

    def rewrite(self, action, pattern, replacement, **selection):
        def rewritten(call, proceed):
            reply = proceed(call)
            text = re.sub(pattern, replacement, reply.body.decode(), flags=re.DOTALL)
            return Reply(reply.status, text.encode())

        self.add(action, rewritten, **selection)

    def page(self, action, size):
        """Cuts replies into pages of `size` items, whatever MaxResults says."""
        pages, tokens = {}, (f"page+{number}/=" for number in itertools.count())

        def paged(call, proceed):
            if "NextToken" in call.parameters:
                return pages[call.parameters["NextToken"]]
            reply = proceed(call)
            whole = reply.tree()
            items, token = main_list(whole), None
            for start in reversed(range(0, len(items), size)):
                tree = ElementTree.Element(whole.tag)
                ElementTree.SubElement(tree, items.tag).extend(items[start : start + size])
                if token:
                    ElementTree.SubElement(tree, "nextToken").text = token
                reply = pages[token := next(tokens)] = Reply.of(tree)
            return reply

        self.add(action, paged)

    def hide_new(self, resource, times):
        """Denies that the next new resource exists, to `times` calls that would have met it."""

        def created(call, proceed):
            reply = proceed(call)
            new_id = reply.tree().findtext(f".//{resource.id}")

            def hidden(call, proceed):
                filtered = any(name.startswith("Filter.") for name in call.parameters)
                if new_id in call.parameters.values() and not filtered:
                    return Reply.error(resource.not_found, f"The ID '{new_id}' does not exist")
                tree = proceed(call).tree()
                items = main_list(tree)
                items[:] = [i for i in items if i.findtext(f".//{resource.id}") != new_id]
                return Reply.of(tree)

            def would_meet(call):
                changes_it = new_id in call.parameters.values() and "Describe" not in call.action
                return call.action == resource.describe or changes_it

            self.add(".*", hidden, times, would_meet)
            return reply

        self.add(resource.create, created, times=1)

    def hold_state(self, action, resource, state, reads):
        """Leaves the resource in a passing `state` after `action`, for that many reads."""

        def accepted(call, proceed):
            reply = proceed(call)
            held = reply.tree().findtext(f".//{resource.id}")
            self.held_states[held] = state
            left = itertools.count(reads, -1)

            def still_passing(call, proceed):
                tree = (reply := proceed(call)).tree()
                shown = tree.find(f".//item[{resource.id}='{held}']/{resource.state}")
                if shown is None:
                    return reply
                if next(left) <= 0:
                    self.held_states.pop(held, None)
                    return reply
                shown.text = state
                return Reply.of(tree)

            self.add(resource.describe, still_passing, when=lambda _: held in self.held_states)
            return reply

        self.add(action, accepted, times=1)
