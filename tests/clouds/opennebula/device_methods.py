"""The methods of one.vm that work on a disk or a NIC."""

from clouds.opennebula import lifecycle
from clouds.opennebula.images import Image
from clouds.opennebula.machines import Machine
from clouds.opennebula.networks import group_list, groups_in
from clouds.opennebula.protocol import ACTION, INTERNAL, Invalid, Refusal, method
from clouds.opennebula.security_groups import SecurityGroup
from clouds.opennebula.templates import Template, parse


def plug(vm, kind, device, path, leaving):
    """The device is listed, and marked, until the driver has answered."""

    def keep():
        del device["ATTACH"]
        vm.describe_nics()

    def drop():
        vm.hardware[kind].remove(device)
        vm.describe_nics()

    device["ATTACH"] = "YES"
    vm.travel(path, done=drop if leaving else keep, failed=keep if leaving else drop)
    return vm.id


def new_device(caller, source, kind):
    device = parse(source).section(kind)
    if device is None:
        raise Invalid(f"Wrong format or missing {kind} attribute")
    for name in device:
        if f"{kind}/{name}" in Machine.RESTRICTED:
            raise caller.forbidden(f"{kind} includes a restricted attribute {name}.")
    return device


def disk_of(vm, number):
    if disk := vm.device("DISK", number):
        return disk
    raise Invalid("VM disk does not exist")


@method("vm.attach", invalid=ACTION)
def attach_disk(caller, number: int, source: str):
    vm, given = Machine.find(caller, number, "MANAGE"), new_device(caller, source, "DISK")
    path = vm.path_among(lifecycle.ATTACH_DISK, "attach a new disk to")
    return plug(vm, "DISK", vm.add_disk(given), path, leaving=False)


@method("vm.detach", invalid=ACTION)
def detach_disk(caller, number: int, disk_id: int):
    vm = Machine.find(caller, number, "MANAGE")
    disk = disk_of(vm, disk_id)
    path = vm.path_among(lifecycle.DETACH_DISK, "detach disk from")
    return plug(vm, "DISK", disk, path, leaving=True)


@method("vm.attachnic", invalid=ACTION)
def attach_nic(caller, number: int, source: str):
    vm, given = Machine.find(caller, number, "MANAGE"), new_device(caller, source, "NIC")
    path = vm.path_among(lifecycle.PLUG_NIC, "add a new NIC to")
    return plug(vm, "NIC", vm.add_nic(given), path, leaving=False)


@method("vm.detachnic", invalid=ACTION)
def detach_nic(caller, number: int, nic_id: int):
    vm = Machine.find(caller, number, "MANAGE")
    path = vm.path_among(lifecycle.PLUG_NIC, "detach NIC from")
    if not (nic := vm.device("NIC", nic_id)):
        raise Invalid(f"Could not detach NIC with NIC_ID {nic_id}, it does not exist.")
    return plug(vm, "NIC", nic, path, leaving=True)


@method("vm.diskresize", invalid=ACTION)
def resize_disk(caller, number: int, disk_id: int, size: str):
    """A persistent image grows with its disk."""
    vm = Machine.find(caller, number, "MANAGE")
    if not size.isdigit():
        raise Invalid("Disk SIZE is not a valid integer")
    disk = disk_of(vm, disk_id)
    if int(size) <= int(before := disk["SIZE"]):
        raise Invalid("New disk size has to be greater than current one")
    image = Image.find(caller, int(disk["IMAGE_ID"])) if "PERSISTENT" in disk else None
    if image:
        image.datastore.check_quota(caller, 0, int(size) - image.size)

    def grow():
        if image:
            image.size = int(size)

    path = vm.path_among(lifecycle.RESIZE_DISK, "resize disk for")
    disk["SIZE"] = size
    vm.travel(path, done=grow, failed=lambda: disk.update(SIZE=before))
    return number


@method("vm.disksaveas")
def save_disk(caller, number: int, disk_id: int, name: str, kind: str, _snapshot: int):
    """The new image is not persistent, and has none of the original's attributes."""
    vm = Machine.find(caller, number, "MANAGE")
    if vm.state not in lifecycle.SAVE_DISK:
        raise Refusal(
            INTERNAL, "VM has to be RUNNING, POWEROFF or SUSPENDED to save disks.", number
        )
    if "IMAGE_ID" not in (disk := vm.device("DISK", disk_id) or {}):
        raise Refusal(INTERNAL, "Cannot use DISK. DISK does not exist.", number)
    original = Image.find(caller, int(disk["IMAGE_ID"]))
    own = {"NAME": name, "TYPE": kind or original.kind, "FORMAT": original.format}
    origin = {"SAVED_VM_ID": number, "SAVED_DISK_ID": disk_id, "SAVED_IMAGE_ID": original.id}
    image = Image(caller, original.datastore, int(disk["SIZE"]), Template.of(**own, **origin))
    try:
        image.create("LOCKED")
    except Refusal as refusal:
        raise Refusal(refusal.code, refusal.message, number) from None
    path = lifecycle.SAVE_DISK[vm.state]
    vm.travel(path, done=lambda: image.travel("READY"), failed=lambda: image.travel("ERROR"))
    return image.id


def nic_to_guard(caller, number, nic_id, code_if_missing):
    vm = Machine.find(caller, number, "MANAGE")
    if not (nic := vm.device("NIC", nic_id)):
        raise Refusal(code_if_missing, f"VM {number} doesn't have NIC id {nic_id}")
    if vm.state.startswith("BOOT") or vm.state == "HOTPLUG_NIC":
        raise Invalid(f"VM {number} is in wrong state {vm.state}")
    return nic, groups_in(nic["SECURITY_GROUPS"])


@method("vm.attachsg", invalid=ACTION)
def attach_group(caller, number: int, nic_id: int, group: int):
    nic, groups = nic_to_guard(caller, number, nic_id, INTERNAL)
    if group not in caller.daemon.pools[SecurityGroup]:
        raise Invalid(f"Could not attach SG {group} to VM, SG does not exist")
    if SecurityGroup.find(caller, group).id in groups:
        raise Invalid(f"VM {number} SG {group} already in NIC {nic_id}")
    nic["SECURITY_GROUPS"] = group_list(groups | {group})
    return number


@method("vm.detachsg", invalid=ACTION)
def detach_group(caller, number: int, nic_id: int, group: int):
    nic, groups = nic_to_guard(caller, number, nic_id, ACTION)
    if group not in groups:
        raise Invalid(f"VM {number} NIC {nic_id} doesn't contain SG {group}")
    nic["SECURITY_GROUPS"] = group_list(groups - {group})
    return number
