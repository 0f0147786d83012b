"""Datastores, and the images in them."""

from clouds.opennebula import pools
from clouds.opennebula.pools import GONE, Thing
from clouds.opennebula.protocol import ACTION, ALLOCATE, INTERNAL, Invalid, Refusal, method
from clouds.opennebula.templates import Template, element, id_list, parse

DATASTORE_TYPES = ["IMAGE", "SYSTEM", "FILE"]
IMAGE_TYPES = ["OS", "CDROM", "DATABLOCK"]
STATES = {"READY": 1, "USED": 2, "LOCKED": 4, "ERROR": 5, "CLONE": 6, "DELETE": 7, "USED_PERS": 8}


class Datastore(Thing):
    TAG, NOUN, ACL = "DATASTORE", "datastore", "DATASTORE"

    def __init__(self, owner, name, kind, free, disabled=False):
        super().__init__(owner, name, Template.of(TM_MAD="dummy"))
        self.kind, self.free, self.disabled = kind, free, disabled

    def images(self):
        return [each for each in self.daemon.pools[Image].values() if each.datastore is self]

    def check_quota(self, user, more_images, more_size):
        sizes = [each.size for each in self.images() if each.owner is user]
        totals = {"IMAGES": len(sizes) + more_images, "SIZE": sum(sizes) + more_size}
        user.check_quota(f"DATASTORE with ID: {self.id}", **totals)

    def xml(self):
        return self.document(
            id_list("IMAGES", self.images()),
            self.template.xml(),
            TYPE=DATASTORE_TYPES.index(self.kind),
            STATE=int(self.disabled),
            TOTAL_MB=self.free,
            FREE_MB=self.free,
        )


class Image(Thing):
    TAG, NOUN, ACL = "IMAGE", "image", "IMAGE"
    RESTRICTED = ("SOURCE",)

    def __init__(self, owner, datastore, size, template):
        super().__init__(owner, template.take("NAME"), template)
        self.datastore, self.size, self.original = datastore, size, None
        self.kind = template.take("TYPE", "OS").upper()
        self.format = template.take("FORMAT", "raw")
        self.persistent = template.take("PERSISTENT").upper() == "YES"
        template.setdefault("DEV_PREFIX", ["sd"])

    def create(self, path="LOCKED READY"):
        if self.size > self.datastore.free:
            raise Refusal(ACTION, "Not enough space in datastore")
        self.datastore.check_quota(self.owner, 1, self.size)
        try:
            self.check_new("Image")
        except Invalid as cause:
            raise Refusal(ALLOCATE, f"Error allocating a new image. {cause}") from None
        self.travel(path)
        return self.enter_pool()

    def users(self):
        disks = self.daemon.devices("DISK")
        return [vm for vm, disk in disks if disk.get("IMAGE_ID") == str(self.id)]

    def shown_state(self):
        if self.state != "READY":
            return self.state
        if self.users():
            return "USED_PERS" if self.persistent else "USED"
        if any(each.original is self and each.state == "LOCKED" for each in self.pool.values()):
            return "CLONE" if self.persistent else "USED"
        return self.state

    def lend(self, disk, attaching):
        """The attributes of a DISK that uses this image."""
        size, state = disk.get("SIZE", str(self.size)), self.shown_state()
        if state in ("ERROR", "DELETE", "CLONE"):
            raise Invalid(f"Cannot acquire image {self.id}, it is in state: {state}")
        if state == "LOCKED" and attaching:
            raise Invalid(f"Cannot acquire image {self.id}, it is locked")
        if self.persistent and self.users():
            raise Invalid(f"Cannot acquire image {self.id}, it is persistent and already in use")
        if self.persistent and size != str(self.size):
            raise Invalid(f"SIZE attribute is not supported for persistent image [{self.id}].")
        if size.isdigit() and int(size) < self.size:
            whole = f"the image [{self.id}] size of {self.size}MB"
            raise Invalid(f"SIZE of {size}MB is less than {whole}.")
        kept = {"CLONE": "NO", "PERSISTENT": "YES", "SAVE": "YES"}
        return (kept if self.persistent else {"CLONE": "YES", "SAVE": "NO"}) | {
            "CLONE_TARGET": "SYSTEM",
            "DATASTORE": self.datastore.name,
            "DATASTORE_ID": str(self.datastore.id),
            "DEV_PREFIX": disk.get("DEV_PREFIX", self.template.text("DEV_PREFIX", "sd")),
            "FORMAT": self.format,
            "IMAGE": self.name,
            "IMAGE_ID": str(self.id),
            "LN_TARGET": "NONE",
            "ORIGINAL_SIZE": str(self.size),
            "READONLY": disk.get("READONLY", "NO"),
            "SIZE": size,
            "TYPE": "FILE",
        }

    def delete(self):
        if self.state == "LOCKED":
            raise Refusal(INTERNAL, "Image locked, use --force flag to remove the image.", self.id)
        if self.shown_state() == "CLONE":
            raise Refusal(ACTION, "Cannot delete image. There are active clone operations.")
        if self.shown_state().startswith("USED"):
            count = len(self.users())
            raise Refusal(ACTION, f"Cannot delete image. There are {count} VMs using it.")
        self.travel(f"DELETE {GONE}")

    def xml(self):
        users = self.users()
        return self.document(
            self.permissions(),
            id_list("VMS", users),
            self.template.xml(),
            TYPE=IMAGE_TYPES.index(self.kind) if self.kind in IMAGE_TYPES else 0,
            PERSISTENT=int(self.persistent),
            REGTIME=self.created,
            FORMAT=self.format,
            SIZE=self.size,
            STATE=STATES[self.shown_state()],
            RUNNING_VMS=len(users),
            DATASTORE_ID=self.datastore.id,
            DATASTORE=self.datastore.name,
        )


