"""An ordinary user's account, asked over XML-RPC, on the stand-in or on a real oned.

For a real one, set DRAGOMAN_TEST_OPENNEBULA to `http://USER:PASSWORD@127.0.0.1:2633/RPC2`. Ids that
differ from those of `Offer` go in the query, as in `?datastore=1&network=4`. Whatever that user
comes to own during a test is deleted after it.
"""

import contextlib
import itertools
import os
import xmlrpc.client
from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote, urlsplit
from xml.etree import ElementTree

import pytest

from clouds.opennebula import lifecycle
from clouds.opennebula.daemon import Daemon
from clouds.opennebula.pools import MINE
from clouds.opennebula.protocol import Refusal
from clouds.opennebula.server import serving
from support.occi import native
from support.waiting import eventually

PROVIDER = "one"
READY = "1"
LISTINGS = {
    "vm": ("vmpool.infoextended", MINE, -1, -1, -1),
    "image": ("imagepool.info", MINE, -1, -1),
    "vn": ("vnpool.info", MINE, -1, -1),
    "secgroup": ("secgrouppool.info", MINE, -1, -1),
    "template": ("templatepool.info", MINE, -1, -1),
}
CHANGEABLE = (
    *("NAME", "STATE", "SIZE", "TEMPLATE/*", "USER_TEMPLATE/*"),
    *("TEMPLATE/DISK/IMAGE_ID", "TEMPLATE/NIC/IP", "TEMPLATE/NIC/SECURITY_GROUPS"),
    "TEMPLATE/RULE/*",
)


@dataclass
class Offer:
    """The ids of what the administrator shares."""

    template: int = 0
    datastore: int = 100
    network: int = 0
    network_template: int = 0


def number_of(resource):
    """3 for `/compute/one_3`, or for 3 itself."""
    return int(native(str(resource)))


def state_name(vm):
    state, step = int(vm.findtext("STATE")), int(vm.findtext("LCM_STATE"))
    is_active = state == lifecycle.ACTIVE
    names, wanted = (lifecycle.LCM_STATES, step) if is_active else (lifecycle.STATES, state)
    return next((name for name, number in names.items() if number == wanted), f"{state}/{step}")


class Account:
    """Resources go by number or by OCCI path. Kinds are the keys of LISTINGS."""

    def __init__(self, url, username, password, offer, daemon=None):
        self.url, self.offer, self._daemon = url, offer, daemon
        self.credentials = {"username": username, "password": password}
        self._names = (f"made-by-a-test-{number}" for number in itertools.count())

    @property
    def controls(self):
        """The stand-in's Daemon. A test that needs it is skipped on a real oned."""
        return self._daemon or pytest.skip("needs the stand-in's controls")

    def call(self, method, *parameters):
        """Calls `one.METHOD`, and returns its value or raises a Refusal."""
        session = ":".join(self.credentials.values())
        with xmlrpc.client.ServerProxy(self.url) as server:
            succeeded, result, code, *_ = getattr(server.one, method)(session, *parameters)
        if not succeeded:
            raise Refusal(code, result)
        return result

    def info(self, kind, resource):
        return ElementTree.fromstring(self.call(f"{kind}.info", number_of(resource)))

    def owned(self, kind):
        return list(ElementTree.fromstring(self.call(*LISTINGS[kind])))

    def state(self, vm):
        """RUNNING, POWEROFF, BOOT and so on."""
        return state_name(self.info("vm", vm))

    def await_state(self, vm, state):
        eventually(lambda: self.state(vm) == state)

    def _await_ready(self, kind, number):
        eventually(lambda: self.info(kind, number).findtext("STATE") == READY)

    def instantiate(self, extra="", hold=False):
        """The number of a new machine, which is not waited for."""
        return self.call("template.instantiate", self.offer.template, "", hold, extra, False)

    def launch(self, extra=""):
        """Starts a machine behind the gateway's back, and returns its OCCI path."""
        self.await_state(number := self.instantiate(extra), "RUNNING")
        return f"/compute/{PROVIDER}_{number}"

    def add_image(self, size=1024):
        source = f"NAME={next(self._names)} TYPE=DATABLOCK PERSISTENT=YES SIZE={size}"
        number = self.call("image.allocate", source, self.offer.datastore)
        self._await_ready("image", number)
        return f"/storage/{PROVIDER}_{number}"

    def add_network(self, first="10.9.0.2", size=100):
        name, extra = next(self._names), f"AR=[TYPE=IP4,IP={first},SIZE={size}]"
        number = self.call("vntemplate.instantiate", self.offer.network_template, name, extra)
        self._await_ready("vn", number)
        return f"/network/{PROVIDER}_{number}"

    def add_template(self, attributes):
        """The number of a new VM template."""
        return self.call("template.allocate", f"NAME={next(self._names)}\n{attributes}")

    def inventory(self):
        """All that the user owns, as `vm-3`, with what a change could leave different."""
        return {
            f"{kind}-{thing.findtext('ID')}": [
                (leaf.tag, leaf.text)
                for path in CHANGEABLE
                for leaf in thing.findall(path)
                if leaf.text and leaf.tag != "TM_MAD_SYSTEM" and "AUTOMATIC_" not in leaf.tag
            ]
            for kind in LISTINGS
            for thing in self.owned(kind)
        }

    def _remove(self, kind, number):
        if kind != "vm":
            self.call(f"{kind}.delete", number)
        elif self.state(number) != "SHUTDOWN":  # to ask again would start it afresh
            self.call("vm.action", "terminate-hard", number)

    def remove_all_but(self, kept):
        """Asks once for each removal, and tells whether none was needed."""
        unwanted = self.inventory().keys() - kept
        for kind, number in (name.split("-") for name in unwanted):
            with contextlib.suppress(Refusal):  # busy, or still in use
                self._remove(kind, int(number))
        return not unwanted


@contextlib.contextmanager
def stand_in_account():
    daemon = Daemon()
    with serving(daemon) as url:
        yield Account(url, "alice", daemon.users["alice"].password, Offer(), daemon)


@contextlib.contextmanager
def real_account(address):
    parts = urlsplit(address)
    url = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
    offer = Offer(**{name: int(number) for name, number in parse_qsl(parts.query)})
    account = Account(url, unquote(parts.username), unquote(parts.password), offer)
    before = account.inventory().keys()
    try:
        yield account
    finally:
        eventually(lambda: account.remove_all_but(before))


def open_account():
    """A context manager: the real account that the environment names, or a new stand-in's."""
    address = os.environ.get("DRAGOMAN_TEST_OPENNEBULA")
    return real_account(address) if address else stand_in_account()
