"""The methods that work on whole machines, on their templates, and on the pools of both."""

import re

from clouds.opennebula import lifecycle, pools
from clouds.opennebula.images import Image
from clouds.opennebula.machines import Machine, MachineTemplate
from clouds.opennebula.protocol import ACTION, ALLOCATE, INTERNAL, Invalid, Refusal, method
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
        vm.travel(vm.path_among({"RUNNING": "HOTPLUG_RESIZE RUNNING"}, "resize"))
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
