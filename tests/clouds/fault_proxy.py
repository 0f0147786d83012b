"""The proxy for the EC2 Query API, with the faults that are EC2's own.

Requests go upstream byte for byte, Host included, so their signatures stay valid.
"""

import itertools
import re
import threading
from dataclasses import dataclass
from urllib.parse import parse_qsl
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from clouds import proxy

XML = {"Content-Type": "text/xml;charset=UTF-8"}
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
SNAPSHOT = ResourceType("CreateSnapshot", "DescribeSnapshots", "snapshotId", "status",
                        "InvalidSnapshot.NotFound")
IMAGE = ResourceType("CreateImage", "DescribeImages", "imageId", "imageState",
                     "InvalidAMIID.NotFound")
# fmt: on


class Call(proxy.Call):
    def __init__(self, *request):
        super().__init__(*request)
        self.parameters = dict(parse_qsl(self.body.decode(), keep_blank_values=True))
        self.action = self.parameters.get("Action", "")
        self.is_read = self.action.startswith(("Describe", "Get"))


class Reply(proxy.Reply):
    @classmethod
    def error(cls, code, message, status=400):
        error = f"<Error><Code>{code}</Code><Message>{escape(message)}</Message></Error>"
        body = f"<Response><Errors>{error}</Errors><RequestID>0</RequestID></Response>"
        return cls(status, body.encode(), XML)

    @classmethod
    def of(cls, tree):
        tree.set("xmlns", NAMESPACE)
        return cls(200, ElementTree.tostring(tree, encoding="utf-8"), XML)

    def tree(self):
        return ElementTree.fromstring(re.sub(rb' xmlns="[^"]*"', b"", self.body, count=1))


def main_list(tree):
    return next((child for child in tree if child.tag.endswith("Set")), [])


class FaultProxy(proxy.Proxy):
    """`catalog` keeps the replies that never change."""

    call_type = Call

    def __init__(self, upstream, catalog):
        super().__init__()
        self.held_states = {}  # by id: what reads report for now
        self._upstream, self._catalog = upstream, catalog
        self._one_at_a_time = threading.Lock()  # moto is not thread-safe
        self._is_over = False

    def __exit__(self, *_):
        super().__exit__()
        with self._one_at_a_time:  # no late call may reach the next test's account
            self._is_over = True

    def forward(self, call):
        if call.body in self._catalog:
            return self._catalog[call.body]
        with self._one_at_a_time:
            if self._is_over:
                raise ConnectionAbortedError
            reply = Reply.fetch(self._upstream, call)
        if call.action in CATALOG and reply.status == 200:
            self._catalog[call.body] = reply
        return reply

    def calls_to(self, action):
        return [call.parameters for call in self.calls if call.action == action]

    def refuse(self, action, code, message="Refused by the test.", status=400, **selection):
        self.add(action, lambda *_: Reply.error(code, message, status), **selection)

    def throttle(self, action, **selection):
        self.refuse(action, "RequestLimitExceeded", "Request limit exceeded.", 503, **selection)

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
