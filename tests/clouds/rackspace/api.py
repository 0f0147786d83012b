"""The stand-in's HTTP side: Identity, Cloud Servers and Cloud Networks' list of ports.

A call's action is a verb and a kind, such as `create_volume`, or a server's, such as `os_stop`.
"""

import json
import re
from urllib.parse import parse_qsl, urlencode, urlsplit

from clouds import proxy
from clouds.stand_in import StandIn, require

CREDENTIALS = {"username": "the-user", "api_key": "the-api-key"}
TOKEN, REGION, PAGE = "the-token", "DFW", 100
SERVICES = {"cloudServersOpenStack": "/servers/v2/820712", "cloudNetworks": "/networks/v2.0"}
KINDS = {
    "os-keypairs": "keypair",
    "os-volumes": "volume",
    "os-volume_attachments": "attachment",
    "os-networksv2": "network",
    "os-virtual-interfacesv2": "interface",
}
UNPAGED = {"keypair", "volume", "network"}
VERBS = {"GET": "show", "POST": "create", "PUT": "update", "DELETE": "delete"}


class Call(proxy.Call):
    def __init__(self, *request):
        super().__init__(*request)
        self.url, self.json = urlsplit(self.path), json.loads(self.body or "{}")
        self.query = dict(parse_qsl(self.url.query))
        path = re.sub("|".join(SERVICES.values()), "", self.url.path).removesuffix("/detail")
        steps = path.split("/")[1:]
        last, self.ids = steps[::2][-1], steps[1::2]
        self.kind = KINDS.get(last, last.removesuffix("s"))
        self.action = f"{VERBS[self.method]}_{self.kind}"
        if last == "action":
            self.action = re.sub("-|(?=[A-Z])", "_", next(iter(self.json))).lower()
        self.is_read = self.method == "GET" or self.kind == "token"


def json_reply(status, body, **headers):
    text = json.dumps(body).encode() if body else b""
    return proxy.Reply(status, text, {"Content-Type": "application/json"} | headers)


class Rackspace(StandIn):
    call_type = Call

    def fault_reply(self, fault):
        body = {fault.code: {"code": fault.status, "message": fault.message}}
        return json_reply(fault.status, body)

    def carry_out(self, call):
        if call.kind == "token":
            return self._sign_in(call.json["auth"]["RAX-KSKEY:apiKeyCredentials"])
        require(call.headers.get("X-Auth-Token") == TOKEN, 401, "unauthorized", "No valid token")
        service = SERVICES["cloudNetworks" if call.kind == "port" else "cloudServersOpenStack"]
        require(call.path.startswith(service), 404, "itemNotFound", "No such path")
        if call.is_read and call.ids:
            return json_reply(200, {call.kind: self.account.find(f"{call.kind}s", *call.ids)})
        if call.is_read:
            return json_reply(200, self._page(call))
        result = getattr(self.account, call.action)(*call.ids, *call.json.values()) or {}
        if "location" in result:
            return json_reply(202, None, Location=self.url + service + result["location"])
        return json_reply(202, result)

    def _sign_in(self, given):
        is_right = [given["username"], given["apiKey"]] == list(CREDENTIALS.values())
        require(is_right, 401, "unauthorized", "Username or api key is invalid.")
        catalog = [
            {"name": name, "endpoints": [{"region": REGION, "publicURL": self.url + path}]}
            for name, path in SERVICES.items()
        ]
        token = {"id": TOKEN, "expires": "2999-11-23T21:00:14.000-06:00"}
        return json_reply(200, {"access": {"token": token, "serviceCatalog": catalog}})

    def _page(self, call):
        kind, filters = f"{call.kind}s", dict(call.query)
        marker, type_ = filters.pop("marker", None), filters.pop("type", None)
        records = [each for each in self.account.all(kind) if filters.items() <= each.items()]
        if type_:
            records = [each for each in records if ("server" in each) == (type_ == "SNAPSHOT")]
        if call.kind in UNPAGED:
            return {
                kind: [{"keypair": each} for each in records] if kind == "keypairs" else records
            }
        start = [None, *(each["id"] for each in records)].index(marker)
        page = {kind: records[start : start + PAGE]}
        if start + PAGE < len(records):
            query = urlencode(call.query | {"marker": page[kind][-1]["id"]})
            page[f"{kind}_links"] = [{"rel": "next", "href": f"{self.url}{call.url.path}?{query}"}]
        return page
