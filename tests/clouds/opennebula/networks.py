"""IPv4 networks, made as an ordinary user may: by reservation, or from a network template."""

from dataclasses import dataclass
from ipaddress import IPv4Address

from clouds.opennebula import pools
from clouds.opennebula.pools import GONE, Thing
from clouds.opennebula.protocol import ACTION, ALLOCATE, INTERNAL, Invalid, Refusal, method
from clouds.opennebula.templates import Template, element, parse, quoted

STATES = {"READY": 1, "LOCK_CREATE": 2, "LOCK_DELETE": 3, "ERROR": 5}


def mac(address):
    return "02:00:" + address.packed.hex(":")


def address_of(text):
    try:
        return IPv4Address(text)
    except ValueError:
        return None


def groups_in(text):
    return {int(each) for each in text.split(",") if each.strip().isdigit()}


def group_list(groups):
    return ",".join(map(str, sorted(groups)))


@dataclass
class Range:
    first: IPv4Address
    size: int
    turn: int = 0  # oned goes round the range before it lends an address again

    def addresses(self, start=0):
        return (self.first + (start + step) % self.size for step in range(self.size))

    def __contains__(self, address):
        return 0 <= int(address) - int(self.first) < self.size

    def xml(self, number, leases, detailed):
        inside = {address: holder for address, holder in leases.items() if address in self}
        fields = {"AR_ID": number, "IP": self.first, "MAC": mac(self.first), "SIZE": self.size}
        head = [quoted(*field) for field in (fields | {"TYPE": "IP4"}).items()]
        if not detailed:
            return element("AR", *head)
        lent = [
            quoted("LEASE", {"IP": address, "MAC": mac(address), holder.TAG: holder.id})
            for address, holder in sorted(inside.items())
        ]
        last = self.first + self.size - 1
        ends = {"IP_END": last, "MAC_END": mac(last)}
        return element("AR", *head, element("LEASES", *lent), USED_LEASES=len(inside), **ends)


class NetworkTemplate(Thing):
    TAG, NOUN, ACL = "VNTEMPLATE", "virtual network template", "VNTEMPLATE"


