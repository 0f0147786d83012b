"""The stand-in's HTTP side. A call's action is its operation's name, such as `create_server`."""

import json
import re
import threading
from functools import partial
from urllib.parse import parse_qs, urlsplit

import yaml

from clouds import proxy
from clouds.hetzner import parts, servers
from clouds.hetzner.catalog import TYPES, ZONES
from clouds.hetzner.project import Fault, Project, require
from support.places import CHECKOUT

TOKEN = "the-projects-token"
DESCRIPTION = yaml.load((CHECKOUT / "openapi/hetzner.yaml").read_bytes(), yaml.CSafeLoader)
CHANGES = vars(parts) | vars(servers)
UNTOLD = {"keys", "user_data", "firewalls"}
CONSTANT = {
    "server_types": list(TYPES.values()),
    "locations": [{"name": name, "network_zone": zone} for name, zone in ZONES.items()],
}


class Call(proxy.Call):
    def __init__(self, *request):
        super().__init__(*request)
        url = urlsplit(self.path)
        self.target = self.path.removeprefix("/v1")
        self.template = re.sub(r"/\d+", "/{id}", url.path.removeprefix("/v1"))
        self.operation = DESCRIPTION["paths"].get(self.template, {}).get(self.method.lower(), {})
        self.action, self.is_read = self.operation.get("operationId", "?"), self.method == "GET"
        self.kind, self.id = [*url.path.split("/"), None, None][2:4]
        self.query, self.json = parse_qs(url.query), json.loads(self.body or "{}")


def shown(project, kind, record):
    """A record with what other records say of it."""
    view = {name: value for name, value in record.items() if name not in UNTOLD}
    if kind == "servers":
        ipv4 = next(iter(parts.addresses_of(project, record, "ipv4")), None)
        guards = [{"id": id_, "status": status} for id_, status in record["firewalls"].items()]
        view["public_net"] = {"ipv4": ipv4 and {"ip": ipv4["ip"]}, "firewalls": guards}
        view["volumes"] = [v["id"] for v in project.all("volumes") if v["server"] == record["id"]]
    elif kind == "networks":
        view["servers"] = [
            server["id"]
            for server in project.all("servers")
            if any(port["network"] == record["id"] for port in server["private_net"])
        ]
    elif kind == "firewalls":
        behind = parts.servers_behind(project, record)
        view["applied_to"] = [{"type": "server", "server": {"id": id_}} for id_ in behind]
    return view


def page_of(project, kind, page=("1",), per_page=("25",), label_selector=(), **filters):
    number, size = int(page[0]), min(int(per_page[0]), 50)
    matching = [
        record
        for record in CONSTANT.get(kind) or project.all(kind)
        if all(record[name] in values for name, values in filters.items())
        and all(key in record["labels"] for key in label_selector)
    ]
    records = [shown(project, kind, each) for each in matching[(number - 1) * size : number * size]]
    next_page = number + 1 if number * size < len(matching) else None
    return {kind: records, "meta": {"pagination": {"page": number, "next_page": next_page}}}


def fault_reply(fault):
    return json_reply(fault.status, {"error": {"code": fault.code, "message": fault.message}})


def json_reply(status, body):
    text = b"" if status == 204 else json.dumps(body).encode()
    return proxy.Reply(status, text, {"Content-Type": "application/json"})


class Hetzner(proxy.Proxy):
    call_type = Call

    def __init__(self):
        super().__init__()
        self.project, self._lock = Project(), threading.Lock()

    def forward(self, call):
        with self._lock:
            try:
                return self._carry_out(call)
            except Fault as fault:
                self.project.finish_actions()
                return fault_reply(fault)
            finally:
                if call.is_read:
                    self.project.finish_actions()

    def _carry_out(self, call):
        project = self.project
        require(call.headers.get("Authorization") == f"Bearer {TOKEN}", "unauthorized", status=401)
        require(call.operation, "not_found", "no such route", 404)
        subject = [project.find(call.kind, call.id)] if call.id else []
        if call.kind == "actions":
            require(len(call.query["id"]) <= 25)
            return json_reply(200, {"actions": [project.actions[int(n)] for n in call.query["id"]]})
        if call.kind == "pricing":
            return json_reply(200, {"pricing": {"currency": "EUR"}})
        if call.is_read and not subject:
            return json_reply(200, page_of(project, call.kind, **call.query))
        if call.is_read:
            return json_reply(200, {call.kind[:-1]: shown(project, call.kind, *subject)})
        change = partial(CHANGES[call.action], project, *subject, **call.json)
        result, action = project.record_action(call.action, change)
        body = {"actions": [action]} if call.kind == "firewalls" else {"action": action}
        if result:
            body[result[0][:-1]] = shown(project, *result)
        [status] = call.operation["responses"]
        return json_reply(int(status), body)

    def refuse(self, action, status, code, **selection):
        self.add(action, lambda *_: fault_reply(Fault(status, code)), **selection)

    def calls_to(self, action):
        return [call for call in self.calls if call.action == action]
