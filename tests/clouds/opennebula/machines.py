"""Virtual machines, and the templates that they are made from."""

import base64
import copy
import re
import string
import time

from clouds.opennebula import lifecycle
from clouds.opennebula.images import Image
from clouds.opennebula.networks import Network
from clouds.opennebula.pools import Thing, check_name
from clouds.opennebula.protocol import ACTION, Invalid
from clouds.opennebula.security_groups import SecurityGroup
from clouds.opennebula.templates import Template, expand

# oned moves these to TEMPLATE, and leaves the rest in USER_TEMPLATE.
UNDERSTOOD = ("CPU", "VCPU", "MEMORY", "OS", "GRAPHICS", "CONTEXT", "TEMPLATE_ID", "SUBMIT_ON_HOLD")
BRIEF = {
    "DISK": "DISK_ID DATASTORE DATASTORE_ID IMAGE IMAGE_ID SIZE TYPE CLONE CLONE_TARGET LN_TARGET",
    "NIC": "IP MAC NETWORK NETWORK_ID NIC_ID SECURITY_GROUPS",
    "USER_TEMPLATE": "LABELS ERROR SCHED_MESSAGE SCHED_REQUIREMENTS",
}


def brief(name, whole):
    return {key: whole[key] for key in BRIEF[name].split() if key in whole}


def check_size(template):
    if not re.fullmatch(r"0*[1-9]\d*", template.text("MEMORY")):
        raise Invalid("MEMORY attribute must be a positive integer value.")
    if not re.fullmatch(r"(?=.*[1-9])\d*\.?\d*([eE][-+]?\d+)?", template.text("CPU")):
        raise Invalid("CPU attribute must be a positive float or integer value.")
    if not re.fullmatch(r"0*[1-9]\d*", template.text("VCPU", "1")):
        raise Invalid("VCPU attribute must be a positive integer value.")


class MachineTemplate(Thing):
    TAG, NOUN, ACL = "VMTEMPLATE", "virtual machine template", "TEMPLATE"


