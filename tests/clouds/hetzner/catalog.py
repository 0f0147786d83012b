"""What the stand-in has for sale."""

ZONES = {"fsn1": "eu-central", "hel1": "eu-central", "ash": "us-east"}
EUROPE = ("fsn1", "hel1")


def server_type(name, cores, memory, disk, architecture="x86", places=ZONES, **offer):
    offers = [{"name": each, "available": True, "deprecation": None} | offer for each in places]
    sizes = {"cores": cores, "memory": memory, "disk": disk}
    hourly = (cores + disk / 100) / (400 if name.startswith("cx") else 200)
    prices = [
        {"location": each, "price_hourly": {"net": f"{hourly * (1 if each in EUROPE else 2):.10f}"}}
        for each in places
    ]
    return {
        "name": name,
        "architecture": architecture,
        "locations": offers,
        "prices": prices,
    } | sizes


TYPES = {
    each["name"]: each
    for each in [
        server_type("cx11", 1, 2, 20, deprecation={"unavailable_after": "2030-01-01T00:00:00Z"}),
        server_type("cpx11", 2, 2, 40),
        server_type("cx23", 2, 4, 40, places=EUROPE),
        server_type("cpx21", 3, 4, 80),
        server_type("cx33", 4, 8, 80, places=EUROPE, available=False),
        server_type("cpx31", 4, 8, 160),
        server_type("cax11", 2, 4, 40, "arm", EUROPE),
    ]
}

SYSTEM_IMAGES = [("debian-12", "x86"), ("debian-12", "arm"), ("ubuntu-24.04", "x86")]
