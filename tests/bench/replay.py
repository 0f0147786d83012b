"""A gateway and its peers in front of a test cloud whose replies are canned on first use."""

import contextlib

from clouds.opennebula.account import stand_in_account
from clouds.opennebula.adapter import OpenNebulaAdapter
from clouds.opennebula.proxy import OpenNebulaProxy
from clouds.openstack.adapter import OpenStackAdapter
from clouds.openstack.control_plane import operator
from clouds.openstack.project import Project
from clouds.openstack.proxy import OpenStackProxy
from contenders import HERE, Sdk, Server, build_go
from support import gateway
from support.occi import native

FLEET = 1000


class Replay:
    """Answers each client's calls as the cloud did the first time."""

    def __init__(self, proxy):
        self._proxy, self._replies = proxy, {}
        proxy.add(".*", self._answer)

    def _answer(self, call, proceed):
        key = (call.path, call.body, call.headers.get("User-Agent"))
        if key not in self._replies:
            self._replies[key] = proceed(call)
        return self._replies[key]

    @contextlib.contextmanager
    def expecting(self, requests):
        """A request may take several calls, but never none."""
        self._proxy.calls.clear()
        yield
        made = len(self._proxy.calls)
        self._proxy.calls.clear()
        assert made >= requests, f"{requests} requests made only {made} upstream calls"


class Stand:
    """A subclass gives `open_account()`, which returns an adapter, and `peers(work, subject)`."""

    def __init__(self, running, dragoman, folder):
        self.keep, self.folder = running.enter_context, folder
        self.adapter = self.open_account()
        config = gateway.configuration(**{self.adapter.name: self.adapter.provider})
        self._gateway = self.keep(gateway.serving(dragoman, config, folder))
        self._client = self._gateway.client("admin")

    def _ours(self, path, checked_reply):
        return Server.of_gateway(self._gateway, path, checked_reply, self.folder)

    def sdk(self, *command):
        return self.keep(Sdk(*command, folder=self.folder))

    def getting(self):
        """Returns the upstream, the gateway, and the peers by name."""
        vm = self.adapter.cloud.launch()
        shown = self._client.get(vm)
        assert shown["state"] == "active"
        assert len(shown.links("networkinterface")) == 1
        return Replay(self.adapter.proxy), self._ours(vm, shown), self.peers("get", native(vm))

    def listing(self):
        self.adapter.crowd(FLEET)
        listed = self._client.get("/compute/")
        assert len(set(listed.locations)) == FLEET
        peers = self.peers("list", str(FLEET))
        return Replay(self.adapter.proxy), self._ours("/compute/", listed), peers


class OpenStackStand(Stand):
    title = "OpenStack"

    def open_account(self):
        project = Project(self.keep(operator(self.folder / "openstack")))
        return OpenStackAdapter(project, self.keep(OpenStackProxy(project.endpoints)))

    def peers(self, work, subject):
        url, gophercloud = self.adapter.proxy.url, build_go("gophercloud", self.folder)
        nova = (f"{url}/nova/v2.1", self.adapter.cloud.token)
        peers = {
            "gophercloud": self.sdk(gophercloud, *nova, work, subject),
            "Libcloud": self.sdk(
                "/usr/bin/python3", HERE / "libcloud_nova.py", *nova, work, subject
            ),
        }
        if work == "get":
            linked = self.sdk(gophercloud, *nova, "linked", subject, f"{url}/neutron/v2.0")
            peers["gophercloud with ports"] = linked
        return peers


class OpenNebulaStand(Stand):
    title = "OpenNebula"

    def open_account(self):
        account = self.keep(stand_in_account())
        return OpenNebulaAdapter(account, self.keep(OpenNebulaProxy(account.url)))

    def peers(self, *work):
        """Libcloud's driver speaks only an API that OpenNebula has dropped."""
        login = ":".join(self.adapter.cloud.credentials.values())
        arguments = (self.adapter.proxy.endpoint, login, *work)
        return {"Node.js client": self.sdk("node", HERE / "node_one.js", *arguments)}
