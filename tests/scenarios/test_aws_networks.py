"""The EC2 front's VPCs, groups and addresses, through boto3 and checked at the cloud."""

import hashlib
import json
import re
from concurrent import futures
from concurrent.futures import ThreadPoolExecutor

import pytest

from clouds.adapter import ANYWHERE, rule, rules_from_json
from support.aws import ALL_OUT, BRISKLY, ec2_client, failing, tags, tags_of, with_keys
from support.occi import IP_NETWORK, provider
from support.operations import Operations, meanwhile
from support.waiting import eventually

pytestmark = pytest.mark.cloud("sandbox")
on_both = pytest.mark.parametrize(
    "name", [pytest.param(n, marks=pytest.mark.cloud(n)) for n in ("sandbox", "opennebula")]
)


def tcp(port, cidr=ANYWHERE, **more):
    ranges = [{"CidrIp": cidr, **more}]
    return {"IpProtocol": "tcp", "FromPort": port, "ToPort": port, "IpRanges": ranges}


def from_group(port, **peer):
    return {"IpProtocol": "tcp", "FromPort": port, "ToPort": port, "UserIdGroupPairs": [peer]}


def where_rule(part, value):
    return [{"Name": f"ip-permission.{part}", "Values": [value]}]


def where(**filters):
    return [{"Name": name.replace("_", "-"), "Values": [value]} for name, value in filters.items()]


class Site:
    """A VPC with one subnet."""

    def __init__(self, client):
        self.client = client
        self.vpc = client.create_vpc(CidrBlock="10.1.0.0/16")["Vpc"]["VpcId"]
        made = client.create_subnet(VpcId=self.vpc, CidrBlock="10.1.2.0/24")
        self.subnet = made["Subnet"]["SubnetId"]

    def group(self, name, *rules):
        made = self.client.create_security_group(GroupName=name, Description="d", VpcId=self.vpc)
        if rules:
            self.client.authorize_security_group_ingress(
                GroupId=made["GroupId"], IpPermissions=rules
            )
        return made["GroupId"]

    def launch(self, *groups, **more):
        vm = self.order(*groups, **more)
        self.wait("instance_running", vm)
        return vm

    def order(self, *groups, **more):
        [image] = self.client.describe_images(Filters=where(name="debian-12"))["Images"]
        made = self.client.run_instances(
            ImageId=image["ImageId"],
            InstanceType="t3.small",
            MinCount=1,
            MaxCount=1,
            SecurityGroupIds=groups,
            **({"SubnetId": self.subnet} if self.subnet else {}),
            **more,
        )
        return made["Instances"][0]["InstanceId"]

    def wait(self, state, vm):
        self.client.get_waiter(state).wait(InstanceIds=[vm], WaiterConfig=BRISKLY)

    def connect(self):
        gateway = self.client.create_internet_gateway()["InternetGateway"]["InternetGatewayId"]
        self.client.attach_internet_gateway(InternetGatewayId=gateway, VpcId=self.vpc)
        return gateway

    def main_table(self):
        filters = where(vpc_id=self.vpc, **{"association.main": "true"})
        [table] = self.client.describe_route_tables(Filters=filters)["RouteTables"]
        return table["RouteTableId"]

    def instance(self, vm):
        return self.client.describe_instances(InstanceIds=[vm])["Reservations"][0]["Instances"][0]


config = pytest.fixture(with_keys)
aws = pytest.fixture(ec2_client)


@pytest.fixture
def site(aws):
    return Site(aws)


