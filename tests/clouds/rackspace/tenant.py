"""A tenant in one region. Records are as the API shows them; a method is an operation."""

from clouds.stand_in import Account, new_id, require

DEBIAN = "3afe97b2-0000-4000-8000-000000000012"
PUBLIC_NET, SERVICE_NET = ("-".join(d * n for n in (8, 4, 4, 4, 12)) for d in "01")
STATE, TASK, POWER = "OS-EXT-STS:vm_state", "OS-EXT-STS:task_state", "OS-EXT-STS:power_state"
STATUSES = {"active": "ACTIVE", "stopped": "SHUTOFF", "resized": "VERIFY_RESIZE", "error": "ERROR"}
SPECS = "OS-FLV-WITH-EXT-SPECS:extra_specs"
FLAVORS = [  # id, cores, MiB, GB of disk
    ("2", 1, 512, 20),
    ("3", 1, 1024, 40),
    ("4", 2, 2048, 80),
    ("5", 2, 4096, 160),
    ("compute1-4", 2, 3840, 0),
]


def valid(condition, message):
    require(condition, 400, "badRequest", message)


class Tenant(Account):
    def __init__(self):
        super().__init__("servers", "flavors", "images", "keypairs", "volumes", "networks", "ports")
        self.private = {}  # by a server's id: what it was made with, and no read shows
        self.next_build_fails = False
        for id_, vcpus, ram, disk in FLAVORS:
            specs = {SPECS: {"class": "standard1" if disk else "compute1"}}
            self.add("flavors", specs, id=id_, vcpus=vcpus, ram=ram, disk=disk)
        self.add("images", id=DEBIAN, name="Debian 12", status="ACTIVE", minRam=512, minDisk=20)
        self.add("networks", id=PUBLIC_NET, label="public")
        self.add("networks", id=SERVICE_NET, label="private")

    def add(self, kind, fields=(), **more):
        record = {"id": new_id()} | dict(fields, **more)
        self.kinds[kind][record["id"]] = record
        return record

    def find(self, kind, id_):
        require(id_ in self.kinds[kind], 404, "itemNotFound", "The resource could not be found.")
        return self.kinds[kind][id_]

    def delete(self, kind, id_):
        del self.kinds[kind][self.find(kind, id_)["id"]]

    def ports_of(self, id_):
        return [
            port for port in self.all("ports") if id_ in (port["device_id"], port["network_id"])
        ]

    def volumes_of(self, id_):
        return [v for v in self.all("volumes") for a in v["attachments"] if a["serverId"] == id_]

    def _idle(self, id_, *states):
        server = self.find("servers", id_)
        ready = server[STATE] in states and not server[TASK]
        require(ready, 409, "conflictingRequest", f"The instance is in vm_state {server[STATE]}")
        return server

    def _move(self, server, task, state, **changes):
        powered = {"active": 1, "stopped": 4}.get(state, server.get(POWER, 0))
        settled = {TASK: None, STATE: state, POWER: powered, "status": STATUSES[state]}
        server[TASK] = task
        self.later(lambda: server.update(settled, **changes))

    def create_server(self, server):
        image, flavor = (
            self.find(f"{each}s", server[f"{each}Ref"]) for each in ("image", "flavor")
        )
        valid(flavor["disk"] >= image["minDisk"], "The flavor's disk is too small for the image")
        valid(server.get("config_drive") or "user_data" not in server, "There is no config drive")
        key = "key_name" in server and self.find("keypairs", server["key_name"])["public_key"]
        networks = [each["uuid"] for each in server.get("networks", ())] or [
            PUBLIC_NET,
            SERVICE_NET,
        ]
        made = self.add(
            "servers",
            {name: server.get(name) for name in ("name", "metadata", "key_name")},
            status="BUILD",
            image={"id": image["id"]},
            flavor={"id": flavor["id"]},
            accessIPv4="198.51.100.7" if PUBLIC_NET in networks else "",
            **{STATE: "building"},
        )
        self.private[made["id"]] = {"key": key or None, "user_data": server.get("user_data")}
        for network in networks:
            self.create_interface(made["id"], {"network_id": network})
        if self.next_build_fails:
            self._move(made, "spawning", "error", fault={"message": "No valid host was found."})
        else:
            self._move(made, "spawning", "active")
        return {"server": {"id": made["id"], "adminPass": "the-root-password"}}

    def update_server(self, id_, server):
        self.find("servers", id_).update(server)

    def delete_server(self, id_):
        for volume in self.volumes_of(id_):
            volume.update(status="available", attachments=[])
        for port in self.ports_of(id_):
            self.delete("ports", port["id"])
        self.delete("servers", id_)

    def os_start(self, id_, _):
        self._move(self._idle(id_, "stopped"), "powering-on", "active")

    def os_stop(self, id_, _):
        self._move(self._idle(id_, "active"), "powering-off", "stopped")

    def reboot(self, id_, reboot):
        valid(reboot["type"] in ("SOFT", "HARD"), "The type is not HARD or SOFT")
        self._move(self._idle(id_, "active"), "rebooting", "active")

    def resize(self, id_, resize):
        flavor = {"id": self.find("flavors", resize["flavorRef"])["id"]}
        self._move(self._idle(id_, "active", "stopped"), "resize_prep", "resized", flavor=flavor)

    def confirm_resize(self, id_, _):
        server = self._idle(id_, "resized")
        self._move(server, "resize_confirming", "active" if server[POWER] == 1 else "stopped")

    def create_image(self, id_, fields):
        self._idle(id_, "active", "stopped")
        image = self.add("images", fields, status="SAVING", server={"id": id_}, minDisk=20)
        self.later(lambda: image.update(status="ACTIVE"))
        return {"location": f"/images/{image['id']}"}

    def delete_image(self, id_):
        self.delete("images", id_)

    def create_keypair(self, keypair):
        taken = keypair["name"] in self.kinds["keypairs"]
        require(not taken, 409, "conflictingRequest", "The key pair already exists")
        self.add("keypairs", keypair, id=keypair["name"])

    def delete_keypair(self, name):
        self.delete("keypairs", name)

    def create_volume(self, volume):
        valid(75 <= volume["size"] <= 1024, "The size must be between 75 and 1024")
        valid(volume["volume_type"] in ("SATA", "SSD"), "There is no such volume type")
        made = self.add("volumes", volume, status="creating", attachments=[])
        self.later(lambda: made.update(status="available"))
        return {"volume": made}

    def delete_volume(self, id_):
        valid(not self.find("volumes", id_)["attachments"], "The volume is attached")
        self.delete("volumes", id_)

    def create_attachment(self, id_, attachment):
        self._idle(id_, "active", "stopped")
        volume = self.find("volumes", attachment["volumeId"])
        valid(volume["status"] == "available", "The volume is not available")
        device = attachment.get("device") or "/dev/xvd" + "bcdefg"[len(self.volumes_of(id_))]
        made = {"device": device, "serverId": id_, "id": volume["id"], "volumeId": volume["id"]}
        volume["status"] = "attaching"
        self.later(lambda: volume.update(status="in-use", attachments=[made]))
        return {"volumeAttachment": made}

    def delete_attachment(self, _server_id, id_):
        self.find("volumes", id_).update(status="available", attachments=[])

    def create_network(self, network):
        return {"network": self.add("networks", network)}

    def delete_network(self, id_):
        require(not self.ports_of(id_), 403, "forbidden", "The network is in use")
        self.delete("networks", id_)

    def create_interface(self, id_, interface):
        self.find("networks", interface["network_id"])
        address = [{"ip_address": "192.0.2.7"}]
        self.add(
            "ports", interface, device_id=id_, mac_address="BC:76:4E:00:00:01", fixed_ips=address
        )

    def delete_interface(self, _server_id, id_):
        self.delete("ports", id_)