class Machine(Thing):
    """`template` is the document's USER_TEMPLATE, and `hardware` is its TEMPLATE."""

    TAG, NOUN, ACL = "VM", "virtual machine", "VM"
    RESTRICTED = (
        *("CONTEXT/FILES", "DISK/ORIGINAL_SIZE", "DISK/TOTAL_IOPS_SEC", "RAW/DATA"),
        *("NIC/BRIDGE", "NIC/FILTER", "NIC/MAC", "NIC/VLAN_ID"),
        *("CPU_COST", "DEPLOY_ID", "DISK_COST", "EMULATOR", "MEMORY_COST", "PCI"),
    )
    UNIQUE_NAMES = False
    SYNTAX_ERROR = ACTION, ""

    def __init__(self, owner, name, template):
        super().__init__(owner, name, copy.deepcopy(template))
        self.hardware = self.template.split(UNDERSTOOD)

    def create(self, hold, default_name):
        check_size(self.hardware)
        self.check_quota(self.hardware)
        self.enter_pool()
        self.name = self.name or f"{default_name}-{self.id}"
        try:
            self._equip(hold)
        except Exception:
            del self.pool[self.id]
            raise
        return self.id

    def _equip(self, hold):
        check_name(self.name)
        self.hardware |= Template.of(VMID=str(self.id))
        if hold:
            self.hardware |= Template.of(SUBMIT_ON_HOLD="YES")
        devices = self.template.split(["DISK", "NIC"])
        for number, disk in enumerate(filter(None, devices.sections("DISK"))):
            try:
                self.add_disk(disk)
            except Invalid as cause:
                raise Invalid(f"DISK {number}: {cause}") from None
        for nic in filter(None, devices.sections("NIC")):
            self.add_nic(nic)
        if (context := self.hardware.section("CONTEXT")) is not None:
            disc = {"DISK_ID": self._next_id("DISK"), "TARGET": "hda"}
            self.hardware["CONTEXT"] = [self.expanded(context | disc)]
            self.describe_nics()
        path = "HOLD" if hold else lifecycle.DEPLOY
        self.travel(f"CLONING {path}" if self._awaits_an_image() else path)
        self.check_new("VM")
        if (stored := self.hardware.stored()) is None:
            raise Invalid("Error transforming the VM to XML.")
        self.hardware = stored

    def _awaits_an_image(self):
        images = self.daemon.pools[Image].values()
        return any(image.state == "LOCKED" and self in image.users() for image in images)

    def check_quota(self, size):
        others = [vm for vm in self.daemon.machines() if vm.owner is self.owner and vm is not self]
        sizes = [size, *(vm.hardware for vm in others)]
        totals = {name: sum(float(each.text(name)) for each in sizes) for name in ("CPU", "MEMORY")}
        self.owner.check_quota("VM", **totals, VMS=len(sizes))

    def _next_id(self, kind):
        """One above the highest, so the last device's id is used again once it is detached."""
        holders = self.hardware.sections(kind) + self.hardware.sections("CONTEXT")
        return str(max((int(each.get(f"{kind}_ID", -1)) for each in holders), default=-1) + 1)

    def _source(self, kind, device, key):
        """The image or network that a device names by id."""
        number = device.get(f"{key}_ID", "")
        if not number.isdigit() or int(number) not in self.daemon.pools[kind]:
            raise Invalid(f"{kind.NOUN.capitalize()} with ID: {number} does not exist")
        return kind.find(self.owner, int(number))

    def add_disk(self, given):
        if given.get("TYPE", "").lower() in ("fs", "swap"):
            disk = {"DATASTORE": "system", "DATASTORE_ID": "0", "DEV_PREFIX": "sd"} | given
        else:
            disk = given | self._source(Image, given, "IMAGE").lend(given, bool(self.state))
        taken = {each["TARGET"] for each in self.hardware.sections("DISK")}
        if disk.get("TARGET") in taken:
            raise Invalid(f"Target {disk['TARGET']} is already in use.")
        names = (disk["DEV_PREFIX"] + letter for letter in string.ascii_lowercase)
        disk.setdefault("TARGET", next(name for name in names if name not in taken))
        disk["DISK_ID"] = self._next_id("DISK")
        self.hardware.add("DISK", disk)
        return disk

    def add_nic(self, given):
        number = self._next_id("NIC")
        nic = given | self._source(Network, given, "NETWORK").lend(given, self.owner)
        nic |= {"NIC_ID": number, "TARGET": f"one-{self.id}-{number}"}
        nic.setdefault("NAME", f"NIC{number}")
        self.hardware.add("NIC", nic)
        return nic

    def device(self, kind, number):
        found = (each for each in self.hardware.sections(kind) if each[f"{kind}_ID"] == str(number))
        return next(found, None)

    def describe_nics(self):
        """Tells the guest of its addresses, if its CONTEXT asks for that."""
        context = self.hardware.section("CONTEXT") or {}
        if context.get("NETWORK", "").upper() == "YES":
            for name in [name for name in context if re.match(r"ETH\d+_", name)]:
                del context[name]
            for nic in self.hardware.sections("NIC"):
                context |= {f"ETH{nic['NIC_ID']}_{name}": nic[name] for name in ("IP", "MAC")}

    def expanded(self, context):
        return expand(context, self._variable)

    def _variable(self, name, member):
        if (name, member) == ("USER", "TEMPLATE"):
            return base64.b64encode(self.owner.xml().encode()).decode()
        known = Template(self.template | self.hardware)
        if member:
            return (known.section(name) or {}).get(member, "")
        return str(self.identity().get(name, known.text(name)))

    def path_among(self, paths, attempt):
        if self.state not in paths:
            raise Invalid(f"Could not {attempt} VM {self.id}, wrong state {self.state}.")
        return paths[self.state]

    def travel(self, path, **effects):
        """A machine whose document has become malformed can never be saved again."""
        if not self.state or None not in (self.template.stored(), self.hardware.stored()):
            super().travel(path, **effects)

    def _note(self, name, message):
        self.template |= Template.of(**{name: f"{time.asctime()}: {message}"})

    def is_held(self):
        host = re.fullmatch(r'ID\s*=\s*"?(\d+)"?', self.template.text("SCHED_REQUIREMENTS"))
        if self.state == "PENDING" and (not self.daemon.placeable or (host and host[1] != "0")):
            self._note("SCHED_MESSAGE", "Cannot dispatch VM: No host meets SCHED_REQUIREMENTS")
            return True
        self.template.pop("SCHED_MESSAGE", None)
        return super().is_held() or (self.state == "CLONING" and self._awaits_an_image())

    def fail(self, origin):
        """A failed hot-plug, resize or shutdown leaves no trace."""
        if self.state.startswith(("BOOT", "PROLOG", "EPILOG")):
            self._note("ERROR", f"{self.state}: the driver failed")
        failure = f"{self.state}_FAILURE"
        self.state = failure if failure in lifecycle.FAILURES else origin

    def numbers(self):
        state = lifecycle.STATES.get(self.state, lifecycle.ACTIVE)
        return {"STATE": state, "LCM_STATE": lifecycle.LCM_STATES.get(self.state, 0)}

    def _rules(self):
        return [
            rule | {"SECURITY_GROUP_ID": group.id, "SECURITY_GROUP_NAME": group.name}
            for group in self.daemon.pools[SecurityGroup].values()
            if group.guards(self)
            for rule in group.template.sections("RULE")
        ]

    def xml(self):
        hardware = Template(self.hardware, SECURITY_GROUP_RULE=self._rules())
        parts = self.permissions(), hardware.xml(), self.template.xml("USER_TEMPLATE")
        return self.document(*parts, **self.numbers(), STIME=self.created)

    def extended(self):
        """Listings show the database's text, which stays well-formed where `xml` does not."""
        return re.sub(r"]]>(?!</)", "]]]]><![CDATA[>", self.xml())

    def listed(self):
        """The short form, which lacks the user's own attributes."""
        hardware = Template(
            {name: [self.hardware.text(name)] for name in ("CPU", "MEMORY", "VCPU")}
        )
        for kind in ("DISK", "NIC"):
            hardware[kind] = [brief(kind, each) for each in self.hardware.sections(kind)]
        notes = Template(brief("USER_TEMPLATE", self.template)).xml("USER_TEMPLATE")
        return self.document(hardware.xml(), notes, **self.numbers(), STIME=self.created)
