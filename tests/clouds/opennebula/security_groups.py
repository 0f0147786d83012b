"""Security groups."""

import re

from clouds.opennebula import pools
from clouds.opennebula.networks import address_of, groups_in
from clouds.opennebula.pools import Thing
from clouds.opennebula.protocol import ACTION, Invalid, Refusal, method
from clouds.opennebula.templates import id_list, parse

PROTOCOLS = ("TCP", "UDP", "ICMP", "ICMPV6", "IPSEC", "ALL")


def check_ports(ports, protocol):
    if protocol not in ("TCP", "UDP"):
        raise Invalid("RANGE is supported only for TCP and UDP protocols.")
    if not re.fullmatch(r"\d+(:\d+)?(,\d+(:\d+)?)*", ports):
        raise Invalid("Invalid RANGE specification.")
    if max(map(int, re.findall(r"\d+", ports))) > 65535:
        raise Invalid("RANGE out of bounds 0-65536.")


def check_rule(rule):
    protocol, size = rule.get("PROTOCOL", "").upper(), rule.get("SIZE", "")
    if protocol not in PROTOCOLS:
        raise Invalid(f"Wrong PROTOCOL in rule. Valid options: {', '.join(PROTOCOLS)}.")
    if rule.get("RULE_TYPE", "").upper() not in ("INBOUND", "OUTBOUND"):
        raise Invalid("Wrong RULE_TYPE in rule. Valid options: INBOUND, OUTBOUND.")
    if rule.get("RANGE"):
        check_ports(rule["RANGE"], protocol)
    if rule.get("IP") and not (size.isdigit() and int(size) < 2**32):
        raise Invalid("Wrong or empty SIZE.")
    if rule.get("IP") and not address_of(rule["IP"]):
        raise Invalid("Wrong format for IP value.")


class SecurityGroup(Thing):
    TAG, NOUN, ACL = "SECURITY_GROUP", "security group", "SECGROUP"

    def check_template(self, template):
        for rule in template.sections("RULE"):
            check_rule(rule)

    def guards(self, vm):
        nics = vm.hardware.sections("NIC")
        return any(self.id in groups_in(nic["SECURITY_GROUPS"]) for nic in nics)

    def users(self):
        return list(filter(self.guards, self.daemon.machines()))

    def delete(self):
        if self.users():
            cause = "The security group has VMs using it"
            raise Refusal(ACTION, f"Cannot delete security group. {cause}")
        super().delete()

    def xml(self):
        users = id_list("UPDATED_VMS", self.users())
        return self.document(self.permissions(), users, self.template.xml())


@method("secgroup.allocate")
def allocate(caller, source: str):
    template = parse(source)
    group = SecurityGroup(caller, template.take("NAME"), template)
    group.check_new("Security Group", called="SecurityGroup")
    return group.enter_pool()


for serve in (pools.serve_info, pools.serve_listing, pools.serve_edits, pools.serve_delete):
    serve("secgroup", SecurityGroup)
