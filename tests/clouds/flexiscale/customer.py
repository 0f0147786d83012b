"""A customer's resources. A record has the fields of Flexiant's type; a method is an operation.

Each change is checked at once, and carried out by a job.
"""

from clouds.stand_in import Account, new_id, require

KINDS = ("SERVER", "DISK", "NIC", "NETWORK", "SSHKEY", "IMAGE", "VDC")
DEBIAN = "5b7f4b0e-0000-4000-8000-000000000012"
ON_THE_WAY = {"RUNNING": "STARTING", "STOPPED": "STOPPING", "REBOOTING": "REBOOTING"}


def insist(condition, message):
    require(condition, 500, "ExtilityException", message)


class Customer(Account):
    def __init__(self):
        super().__init__(*KINDS)
        self.jobs = []
        self.doomed = {}  # by a type of job: why the next one fails
        self.add("IMAGE", {"resourceUUID": DEBIAN, "resourceName": "Debian 12", "size": "20"})
        self.vdc = self.add("VDC", {"resourceName": "Default"})["resourceUUID"]
        public = {"resourceName": "Public", "networkType": "IP", "vdcUUID": self.vdc}
        self.public = self.add("NETWORK", public | {"ipv6RoutingEnabled": "false"})["resourceUUID"]

    def add(self, kind, fields):
        record = {
            "resourceType": kind,
            "resourceState": "ACTIVE",
            "resourceUUID": new_id(),
        } | fields
        self.kinds[kind][record["resourceUUID"]] = record
        return record

    def find(self, id_, *kinds):
        found = [self.kinds[kind][id_] for kind in kinds or KINDS if id_ in self.kinds[kind]]
        insist(found, f'Resource "{id_}" not found')
        return found[0]

    def having(self, kind, field, record):
        return [each for each in self.all(kind) if each.get(field) == record["resourceUUID"]]

    def parts(self, kind, server):
        return self.having(kind, "serverUUID", server)

    def _stopped(self, id_):
        server = self.find(id_, "SERVER")
        insist(server["status"] == "STOPPED", "Server Not Stopped")
        return server

    def _job(self, type_, item, work, otherwise=lambda: None):
        job = {"resourceType": "JOB", "resourceUUID": new_id(), "jobType": type_}
        job |= {"itemUUID": item["resourceUUID"], "status": "IN_PROGRESS"}
        self.jobs.append(job)

        def finish():
            if type_ in self.doomed:
                job.update(status="FAILED", info=self.doomed.pop(type_))
                otherwise()
            else:
                job.update(status="SUCCESSFUL")
                work()

        self.later(finish)
        return job

    def _create(self, kind, skeleton):
        """Unlike a server, one of these vanishes if its job fails."""
        record = self.add(kind, skeleton | {"resourceState": "CREATING"})
        return self._job(
            f"CREATE_{kind}",
            record,
            lambda: record.update(resourceState="ACTIVE"),
            lambda: self.kinds[kind].pop(record["resourceUUID"]),
        )

    def _modify(self, kind, updated):
        record = self.find(updated["resourceUUID"], kind)
        return self._job(f"MODIFY_{kind}", record, lambda: record.update(updated))

    def _attach(self, kind, server_id, id_):
        server, part = self._stopped(server_id), self.find(id_, kind)
        insist("serverUUID" not in part, "It is attached already")
        place = {"serverUUID": server_id, "index": str(len(self.parts(kind, server)))}
        return self._job(f"ATTACH_{kind}", part, lambda: part.update(place))

    def _detach(self, kind, server_id, id_):
        part = self.find(id_, kind)
        insist(part in self.parts(kind, self._stopped(server_id)), "It is not attached")
        return self._job(f"DETACH_{kind}", part, lambda: part.pop("serverUUID"))

    def _nic(self, skeleton):
        network = self.find(skeleton["networkUUID"], "NETWORK")
        nic = skeleton | {"networkType": network["networkType"], "macAddress": "02:00:00:00:00:01"}
        public = {"ipAddresses": [{"ipAddress": "203.0.113.7", "type": "IPV4"}]}
        return nic | public if network["networkType"] == "IP" else nic

    def create_server(self, skeleton_server, ssh_key_uuid_list=()):
        fields = dict(skeleton_server)
        [disk], nics = fields.pop("disks"), [self._nic(nic) for nic in fields.pop("nics", ())]
        image, _ = self.find(fields["imageUUID"], "IMAGE"), self.find(fields["vdcUUID"], "VDC")
        insist(int(fields["cpu"]) <= 8, "Bad num of processors")
        insist(int(disk["size"]) >= int(image["size"]), "The disk is too small")
        keys = [self.find(id_, "SSHKEY") for id_ in ssh_key_uuid_list]
        server = self.add("SERVER", fields | {"status": "BUILDING", "sshkeys": keys})
        owned = {"serverUUID": server["resourceUUID"]}
        self.add("DISK", disk | owned | {"imageUUID": fields["imageUUID"]})
        for nic in nics:
            self.add("NIC", nic | owned)
        built, spoilt = {"status": "STOPPED"}, {"status": "ERROR"}
        return self._job(
            "CREATE_SERVER", server, lambda: server.update(built), lambda: server.update(spoilt)
        )

    def modify_server(self, updated_resource):
        server = self.find(updated_resource["resourceUUID"], "SERVER")
        if any(server[field] != updated_resource[field] for field in ("cpu", "ram")):
            self._stopped(server["resourceUUID"])
        return self._modify("SERVER", updated_resource)

    def change_server_status(self, server_uuid, new_status, safe):
        server = self.find(server_uuid, "SERVER")
        before, after = server["status"], "STOPPED" if new_status == "STOPPED" else "RUNNING"
        if new_status == "RUNNING":
            self._stopped(server_uuid)
        else:
            insist(before == "RUNNING" or safe == "false", "Server is currently stopping/stopped")
        type_ = {"RUNNING": "START", "STOPPED": "SHUTDOWN", "REBOOTING": "REBOOT"}[new_status]
        server["status"] = ON_THE_WAY[new_status]
        return self._job(
            f"{type_}_SERVER",
            server,
            lambda: server.update(status=after),
            lambda: server.update(status=before),
        )

    def create_ssh_key(self, skeleton_ssh_key):
        return self._create("SSHKEY", skeleton_ssh_key)

    def create_disk(self, skeleton_disk):
        return self._create("DISK", skeleton_disk)

    def modify_disk(self, updated_resource):
        return self._modify("DISK", updated_resource)

    def attach_disk(self, server_uuid, disk_uuid, index):
        return self._attach("DISK", server_uuid, disk_uuid)

    def detach_disk(self, server_uuid, disk_uuid):
        return self._detach("DISK", server_uuid, disk_uuid)

    def create_network(self, skeleton_network):
        return self._create("NETWORK", skeleton_network)

    def modify_network(self, updated_resource):
        return self._modify("NETWORK", updated_resource)

    def create_network_interface(self, skeleton_nic):
        return self._create("NIC", self._nic(skeleton_nic))

    def attach_network_interface(self, server_uuid, network_interface_uuid, index):
        return self._attach("NIC", server_uuid, network_interface_uuid)

    def detach_network_interface(self, server_uuid, nic_uuid):
        return self._detach("NIC", server_uuid, nic_uuid)

    def delete_resource(self, resource_uuid, cascade):
        """A cascade takes all of a server's disks."""
        record = self.find(resource_uuid)
        insist(record.get("status", "STOPPED") in ("STOPPED", "ERROR"), "Server Not Stopped")
        insist("serverUUID" not in record, "It is attached")
        children = [*self.parts("DISK", record), *self.parts("NIC", record)]
        children += self.having("NIC", "networkUUID", record)
        insist(cascade == "true" or not children, "It has child objects")

        def delete():
            for each in record, *children:
                del self.kinds[each["resourceType"]][each["resourceUUID"]]

        return self._job(f"DELETE_{record['resourceType']}", record, delete)
