"""The stand-in's state, what an administrator has put there, and the controls for tests."""

import contextlib
import hashlib
import threading
import time
from collections import Counter, defaultdict

from clouds.opennebula import device_methods, machine_methods  # noqa: F401 (registers them)
from clouds.opennebula.images import Datastore, Image
from clouds.opennebula.machines import Machine, MachineTemplate
from clouds.opennebula.networks import Network, NetworkTemplate
from clouds.opennebula.protocol import AUTHENTICATION, AUTHORIZATION, Refusal, method
from clouds.opennebula.security_groups import SecurityGroup
from clouds.opennebula.templates import element, parse

DATASTORES = {
    0: ("system", "SYSTEM", 0, True),
    1: ("default", "IMAGE", 0),
    2: ("files", "FILE", 0),
    100: ("images", "IMAGE", 20480),
    101: ("run", "SYSTEM", 3333260),
}
PUBLIC_NETWORK = """
    VN_MAD=dummy BRIDGE=br0 DNS=192.0.2.2 GATEWAY=192.0.2.1
    NETWORK_ADDRESS=192.0.2.0 NETWORK_MASK=255.255.255.0 AR=[TYPE=IP4,IP=192.0.2.10,SIZE=240]
"""
DEFAULT_GROUP = "RULE=[PROTOCOL=ALL,RULE_TYPE=OUTBOUND] RULE=[PROTOCOL=ALL,RULE_TYPE=INBOUND]"
DEBIAN = """
    DESCRIPTION="Debian 12 base" CPU=0.5 VCPU=1 MEMORY=256 OS=[ARCH=x86_64]
    DISK=[IMAGE_ID=0] NIC=[NETWORK_ID=0]
    CONTEXT=[NETWORK=YES,SET_HOSTNAME="$NAME",SSH_PUBLIC_KEY="$USER[SSH_PUBLIC_KEY]"]
"""


class User:
    def __init__(self, daemon, number, name):
        self.daemon, self.id, self.name = daemon, number, name
        self.password = f"made-up-{name}-pw"
        self.is_admin = number == 0
        self.gid, self.group = (0, "oneadmin") if self.is_admin else (1, "users")
        self.quota = {}

    def forbidden(self, cause):
        return Refusal(AUTHORIZATION, f"User [{self.id}] : {cause}")

    def check_quota(self, where, **totals):
        for name, total in totals.items():
            if name in self.quota and total > self.quota[name]:
                limit = f"limit of {self.quota[name]} reached for {name} quota in {where}."
                raise self.forbidden(f"user [{self.id}] {limit}")

    def xml(self):
        digest = hashlib.sha256(self.password.encode()).hexdigest()
        fields = {"ID": self.id, "GID": self.gid, "GNAME": self.group, "NAME": self.name}
        return element("USER", **fields, PASSWORD=digest)


class Daemon:
    """Nothing runs in the background: each call first works out what has happened since the last.

    Tests may set:
    - `pace`: the seconds that each passing state lasts;
    - `placeable`: whether the scheduler finds a host;
    - `live_resize`: whether a running machine can be resized, as with KVM;
    - `quota`: alice's limits, of VMS, CPU, MEMORY, IMAGES, SIZE and LEASES.
    """

    def __init__(self):
        self.pace, self.placeable, self.live_resize = 0, True, False
        self.held, self.failing = set(), []
        self.pools, self.next_ids = defaultdict(dict), Counter()
        users = {0: "oneadmin", 2: "alice", 3: "bob"}
        self.users = {name: User(self, number, name) for number, name in users.items()}
        self.quota = self.users["alice"].quota
        self._lock = threading.Lock()
        self._furnish(self.users["oneadmin"])
        with self.up_to_date():
            self.pace = 0.02

    def _furnish(self, admin):
        for number, settings in DATASTORES.items():
            self.next_ids[Datastore] = number
            Datastore(admin, *settings).enter_pool()
        base = parse('NAME=debian-12 DESCRIPTION="Debian 12" FORMAT=dummy_format')
        Image(admin, self.pools[Datastore][100], 1024, base).create()
        Network(admin, "public", parse(PUBLIC_NETWORK)).create()
        NetworkTemplate(admin, "private", parse("VN_MAD=dummy BRIDGE=br2")).enter_pool()
        MachineTemplate(admin, "debian-12", parse(DEBIAN)).enter_pool()
        SecurityGroup(admin, "default", parse(DEFAULT_GROUP)).enter_pool()
        self.next_ids[SecurityGroup] = 100

    @contextlib.contextmanager
    def up_to_date(self):
        with self._lock:
            now = time.monotonic()
            for thing in [thing for pool in self.pools.values() for thing in pool.values()]:
                thing.catch_up(now)
            yield

    def hold(self, state):
        """Keeps whatever reaches a passing state, such as BOOT or LOCKED, in it."""
        with self.up_to_date():
            self.held.add(state)

    def release(self, state):
        with self.up_to_date():
            self.held.remove(state)

    def fail_next(self, state):
        """Fails the driver for the next object in a passing state, such as HOTPLUG or BOOT."""
        with self.up_to_date():
            self.failing.append(state)

    def authenticate(self, session):
        name, _, password = session.partition(":")
        if name not in self.users or self.users[name].password != password:
            raise Refusal(AUTHENTICATION, "User couldn't be authenticated, aborting call.")
        return self.users[name]

    def machines(self):
        return [vm for vm in self.pools[Machine].values() if vm.state != "DONE"]

    def devices(self, kind):
        """Each DISK or NIC in use, with its machine."""
        return [(vm, device) for vm in self.machines() for device in vm.hardware.sections(kind)]


@method("system.version")
def version(_caller):
    return "7.4.0"


@method("user.info")
def own_user(caller, number: int):
    if number not in (-1, caller.id):
        raise caller.forbidden(f"Not authorized to perform USE USER [{number}].")
    return caller.xml()