@on_both
def test_a_machine_is_reachable_only_while_it_has_a_route(name, aws, adapter, alice):
    before = adapter.inventory()
    site = Site(aws)
    group = site.group("web", tcp(443))
    vm = site.launch(group)
    [path] = alice.list("compute")
    shown = site.instance(vm)
    assert (shown["VpcId"], shown["SubnetId"]) == (site.vpc, site.subnet)
    assert shown["SecurityGroups"] == [{"GroupId": group, "GroupName": "web"}]
    assert shown["PrivateIpAddress"].startswith("10.1.2.")
    filters = where(group_id=group, subnet_id=site.subnet)
    [interface] = aws.describe_network_interfaces(Filters=filters)["NetworkInterfaces"]
    assert interface["Attachment"]["InstanceId"] == vm

    address = aws.allocate_address(Domain="vpc")
    allocation = address["AllocationId"]
    with failing("Gateway.NotAttached"):
        aws.associate_address(AllocationId=allocation, InstanceId=vm)
    gateway = site.connect()
    association = aws.associate_address(AllocationId=allocation, InstanceId=vm)["AssociationId"]
    assert adapter.compute(path)["public_address"] is None

    table = aws.create_route_table(VpcId=site.vpc)["RouteTable"]["RouteTableId"]
    aws.create_route(RouteTableId=table, DestinationCidrBlock=ANYWHERE, GatewayId=gateway)
    routed = aws.associate_route_table(RouteTableId=table, SubnetId=site.subnet)["AssociationId"]
    machine = adapter.compute(path)
    assert machine["public_address"] == site.instance(vm)["PublicIpAddress"] == address["PublicIp"]
    assert list(machine["admits"]) == [rule("tcp", 443, 443)]

    for call, inputs in (
        (aws.detach_internet_gateway, {"InternetGatewayId": gateway, "VpcId": site.vpc}),
        (aws.delete_internet_gateway, {"InternetGatewayId": gateway}),
        (aws.delete_route_table, {"RouteTableId": table}),
        (aws.delete_security_group, {"GroupId": group}),
        (aws.delete_subnet, {"SubnetId": site.subnet}),
        (aws.delete_vpc, {"VpcId": site.vpc}),
    ):
        with failing("DependencyViolation"):
            call(**inputs)
    with failing("InvalidIPAddress.InUse"):
        aws.release_address(AllocationId=allocation)

    aws.disassociate_route_table(AssociationId=routed)
    assert adapter.compute(path)["public_address"] is None
    [held] = aws.describe_addresses(Filters=where(instance_id=vm))["Addresses"]
    assert held["AssociationId"] == association

    aws.disassociate_address(AssociationId=association)
    aws.release_address(AllocationId=allocation)
    aws.terminate_instances(InstanceIds=[vm])
    site.wait("instance_terminated", vm)
    aws.delete_route_table(RouteTableId=table)
    aws.detach_internet_gateway(InternetGatewayId=gateway, VpcId=site.vpc)
    aws.delete_internet_gateway(InternetGatewayId=gateway)
    aws.delete_security_group(GroupId=group)
    aws.delete_subnet(SubnetId=site.subnet)
    aws.delete_vpc(VpcId=site.vpc)
    with failing("InvalidVpcID.NotFound"):
        aws.describe_vpcs(VpcIds=[site.vpc])
    assert adapter.inventory() == before


@on_both
def test_a_machine_admits_what_its_groups_do_and_no_more(name, aws, site, adapter, alice):
    vm = site.launch()
    [path] = alice.list("compute")
    [default] = site.instance(vm)["SecurityGroups"]
    assert default["GroupName"] == "default"
    machine = adapter.compute(path)
    [own] = machine["groups"]
    members = [] if "group rules" in adapter.lacks else [rule("all", source=own)]
    assert list(machine["admits"]) == members

    aws.authorize_security_group_ingress(GroupId=default["GroupId"], IpPermissions=[tcp(22)])
    assert list(adapter.compute(path)["admits"]) == [*members, rule("tcp", 22, 22)]
    aws.modify_instance_attribute(InstanceId=vm, Groups=[site.group("web", tcp(80))])
    assert list(adapter.compute(path)["admits"]) == [rule("tcp", 80, 80)]


def test_an_address_moves_unless_that_is_forbidden(aws, site):
    first, second, gateway = site.launch(), site.launch(), site.connect()
    route = {"RouteTableId": site.main_table(), "DestinationCidrBlock": ANYWHERE}
    aws.create_route(GatewayId=gateway, **route)
    ip = aws.allocate_address()["PublicIp"]

    def holders():
        return [vm for vm in (first, second) if site.instance(vm).get("PublicIpAddress") == ip]

    aws.associate_address(PublicIp=ip, InstanceId=first)
    with failing("Resource.AlreadyAssociated"):
        aws.associate_address(PublicIp=ip, InstanceId=second, AllowReassociation=False)
    assert holders() == [first]
    aws.associate_address(PublicIp=ip, InstanceId=second)
    assert holders() == [second]
    aws.delete_route(**route)
    assert holders() == []
    aws.create_route(GatewayId=gateway, **route)
    assert holders() == [second]

    closed = aws.create_route_table(VpcId=site.vpc)["RouteTable"]["RouteTableId"]
    made = aws.associate_route_table(RouteTableId=closed, SubnetId=site.subnet)
    assert holders() == []
    aws.replace_route_table_association(
        AssociationId=made["AssociationId"], RouteTableId=route["RouteTableId"]
    )
    assert holders() == [second]


