"""A project of one test's own, asked directly. Resources go by id or by OCCI path."""

import uuid

from clouds.openstack.api import Session
from clouds.openstack.seed import FLAVORS, IMAGE, add_network, add_user
from support.occi import native
from support.waiting import eventually

PROVIDER = "stack"


class Project(Session):
    """It starts with one network, `private`. `admin` is the operator's session."""

    def __init__(self, admin):
        name = f"test-{uuid.uuid4().hex[:12]}"
        add_user(admin, name, "member")
        super().__init__(admin.auth_url, name)
        self.admin = admin
        self.private = self.add_network("private", "10.0.0.0/24")

    def add_network(self, name, block):
        return f"/network/{PROVIDER}_{add_network(self, name, block)}"

    def add_volume(self, size=1, **fields):
        volume = self.cinder.create("volume", size=size, **fields)
        eventually(lambda: self.volume(volume)["status"] != "creating")
        return f"/storage/{PROVIDER}_{volume}"

    def launch(self, flavor="m1.tiny", **fields):
        """Builds a server behind the gateway's back, and returns its OCCI path."""
        usual = {"name": "outside", "imageRef": IMAGE, "networks": [{"uuid": native(self.private)}]}
        server = self.nova.create("server", flavorRef=FLAVORS[flavor][0], **usual | fields)
        self.settle(server)
        return f"/compute/{PROVIDER}_{server}"

    def act(self, path, action, arguments=None):
        self.nova.post(f"/servers/{native(path)}/action", {action: arguments})
        self.settle(path)

    def settle(self, path):
        def is_settled():
            server = self.server(path)
            return server["status"] != "BUILD" and not server["OS-EXT-STS:task_state"]

        eventually(is_settled)

    def server(self, path):
        """As the operator sees it, which includes its user data."""
        return self.admin.nova.get(f"/servers/{native(path)}")["server"]

    def volume(self, path):
        return self.cinder.get(f"/volumes/{native(path)}")["volume"]

    def network(self, path):
        return self.neutron.get(f"/networks/{native(path)}")["network"]

    def ports(self, server):
        return self.neutron.get(f"/ports?device_id={native(server)}")["ports"]

    def inventory(self):
        """All that exists in the project, by id, with what a change could leave different."""
        own = f"?project_id={self.project_id}"
        listings = [
            (self.nova.get("/servers/detail"), "servers", "name status flavor metadata"),
            (self.cinder.get("/volumes/detail"), "volumes", "name status size attachments"),
            (self.neutron.get(f"/networks{own}"), "networks", "name admin_state_up"),
            (self.neutron.get(f"/subnets{own}"), "subnets", "cidr"),
            (self.neutron.get(f"/ports{own}"), "ports", "device_id fixed_ips"),
            (self.neutron.get(f"/routers{own}"), "routers", "name external_gateway_info"),
            (self.neutron.get(f"/floatingips{own}"), "floatingips", "port_id"),
            (self.neutron.get(f"/security-groups{own}"), "security_groups", "name"),
            (self.neutron.get(f"/security-group-rules{own}"), "security_group_rules", "protocol"),
            (self.cinder.get("/snapshots/detail"), "snapshots", "name status"),
            (self.glance.get(f"/images?owner={self.project_id}"), "images", "name"),
        ]
        found = {
            each["id"]: (collection, {field: each[field] for field in fields.split()})
            for listing, collection, fields in listings
            for each in listing[collection]
        }
        pairs = [each["keypair"] for each in self.nova.get("/os-keypairs")["keypairs"]]
        return found | {pair["name"]: ("keypairs", pair["fingerprint"]) for pair in pairs}
