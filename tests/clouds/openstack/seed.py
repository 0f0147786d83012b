"""What an operator would have set up."""

from clouds.openstack.layout import REGION, SERVICES, password_of

IMAGE = "11111111-1111-4111-8111-111111111111"
# By name: the id, cores, MiB of memory and GiB of disk.
FLAVORS = {
    "m1.tiny": ("1", 1, 512, 1),
    "m1.small": ("2", 1, 2048, 20),
    "m1.medium": ("3", 2, 4096, 40),
}


def add_user(admin, name, *roles):
    """Adds a project, and a user of the same name with these roles in it."""
    keystone = admin.keystone
    project = keystone.create("project", name=name, domain_id="default")
    user = keystone.create("user", name=name, domain_id="default", password=password_of(name))
    known = {role["name"]: role["id"] for role in keystone.get("/roles")["roles"]}
    for role in roles:
        role_id = known.get(role) or keystone.create("role", name=role)
        keystone.put(f"/projects/{project}/users/{user}/roles/{role_id}")


def add_image(session, **fields):
    fields |= {"disk_format": "raw", "container_format": "bare"}
    image = session.glance.post("/images", fields)["id"]
    session.glance.put(f"/images/{image}/file", bytes(1024))
    return image


def add_network(session, name, block, **fields):
    """The addresses are only rows in a database: no interface carries them."""
    network = session.neutron.create("network", name=name, **fields)
    session.neutron.create("subnet", network_id=network, ip_version=4, cidr=block)
    return network


def seed_identity(admin, layout):
    add_user(admin, "service", "admin", "service")
    for name in SERVICES.keys() - {"keystone"}:
        service = admin.keystone.create("service", type=SERVICES[name][0], name=name)
        place = {"service_id": service, "region_id": REGION, "url": layout.endpoint(name)}
        for interface in ("public", "internal"):
            admin.keystone.create("endpoint", interface=interface, **place)


def seed_resources(admin):
    for name, (flavor, cores, mib, gib) in FLAVORS.items():
        admin.nova.create("flavor", id=flavor, name=name, vcpus=cores, ram=mib, disk=gib)
    add_image(admin, id=IMAGE, name="test-image", visibility="public")
    external = {
        "router:external": True,
        "provider:network_type": "flat",
        "provider:physical_network": "public",
    }
    add_network(admin, "public", "203.0.113.0/24", **external)