class Network(Thing):
    TAG, NOUN, ACL = "VNET", "virtual network", "NET"
    RESTRICTED = ("BRIDGE", "PHYDEV", "VN_MAD", "FILTER", "CLUSTER_IDS", "AR/BRIDGE", "AR/VN_MAD")

    def __init__(self, owner, name, template, parent=None):
        groups = group_list({0} | groups_in(template.text("SECURITY_GROUPS")))
        super().__init__(owner, name, Template(template | Template.of(SECURITY_GROUPS=groups)))
        self.parent, self.bridge, self.ranges = parent, template.text("BRIDGE"), []
        self.shared = not parent  # by the default access rules, all users may use the others

    def create(self):
        self.travel("LOCK_CREATE READY", done=self._add_ranges)
        return self.enter_pool()

    def _add_ranges(self):
        """A bad range is noticed only now, after the call has succeeded."""
        for given in self.template.split(["AR"]).sections("AR"):
            first, size = address_of(given.get("IP")), given.get("SIZE", "")
            if given.get("TYPE", "").upper() == "IP4" and first and size.isdigit() and int(size):
                self.ranges.append(Range(first, int(size)))
            else:
                self.state = "ERROR"

    def leases(self):
        """The machine or reservation that holds each address."""
        nics = self.daemon.devices("NIC")
        return {
            IPv4Address(nic["IP"]): vm for vm, nic in nics if nic["NETWORK_ID"] == str(self.id)
        } | {
            address: child
            for child in self.pool.values()
            if child.parent is self
            for address in child.ranges[0].addresses()
        }

    def check_quota(self, user, leases, more):
        held = sum(holder.owner is user for holder in leases.values())
        if self.owner is not user:
            user.check_quota(f"NETWORK with ID: {self.id}", LEASES=held + more)

    def _free_address(self, leases, wanted):
        for number, block in enumerate(self.ranges):
            if wanted is None:
                free = next((a for a in block.addresses(block.turn) if a not in leases), None)
                if free:
                    block.turn = int(free) - int(block.first) + 1
                    return number, free
            elif (asked := address_of(wanted)) and asked in block and asked not in leases:
                return number, asked
        raise Invalid(f"Cannot get IP/MAC lease from virtual network {self.id}.")

    def lend(self, nic, user):
        """The attributes of a NIC on this network."""
        if self.state != "READY":
            raise Invalid(f"Virtual network {self.id} is not in READY state")
        leases = self.leases()
        self.check_quota(user, leases, 1)
        number, address = self._free_address(leases, nic.get("IP"))
        inherited = {n: self.template.text(n) for n in ("DNS", "GATEWAY") if n in self.template}
        if self.parent:
            inherited["PARENT_NETWORK_ID"] = str(self.parent.id)
        groups = groups_in(
            f"{self.template.text('SECURITY_GROUPS')},{nic.get('SECURITY_GROUPS', '')}"
        )
        return inherited | {
            "AR_ID": str(number),
            "BRIDGE": self.bridge,
            "IP": str(address),
            "MAC": mac(address),
            "NETWORK": self.name,
            "NETWORK_ID": str(self.id),
            "SECURITY_GROUPS": group_list(groups),
        }

    def free_block(self, size, wanted):
        leases = self.leases()
        for block in self.ranges:
            run = 0
            for address in block.addresses():
                run = 0 if address in leases else run + 1
                if run >= size and wanted in ("", str(address - size + 1)):
                    return Range(address - size + 1, size)
        raise Invalid("Not enough free addresses in an address range")

    def delete(self):
        refusal = "Cannot delete virtual network. Can not remove a"
        if self.state.startswith("LOCK"):
            raise Refusal(ACTION, f"{refusal} Virtual Network, wrong state {self.state}")
        if self.leases():
            raise Refusal(ACTION, f"{refusal} virtual network with leases in use")
        if self.parent:
            self.travel(GONE)
        else:
            self.ranges = []
            self.travel(f"LOCK_DELETE {GONE}")

    def xml(self, detailed=True):
        leases = self.leases()
        ranges = [block.xml(number, leases, detailed) for number, block in enumerate(self.ranges)]
        return self.document(
            self.permissions(),
            quoted("STATE", STATES[self.state]),
            quoted("BRIDGE", self.bridge),
            self.template.xml(),
            element("AR_POOL", *ranges),
            PARENT_NETWORK_ID=self.parent.id if self.parent else "",
            USED_LEASES=len(leases),
        )

    def listed(self):
        return self.xml(detailed=False)


@method("vn.reserve", invalid=ACTION)
def reserve(caller, parent_id: int, source: str):
    """The reservation takes its parent's attributes, and none of the caller's own."""
    parent, asked = Network.find(caller, parent_id), parse(source, ACTION)
    size = int(text) if (text := asked.text("SIZE")).isdigit() else 0
    if not size:
        raise Invalid("Reservation SIZE must be a greater than 0")
    if not asked.text("NAME"):
        raise Invalid("NAME for reservation has to be set")
    if "IP" in asked and "AR_ID" not in asked:
        raise Invalid("AR_ID must be specified for IP/MAC based reservations")
    if parent.parent:
        raise Invalid("Cannot reserve addresses from a reserved VNET")
    network = Network(caller, asked.text("NAME"), parent.template, parent)
    try:
        network.check_new("Virtual Network")
    except Invalid as cause:
        raise Refusal(INTERNAL, str(cause)) from None
    parent.check_quota(caller, parent.leases(), size)
    network.ranges.append(parent.free_block(size, asked.text("IP")))
    network.travel("READY")
    return network.enter_pool()


@method("vntemplate.instantiate")
def instantiate(caller, template_id: int, name: str, extra: str):
    origin, given = NetworkTemplate.find(caller, template_id), parse(extra)
    if restricted := given.restricted(Network.RESTRICTED):
        raise caller.forbidden(f"Extra Template includes a restricted attribute {restricted}.")
    name = name or f"{origin.name}-{caller.daemon.next_ids[Network]}"
    network = Network(caller, name, Template(origin.template | given))
    try:
        network.check_new("Virtual Network")
    except Invalid as cause:
        raise Refusal(ALLOCATE, f"Error allocating a new {origin.NOUN}. {cause}") from None
    return network.create()


for serve in (pools.serve_info, pools.serve_listing):
    serve("vntemplate", NetworkTemplate)
for serve in (pools.serve_info, pools.serve_listing, pools.serve_edits, pools.serve_delete):
    serve("vn", Network)
