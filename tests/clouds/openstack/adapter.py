"""OpenStack in the words of clouds.adapter."""

import base64
import json

from clouds.adapter import Adapter
from clouds.openstack.project import PROVIDER
from clouds.openstack.seed import IMAGE
from support.occi import native

STATES = {"ACTIVE": "running", "SHUTOFF": "stopped", "SUSPENDED": "suspended"}


class OpenStackAdapter(Adapter):
    name = PROVIDER

    def __init__(self, project, proxy):
        self.cloud, self.proxy = project, proxy
        self.provider = {
            "mapping": "openstack",
            "endpoint": proxy.auth_url,
            "credentials": {
                "username": project.name,
                "password": project.password,
                "project": project.name,
            },
            "network": "private",
            "images": {"debian-12": IMAGE},
        }

    def _public_key(self, name):
        return self.cloud.nova.get(f"/os-keypairs/{name}")["keypair"]["public_key"]

    def compute(self, path):
        server = self.cloud.server(path)
        encoded = server["OS-EXT-SRV-ATTR:user_data"]
        return {
            "title": server["name"],
            "cores": server["flavor"]["vcpus"],
            "memory": server["flavor"]["ram"] / 1024,
            "state": STATES.get(server["status"], server["status"]),
            "key": server["key_name"] and self._public_key(server["key_name"]),
            "user_data": encoded and base64.b64decode(encoded).decode(),
            "volumes": [volume["id"] for volume in server["os-extended-volumes:volumes_attached"]],
            "networks": [port["network_id"] for port in self.cloud.ports(path)],
        }

    def storage(self, path):
        volume = self.cloud.volume(path)
        machines = [attachment["server_id"] for attachment in volume["attachments"]]
        return {"title": volume["name"], "size": volume["size"], "machines": machines}

    def network(self, path):
        network = self.cloud.network(path)
        [subnet] = network["subnets"]
        address = self.cloud.neutron.get(f"/subnets/{subnet}")["subnet"]["cidr"]
        return {"title": network["name"], "address": address}

    def crowd(self, count):
        """Building a server takes a second, so the proxy multiplies a real one and its port."""
        server = native(self.cloud.launch())
        [port] = self.cloud.ports(server)

        def copy(record, number):
            text = json.dumps(record)
            for original in (server, port["id"]):
                text = text.replace(original, f"{number:08x}{original[8:]}")
            return json.loads(text)

        def multiply(body):
            for name in body.keys() & {"servers", "ports"}:
                body[name] = [copy(each, number) for each in body[name] for number in range(count)]

        self.proxy.edit_reply("GET (nova/servers/detail|neutron/ports)", multiply)
