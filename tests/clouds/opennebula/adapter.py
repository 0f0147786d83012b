"""OpenNebula in the words of clouds.adapter."""

import base64
from ipaddress import ip_network

from clouds.adapter import Adapter
from clouds.opennebula.account import PROVIDER, number_of, state_name
from support.waiting import eventually

STATES = {"RUNNING": "running", "POWEROFF": "stopped", "SUSPENDED": "suspended"}


def texts(document, path):
    return [leaf.text for leaf in document.findall(path)]


def title(document, attributes="TEMPLATE"):
    return document.findtext(f"{attributes}/TITLE") or document.findtext("NAME")


class OpenNebulaAdapter(Adapter):
    name = PROVIDER

    def __init__(self, account, proxy):
        self.cloud, self.proxy = account, proxy
        self.provider = {
            "mapping": "opennebula",
            "endpoint": proxy.endpoint,
            "credentials": dict(account.credentials),
            "datastore": account.offer.datastore,
            "network_template": account.offer.network_template,
        }

    def compute(self, path):
        vm = self.cloud.info("vm", path)
        encoded = vm.findtext("TEMPLATE/CONTEXT/USER_DATA")
        return {
            "title": title(vm, "USER_TEMPLATE"),
            "cores": int(vm.findtext("TEMPLATE/VCPU")),
            "memory": int(vm.findtext("TEMPLATE/MEMORY")) / 1024,
            "state": STATES.get(state_name(vm), state_name(vm)),
            "key": vm.findtext("TEMPLATE/CONTEXT/SSH_PUBLIC_KEY") or None,
            "user_data": encoded and base64.b64decode(encoded).decode(),
            "volumes": texts(vm, "TEMPLATE/DISK[PERSISTENT='YES']/IMAGE_ID"),
            "networks": texts(vm, "TEMPLATE/NIC/NETWORK_ID"),
        }

    def storage(self, path):
        image = self.cloud.info("image", path)
        size = int(image.findtext("SIZE")) / 1024
        return {"title": title(image), "size": size, "machines": texts(image, "VMS/ID")}

    def network(self, path):
        network = self.cloud.info("vn", path)
        parts = (network.findtext(f"TEMPLATE/NETWORK_{part}") for part in ("ADDRESS", "MASK"))
        return {"title": title(network), "address": str(ip_network(tuple(parts)))}

    def crowd(self, count):
        nic = f"NIC=[NETWORK_ID={number_of(self.cloud.add_network(size=count))}]"
        for _ in range(count):
            self.cloud.instantiate(nic)
        eventually(lambda: {state_name(vm) for vm in self.cloud.owned("vm")} == {"RUNNING"})
