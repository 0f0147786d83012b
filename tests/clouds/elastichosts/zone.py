"""An account in one zone. A record is its keys and values, all text; a method is an API command."""

import re

from clouds.stand_in import Account, new_id, require

GIB = 2**30
ID_KEYS = {"servers": "server", "drives": "drive", "vlan": "resource"}
SLOT = r"ide:[01]:[01]|scsi:0:[0-7]|block:[0-7]"
ANY_TIME = r"name|cpu|persistent|tags|user:.+|vnc:(ip|password)"
SERVER_KEY = rf"{ANY_TIME}|smp|mem|boot|nic:0:(model|dhcp)|nic:1:(model|vlan)|({SLOT})(:media)?"
DRIVE_KEY = r"name|size|tags|readers|avoid|claim:type|encryption:cipher|user:.+"
DEBIAN = "aee5589a-0000-4000-8000-000000000012"
STANDARD = [
    {
        "drive": DEBIAN,
        "name": "Debian 12",
        "media": "disk",
        "format": "gzip",
        "size": str(GIB // 4),
        "rawsize": str(GIB),
    },
    {"drive": new_id(), "name": "An installer", "media": "cdrom", "size": str(GIB)},
]


def usage(condition, message):
    require(condition, 400, "usage", message)


def free(condition, message):
    require(condition, 409, "busy", message)


def check_keys(values, pattern):
    for key in values:
        usage(re.fullmatch(pattern, key), f"{key} cannot be set")


def drives_of(server):
    return {key: value for key, value in server.items() if re.fullmatch(SLOT, key)}


class Zone(Account):
    def __init__(self):
        super().__init__(*ID_KEYS)
        self.contents = {}  # by a drive's id: the image that is on it

    def find(self, kind, id_):
        require(id_ in self.kinds[kind], 404, "missing", f"{id_} not found")
        return self.kinds[kind][id_]

    def holders(self, drive):
        return [s for s in self.all("servers") if drive["drive"] in drives_of(s).values()]

    def _add(self, kind, values):
        id_ = new_id()
        self.kinds[kind][id_] = values | {ID_KEYS[kind]: id_, "user": "the-user"}
        return self.kinds[kind][id_]

    def _check_unclaimed(self, drive):
        free("imaging" not in drive, "the drive is being imaged")
        free(all(s["status"] == "stopped" for s in self.holders(drive)), "the drive is claimed")

    def _check_can_start(self, server):
        usage(server.get("boot") in drives_of(server), "there is no boot device")
        for id_ in drives_of(server).values():
            self._check_unclaimed(self.find("drives", id_))

    def create_drives(self, values):
        check_keys(values, DRIVE_KEY)
        usage(values.get("name") and values.get("size", "").isdigit(), "a name and size are needed")
        return self._add("drives", values | {"status": "active", "write:bytes": "4096"})

    def set_drives(self, drive, values):
        check_keys(values, DRIVE_KEY)
        if "size" in values:
            self._check_unclaimed(drive)
        drive.update(values)
        return drive

    def image_drives(self, drive, _values, source, conversion=None):
        image = next((each for each in STANDARD if each["drive"] == source), None)
        image = image or self.find("drives", source)
        size = int(image.get("rawsize", image["size"]))
        self._check_unclaimed(drive)
        usage((conversion == "gunzip") == (image.get("format") == "gzip"), "wrong conversion")
        require(size <= int(drive["size"]), 507, "full", "the drive is too small")

        def finish():
            del drive["imaging"]
            drive["write:bytes"] = str(int(drive["write:bytes"]) + size)
            self.contents[drive["drive"]] = source

        drive["imaging"] = "queued"
        self.later(finish)

    def destroy_drives(self, drive, _values):
        """Nothing keeps a stopped server from losing its drive."""
        self._check_unclaimed(drive)
        del self.kinds["drives"][drive["drive"]]

    def create_servers(self, values):
        check_keys(values, SERVER_KEY)
        usage(all(values.get(key) for key in ("name", "cpu", "mem")), "name, cpu, mem are needed")
        self._check_can_start(values)
        return self._add("servers", values | {"status": "active"})

    def set_servers(self, server, values):
        check_keys(values, SERVER_KEY if server["status"] == "stopped" else ANY_TIME)
        for key, value in values.items():
            server[key] = value
            if not value:
                del server[key]
        return server

    def start_servers(self, server, _values):
        free(server["status"] == "stopped", "the server is not stopped")
        self._check_can_start(server)
        server["status"] = "active"

    def stop_servers(self, server, values):
        server["status"] = "stopped"
        if server.get("persistent") != "true":
            self.destroy_servers(server, values)

    def shutdown_servers(self, server, values):
        free(server["status"] == "active", "the server is not active")
        self.later(lambda: self.stop_servers(server, values))

    def reset_servers(self, server, _values):
        free(server["status"] == "active", "the server is not active")

    def destroy_servers(self, server, _values):
        del self.kinds["servers"][server["server"]]

    def create_vlan(self, values):
        check_keys(values, "name")
        return self._add("vlan", values)

    def destroy_vlan(self, vlan, _values):
        del self.kinds["vlan"][vlan["resource"]]
