"""A project's state, and what all its kinds have in common.

A server's action runs until a read has seen it under way, or it has made another call fail.
"""

import copy
import itertools
import re
from collections import defaultdict

from clouds.hetzner.catalog import SYSTEM_IMAGES, ZONES

LABEL_VALUE = r"([a-zA-Z0-9]([\w.-]{0,61}[a-zA-Z0-9])?)?"
NAMES = {
    "servers": r"[a-zA-Z0-9]([a-zA-Z0-9.-]{0,61}[a-zA-Z0-9])?",
    "volumes": r"[a-zA-Z0-9][\w.-]{0,62}[a-zA-Z0-9]",
}


class Fault(Exception):
    def __init__(self, status, code, message=None):
        self.status, self.code, self.message = status, code, message or code.replace("_", " ")


def require(condition, code="invalid_input", message=None, status=422):
    if not condition:
        raise Fault(status, code, message)


class Project:
    def __init__(self):
        self._ids = itertools.count(2**32)  # Hetzner's need 64 bits
        self.kinds = defaultdict(dict)
        self._running = []
        self.actions, self.doomed = {}, {}  # doomed: an operation's name, and its error's code
        for name, architecture in SYSTEM_IMAGES:
            self.add_image("system", name, architecture, name=name, disk_size=5)

    def all(self, kind):
        return list(self.kinds[kind].values())

    def find(self, kind, id_):
        found = self.kinds[kind].get(int(id_))
        require(found, "not_found", f"{kind} has no {id_}", 404)
        return found

    def check_name(self, kind, name):
        require(re.fullmatch(NAMES.get(kind, ".{1,128}"), name, re.ASCII), message="invalid name")
        taken = any(each["name"] == name for each in self.all(kind))
        require(not taken, "uniqueness_error", "the name is already used", 409)

    def add(self, kind, name, labels=None, **fields):
        if kind != "images":
            self.check_name(kind, name)
        labels = labels or {}
        require(all(re.fullmatch(LABEL_VALUE, value, re.ASCII) for value in labels.values()))
        require(fields.get("location", "fsn1") in ZONES, message="unknown location")
        record = {"id": next(self._ids), "name": name, "labels": labels} | fields
        self.kinds[kind][record["id"]] = record
        return record

    def add_image(self, type_, description, architecture, name=None, **fields):
        known = {"type": type_, "description": description, "architecture": architecture}
        return self.add("images", name, **known | {"status": "available"} | fields)

    def remove(self, kind, record):
        del self.kinds[kind][record["id"]]

    def record_action(self, operation, carry_out):
        """Gives the call's result and its action. A doomed one takes back what the call did."""
        why = self.doomed.pop(operation, None)
        before = why and (copy.deepcopy(self.kinds), list(self._running))
        result = carry_out()
        action = {"id": len(self.actions) + 1, "status": "running", "error": None}
        self.actions[action["id"]] = action
        outcome = {"status": "success"}
        if why:
            self.kinds, self._running = before
            outcome = {"status": "error", "error": {"code": why, "message": "it broke"}}
        self.later(lambda: action.update(outcome))
        return result, action

    def later(self, finish):
        self._running.append(finish)

    def run(self, server, finish, status=None):
        """Starts an action on a server."""
        require(not server["locked"], "locked", "another action is running", 423)
        server.update(locked=True, status=status or server["status"])
        self.later(lambda: (server.update(locked=False), finish()))

    def finish_actions(self):
        running, self._running = self._running, []
        for finish in running:
            finish()

    def inventory(self):
        """All that exists, by id."""
        records = [each for kind in list(self.kinds) for each in self.all(kind)]
        return {each["id"]: copy.deepcopy(each) for each in records}
