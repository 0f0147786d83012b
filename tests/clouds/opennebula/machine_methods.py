"""The methods of one.vm, one.template and their pools."""

import re

from clouds.opennebula import lifecycle, pools
from clouds.opennebula.images import Image
from clouds.opennebula.machines import Machine, MachineTemplate
from clouds.opennebula.networks import group_list, groups_in
from clouds.opennebula.protocol import ACTION, ALLOCATE, INTERNAL, Invalid, Refusal, method
from clouds.opennebula.security_groups import SecurityGroup
from clouds.opennebula.templates import Template, element, parse

NOT_DONE, ANY_STATE = -1, -2


def unrestricted(caller, source, called):
    template = parse(source)
    if name := template.restricted(Machine.RESTRICTED):
        raise caller.forbidden(f"{called} includes a restricted attribute {name}.")
    return template


def new_template(caller, name, template):
    new = MachineTemplate(caller, name, template)
    new.check_new("Template")
    return new.enter_pool()


@method("template.allocate")
def allocate_template(caller, source: str):
    template = unrestricted(caller, source, "VM Template")
    return new_template(caller, template.take("NAME"), template)


@method("template.clone")
def clone_template(caller, number: int, name: str):
    return new_template(caller, name, MachineTemplate.find(caller, number).template)


@method("template.delete")
def delete_template(caller, number: int, with_images: bool = False):
    """The template goes even if an image then cannot."""
    template = MachineTemplate.find(caller, number, "MANAGE")
    template.delete()
    for disk in template.template.sections("DISK") if with_images else ():
        if "IMAGE_ID" in disk:
            Image.find(caller, int(disk["IMAGE_ID"]), "MANAGE").delete()
    return number


@method("template.instantiate")
def instantiate(
    caller, number: int, name: str, hold: bool = False, extra: str = "", _: bool = False
):
    """Each name in `extra` replaces all the template's values of that name."""
    origin = MachineTemplate.find(caller, number)
    merged = Template(origin.template | unrestricted(caller, extra, "User Template"))
    merged |= Template.of(TEMPLATE_ID=str(number))
    merged.take("NAME")
    try:
        return Machine(caller, name, merged).create(hold, origin.name)
    except Invalid as cause:
        raise Refusal(ALLOCATE, f"Error allocating a new {origin.NOUN}. {cause}") from None


@method("vm.allocate")
def allocate(caller, source: str, hold: bool = False):
    template = unrestricted(caller, source, "VM Template")
    return Machine(caller, template.take("NAME"), template).create(hold, "one")


@method("vm.action", invalid=ACTION)
def act(caller, verb: str, number: int):
    if verb not in lifecycle.ACTIONS:
        raise Invalid(f'Action "{verb}" is not supported')
    vm = Machine.find(caller, number, "MANAGE")
    if vm.state not in lifecycle.ACTIONS[verb]:
        cause = f"This action is not available for state {vm.state}"
        if verb.startswith("terminate"):
            cause = f"Could not terminate VM {number}, wrong state {vm.state}."
        raise Invalid(f'Error performing action "{verb}": {cause}')
    vm.travel(lifecycle.ACTIONS[verb][vm.state])
    return number


def path_for(vm, paths, attempt):
    if vm.state not in paths:
        raise Invalid(f"Could not {attempt} VM {vm.id}, wrong state {vm.state}.")
    return paths[vm.state]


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
    path = path_for(vm, lifecycle.ATTACH_DISK, "attach a new disk to")
    return plug(vm, "DISK", vm.add_disk(given), path, leaving=False)


@method("vm.detach", invalid=ACTION)
def detach_disk(caller, number: int, disk_id: int):
    vm = Machine.find(caller, number, "MANAGE")
    disk = disk_of(vm, disk_id)
    path = path_for(vm, lifecycle.DETACH_DISK, "detach disk from")
    return plug(vm, "DISK", disk, path, leaving=True)


@method("vm.attachnic", invalid=ACTION)
def attach_nic(caller, number: int, source: str):
    vm, given = Machine.find(caller, number, "MANAGE"), new_device(caller, source, "NIC")
    path = path_for(vm, lifecycle.PLUG_NIC, "add a new NIC to")
    return plug(vm, "NIC", vm.add_nic(given), path, leaving=False)


@method("vm.detachnic", invalid=ACTION)
def detach_nic(caller, number: int, nic_id: int):
    vm = Machine.find(caller, number, "MANAGE")
    path = path_for(vm, lifecycle.PLUG_NIC, "detach NIC from")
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

    path = path_for(vm, lifecycle.RESIZE_DISK, "resize disk for")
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


@method("vm.resize", invalid=ACTION)
def resize(caller, number: int, source: str, _enforce: bool):
    """Of each value only the leading number counts, and a zero changes nothing."""
    vm, asked = Machine.find(caller, number, "MANAGE"), parse(source)
    size = Template(vm.hardware)
    for name, pattern in {"CPU": r"-?\d*\.?\d+", "VCPU": r"-?\d+", "MEMORY": r"-?\d+"}.items():
        value = found[0] if (found := re.match(pattern, asked.text(name))) else "0"
        if float(value) < 0:
            raise Refusal(INTERNAL, f"{name} must be a positive value.")
        if float(value):
            size[name] = [value]
    vm.check_quota(size)
    if vm.state == "RUNNING" and not caller.daemon.live_resize:
        raise Invalid("Hotplug resize not supported by driver dummy")
    if vm.state not in lifecycle.RESIZABLE:
        vm.travel(path_for(vm, {"RUNNING": "HOTPLUG_RESIZE RUNNING"}, "resize"))
    vm.hardware = size
    return number


@method("vm.updateconf")
def update_context(caller, number: int, source: str, merge: int = 0):
    vm = Machine.find(caller, number, "MANAGE")
    given = unrestricted(caller, source, "Template").section("CONTEXT")
    if vm.state not in lifecycle.CONFIGURABLE:
        raise Invalid(f"configuration cannot be updated in state {vm.state}")
    if given is None:
        return number
    if (old := vm.hardware.section("CONTEXT")) is None:
        raise Invalid("Virtual machine does not have context, cannot add a new one.")
    new = vm.expanded(given | {name: old[name] for name in ("DISK_ID", "TARGET")})
    if stored := Template.of(CONTEXT=old | new if merge else new).stored():
        vm.hardware |= stored
        vm.describe_nics()
    return number


def serve_machine_listing(name, form):
    @method(f"vmpool.{name}")
    def listing(caller, whose: int, start: int, end: int, state: int, search: str = ""):
        def in_state(vm):
            if state == NOT_DONE:
                return vm.state != "DONE"
            return state in (ANY_STATE, vm.numbers()["STATE"])

        if search:
            raise Invalid("JSON query search is not supported by the SQL backend")
        machines = pools.select(caller, Machine, whose, start, end, in_state)
        return element("VM_POOL", *map(form, machines))


@method("vmpool.infoset")
def machine_set(caller, numbers: str, extended: bool):
    """Includes machines that are DONE, and passes over what it cannot show."""
    wanted = {int(each) for each in numbers.split(",") if each.strip().isdigit()}
    machines = pools.select(caller, Machine, pools.EVERYTHING, -1, -1, lambda vm: vm.id in wanted)
    return element("VM_POOL", *map(Machine.extended if extended else Machine.listed, machines))


serve_machine_listing("info", Machine.listed)
serve_machine_listing("infoextended", Machine.extended)
for serve in (pools.serve_info, pools.serve_edits):
    serve("vm", Machine)
for serve in (pools.serve_info, pools.serve_listing, pools.serve_edits):
    serve("template", MachineTemplate)