@method("image.allocate")
def allocate(caller, source: str, datastore_id: int):
    template, datastore = parse(source), Datastore.find(caller, datastore_id)
    if datastore.kind == "SYSTEM":
        cause = "New images can only be allocated in a files or image datastore."
        raise Refusal(ALLOCATE, f"Error allocating a new image. {cause}")
    if name := template.restricted(Image.RESTRICTED):
        raise caller.forbidden(f"Template includes a restricted attribute {name}.")
    if not (size := template.take("SIZE")).isdigit():
        raise Invalid("Cannot parse image SIZE: Wrong number or missing SIZE attribute.")
    return Image(caller, datastore, int(size), template).create()


@method("image.clone", invalid=ACTION)
def clone(caller, number: int, name: str, datastore_id: int = -1):
    """The copy has all the attributes of the original."""
    original = Image.find(caller, number)
    datastore = original.datastore if datastore_id == -1 else Datastore.find(caller, datastore_id)
    if datastore.kind != "IMAGE":
        raise Invalid("Clone only supported for IMAGE_DS Datastores")
    if (state := original.shown_state()) not in ("READY", "USED", "CLONE"):
        cause = f"Cannot clone image in state: {state.removesuffix('_PERS')}"
        raise Refusal(ALLOCATE, f"Error allocating a new image. {cause}")
    own = Template.of(NAME=name, TYPE=original.kind, FORMAT=original.format)
    copy = Image(caller, datastore, original.size, Template(original.template | own))
    copy.original, copy.persistent = original, original.persistent
    return copy.create()


@method("image.persistent")
def set_persistent(caller, number: int, persistent: bool):
    image = Image.find(caller, number, "MANAGE")
    if (state := image.shown_state()) != "READY":
        raise Invalid(f"Could not change persistence: Image cannot be in state {state}.")
    image.persistent = persistent
    return number


@method("datastorepool.info")
def datastores(caller):
    every = pools.select(caller, Datastore, pools.EVERYTHING, -1, -1)
    return element("DATASTORE_POOL", *(each.xml() for each in every))


pools.serve_info("datastore", Datastore)
for serve in (pools.serve_info, pools.serve_listing, pools.serve_edits, pools.serve_delete):
    serve("image", Image)
