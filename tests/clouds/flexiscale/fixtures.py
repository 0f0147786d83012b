"""A stand-in for FlexiScale, in the words of clouds.adapter."""

import pytest

from clouds.adapter import Adapter
from clouds.flexiscale.api import CREDENTIALS, FlexiScale
from clouds.flexiscale.customer import DEBIAN, Customer
from support.occi import native


class FlexiScaleAdapter(Adapter):
    name = "flexiscale"
    lacks = frozenset(
        {"suspend", "fixed sizes", "user data", "address ranges"}
        | {"ipreservation", "securitygroup", "public", "snapshot", "save", "boot log"}
    )
    hides = frozenset({"user_data"})

    def __init__(self, server):
        self.cloud, self.proxy = server.account, server
        self.provider = {
            "mapping": "flexiscale",
            "endpoint": f"{server.url}/user/",
            "credentials": dict(CREDENTIALS),
            "images": {"debian-12": DEBIAN},
        }

    def compute(self, path):
        server = self.cloud.find(native(path), "SERVER")
        root, *disks = sorted(self.cloud.parts("DISK", server), key=lambda disk: disk["index"])
        return {
            "title": server["resourceName"],
            "cores": int(server["cpu"]),
            "memory": int(server["ram"]) / 1024,
            "state": server["status"].lower(),
            "key": next((key["publicKey"] for key in server["sshkeys"]), None),
            "volumes": [disk["resourceUUID"] for disk in disks],
            "networks": [nic["networkUUID"] for nic in self.cloud.parts("NIC", server)],
            "root_size": int(root["size"]),
        }

    def storage(self, path):
        disk = self.cloud.find(native(path), "DISK")
        machines = [disk["serverUUID"]] if "serverUUID" in disk else []
        return {"title": disk["resourceName"], "size": int(disk["size"]), "machines": machines}

    def network(self, path):
        return {"title": self.cloud.find(native(path), "NETWORK")["resourceName"]}

    def crowd(self, count):
        skeleton = {"cpu": "1", "ram": "1024", "imageUUID": DEBIAN, "vdcUUID": self.cloud.vdc}
        skeleton["disks"] = [{"size": "20", "index": "0"}]
        skeleton["nics"] = [{"networkUUID": self.cloud.public}]
        for _ in range(count):
            job = self.cloud.create_server(skeleton)
            self.cloud.change_server_status(job["itemUUID"], "RUNNING", "true")


ADAPTER = FlexiScaleAdapter


@pytest.fixture
def flexiscale():
    with FlexiScale(Customer()) as server:
        yield FlexiScaleAdapter(server)
    assert server.invalid == []