def test_a_launch_takes_names_and_an_address_from_its_own_vpc(aws, site, adapter):
    group = site.group("web")
    shown = site.instance(site.launch(SecurityGroups=["web"], PrivateIpAddress="10.1.2.77"))
    assert (shown["SecurityGroups"][0]["GroupId"], shown["PrivateIpAddress"]) == (
        group,
        "10.1.2.77",
    )
    foreign = aws.create_security_group(GroupName="web", Description="d")["GroupId"]
    before = adapter.inventory()
    with failing("InvalidParameter", foreign):
        site.launch(foreign)
    with failing("InvalidGroup.NotFound"):
        site.launch(SecurityGroups=["db"])
    with failing("UnsupportedOperation", "MapPublicIpOnLaunch"):
        aws.modify_subnet_attribute(SubnetId=site.subnet, MapPublicIpOnLaunch={"Value": True})
    with failing("DryRunOperation"):
        aws.create_vpc(CidrBlock="10.2.0.0/16", DryRun=True)
    assert (adapter.inventory(), len(aws.describe_vpcs()["Vpcs"])) == (before, 2)


def test_rules_have_ids_and_none_is_lost(aws, site, adapter, alice):
    earlier = alice.list("securitygroup")
    group = site.group("web")
    [path] = set(alice.list("securitygroup")) - set(earlier)

    def authorize(port):
        permissions = [tcp(port, Description=f"port {port}")]
        reply = aws.authorize_security_group_ingress(GroupId=group, IpPermissions=permissions)
        [made] = reply["SecurityGroupRules"]
        return made["SecurityGroupRuleId"]

    with ThreadPoolExecutor() as pool:
        first, second, _, _ = pool.map(authorize, (1, 2, 3, 4))
    [shown] = aws.describe_security_group_rules(SecurityGroupRuleIds=[second])["SecurityGroupRules"]
    assert (shown["GroupId"], shown["FromPort"], shown["Description"]) == (group, 2, "port 2")
    aws.revoke_security_group_ingress(GroupId=group, SecurityGroupRuleIds=[first])
    aws.revoke_security_group_ingress(GroupId=group, IpPermissions=[tcp(3)])
    aws.authorize_security_group_ingress(GroupId=group, IpProtocol="-1", CidrIp="10.0.0.0/8")
    listed = aws.describe_security_group_rules(Filters=where(group_id=group))["SecurityGroupRules"]
    for text in "tcp 0.0.0.0/0 2 2", "all 10.0.0.0/8  ":  # ids that clients already hold
        digest = hashlib.sha256(f"sgr-{path.split('/')[-1]} {text}".encode()).hexdigest()
        assert f"sgr-{digest[:17]}" in [each["SecurityGroupRuleId"] for each in listed]
    rules = sorted(adapter.securitygroup(path)["rules"])
    assert rules == ["all 10.0.0.0/8", rule("tcp", 2, 2), rule("tcp", 4, 4)]

    every_port = tcp(0, "10.1.0.0/16", Description="all") | {"ToPort": 65535}
    reply = aws.authorize_security_group_ingress(GroupId=group, IpPermissions=[every_port])
    assert [(r["FromPort"], r["Description"]) for r in reply["SecurityGroupRules"]] == [(0, "all")]
    [shown] = aws.describe_security_groups(GroupIds=[group])["SecurityGroups"]
    assert any(every_port.items() <= each.items() for each in shown["IpPermissions"])
    aws.revoke_security_group_ingress(GroupId=group, IpPermissions=[every_port])
    assert sorted(adapter.securitygroup(path)["rules"]) == rules


