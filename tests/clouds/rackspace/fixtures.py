"""A stand-in for Rackspace Cloud Servers, in the words of clouds.adapter."""

import base64

import pytest

from clouds.adapter import Adapter
from clouds.rackspace.api import CREDENTIALS, REGION, Rackspace
from clouds.rackspace.tenant import DEBIAN, PUBLIC_NET, STATE, Tenant
from support.occi import native


class RackspaceAdapter(Adapter):
    name = "rackspace"
    lacks = frozenset(
        {"suspend", "growth", "detached growth", "root size", "boot log"}
        | {"ipreservation", "securitygroup", "public", "snapshot"}
    )
    hides = frozenset({"storage title", "network title"})
    volume_unit = 75
    medium_sizes = "*5"

    def __init__(self, server):
        self.cloud, self.proxy = server.account, server
        self.provider = {
            "mapping": "rackspace",
            "endpoint": server.url,
            "region": REGION,
            "credentials": dict(CREDENTIALS),
            "images": {"debian-12": DEBIAN},
        }

    def compute(self, path):
        server = self.cloud.find("servers", native(path))
        flavor = self.cloud.find("flavors", server["flavor"]["id"])
        private = self.cloud.private[server["id"]]
        return {
            "title": server["name"],
            "cores": flavor["vcpus"],
            "memory": flavor["ram"] / 1024,
            "state": {"active": "running"}.get(server[STATE], server[STATE]),
            "key": private["key"],
            "user_data": private["user_data"] and base64.b64decode(private["user_data"]).decode(),
            "volumes": [volume["id"] for volume in self.cloud.volumes_of(server["id"])],
            "networks": [port["network_id"] for port in self.cloud.ports_of(server["id"])],
            "origin": server["image"]["id"],
        }

    def storage(self, path):
        volume = self.cloud.find("volumes", native(path))
        machines = [each["serverId"] for each in volume["attachments"]]
        return {"size": volume["size"], "machines": machines}

    def network(self, path):
        return {"address": self.cloud.find("networks", native(path))["cidr"]}

    def image(self, path):
        return {"ready": self.cloud.find("images", native(path))["status"] == "ACTIVE"}

    def crowd(self, count):
        server = {"imageRef": DEBIAN, "flavorRef": "2", "networks": [{"uuid": PUBLIC_NET}]}
        for _ in range(count):
            self.cloud.create_server(server)


ADAPTER = RackspaceAdapter


@pytest.fixture
def rackspace():
    with Rackspace(Tenant()) as server:
        yield RackspaceAdapter(server)
