"""Refusals that EC2 documents and moto does not make."""

import re

from botocore.exceptions import ClientError

from clouds.fault_proxy import Reply
from clouds.moto import where


def numbered(call, name):
    return [value for key, value in call.items() if re.fullmatch(rf"{name}\.\d+", key)]


class Objections:
    """Each method is named after an action, and yields the codes and messages that refuse it."""

    def __init__(self, proxy, account):
        self._proxy, self._account = proxy, account

    def _unless_machine_is(self, instance, *states):
        state = self._proxy.held_states.get(instance) or self._account.state(instance)
        if state not in states:
            yield "IncorrectInstanceState", f"The instance '{instance}' is {state}."

    def _unless_attachable(self, attached, instance, code):
        yield from self._unless_machine_is(instance, "running", "stopped")
        if self._account.zone(attached) != self._account.zone(instance):
            yield code, f"'{attached}' is not in the same availability zone as '{instance}'."

    def _unless_groups_are_in(self, vpc, groups):
        for group in groups:
            if self._account.group(group)["VpcId"] != vpc:
                yield "InvalidGroup.NotFound", f"The group '{group}' belongs to another network."

    def _allocation(self, call):
        reply = self._account.ec2.describe_addresses(AllocationIds=[call["AllocationId"]])
        return reply["Addresses"][0]

    def RunInstances(self, call):
        if subnet := call.get("NetworkInterface.1.SubnetId"):
            groups = numbered(call, "NetworkInterface.1.SecurityGroupId")
            yield from self._unless_groups_are_in(self._account.subnet(subnet)["VpcId"], groups)
        if size := call.get("BlockDeviceMapping.1.Ebs.VolumeSize"):
            root = self._account.image(call["ImageId"])["BlockDeviceMappings"][0]
            if int(size) < root["Ebs"]["VolumeSize"]:
                yield "InvalidBlockDeviceMapping", "The volume is smaller than its snapshot."

    def ModifyInstanceAttribute(self, call):
        if "InstanceType.Value" in call:
            yield from self._unless_machine_is(call["InstanceId"], "stopped")

    def StartInstances(self, call):
        yield from self._unless_machine_is(call["InstanceId.1"], "stopped", "pending", "running")

    def StopInstances(self, call):
        yield from self._unless_machine_is(call["InstanceId.1"], "running", "stopping", "stopped")

    def RebootInstances(self, call):
        yield from self._unless_machine_is(call["InstanceId.1"], "running")

    def AttachVolume(self, call):
        volume, instance, device = call["VolumeId"], call["InstanceId"], call["Device"]
        yield from self._unless_attachable(volume, instance, "InvalidVolume.ZoneMismatch")
        state = self._proxy.held_states.get(volume) or self._account.volume(volume)["State"]
        if state != "available":
            yield "VolumeInUse" if state == "in-use" else "IncorrectState", f"{volume} is {state}."
        mappings = self._account.instance(instance)["BlockDeviceMappings"]
        if any(mapping["DeviceName"] == device for mapping in mappings):
            yield "InvalidParameterValue", f"Attachment point {device} is already in use."

    def AttachNetworkInterface(self, call):
        interface, instance = call["NetworkInterfaceId"], call["InstanceId"]
        yield from self._unless_attachable(interface, instance, "InvalidParameterCombination")

    def ModifyVolume(self, call):
        if "Size" in call and int(call["Size"]) < self._account.volume(call["VolumeId"])["Size"]:
            yield "InvalidParameterValue", "New size cannot be smaller than existing size."

    def DeleteSubnet(self, call):
        subnet = call["SubnetId"]
        if self._account.interfaces("subnet-id", subnet):
            yield "DependencyViolation", f"The subnet '{subnet}' has dependencies."

    def DeleteVpc(self, call):
        vpc = call["VpcId"]
        groups = self._account.ec2.describe_security_groups(**where("vpc-id", vpc))
        if self._account.gateways(vpc) or len(groups["SecurityGroups"]) > 1:
            yield "DependencyViolation", f"The vpc '{vpc}' has dependencies."

    def AttachInternetGateway(self, call):
        if self._account.gateways(vpc := call["VpcId"]):
            yield "InvalidParameterValue", f"Network {vpc} already has an internet gateway attached"

    def DetachInternetGateway(self, call):
        if any("Association" in each for each in self._account.interfaces("vpc-id", call["VpcId"])):
            yield "DependencyViolation", "The network has some mapped public addresses."

    def CreateRoute(self, call):
        tables = self._account.ec2.describe_route_tables(RouteTableIds=[call["RouteTableId"]])
        if call["GatewayId"] not in self._account.gateways(tables["RouteTables"][0]["VpcId"]):
            yield "InvalidParameterValue", "The table and the gateway belong to different networks."

    def AssociateAddress(self, call):
        interface = self._account.interface(call["NetworkInterfaceId"])
        vpc, instance = interface["VpcId"], interface["Attachment"]["InstanceId"]
        yield from self._unless_machine_is(instance, "running", "stopped")
        # EC2's default VPC comes with a gateway; moto's does not.
        is_default = self._account.subnet(interface["SubnetId"])["DefaultForAz"]
        if not is_default and not self._account.gateways(vpc):
            yield "Gateway.NotAttached", f"Network {vpc} is not attached to any internet gateway"
        if self._allocation(call).get("AssociationId"):
            yield "Resource.AlreadyAssociated", "The address is already associated."

    def ReleaseAddress(self, call):
        if self._allocation(call).get("AssociationId"):
            yield "InvalidIPAddress.InUse", "The address is in use."

    def ModifyNetworkInterfaceAttribute(self, call):
        groups = numbered(call, "SecurityGroupId")
        if not groups:
            yield "InvalidParameterCombination", "No attributes specified."
        vpc = self._account.interface(call["NetworkInterfaceId"])["VpcId"]
        yield from self._unless_groups_are_in(vpc, groups)

    def DeleteSecurityGroup(self, call):
        group = call["GroupId"]
        if self._account.group(group)["GroupName"] == "default":
            yield "CannotDelete", "The default group cannot be deleted by a user."
        if self._account.interfaces("group-id", group):
            yield "DependencyViolation", f"resource {group} has a dependent object"

    def CreateVolume(self, call):
        if snapshot := call.get("SnapshotId"):
            if state := self._proxy.held_states.get(snapshot):
                yield "IncorrectState", f"Snapshot is in invalid state - {state}"
            if int(call["Size"]) < self._account.snapshot(snapshot)["VolumeSize"]:
                yield "InvalidParameterValue", "The volume is smaller than its snapshot."

    def CreateImage(self, call):
        yield from self._unless_machine_is(call["InstanceId"], "running", "stopped")
        if not re.fullmatch(r"[\w()\[\] ./'@-]{3,128}", call["Name"], re.ASCII):
            yield "InvalidAMIName.Malformed", "AMI names must be plain, of 3 to 128 characters."


def enforce_states(proxy, account):
    objections = Objections(proxy, account)

    def strict(call, proceed):
        try:
            objection = next(getattr(objections, call.action)(call.parameters), None)
        except ClientError:  # an unknown id, which moto reports by itself
            objection = None
        return Reply.error(*objection) if objection else proceed(call)

    proxy.add(".*", strict, when=lambda call: hasattr(objections, call.action))
