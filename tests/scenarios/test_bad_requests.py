"""A bad request gets a 4xx that names the cause, and changes nothing."""

import pytest

from support.occi import attribute, category, image, link, mixin, refused, size

COMPUTE, STORAGE = category("compute"), category("storage")

BAD_CREATES = {
    "no kind": ("compute", [attribute("occi.core.title", "x")], 400, "kind"),
    "another kind": ("compute", [STORAGE], 400, "storage"),
    "no OCCI": ("compute", [COMPUTE, "what is this"], 400, "line 2"),
    "open quote": ("compute", [COMPUTE, 'X-OCCI-Attribute: occi.core.title="x'], 400, "line 2"),
    "unknown mixin": ("compute", [COMPUTE, mixin("turbo", "urn:example#")], 404, "turbo"),
    "unknown image": ("compute", [COMPUTE, image("plan-9")], 404, "plan-9"),
    "unknown size": ("compute", [COMPUTE, size("t9-giant")], 404, "t9-giant"),
    "unknown attribute": ("compute", [COMPUTE, attribute("occi.compute.hue", 1)], 400, "hue"),
    "words for a number": (
        "compute",
        [COMPUTE, attribute("occi.compute.cores", "x")],
        400,
        "cores",
    ),
    "half a core": ("compute", [COMPUTE, attribute("occi.compute.cores", 1.5)], 400, "cores"),
    "no memory": ("compute", [COMPUTE, attribute("occi.compute.memory", 0)], 400, "memory"),
    "cannot be honoured": (
        "compute",
        [COMPUTE, attribute("occi.compute.speed", 9.5)],
        400,
        "speed",
    ),
    "unknown target": ("compute", [COMPUTE, link("/storage/aws_vol-0123")], 400, "vol-0123"),
    "no size": ("storage", [STORAGE], 400, "size"),
    "no ends": ("storagelink", [category("storagelink")], 400, "source"),
}


@pytest.mark.parametrize(
    ("kind", "lines", "status", "cause"), BAD_CREATES.values(), ids=BAD_CREATES
)
def test_a_bad_create(admin, proxy, kind, lines, status, cause):
    with refused(status, cause):
        admin.request("POST", f"/{kind}/", *lines)
    assert proxy.changes() == []


def test_a_bad_change(admin, cloud, proxy):
    vm = cloud.launch()
    with refused(403, "occi.compute.state"):
        admin.update(vm, state="inactive")
    with refused(404, "explode"):
        admin.act(vm, "explode")
    with refused(400, "method"):
        admin.act(vm, "stop", method="gently")
    assert proxy.changes() == []


def test_what_does_not_exist(admin):
    for path in (
        "/absent/",
        "/compute/absent",
        "/compute/aws_",
        "/compute/aws_i-0123456789abcdef0",
        "/compute/elsewhere_i-0123456789abcdef0",
        "/storagelink/aws_i-0123_vol-0123",
    ):
        with refused(404):
            admin.get(path)


def test_an_id_is_no_pattern(admin, cloud, proxy):
    cloud.launch()
    for path in "/compute/aws_*", "/compute/aws_i-%2A":  # EC2's filters take wildcards
        with refused(404):
            admin.delete(path)
    assert proxy.changes() == []


def test_bad_http(admin):
    with refused(405):
        admin.request("PATCH", "/compute/")
    with refused(406):
        admin.get("/compute/", accept="image/png")
    with refused(400, "UTF-8"):
        admin.request("POST", "/compute/", body=b'X-OCCI-Attribute: occi.core.title="\xff"')
    with refused(413):
        admin.request("POST", "/compute/", COMPUTE, *(attribute(f"a.b{n}", n) for n in range(200)))


def test_a_title_that_xml_cannot_carry(alice, proxy):
    with refused(400, "U+FFFF"):
        alice.create("storage", size=1, title="a\uffffb")
    assert proxy.changes() == []


@pytest.mark.cloud("sandbox")
def test_an_array_for_one_value(alice):
    body = b'{"attributes": {"occi.core.title": [1]}}'
    headers = {"Content-Type": "application/occi+json"}
    with refused(400, "occi.core.title", "array"):
        alice.request("POST", alice.create("network"), body=body, headers=headers)
