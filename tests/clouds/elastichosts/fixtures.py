"""A stand-in for ElasticHosts, in the words of clouds.adapter."""

import pytest

from clouds.adapter import Adapter
from clouds.elastichosts.api import CREDENTIALS, ElasticHosts
from clouds.elastichosts.zone import DEBIAN, GIB, Zone, drives_of
from support.occi import native


class ElasticHostsAdapter(Adapter):
    name = "elastichosts"
    lacks = frozenset(
        {"suspend", "fixed sizes", "key", "user data", "address ranges", "several networks"}
        | {"ipreservation", "securitygroup", "public", "snapshot", "save", "boot log"}
    )
    hides = frozenset({"key", "user_data", "network title"})

    def __init__(self, server):
        self.cloud, self.proxy = server.account, server
        self.provider = {
            "mapping": "elastichosts",
            "endpoint": server.url,
            "credentials": dict(CREDENTIALS),
            "images": {"debian-12": DEBIAN},
        }

    def compute(self, path):
        server = self.cloud.find("servers", native(path))
        drives = drives_of(server)
        root = self.cloud.find("drives", drives.pop(server["boot"]))
        return {
            "title": server["name"],
            "cores": int(server["smp"]),
            "memory": int(server["mem"]) / 1024,
            "state": {"active": "running"}.get(server["status"], server["status"]),
            "volumes": list(drives.values()),
            "networks": [server["nic:1:vlan"]] if "nic:1:vlan" in server else [],
            "root_size": int(root["size"]) / GIB,
            "origin": self.cloud.contents.get(root["drive"]),
        }

    def storage(self, path):
        drive = self.cloud.find("drives", native(path))
        machines = [server["server"] for server in self.cloud.holders(drive)]
        return {"title": drive["name"], "size": int(drive["size"]) / GIB, "machines": machines}

    def network(self, path):
        return {"title": self.cloud.find("vlan", native(path))["name"]}

    def launch(self, **keys):
        """Makes a machine behind the gateway's back."""
        drive = self.cloud.create_drives({"name": "system", "size": str(GIB)})["drive"]
        usual = {"name": "vm", "cpu": "2000", "smp": "1", "mem": "1024", "boot": "ide:0:0"}
        server = self.cloud.create_servers(usual | {"ide:0:0": drive} | keys)
        return f"/compute/{self.name}_{server['server']}"

    def crowd(self, count):
        vlan = self.cloud.create_vlan({"name": "crowd"})
        for _ in range(count):
            self.launch(**{"nic:1:vlan": vlan["resource"]})


ADAPTER = ElasticHostsAdapter


@pytest.fixture
def elastichosts():
    with ElasticHosts(Zone()) as server:
        yield ElasticHostsAdapter(server)
