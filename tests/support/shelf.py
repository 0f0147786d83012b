"""A provider with nothing but disks, whose wire protocol each test chooses.

Its description, mapping and server are as small as can be listed, read and created through.
"""

import json
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from clouds import proxy

JSON = "application/json"
PREFIXES = """\
@prefix dg: <urn:dragoman:mapping#> .
@prefix occi: <urn:dragoman:occi#> .
@prefix my: <urn:example:shelf#> .
"""
RULES = """\
[kind:  (?r rdf:type occi:Storage) <-> (?r rdf:type my:Disk)]
[title: (?r occi:title ?v) <-> (?r my:name ?v)]
[size:  (?r occi:size ?gib), product(?gib, 1024, ?mib) <-> (?r my:mib ?mib)]
"""
READS = """\
my:disk a my:Disk ; dg:key "id" ; my:name "name" ; my:mib "mib" ; my:stamp "stamp" .
my:List a dg:Read ; dg:at "{list_at}" ; dg:records my:disk ; {paging}
    dg:all "" ; dg:select [ dg:by my:stamp ; dg:input "" ] .
my:Show a dg:Read ; dg:at "{show_at}" ; dg:records my:disk ;
    dg:select [ dg:by my:id ; dg:input "id=?value" ] .
"""
ACTIONS = """\
my:id a dg:Identity .
my:Make a dg:Action ; dg:creates my:Disk ; dg:id "{id_at}" ; dg:stamp my:stamp ;
    dg:wants "(?x my:name ?name), (?x my:mib ?mib), (?x dg:stamp ?stamp)" ;
    dg:input "stamp=?stamp, mib=?mib, name=?name {more_inputs}" ;
    dg:effect "(?x my:name ?name), (?x my:mib ?mib)" .
"""


@dataclass
class Mapping:
    description: str
    plugin: str = "rest"
    protocol: str = ""
    paging: str = ""
    list_at: str = "disks"
    show_at: str = "."
    id_at: str = "id"
    more_inputs: str = ""
    errors: str = ""

    def write(self, folder):
        folder.mkdir()
        manifest = f"""\
my:Shelf a dg:Mapping ; dg:title "Shelf" ; dg:plugin "{self.plugin}" ; dg:images my:Image ;
    dg:description "./api" ;
    dg:protocol [
        {self.protocol} ] .
{self.errors}
"""
        files = {
            "mapping.ttl": manifest,
            "reads.ttl": READS.format_map(vars(self)),
            "actions.ttl": ACTIONS.format_map(vars(self)),
            "both.rules": RULES,
        } | dict.fromkeys(["up.rules", "down.rules", "catalog.rules"], "")
        for name, text in files.items():
            (folder / name).write_text(PREFIXES + text)
        (folder / "api").write_text(self.description)
        return folder


def structure(required=(), xml=None, **properties):
    schema = {"type": "object", "properties": properties, "required": list(required)}
    return schema | ({"xml": {"name": xml}} if xml else {})


TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
NEW_DISK = structure(xml="disk", name=TEXT, mib=NUMBER, stamp=TEXT)
DISK = structure(["id"], xml="disk", id=TEXT, **NEW_DISK["properties"])
DISKS = {"type": "array", "items": DISK}


def openapi(media_type=JSON, listing=None, reply_type=None, parameters=()):
    """`parameters` are the create's, each as (name, place)."""

    def content(schema, named):
        return {"content": {named: {"schema": schema}}}

    def operation(name, reply, *taken):
        return {
            "operationId": name,
            "parameters": [{"name": n, "in": place, "schema": TEXT} for n, place in taken],
            "responses": {"200": {"description": ""} | content(reply, reply_type or media_type)},
        }

    listing = listing or structure(["disks"], xml="shelf", disks=DISKS, next=TEXT)
    make = operation("Make", DISK, *parameters) | {"requestBody": content(NEW_DISK, media_type)}
    paths = {
        "/disks": {"get": operation("List", listing, ("page", "query")), "post": make},
        "/disks/{id}": {"get": operation("Show", DISK, ("id", "path"))},
    }
    return json.dumps({"openapi": "3.0.3", "info": {"title": "Shelf"}, "paths": paths})


def reply(body, status=200, media_type=JSON, **headers):
    """A body that is not text is sent as JSON. An underscore in a header's name is a hyphen."""
    text = body if isinstance(body, str) else json.dumps(body)
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return proxy.Reply(status, text.encode(), {"Content-Type": media_type} | named)


class Call(proxy.Call):
    def __init__(self, *request):
        super().__init__(*request)
        parts = urlsplit(self.path)
        self.action, self.is_read = f"{self.method} {parts.path}", self.method == "GET"
        self.query, self.text = dict(parse_qsl(parts.query)), self.body.decode()


class Server(proxy.Proxy):
    """Has no disks until a test says how it answers."""

    call_type = Call

    def forward(self, _call):
        return reply({"disks": []})

    def on(self, action, answer, **selection):
        """`answer` is a reply, or a function from the call to one."""
        self.add(action, lambda call, _: answer(call) if callable(answer) else answer, **selection)

    def actions(self):
        return [call.action for call in self.calls]