def test_a_rule_that_would_not_be_enforced_is_refused_by_name(aws, site, adapter):
    group = site.group("web")
    before = adapter.inventory()
    for name, permission in {
        "Ipv6Ranges": tcp(22) | {"Ipv6Ranges": [{"CidrIpv6": "::/0"}]},
        "PrefixListIds": tcp(22) | {"PrefixListIds": [{"PrefixListId": "pl-1"}]},
        "IpProtocol": tcp(22) | {"IpProtocol": "47"},
        "ICMP": tcp(8) | {"IpProtocol": "icmp", "ToPort": -1},
    }.items():
        with failing("UnsupportedOperation", name):
            aws.authorize_security_group_ingress(GroupId=group, IpPermissions=[tcp(80), permission])
    for part in (
        {"FromPort": 1, "ToPort": 1},
        tcp(1) | {"IpRanges": [{"CidrIp": ANYWHERE}, {"CidrIp": ""}]},
    ):
        with failing("MissingParameter", "CidrIp"):
            aws.authorize_security_group_ingress(GroupId=group, IpPermissions=[tcp(80), part])
    with failing("InvalidParameterValue", "255"):
        aws.authorize_security_group_ingress(
            GroupId=group, IpPermissions=[tcp(1, Description="x" * 256)]
        )
    assert adapter.inventory() == before


def test_rules_name_groups(aws, site, adapter, alice, gateway):
    web = site.group("web")
    earlier = alice.list("securitygroup")
    db = site.group("db", from_group(5432, GroupId=web, Description="app"), tcp(5432, "10.0.0.0/8"))
    [path] = set(alice.list("securitygroup")) - set(earlier)
    [shown] = aws.describe_security_groups(Filters=where_rule("group-id", web))["SecurityGroups"]
    [permission] = shown["IpPermissions"]
    pair = {"GroupId": web, "UserId": shown["OwnerId"], "Description": "app"}
    assert shown["GroupId"] == db
    assert permission["UserIdGroupPairs"] == [pair]
    assert permission["IpRanges"] == [{"CidrIp": "10.0.0.0/8"}]
    assert len(adapter.securitygroup(path)["rules"]) == 2

    elsewhere = aws.create_security_group(GroupName="far", Description="d")["GroupId"]
    bob = ec2_client(gateway, "bob")
    bobs = bob.create_security_group(GroupName="bobs", Description="d")["GroupId"]
    for code, peer in (
        ("InvalidPermission.Duplicate", {"GroupName": "web"}),
        ("InvalidGroup.NotFound", {"GroupId": elsewhere}),
        ("InvalidGroup.NotFound", {"GroupId": bobs}),
        ("InvalidGroup.NotFound", {"GroupName": "bobs"}),
        ("InvalidGroup.NotFound", {"GroupId": db, "UserId": "123456789012"}),
        ("MissingParameter", {"Description": "whose?"}),
    ):
        with failing(code):
            aws.authorize_security_group_ingress(
                GroupId=db, IpPermissions=[from_group(5432, **peer)]
            )

    reply = aws.authorize_security_group_ingress(GroupId=web, SourceSecurityGroupName="db")
    made = {
        (
            each["IpProtocol"],
            each["FromPort"],
            each["ToPort"],
            each["ReferencedGroupInfo"]["GroupId"],
        )
        for each in reply["SecurityGroupRules"]
    }
    assert made == {("tcp", 0, 65535, db), ("udp", 0, 65535, db), ("icmp", -1, -1, db)}
    for group in web, db:
        with failing("DependencyViolation"):
            aws.delete_security_group(GroupId=group)
    aws.revoke_security_group_ingress(GroupId=db, IpPermissions=[permission])
    assert adapter.securitygroup(path)["rules"] == []
    aws.delete_security_group(GroupId=web)
    aws.delete_security_group(GroupId=db)


def test_egress_is_confined_and_rules_have_tags(aws, site, adapter, alice):
    earlier = alice.list("securitygroup")
    group = site.group("web", tcp(22))
    [path] = set(alice.list("securitygroup")) - set(earlier)

    def authorize(permissions, **tags):
        listed = [{"Key": key, "Value": value} for key, value in tags.items()]
        specified = [{"ResourceType": "security-group-rule", "Tags": listed}] if tags else []
        [made] = aws.authorize_security_group_egress(
            GroupId=group, IpPermissions=permissions, TagSpecifications=specified
        )["SecurityGroupRules"]
        assert made.get("Tags", []) == listed
        return made["SecurityGroupRuleId"]

    def tagged(**filters):
        reply = aws.describe_security_group_rules(Filters=where(**filters))
        return [each["SecurityGroupRuleId"] for each in reply["SecurityGroupRules"]]

    aws.revoke_security_group_egress(GroupId=group, IpPermissions=ALL_OUT)
    https = authorize([tcp(443)], Name="https")
    confined = {"rules": [rule("tcp", 22, 22)], "outbound": [rule("tcp", 443, 443)]}
    assert adapter.securitygroup(path) == confined | {"lets_out": False}
    site.launch(group)

    everything = authorize(ALL_OUT, team="a")
    assert adapter.securitygroup(path) == confined | {"lets_out": True}
    aws.create_tags(Resources=[everything], Tags=[{"Key": "Name", "Value": "all"}])
    assert tagged(**{"tag:Name": "https"}) == [https]
    assert tagged(**{"tag:Name": "all", "tag:team": "a"}) == [everything]
    aws.revoke_security_group_egress(GroupId=group, SecurityGroupRuleIds=[https, everything])
    assert adapter.securitygroup(path) == confined | {"outbound": [], "lets_out": False}
    assert authorize(ALL_OUT) == everything
    assert tagged(tag_key="Name") == []


