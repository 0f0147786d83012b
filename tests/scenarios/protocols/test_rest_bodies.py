"""Each encoding carries a user's text there and back, and is read by a parser of Python's."""

import json
from urllib.parse import parse_qsl, urlencode
from xml.etree import ElementTree

import pytest

from support.occi import refused
from support.shelf import DISK, DISKS, JSON, TEXT, Mapping, openapi, reply, structure

XML, FORM, LINES = "application/xml", "application/x-www-form-urlencoded", "text/plain"
TITLE = """Žluť <a b="c">&amp; 100%25 + x=y&mib=9 \\ ${token} ]]> '"""


def to_xml(disk):
    root = ElementTree.Element("disk")
    for name, value in disk.items():
        ElementTree.SubElement(root, name).text = str(value)
    return ElementTree.tostring(root, "unicode")


CODECS = {
    JSON: (json.loads, json.dumps),
    XML: (lambda text: {each.tag: each.text for each in ElementTree.fromstring(text)}, to_xml),
    FORM: (lambda text: dict(parse_qsl(text)), urlencode),
    LINES: (
        lambda text: dict(line.split(" ", 1) for line in text.splitlines()),
        lambda disk: "".join(f"{name} {value}\n" for name, value in disk.items()),
    ),
}


def keep_one_disk(server, media_type, **headers):
    read, write = CODECS[media_type]
    disk = {}

    def make(call):
        disk.update(read(call.text), id="d1")
        return reply(write(disk), 201, media_type, **headers)

    server.on("POST /v1/disks", make)
    server.on("GET /v1/disks/d1", lambda _: reply(write(disk), 200, media_type))
    return disk


@pytest.mark.parametrize("media_type", CODECS)
def test_text_stays_text(connect, server, media_type):
    disk = keep_one_disk(server, media_type)
    admin = connect(Mapping(openapi(media_type)))
    shown = admin.get(admin.create("storage", title=TITLE, size=2))
    assert (shown["title"], shown["size"]) == (TITLE, 2)
    assert (disk["name"], disk["mib"]) == (TITLE, 2048 if media_type == JSON else "2048")
    [sent] = [call.headers for call in server.calls if not call.is_read]
    assert sent["Content-Type"] == sent["Accept"] == media_type


def test_text_stays_text_in_a_query_a_header_and_a_path(connect, server):
    keep_one_disk(server, JSON)
    description = openapi(parameters=[("label", "query"), ("X-Label", "header")])
    admin = connect(Mapping(description, more_inputs=", label=?name, X-Label=?name"))
    admin.create("storage", title=TITLE, size=1)
    [sent] = [call for call in server.calls if not call.is_read]
    assert sent.query == {"label": TITLE}
    assert sent.headers["X-Label"].encode("latin-1").decode() == TITLE
    assert set(json.loads(sent.text)) == {"name", "mib", "stamp"}

    server.on("GET /v1/disks", reply({"disks": [{"id": "a b?c#d"}]}))
    server.on("GET /v1/disks/a%20b%3Fc%23d", reply({"id": "a b?c#d", "name": "odd"}))
    [odd] = admin.list("storage")
    assert admin.get(odd)["title"] == "odd"


def test_a_new_id_is_taken_from_the_location(connect, server):
    keep_one_disk(server, JSON, Location="http://127.0.0.1:1/v1/disks/d1?new")
    admin = connect(Mapping(openapi(), id_at="header:Location"))
    assert admin.create("storage", title="a", size=1) == "/storage/shelf_d1"
    assert "GET /v1/disks" not in server.actions()


@pytest.mark.parametrize(
    ("media_type", "body", "other_document"),
    [
        (JSON, '[{"id": "a", "name": "x y"}, {"id": "b"}]', "{}"),
        (LINES, "\ufeff\r\nname x y\r\nid a\r\n\r\n\r\nunknown 1\r\nid b", "<html>\n</html>\n"),
    ],
)
def test_a_bare_list(connect, server, media_type, body, other_document):
    admin = connect(Mapping(openapi(media_type, DISKS), list_at="item"))
    server.on("GET /v1/disks", reply(body, 200, media_type))
    assert admin.list("storage") == ["/storage/shelf_a", "/storage/shelf_b"]
    server.on("GET /v1/disks", reply("[]" if media_type == JSON else "", 200, media_type))
    assert admin.list("storage") == []
    server.on("GET /v1/disks", reply(other_document, 200, media_type))
    with refused(502, "the reply"):
        admin.list("storage")


def test_xml_attributes_are_members(connect, server):
    as_attribute = TEXT | {"xml": {"attribute": True}}
    disk = structure(xml="disk", **DISK["properties"] | {"id": as_attribute})
    listing = structure(xml="shelf", disk={"type": "array", "items": disk})
    admin = connect(Mapping(openapi(XML, listing), list_at="disk"))
    body = '<shelf xmlns:o="urn:o"><disk o:id="no" id="a&amp;b"/><disk id="c"/></shelf>'
    server.on("GET /v1/disks", reply(body, 200, XML))
    assert admin.list("storage") == ["/storage/shelf_a~26b", "/storage/shelf_c"]
