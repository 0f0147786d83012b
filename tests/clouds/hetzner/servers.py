"""The changes of servers, their keys and their images. Each is named as its operation."""

from clouds.hetzner.catalog import TYPES
from clouds.hetzner.parts import create_primary_ip, free_address
from clouds.hetzner.project import require

MAX_USER_DATA = 32 * 1024


def create_ssh_key(project, name, public_key, labels=None):
    body = public_key.split()[:2]
    require(len(body) == 2 and body[0].startswith(("ssh-", "ecdsa-")), message="invalid public key")
    is_new = all(key["public_key"].split()[:2] != body for key in project.all("ssh_keys"))
    require(is_new, "uniqueness_error", "SSH key with the same fingerprint already exists", 409)
    return "ssh_keys", project.add("ssh_keys", name, labels, public_key=public_key)


def delete_ssh_key(project, key):
    project.remove("ssh_keys", key)


def type_in(location, name):
    offers = [each for each in TYPES.get(name, {}).get("locations", []) if each["name"] == location]
    require(offers, message=f"unsupported location for server type {name}")
    require(offers[0]["available"], "resource_unavailable", status=412)
    return TYPES[name]


def image_for(project, server_type, name_or_id):
    fitting = [
        each
        for each in project.all("images")
        if name_or_id in (each["name"], str(each["id"]))
        and each["architecture"] == server_type["architecture"]
        and each["disk_size"] <= server_type["disk"]
        and each["status"] == "available"
    ]
    require(fitting, message=f"image {name_or_id} does not fit the server type")
    return fitting[0]


def create_server(project, name, server_type, image, location="fsn1", labels=None, **options):
    chosen = type_in(location, server_type)
    public = options.get("public_net", {})
    address = public.get("ipv4") and free_address(project.find("primary_ips", public["ipv4"]))
    require(
        len(options.get("user_data", "").encode()) <= MAX_USER_DATA, message="user_data too long"
    )
    firewalls = [
        project.find("firewalls", each["firewall"]) for each in options.get("firewalls", [])
    ]
    server = project.add(
        "servers",
        name,
        labels,
        location=location,
        status="initializing",
        locked=False,
        server_type=chosen,
        primary_disk_size=chosen["disk"],
        image=dict(image_for(project, chosen, image)),
        keys=[project.find("ssh_keys", key)["public_key"] for key in options.get("ssh_keys", [])],
        user_data=options.get("user_data"),
        private_net=[],
        firewalls={each["id"]: "applied" for each in firewalls},
    )
    families = ["ipv6"] + (["ipv4"] if public.get("enable_ipv4", True) and not address else [])
    own = [
        create_primary_ip(project, f"{each}-{server['id']}", each, "server", location, True)[1]
        for each in families
    ]
    for each in [*own, address] if address else own:
        each["assignee_id"] = server["id"]
    # The machine is built first, and started by a second action.
    project.run(server, lambda: (server.update(status="off"), project.later(lambda: boot(server))))
    return "servers", server


def boot(server):
    if server["status"] == "off":
        server["status"] = "running"


def update_server(project, server, name):
    project.check_name("servers", name)
    server["name"] = name


def delete_server(project, server):
    def finish():
        project.remove("servers", server)
        for volume in project.all("volumes"):
            if volume["server"] == server["id"]:
                volume["server"] = None
        for address in project.all("primary_ips"):
            if address["assignee_id"] == server["id"]:
                address["assignee_id"] = None
                if address["auto_delete"]:
                    project.remove("primary_ips", address)

    project.run(server, finish, "deleting")


def poweron_server(project, server):
    project.run(server, lambda: server.update(status="running"), "starting")


def shutdown_server(project, server):
    project.run(server, lambda: server.update(status="off"), "stopping")


poweroff_server = shutdown_server


def reboot_server(_project, server):
    require(not server["locked"], "locked", status=423)


reset_server = reboot_server


def change_server_type(project, server, server_type, upgrade_disk):
    require(server["status"] == "off", "server_not_stopped")
    chosen = type_in(server["location"], server_type)
    same_kind = chosen["architecture"] == server["server_type"]["architecture"]
    require(same_kind and chosen["disk"] >= server["primary_disk_size"], "invalid_server_type")
    disk = chosen["disk"] if upgrade_disk else server["primary_disk_size"]
    changed = {"server_type": chosen, "primary_disk_size": disk, "status": "running"}
    project.run(server, lambda: server.update(changed), "migrating")


def create_server_image(project, server, type, description="snapshot", labels=None):
    project.run(server, lambda: image.update(status="available"))
    image = project.add_image(
        type,
        description,
        server["server_type"]["architecture"],
        labels=labels,
        status="creating",
        disk_size=server["primary_disk_size"],
        created_from={"id": server["id"]},
    )
    return "images", image


def update_image(_project, image, description):
    image["description"] = description


def delete_image(project, image):
    require(image["type"] == "snapshot", "forbidden", status=403)
    project.remove("images", image)
