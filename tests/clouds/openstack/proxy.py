"""One proxy for all the services, each under a path of its own: `/nova/v2.1/servers`.

Addresses in replies, the catalog's included, are changed to lead back here. A call's action is
like `GET nova/servers/ID`, or `POST nova/servers/ID/action os-stop`.
"""

import json
import re
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

from clouds import proxy

SIGN_IN = "POST keystone/auth/tokens"
POSTED_READS = {SIGN_IN, "POST nova/servers/ID/action os-getConsoleOutput"}
RENEWED = {"host", *proxy.FRAMING}
VERSION = re.compile(r"/v[\d.]+(/[0-9a-f]{32})?")  # Cinder's is followed by the project
UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class Call(proxy.Call):
    """`json` is the body and `parameters` the query."""

    def __init__(self, *request):
        super().__init__(*request)
        parts = urlsplit(self.path)
        self.json = json.loads(self.body or "null")
        self.parameters = dict(parse_qsl(parts.query, keep_blank_values=True))
        self.action = f"{self.method} {UUID.sub('ID', VERSION.sub('', parts.path[1:], 1))}"
        if parts.path.endswith("/action"):
            self.action += f" {next(iter(self.json))}"
        self.is_read = self.method == "GET" or self.action in POSTED_READS


class OpenStackProxy(proxy.Proxy):
    call_type = Call

    def __init__(self, endpoints):
        super().__init__()
        self.auth_url = f"{self.url}/keystone/v3"
        self._origins = {name: f"http://{urlsplit(url).netloc}" for name, url in endpoints.items()}

    def forward(self, call):
        service, path = re.fullmatch(r"/(\w+)(.*)", call.path).groups()
        headers = {n: v for n, v in call.headers.items() if n.lower() not in RENEWED}
        passed = proxy.Call(call.method, path or "/", headers, call.body)
        reply = proxy.Reply.fetch(self._origins[service], passed)
        headers = {name: self._led_back(value) for name, value in reply.headers.items()}
        return proxy.Reply(reply.status, self._led_back(reply.body.decode()).encode(), headers)

    def _led_back(self, text):
        for service, origin in self._origins.items():
            text = re.sub(rf"{re.escape(origin)}\b", f"{self.url}/{service}", text)
        return text

    def calls_to(self, action):
        return [call for call in self.calls if call.action == action]

    def refuse(self, action, status, body, **selection):
        """Answers with this JSON instead of calling."""
        reply = proxy.Reply(status, json.dumps(body).encode(), {"Content-Type": "application/json"})
        self.add(action, lambda *_: reply, **selection)

    def edit_request(self, action, edit, **selection):
        """`edit` changes the request's JSON in place."""

        def edited(call, proceed):
            body = json.loads(call.body)
            edit(body)
            return proceed(Call(call.method, call.path, call.headers, json.dumps(body).encode()))

        self.add(action, edited, **selection)

    def edit_reply(self, action, edit, **selection):
        """`edit` changes a successful reply's JSON in place."""

        def edited(call, proceed):
            reply = proceed(call)
            if reply.status >= 300:
                return reply
            edit(body := json.loads(reply.body))
            return replace(reply, body=json.dumps(body).encode())

        self.add(action, edited, **selection)

    def doom(self, kind, **selection):
        """Has the cloud accept a new `server` or `volume`, which then ends in an error state."""

        def mark(body):
            body[kind].setdefault("metadata", {})["fake_fail"] = "1"

        self.edit_request(rf"POST \w+/{kind}s", mark, **selection)
