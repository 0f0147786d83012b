"""What all of oned's objects share: owners, names, passing states, listings and updates."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from clouds.opennebula.protocol import (
    ACTION,
    API,
    INTERNAL,
    NO_EXISTS,
    Invalid,
    Refusal,
    method,
)
from clouds.opennebula.templates import Template, element, parse

GONE = "GONE"
MINE, EVERYTHING, PRIMARY_GROUP = -3, -2, -4


def check_name(name):
    if not name:
        raise Invalid("Invalid NAME, it cannot be empty")
    if bad := next((each for each in name if each in "&|:\\\";/'#{}$<>\t\n\v\f\r"), None):
        raise Invalid(f"Invalid NAME, char '{bad}' is not allowed")
    if len(name.encode()) > 128:
        raise Invalid("Invalid NAME, max length is 128 chars")


@dataclass
class Journey:
    """The states that lie ahead of an object."""

    origin: str
    ahead: list
    due: float
    done: Callable
    failed: Callable


class Thing:
    """A subclass names itself in the words of oned's documents and messages."""

    TAG = NOUN = ACL = ""
    RESTRICTED = ()
    UNIQUE_NAMES = True
    SYNTAX_ERROR = INTERNAL, "Cannot update template. "

    def __init__(self, owner, name, template):
        self.daemon, self.owner, self.name, self.template = owner.daemon, owner, name, template
        self.id, self.state, self.created = None, None, int(time.time())
        self.shared = owner.is_admin
        self._journey = None

    @property
    def pool(self):
        return self.daemon.pools[type(self)]

    @classmethod
    def find(cls, caller, object_id, right="USE"):
        thing = caller.daemon.pools[cls].get(object_id)
        if not thing:
            raise Refusal(NO_EXISTS, f"Error getting {cls.NOUN} [{object_id}].", object_id)
        if not thing.grants(caller, right):
            raise caller.forbidden(f"Not authorized to perform {right} {cls.ACL} [{object_id}].")
        return thing

    def grants(self, user, right):
        return user.is_admin or user is self.owner or (self.shared and right == "USE")

    def namesake(self, name):
        others = self.pool.values() if self.UNIQUE_NAMES else ()
        return next((o for o in others if o.owner is self.owner and o.name == name), None)

    def check_template(self, template):
        """Raises Invalid for attributes that this kind cannot have."""

    def check_new(self, noun, called=None):
        check_name(self.name)
        self.check_template(self.template)
        if other := self.namesake(self.name):
            raise Invalid(f"NAME is already taken by {called or self.ACL} {other.id}.")
        if (stored := self.template.stored()) is None:
            raise Invalid(f"Error transforming the {noun} to XML.")
        self.template = stored

    def enter_pool(self):
        self.id = self.daemon.next_ids[type(self)]
        self.daemon.next_ids[type(self)] += 1
        self.pool[self.id] = self
        return self.id

    def travel(self, path, done=lambda: None, failed=lambda: None):
        """Enters the first state of a path now, and each of the others a while later."""
        origin, (self.state, *ahead) = self.state, path.split()
        self._journey = Journey(origin, ahead, time.monotonic() + self.daemon.pace, done, failed)
        if not ahead:
            self._end_journey(done)

    def _end_journey(self, effect):
        self._journey = None
        effect()
        if self.state == GONE:
            del self.pool[self.id]

    def is_held(self):
        return self.state in self.daemon.held

    def fail(self, _origin):
        self.state = "ERROR"

    def catch_up(self, now):
        while (journey := self._journey) and journey.due <= now:
            if self.is_held():
                journey.due = now
                return
            if self.state in self.daemon.failing:
                self.daemon.failing.remove(self.state)
                self.fail(journey.origin)
                self._end_journey(journey.failed)
                return
            self.state = journey.ahead.pop(0)
            journey.due += self.daemon.pace
            if not journey.ahead:
                self._end_journey(journey.done)

    def identity(self):
        owner = self.owner
        fields = {"UID": owner.id, "GID": owner.gid, "UNAME": owner.name, "GNAME": owner.group}
        return {"ID": self.id, **fields, "NAME": self.name}

    def permissions(self):
        granted = {"OWNER_U", "OWNER_M", *(("GROUP_U", "OTHER_U") if self.owner.is_admin else ())}
        names = [f"{who}_{right}" for who in ("OWNER", "GROUP", "OTHER") for right in "UMA"]
        return element("PERMISSIONS", **{name: int(name in granted) for name in names})

    def document(self, *children, **leaves):
        head = [element(name, str(value)) for name, value in self.identity().items()]
        return element(self.TAG, *head, *children, **leaves)

    def xml(self):
        return self.document(self.permissions(), self.template.xml(), REGTIME=self.created)

    def listed(self):
        return self.xml()

    def delete(self):
        self.travel(GONE)


def select(caller, kind, whose, start, end, keep=lambda thing: True):
    """Newest first. An `end` below -1 is a negated page size, and `start` is then an offset."""
    if whose < PRIMARY_GROUP:
        raise Refusal(API, "Incorrect filter_flag")
    wanted_owner = caller.id if whose == MINE else whose
    things = [
        thing
        for _, thing in sorted(caller.daemon.pools[kind].items(), reverse=True)
        if thing.grants(caller, "USE") and keep(thing)
        if whose == EVERYTHING
        or (thing.owner.id == wanted_owner if wanted_owner >= 0 else thing.owner.gid == caller.gid)
    ]
    if end < -1:
        return things[max(start, 0) :][:-end]
    return [each for each in things if start == -1 or start <= each.id and not 0 <= end < each.id]


def serve_info(prefix, kind):
    @method(f"{prefix}.info")
    def info(caller, object_id: int):
        return kind.find(caller, object_id).xml()


def serve_listing(prefix, kind):
    @method(f"{prefix}pool.info")
    def listing(caller, whose: int, start: int, end: int):
        things = select(caller, kind, whose, start, end)
        return element(f"{kind.TAG}_POOL", *(thing.listed() for thing in things))


def serve_delete(prefix, kind):
    @method(f"{prefix}.delete")
    def delete(caller, object_id: int):
        kind.find(caller, object_id, "MANAGE").delete()
        return object_id


def serve_edits(prefix, kind):
    @method(f"{prefix}.rename", invalid=ACTION)
    def rename(caller, object_id: int, name: str):
        thing = kind.find(caller, object_id, "MANAGE")
        if (other := thing.namesake(name)) not in (None, thing):
            collision = f"because it collides with {kind.NOUN} {other.id}"
            raise Invalid(f"{kind.NOUN} cannot be renamed to {name} {collision}")
        check_name(name)
        thing.name = name
        return object_id

    @method(f"{prefix}.update")
    def update(caller, object_id: int, source: str, merge: int = 0):
        thing = kind.find(caller, object_id, "MANAGE")
        if merge not in (0, 1):
            raise Refusal(API, "Wrong update type")
        given = parse(source, *kind.SYNTAX_ERROR)
        if name := given.restricted(kind.RESTRICTED):
            cause = f"User Template includes a restricted attribute {name}"
            raise Invalid(f"Cannot update template. {cause}")
        changed = Template(thing.template | given) if merge else given
        try:
            thing.check_template(changed)
        except Invalid as cause:
            raise Invalid(f"Cannot update template. {cause}") from None
        if (stored := changed.stored()) is not None:  # oned reports success either way
            thing.template = stored
        return object_id