def test_rules_are_modified_in_place_and_keep_their_ids(aws, site, adapter, alice):
    earlier = alice.list("securitygroup")
    group = site.group("web", tcp(22, Description="ssh"))
    [path] = set(alice.list("securitygroup")) - set(earlier)

    def shown():
        reply = aws.describe_security_group_rules(Filters=where(group_id=group))
        return {each["SecurityGroupRuleId"]: each for each in reply["SecurityGroupRules"]}

    def modify(*changes, **more):
        listed = [{"SecurityGroupRuleId": id, "SecurityGroupRule": new} for id, new in changes]
        aws.modify_security_group_rules(GroupId=group, SecurityGroupRules=listed, **more)

    def port(number, **more):
        side = {} if "ReferencedGroupId" in more else {"CidrIpv4": ANYWHERE}
        return {"IpProtocol": "tcp", "FromPort": number, "ToPort": number} | side | more

    ssh, out = sorted(shown(), key=lambda id: shown()[id]["IsEgress"])
    aws.create_tags(Resources=[ssh], Tags=[{"Key": "a", "Value": "b"}])
    modify((ssh, port(2222)), (out, port(443, Description="updates")))
    enforced = {"rules": [rule("tcp", 2222, 2222)], "outbound": [rule("tcp", 443, 443)]}
    assert adapter.securitygroup(path) == enforced | {"lets_out": False}
    assert {id: (r["ToPort"], r.get("Description")) for id, r in shown().items()} == {
        ssh: (2222, None),
        out: (443, "updates"),
    }
    assert shown()[ssh]["Tags"] == [{"Key": "a", "Value": "b"}]

    reply = aws.authorize_security_group_ingress(GroupId=group, IpPermissions=[tcp(22)])
    [again] = [each["SecurityGroupRuleId"] for each in reply["SecurityGroupRules"]]
    before = shown()
    assert len(before) == 3
    for code, *changes in (
        ("InvalidPermission.Duplicate", (ssh, port(22))),
        ("InvalidPermission.Duplicate", (ssh, port(1)), (again, port(1))),
        ("InvalidParameterValue", (ssh, port(1)), (ssh, port(2))),
        ("InvalidParameterValue", (ssh, {"CidrIpv4": ANYWHERE})),
        ("InvalidParameterValue", (ssh, port(1, CidrIpv4="10.0.0.1/8"))),
        ("InvalidParameterCombination", (ssh, port(1, ReferencedGroupId=group, CidrIpv4=ANYWHERE))),
        ("MissingParameter", (ssh, {"Description": "only"})),
        ("UnsupportedOperation", (ssh, port(1, CidrIpv6="::/0"))),
        ("UnsupportedOperation", (ssh, port(8, IpProtocol="icmp"))),
    ):
        with failing(code):
            modify(*changes)
    with failing("DryRunOperation"):
        modify((ssh, port(1)), DryRun=True)
    assert shown() == before

    everything = {"IpProtocol": "-1", "CidrIpv4": ANYWHERE}
    modify((ssh, port(0, ToPort=9, ReferencedGroupId=group)), (out, everything))
    assert (shown()[ssh]["FromPort"], shown()[again]) == (0, before[again])
    assert adapter.securitygroup(path)["lets_out"]
    aws.revoke_security_group_ingress(GroupId=group, SecurityGroupRuleIds=[ssh])
    assert set(shown()) == {again, out}
    assert adapter.securitygroup(path)["rules"] == [rule("tcp", 22, 22)]


