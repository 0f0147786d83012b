"""Where a control plane keeps its files, and where it listens."""

import json
import socket
from contextlib import ExitStack
from pathlib import Path

HOST = "127.0.0.1"
REGION = "RegionOne"
# Each service's type in the catalog, and the path of its endpoint.
SERVICES = {
    "keystone": ("identity", "/v3"),
    "nova": ("compute", "/v2.1"),
    "cinder": ("volumev3", "/v3/%(project_id)s"),
    "neutron": ("network", ""),
    "glance": ("image", ""),
    "placement": ("placement", ""),
}


def password_of(user):
    return f"{user}-password"


def free_ports():
    with ExitStack() as held:
        listeners = {name: held.enter_context(socket.create_server((HOST, 0))) for name in SERVICES}
        return {name: listener.getsockname()[1] for name, listener in listeners.items()}


class Layout:
    """The first to open a folder chooses the ports."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.catalog_ready = self.folder / "catalog-ready"
        if not (self.folder / "ports.json").exists():
            self.write("ports.json", json.dumps(free_ports()))
        self.ports = json.loads((self.folder / "ports.json").read_text())

    def write(self, relative, text):
        path = self.folder / relative
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def settings(self, service):
        return str(self.folder / f"{service}.conf")

    def log(self, service):
        return self.folder / f"{service}.log"

    def database(self, name):
        return f"sqlite:///{self.folder / name}.sqlite"

    def url(self, service):
        return f"http://{HOST}:{self.ports[service]}"

    def endpoint(self, service):
        return self.url(service) + SERVICES[service][1]
