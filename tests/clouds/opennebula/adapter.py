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
    """The gateway keeps in an attribute, encoded, a title that cannot be a name."""
    kept, name = document.findtext(f"{attributes}/DRAGOMAN_TITLE", "-"), document.findtext("NAME")
    if kept == "-":
        return None if name.startswith("dragoman-") else name
    return None if kept == "(none)" else base64.b64decode(kept).decode()


class OpenNebulaAdapter(Adapter):
    name = PROVIDER
    lacks = frozenset(
        {
            "detached growth",
            "ipreservation",
            "securitygroup",
            "public",
            "snapshot",
            "save",
            "root size",
            "boot log",
        }
    )

    def __init__(self, account, proxy):
        self.cloud, self.proxy = account, proxy
        self.provider = {
            "mapping": "opennebula",
            "endpoint": proxy.endpoint,
            "credentials": dict(account.credentials),
            "datastore": account.offer.datastore,
            "images": {"debian-12": account.offer.template},
            "networks": {"template": account.offer.network_template},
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
        """Only on the stand-in: a real oned takes minutes to place and remove so many."""
        self.cloud.controls.pace = 0
        nic = f"NIC=[NETWORK_ID={number_of(self.cloud.add_network(size=count))}]"
        for _ in range(count):
            self.cloud.instantiate(nic)
        eventually(lambda: {state_name(vm) for vm in self.cloud.owned("vm")} == {"RUNNING"})
