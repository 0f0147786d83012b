"""Refusals that EC2 documents and moto does not make."""

from botocore.exceptions import ClientError

from clouds.fault_proxy import Reply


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
        inside = [{"Name": "subnet-id", "Values": [subnet]}]
        found = self._account.ec2.describe_network_interfaces(Filters=inside)["NetworkInterfaces"]
        if {each["NetworkInterfaceId"] for each in found} & self._account.inventory().keys():
            yield "DependencyViolation", f"The subnet '{subnet}' has dependencies."


def enforce_states(proxy, account):
    objections = Objections(proxy, account)

    def strict(call, proceed):
        try:
            objection = next(getattr(objections, call.action)(call.parameters), None)
        except ClientError:  # an unknown id, which moto reports by itself
            objection = None
        return Reply.error(*objection) if objection else proceed(call)

    proxy.add(".*", strict, when=lambda call: hasattr(objections, call.action))