def test_a_rule_that_occi_makes_does_not_take_a_modified_ones_id(aws, site, alice):
    earlier = alice.list("securitygroup")
    group = site.group("web")
    [path] = set(alice.list("securitygroup")) - set(earlier)
    reply = aws.authorize_security_group_ingress(GroupId=group, IpPermissions=[tcp(22)])
    ssh = reply["SecurityGroupRules"][0]["SecurityGroupRuleId"]
    first = json.loads(alice.get(path)["rules"])
    new = {"IpProtocol": "tcp", "FromPort": 23, "ToPort": 23, "CidrIpv4": ANYWHERE}
    aws.modify_security_group_rules(
        GroupId=group, SecurityGroupRules=[{"SecurityGroupRuleId": ssh, "SecurityGroupRule": new}]
    )
    alice.update(path, rules=json.dumps(first + json.loads(alice.get(path)["rules"])))
    listed = aws.describe_security_group_rules(Filters=where(group_id=group))["SecurityGroupRules"]
    ports = {each["ToPort"]: each["SecurityGroupRuleId"] for each in listed}
    assert ports[23] == ssh != ports[22]


@on_both
def test_descriptions_of_rules_are_changed(name, aws, site, alice):
    earlier = alice.list("securitygroup")
    group = site.group("web", tcp(22, Description="old"), tcp(80, Description="web"))
    [path] = set(alice.list("securitygroup")) - set(earlier)

    def shown(field="Description"):
        reply = aws.describe_security_group_rules(Filters=where(group_id=group))
        return {each["ToPort"]: each.get(field) for each in reply["SecurityGroupRules"]}

    aws.update_security_group_rule_descriptions_ingress(
        GroupId=group, IpPermissions=[tcp(22, Description="new"), tcp(80)]
    )
    out = [{"SecurityGroupRuleId": shown("SecurityGroupRuleId")[-1], "Description": "all"}]
    aws.update_security_group_rule_descriptions_egress(
        GroupId=group, SecurityGroupRuleDescriptions=out
    )
    assert shown() == {22: "new", 80: None, -1: "all"}
    with failing("InvalidSecurityGroupRuleId.NotFound"):
        aws.update_security_group_rule_descriptions_ingress(
            GroupId=group, SecurityGroupRuleDescriptions=out
        )
    with failing("InvalidPermission.NotFound"):
        aws.update_security_group_rule_descriptions_ingress(GroupId=group, IpPermissions=[tcp(1)])

    alice.update(path, rules="[]")
    aws.authorize_security_group_ingress(GroupId=group, IpPermissions=[tcp(22)])
    assert shown() == {22: None, -1: "all"}


def test_a_group_that_only_seemed_closed_is_not_taken_for_confined(config, serve, mapping):
    """As a group is whose egress rule was revoked under 0.2.0."""
    for file in mapping / "both.rules", mapping / "down.rules":
        file.write_text(re.sub(r".*occi:confined.*", "", file.read_text()))
    gateway = serve()
    aws, alice = ec2_client(gateway), gateway.client("alice")
    site = Site(aws)
    earlier = alice.list("securitygroup")
    old = site.group("old")
    [path] = set(alice.list("securitygroup")) - set(earlier)
    aws.revoke_security_group_egress(GroupId=old, IpPermissions=ALL_OUT)
    assert alice.get(path)["rules"] == "[]"

    config["providers"]["box"]["mapping"] = "sandbox"
    gateway.reload(config)
    new = site.group("new")
    aws.revoke_security_group_egress(GroupId=new, IpPermissions=ALL_OUT)
    with failing("UnsupportedOperation", old):
        site.launch(old, new)
    with failing("UnsupportedOperation", old):
        site.launch(SecurityGroups=["old", "new"])
    aws.authorize_security_group_egress(GroupId=old, IpPermissions=[tcp(443)])
    assert rules_from_json(alice.get(path)["rules"], path, "outbound") == [rule("tcp", 443, 443)]
    site.launch(old, new)


