"""The changes of volumes, networks, addresses and firewalls. Each is named as its operation."""

import re
from ipaddress import ip_address, ip_network

from clouds.hetzner.catalog import ZONES
from clouds.hetzner.project import require

PRIVATE = [ip_network(each) for each in ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")]
MAX_RULES, MAX_FIREWALLS = 50, 5

# Volumes


def create_volume(project, name, size, location, labels=None):
    require(10 <= size <= 10240, message="the size must be from 10 to 10240")
    fields = {"size": size, "location": location, "status": "creating", "server": None}
    volume = project.add("volumes", name, labels, **fields)
    project.later(lambda: volume.update(status="available"))
    return "volumes", volume


def resize_volume(project, volume, size):
    require(volume["size"] < size <= 10240, message="the size must be greater than it is")
    project.later(lambda: volume.update(size=size))


def attach_volume(project, volume, server, automount):
    require(not automount and volume["status"] == "available")
    require(not volume["server"], "volume_already_attached")
    machine = project.find("servers", server)
    require(machine["location"] == volume["location"], message="they are in different locations")
    project.run(machine, lambda: volume.update(server=server))


def detach_volume(project, volume):
    require(volume["server"])
    project.run(project.find("servers", volume["server"]), lambda: volume.update(server=None))


def delete_volume(project, volume):
    require(not volume["server"], "locked", "the volume is attached", 423)
    project.remove("volumes", volume)


# Networks


def block(text):
    try:
        return ip_network(text)
    except ValueError:
        return require(False, message=f"{text} is not a block of addresses")


def create_network(project, name, ip_range, subnets=(), labels=None):
    whole = block(ip_range)
    require(
        whole.prefixlen <= 24 and any(map(whole.subnet_of, PRIVATE)), message="invalid ip_range"
    )
    require(all(each["network_zone"] in ZONES.values() for each in subnets))
    subnets = [each | {"gateway": str(whole[1])} for each in subnets]
    return "networks", project.add("networks", name, labels, ip_range=ip_range, subnets=subnets)


def delete_network(project, network):
    for server in project.all("servers"):
        server["private_net"] = [p for p in server["private_net"] if p["network"] != network["id"]]
    project.remove("networks", network)


def attach_server_to_network(project, server, network, ip=None):
    zone = ZONES[server["location"]]
    subnets = [s for s in project.find("networks", network)["subnets"] if s["network_zone"] == zone]
    require(subnets, "no_subnet_available")
    hosts = block(subnets[0]["ip_range"])
    for port in server["private_net"]:
        require(port["network"] != network, "server_already_attached")
        require(ip_address(port["ip"]) not in hosts, "networks_overlap")
    ports = [port for each in project.all("servers") for port in each["private_net"]]
    taken = {subnets[0]["gateway"]} | {port["ip"] for port in ports if port["network"] == network}
    free = (each for each in map(str, hosts.hosts()) if each not in taken)
    ip = next((each for each in free if ip in (None, each)), None)
    require(ip, "ip_not_available")
    mac = "86:00:" + ip_address(ip).packed.hex(":")
    port = {"network": network, "ip": ip, "mac_address": mac}
    project.run(server, lambda: server["private_net"].append(port))


def detach_server_from_network(project, server, network):
    kept = [port for port in server["private_net"] if port["network"] != network]
    require(kept != server["private_net"], "server_not_attached_to_network")
    project.run(server, lambda: server.update(private_net=kept))


# Addresses


def create_primary_ip(project, name, type, assignee_type, location, auto_delete, labels=None):
    require(assignee_type == "server")
    fields = {"type": type, "location": location, "auto_delete": auto_delete, "assignee_id": None}
    address = project.add("primary_ips", name, labels, **fields)
    number = address["id"] % 2**16
    address["ip"] = (
        str(ip_address("198.18.0.0") + number) if type == "ipv4" else f"2001:db8:{number:x}::/64"
    )
    return "primary_ips", address


def free_address(address):
    require(not address["assignee_id"], "primary_ip_already_assigned")
    return address


def addresses_of(project, server, family):
    held = [each for each in project.all("primary_ips") if each["assignee_id"] == server["id"]]
    return [each for each in held if each["type"] == family]


def assign_primary_ip(project, address, assignee_type, assignee_id):
    server = project.find(f"{assignee_type}s", assignee_id)
    free_address(address)
    require(server["status"] == "off", "server_not_stopped")
    require(not addresses_of(project, server, "ipv4"), "server_has_ipv4")
    project.run(server, lambda: address.update(assignee_id=assignee_id))


def unassign_primary_ip(project, address):
    server = project.find("servers", address["assignee_id"] or 0)
    require(server["status"] == "off", "server_not_stopped")
    project.run(server, lambda: address.update(assignee_id=None))


def delete_primary_ip(project, address):
    require(not address["assignee_id"], "must_be_unassigned")
    project.remove("primary_ips", address)


# Firewalls


def checked(rules):
    require(len(rules) <= MAX_RULES, message="too many rules")
    for rule in rules:
        require(rule["protocol"] in ("tcp", "udp", "icmp", "esp", "gre"))
        has_port = bool(re.fullmatch(r"any|\d+(-\d+)?", rule.get("port", "")))
        require(has_port == (rule["protocol"] in ("tcp", "udp")), message="invalid port")
        ends = rule["source_ips" if rule["direction"] == "in" else "destination_ips"]
        require([block(each) for each in ends])
    return [{"description": None, "port": None, "source_ips": []} | rule for rule in rules]


def create_firewall(project, name, rules=(), labels=None):
    return "firewalls", project.add("firewalls", name, labels, rules=checked(rules))


def set_firewall_rules(_project, firewall, rules):
    firewall["rules"] = checked(rules)


def apply_firewall_to_resources(project, firewall, apply_to):
    for target in apply_to:
        applied = project.find("servers", target["server"]["id"])["firewalls"]
        require(firewall["id"] not in applied, "firewall_already_applied")
        require(len(applied) < MAX_FIREWALLS, "resource_limit_exceeded", status=403)
        applied[firewall["id"]] = "pending"
        project.later(lambda applied=applied: applied.update({firewall["id"]: "applied"}))


def remove_firewall_from_resources(project, firewall, remove_from):
    for target in remove_from:
        applied = project.find("servers", target["server"]["id"])["firewalls"]
        require(applied.pop(firewall["id"], None), "firewall_already_removed")


def servers_behind(project, firewall):
    return [each["id"] for each in project.all("servers") if firewall["id"] in each["firewalls"]]


def delete_firewall(project, firewall):
    require(not servers_behind(project, firewall), "resource_in_use")
    project.remove("firewalls", firewall)
