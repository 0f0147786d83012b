"""What the sweep must know of each cloud: how it refuses, and how it would deny a new id."""

import json
import xmlrpc.client
from abc import ABC, abstractmethod
from collections import Counter
from dataclasses import replace
from xml.etree import ElementTree

from clouds import fault_proxy as ec2
from clouds.opennebula import protocol as one
from clouds.opennebula.server import envelope, refusal_reply, value
from clouds.proxy import Reply


class Dialect(ABC):
    machine_kind: str
    lanes = 8  # accounts that are swept side by side
    window = 6  # reconcile_for: long enough for a late call to show its effect on a busy machine

    @abstractmethod
    def refusal(self, call):
        """A reply that says that the call was not carried out, and is not worth repeating."""

    def throttling(self, _call):
        return Reply(429, b"Too Many Requests", {"Retry-After": "0"})

    def breakdown(self, _call):
        return Reply(500, b"Internal Server Error")

    @abstractmethod
    def concealer(self, call, reply):
        """A fault that denies what this call made, or None if it made nothing with an id."""

    def kind_of(self, name, _facts):
        """Of an inventory's entry."""
        return name.partition("-")[0]

    def native_id(self, name):
        return name

    def inventory(self, adapter):
        return adapter.inventory()

    def census(self, inventory):
        return Counter(self.kind_of(*entry) for entry in inventory.items())

    def machines(self, inventory):
        names = (
            name for name in inventory if self.kind_of(name, inventory[name]) == self.machine_kind
        )
        return sorted(map(self.native_id, names))


class Ec2(Dialect):
    machine_kind = "i"
    MADE = {
        "RunInstances": ("instanceId", "InvalidInstanceID.NotFound"),
        "CreateNetworkInterface": ("networkInterfaceId", "InvalidNetworkInterfaceID.NotFound"),
        "ImportKeyPair": ("keyName", "InvalidKeyPair.NotFound"),
    }

    def refusal(self, _call):
        return ec2.Reply.error("UnauthorizedOperation", "Refused by the test.", 403)

    def throttling(self, _call):
        return ec2.Reply.error("RequestLimitExceeded", "Request limit exceeded.", 503)

    def breakdown(self, _call):
        return ec2.Reply.error("InternalError", "An internal error has occurred.", 500)

    def concealer(self, call, reply):
        if call.action not in self.MADE:
            return None
        tag, not_found = self.MADE[call.action]
        new = reply.tree().findtext(f".//{tag}")

        def conceal(call, proceed):
            if any(v == new and not n.startswith("Filter.") for n, v in call.parameters.items()):
                return ec2.Reply.error(not_found, f"The ID '{new}' does not exist")
            reply = proceed(call)
            if not call.is_read or new.encode() not in reply.body:
                return reply
            items = ec2.main_list(tree := reply.tree())
            own = f"instancesSet/item/{tag}" if tag == "instanceId" else tag
            items[:] = [item for item in items if item.findtext(own) != new]
            return ec2.Reply.of(tree)

        return conceal


class OpenNebula(Dialect):
    machine_kind = "vm"

    def refusal(self, call):
        refusal = one.Refusal(one.AUTHORIZATION, "Refused by the test.")
        return Reply(200, refusal_reply(call.name, refusal).encode())

    def native_id(self, name):
        return name.partition("-")[2]

    def concealer(self, call, reply):
        if call.action != "template.instantiate":
            return None
        new = str(self._result(reply))

        def conceal(call, proceed):
            reply = proceed(call)
            if not call.action.startswith("vmpool."):
                return reply
            pool = ElementTree.fromstring(self._result(reply))
            pool[:] = [vm for vm in pool if vm.findtext("ID") != new]
            fields = True, ElementTree.tostring(pool, encoding="unicode"), 0
            return replace(reply, body=envelope(*map(value, fields)).encode())

        return conceal

    def _result(self, reply):
        [(_, result, *_)], _ = xmlrpc.client.loads(reply.body)
        return result


class OpenStack(Dialect):
    machine_kind = "servers"
    lanes, window = 4, 15
    MADE = {"server": "id", "port": "id", "keypair": "name"}

    def _error(self, status, code):
        body = json.dumps({code: {"code": status, "message": "Said by the test."}})
        return Reply(status, body.encode(), {"Content-Type": "application/json"})

    def refusal(self, _call):
        return self._error(403, "forbidden")

    def breakdown(self, _call):
        return self._error(500, "computeFault")

    def kind_of(self, _name, facts):
        return facts[0]

    def inventory(self, adapter):
        """Nova makes a volume's attachment anew in each resize, also in one that puts it back."""
        inventory = adapter.inventory()
        for kind, facts in inventory.values():
            if kind == "volumes":
                facts["attachments"] = [(a["server_id"], a["device"]) for a in facts["attachments"]]
        return inventory

    def concealer(self, call, reply):
        kind = next(iter(json.loads(reply.body or "{}")), None)
        if call.method != "POST" or kind not in self.MADE:
            return None
        field = self.MADE[kind]
        new = json.loads(reply.body)[kind][field]

        def conceal(call, proceed):
            if new in call.path.partition("?")[0]:
                return self._error(404, "itemNotFound")
            reply = proceed(call)
            if not call.is_read or new.encode() not in reply.body:
                return reply
            body = json.loads(reply.body)
            if records := body.get(f"{kind}s"):
                records[:] = [each for each in records if each.get(kind, each)[field] != new]
            return replace(reply, body=json.dumps(body).encode())

        return conceal


DIALECTS = {"opennebula": OpenNebula(), "ec2": Ec2(), "openstack": OpenStack()}