@pytest.mark.cloud("opennebula")
def test_what_a_provider_cannot_enforce_is_refused(aws, site):
    closed, other = site.group("closed"), site.group("other")
    with failing("UnsupportedOperation", "UserIdGroupPairs"):
        site.group("db", from_group(22, GroupId=other))
    with failing("UnsupportedOperation", "egress"):
        aws.authorize_security_group_egress(GroupId=closed, IpPermissions=[tcp(443)])
    [out] = aws.describe_security_group_rules(Filters=where(group_id=closed))["SecurityGroupRules"]
    narrower = {"IpProtocol": "-1", "CidrIpv4": "10.0.0.0/8"}
    change = {"SecurityGroupRuleId": out["SecurityGroupRuleId"], "SecurityGroupRule": narrower}
    with failing("UnsupportedOperation", "egress"):
        aws.modify_security_group_rules(GroupId=closed, SecurityGroupRules=[change])
    aws.revoke_security_group_egress(GroupId=closed, IpPermissions=ALL_OUT)
    with failing("UnsupportedOperation", "Egress"):
        site.launch(closed)
    vm = site.launch(closed, other)
    with failing("UnsupportedOperation", "Egress"):
        aws.revoke_security_group_egress(GroupId=other, IpPermissions=ALL_OUT)
    with failing("UnsupportedOperation", "Egress"):
        aws.modify_instance_attribute(InstanceId=vm, Groups=[closed])
    aws.authorize_security_group_egress(GroupId=closed, IpPermissions=ALL_OUT)
    aws.revoke_security_group_egress(GroupId=other, IpPermissions=ALL_OUT)


@pytest.mark.cloud("opennebula")
def test_a_launch_and_a_revocation_of_its_egress_do_not_both_pass(aws, site, proxy):
    group = site.group("web")
    looks, launches = [], []

    def hold(call, proceed):
        """The revocation has seen no machine, and has yet to keep that the group is closed."""
        looks.append(reply := proceed(call))
        futures.wait([eventually(lambda: launches)[0]], timeout=0.5)
        return reply

    proxy.add("vmpool.info.*", hold, times=1)
    with meanwhile(aws.revoke_security_group_egress, GroupId=group, IpPermissions=ALL_OUT) as done:
        eventually(lambda: looks)
        with meanwhile(site.order, group) as launched:
            launches.append(launched)
    done.result()
    with failing("UnsupportedOperation", "Egress"):
        launched.result()


@pytest.mark.cloud("opennebula")
def test_a_group_that_is_being_left_lets_nothing_out(config, gateway, aws, site, proxy):
    kept, left = site.group("kept"), site.group("left")
    vm = site.launch(kept, left)
    gateway.reload(config | {"reply_within": 0.05})
    gate = proxy.gate("vm.detachsg")
    aws.modify_instance_attribute(InstanceId=vm, Groups=[kept])
    with failing("UnsupportedOperation", "Egress"):
        aws.revoke_security_group_egress(GroupId=kept, IpPermissions=ALL_OUT)
    gate.open()


def test_the_default_vpc_has_what_occi_made_and_others_see_no_vpc(aws, site, alice, gateway):
    alice.create("network", IP_NETWORK, title="lan", address="10.9.0.0/24")
    [default] = aws.describe_vpcs(Filters=where(is_default="true"))["Vpcs"]
    usual, lan = sorted(
        aws.describe_subnets(Filters=where(vpc_id=default["VpcId"]))["Subnets"],
        key=lambda subnet: not subnet["DefaultForAz"],
    )
    assert (lan["CidrBlock"], lan["Tags"]) == ("10.9.0.0/24", [{"Key": "Name", "Value": "lan"}])
    aws.delete_subnet(SubnetId=lan["SubnetId"])
    assert len(alice.list("network")) == 1
    with failing("UnsupportedOperation", "default"):
        aws.delete_subnet(SubnetId=usual["SubnetId"])
    with failing("InvalidVpcID.NotFound"):
        ec2_client(gateway, "bob").create_subnet(VpcId=site.vpc, CidrBlock="10.1.3.0/24")


def test_vpcs_and_groups_stay_at_their_providers_in_any_region(config, serve):
    config["providers"]["other"] = dict(config["providers"]["box"])
    gateway = serve()
    site = Site(ec2_client(gateway, region="other"))
    site.client = aws = ec2_client(gateway, region="both-1")
    group = site.group("web", tcp(22))
    for vm in site.launch(), site.launch(group):
        assert site.instance(vm)["Placement"]["AvailabilityZone"] == "both-1b"
    with failing("UnsupportedOperation", "AvailabilityZone"):
        aws.create_subnet(VpcId=site.vpc, CidrBlock="10.1.3.0/24", AvailabilityZone="both-1a")
    alice = gateway.client("alice")
    assert alice.list("securitygroup", matching=provider("box")) == []

    groups = alice.list("securitygroup")
    far = ec2_client(gateway, region="other")
    site.subnet, made = None, {"GroupName": "far", "Description": "d"}
    far.create_security_group(**made)
    [latest] = set(alice.list("securitygroup")) - set(groups)
    alice.delete(latest)
    group = far.create_security_group(**made)["GroupId"]
    assert (
        site.instance(site.launch(SecurityGroups=["far"]))["SecurityGroups"][0]["GroupId"] == group
    )
    unused = far.create_security_group(GroupName="unused", Description="d")["GroupId"]
    aws.revoke_security_group_egress(GroupId=unused, IpPermissions=ALL_OUT)
    [shown] = far.describe_security_groups(GroupIds=[unused])["SecurityGroups"]
    assert shown["IpPermissionsEgress"] == []

    site.client = far
    rules = far.describe_security_group_rules(Filters=where(group_id=group))["SecurityGroupRules"]
    derived = [site.main_table(), rules[0]["SecurityGroupRuleId"]]
    aws.create_tags(Resources=derived, Tags=[{"Key": "far"}])
    tagged = far.describe_tags(Filters=where(key="far"))["Tags"]
    assert [each["ResourceId"] for each in tagged] == derived


