"""The sandbox lives inside the gateway, so its only inventory is the gateway's listing."""

from clouds.adapter import Adapter
from support.occi import native, provider

KINDS = ("compute", "storage", "network", "storagelink", "networkinterface")
STATES = {"active": "running", "inactive": "stopped", "suspended": "suspended"}


class SandboxAdapter(Adapter):
    """`admin` is a function that gives a client of the gateway, once that runs."""

    name = "box"
    lacks = frozenset(
        {"ipreservation", "securitygroup", "public", "snapshot", "save", "root size", "boot log"}
    )
    hides = frozenset({"key", "user_data"})

    def __init__(self, admin):
        self._admin = admin
        self.provider = {
            "mapping": "sandbox",
            "images": {"debian-12": "sandbox-linux"},
            "delay": 0.05,
            "capacity": 1000,
        }

    def _list(self, kind):
        return self._admin().list(kind, matching=provider(self.name))

    def inventory(self):
        paths = [path for kind in KINDS for path in self._list(kind)]
        return {native(path): self._admin().get(path).attributes for path in paths}

    def compute(self, path):
        shown = self._admin().get(path)
        return {name: shown.get(name) for name in ("title", "cores", "memory")} | {
            "state": STATES[shown["state"]],
            "volumes": [native(target) for target in shown.links("storagelink").values()],
            "networks": [native(target) for target in shown.links("networkinterface").values()],
        }

    def storage(self, path):
        shown = self._admin().get(path)
        held = {native(vm): self.compute(vm)["volumes"] for vm in self._list("compute")}
        machines = [vm for vm, volumes in held.items() if native(path) in volumes]
        return {"title": shown.get("title"), "size": shown["size"], "machines": machines}

    def network(self, path):
        shown = self._admin().get(path)
        return {"title": shown.get("title"), "address": shown["address"]}
