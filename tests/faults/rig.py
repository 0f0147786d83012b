"""An account with gateways in front of it, and the changes that the sweep makes there."""

import contextlib
import enum
import re
import shutil
import signal
from dataclasses import dataclass

from faults.errand import USER, creation, deletion, update
from support import occi
from support.gateway import configuration, serving
from support.operations import Operations, settle_in
from support.places import CHECKOUT
from support.postgres import relay

SETTLE = 2
LEASE = 3
ANNOUNCEMENT = re.compile(rb'"is_call":true,[^{}]*"state":"sending"')  # in an operation's history

BORN = {
    "title": "swept",
    "cores": 1,
    "memory": 2,
    "state": "running",
    "key": occi.PUBLIC_KEY,
    "volumes": ["disk"],
    "networks": ["lan"],
}


@dataclass(frozen=True)
class Change:
    request: object  # a function of the rig's paths
    facts: dict | None  # what it makes true of the machine; None if that is to go


def link(kind, target):
    return lambda paths: creation(kind, source=paths["machine"], target=paths[target])


def rich_creation(paths):
    links = occi.link(paths["lan"]), occi.link(paths["disk"])
    return creation("compute", *occi.ssh_key(), *links, title="swept", cores=1, memory=2)


CHANGES = {
    "create": Change(rich_creation, BORN),
    "resize": Change(
        lambda paths: update(paths["machine"], cores=2, memory=4), {"cores": 2, "memory": 4}
    ),
    "link-volume": Change(link("storagelink", "spare"), {"volumes": ["disk", "spare"]}),
    "link-network": Change(link("networkinterface", "wan"), {"networks": ["lan", "wan"]}),
    "delete": Change(lambda paths: deletion(paths["machine"]), None),
}


def impatient_configuration(adapter, folder, window):
    """Names a copy of the mapping, in `folder / "mapping"`, whose settle times are short."""
    mapping = shutil.copytree(
        CHECKOUT / "mappings" / adapter.provider["mapping"], folder / "mapping"
    )
    settle_in(mapping, SETTLE)
    provider = adapter.provider | {"mapping": str(mapping)}
    return configuration(**{adapter.name: provider}) | {"reconcile_for": window, "lease": LEASE}


class Layout(enum.Enum):
    PATIENT = "one gateway on SQLite, which answers when a change is over"
    HASTY = "the same, but it answers as soon as it can"
    PAIR = "two gateways on PostgreSQL"


class Rig(contextlib.ExitStack):
    """Changes go to `gateway`, and questions to `witness`, which is the other if there are two."""

    def __init__(self, dragoman, adapter, dialect, folder, layout, postgres):
        super().__init__()
        self.adapter, self.dialect, self.folder = adapter, dialect, folder
        self.layout, self._dragoman, self._postgres = layout, dragoman, postgres
        self._config = impatient_configuration(adapter, folder, dialect.window)
        self.fault = None  # of the present case; the proxy's others are the cloud's own manners
        self.waves, self.on_wave, self._uncommitted = 0, lambda: None, b""
        adapter.proxy.add(".*", self._pass_on)

    def _pass_on(self, call, proceed):
        fault = self.fault
        return fault(call, proceed) if fault else proceed(call)

    def _overhear(self, statements):
        """Counts the commits that announce calls, as each is on its way to PostgreSQL."""
        self._uncommitted += statements
        if self._uncommitted.endswith(b"COMMIT;\0"):
            if ANNOUNCEMENT.search(self._uncommitted):
                self.waves += 1
                self.on_wave()
            self._uncommitted = b""

    def _serve(self, name, **settings):
        (folder := self.folder / name).mkdir(exist_ok=True)
        return self.enter_context(serving(self._dragoman, self._config | settings, folder))

    def start(self):
        if self.layout is Layout.PAIR:
            database = self._postgres.fresh_database()
            tap = self.enter_context(relay(self._postgres, self._overhear))
            tapped = database.replace(str(self._postgres.folder), tap)
            self.gateway = self._serve("first", state=tapped)
            self.witness = self._serve("second", state=database)
            self.callback(self.wake)
        else:
            self.restart()
        self._furnish()
        if self.layout is Layout.HASTY:
            self._config["reply_within"] = 0
            assert self.gateway.reload(self._config).startswith("reloaded")
        return self

    def restart(self):
        self.gateway = self.witness = self._serve("only")

    def freeze(self):
        self.gateway.process.send_signal(signal.SIGSTOP)

    def wake(self):
        self.gateway.process.send_signal(signal.SIGCONT)

    @property
    def operations(self):
        return Operations(self.witness.client("admin"))

    def _furnish(self):
        """Through a patient gateway, so that paths hold the cloud's ids and not aliases."""
        client = self.gateway.client(USER)
        self.paths = {
            name: client.create("network", occi.IP_NETWORK, title=name, address=block)
            for name, block in {"lan": "10.1.0.0/24", "wan": "10.2.0.0/24"}.items()
        } | {name: client.create("storage", title=name, size=1) for name in ("disk", "spare")}
        self.bare = self.inventory = self.dialect.inventory(self.adapter)
        self.facts = None

    def machines(self, inventory):
        return [f"/compute/{self.adapter.name}_{each}" for each in self.dialect.machines(inventory)]

    def names_of(self, kind, ids):
        """The rig's own names among these native ids, which leaves out a default network."""
        names = {occi.native(p): name for name, p in self.paths.items() if occi.kind_of(p) == kind}
        return sorted(names[each] for each in ids if each in names)