def test_a_pending_machine_is_already_in_its_vpc(config, gateway):
    site = Site(ec2_client(gateway))
    group = site.group("web")
    config["providers"]["box"]["delay"] = 3600
    gateway.reload(config | {"reply_within": 0.2})
    shown = site.instance(site.order(group))
    config["providers"]["box"]["delay"] = 0  # lets it finish, so that the gateway can stop
    gateway.reload(config)
    assert (shown["State"]["Name"], shown["VpcId"]) == ("pending", site.vpc)
    assert (shown["SubnetId"], shown["SecurityGroups"][0]["GroupId"]) == (site.subnet, group)


def rules_of(aws, group):
    found = aws.describe_security_group_rules(Filters=where(group_id=group))["SecurityGroupRules"]
    return sorted(found, key=lambda each: each["SecurityGroupRuleId"])


@pytest.mark.cloud("ec2")
def test_rules_that_are_answered_early_have_their_ids_descriptions_and_tags(serve, proxy):
    gateway = serve(reply_within=0.05)
    aws, operations = ec2_client(gateway), Operations(gateway.client("alice"))
    group = aws.create_security_group(GroupName="web", Description="d")["GroupId"]
    operations.settle()
    before, gate, made = rules_of(aws, group), proxy.gate("AuthorizeSecurityGroup.*"), []
    for call, rule_ in (
        (aws.authorize_security_group_ingress, tcp(0, Description="in") | {"ToPort": 80}),
        (aws.authorize_security_group_egress, from_group(22, GroupId=group, Description="out")),
    ):
        labels = tags("security-group-rule", a="b")
        reply = call(GroupId=group, IpPermissions=[rule_], TagSpecifications=labels)
        made += reply["SecurityGroupRules"]
    assert [(each["Description"], each["FromPort"], tags_of(each)) for each in made] == [
        ("in", 0, {"a": "b"}),
        ("out", 22, {"a": "b"}),
    ]
    gate.open()
    assert operations.settle() == ["done"] * 3
    assert [each for each in rules_of(aws, group) if each not in made] == before
    assert len(rules_of(aws, group)) == len(before) + 2


@pytest.mark.cloud("opennebula")
def test_an_attachment_that_is_answered_early_is_described(config, gateway, aws, site, proxy):
    vm = site.launch()
    nic = aws.create_network_interface(SubnetId=site.subnet)["NetworkInterface"]
    chosen = {"NetworkInterfaceId": nic["NetworkInterfaceId"], "InstanceId": vm, "DeviceIndex": 3}
    disk = aws.create_volume(AvailabilityZone="anywhere-1a", Size=1)["VolumeId"]
    gateway.reload(config | {"reply_within": 0.05})
    gate = proxy.gate("vm.attach.*")
    made = aws.attach_network_interface(**chosen)["AttachmentId"]
    gate.open()
    Operations(gateway.client("alice")).settle()
    gate, asked = (
        proxy.gate("vm.attach"),
        {"VolumeId": disk, "InstanceId": vm, "Device": "/dev/sdq"},
    )
    assert aws.attach_volume(**asked).items() >= (asked | {"State": "attaching"}).items()
    gate.open()
    Operations(gateway.client("alice")).settle()
    filters = where(**{"attachment.attachment_id": made})
    [shown] = aws.describe_network_interfaces(Filters=filters)["NetworkInterfaces"]
    assert shown["Attachment"]["DeviceIndex"] == 3
