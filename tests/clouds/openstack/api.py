"""A small OpenStack client that shares no code with the gateway."""

import json
from urllib.parse import urlsplit

from clouds.openstack.layout import HOST, password_of
from clouds.proxy import Call, Reply

MICROVERSIONS = {"nova": "compute 2.60", "cinder": "volume 3.44"}
VERSION_PATHS = {"neutron": "/v2.0", "glance": "/v2"}  # which the catalog leaves out


class ApiError(Exception):
    def __init__(self, call, reply):
        super().__init__(f"{call.method} {call.path}: {reply.status} {reply.body[:500]}")
        self.status = reply.status


def send(method, url, body=None, headers=None):
    """A body of bytes goes as it is, and any other as JSON."""
    parts = urlsplit(url)
    assert parts.hostname == HOST, f"{url} is not on loopback"
    headers = {"Accept": "application/json"} | (headers or {})
    if isinstance(body, bytes):
        headers["Content-Type"] = "application/octet-stream"
    elif body is not None:
        headers["Content-Type"], body = "application/json", json.dumps(body).encode()
    call = Call(method, url.partition(parts.netloc)[2], headers, body)
    reply = Reply.fetch(url, call)
    if reply.status >= 300:
        raise ApiError(call, reply)
    return reply


class Service:
    """Paths start after the API's version: `nova.get("/servers/detail")`."""

    def __init__(self, url, headers):
        self._url, self._headers = url, headers

    def request(self, method, path, body=None):
        return json.loads(send(method, self._url + path, body, self._headers).body or "null")

    def get(self, path):
        return self.request("GET", path)

    def post(self, path, body):
        return self.request("POST", path, body)

    def put(self, path, body=None):
        return self.request("PUT", path, body)

    def delete(self, path):
        return self.request("DELETE", path)

    def create(self, kind, **fields):
        """Returns the new id."""
        return self.post(f"/{kind}s", {kind: fields})[kind]["id"]


class Session:
    """A user, signed in to the project of the same name. Each service is an attribute."""

    def __init__(self, auth_url, name):
        self.auth_url, self.name, self.password = auth_url, name, password_of(name)
        named = {"name": name, "domain": {"id": "default"}}
        user = named | {"password": self.password}
        identity = {"methods": ["password"], "password": {"user": user}}
        request = {"auth": {"identity": identity, "scope": {"project": named}}}
        reply = send("POST", f"{auth_url}/auth/tokens", request)
        self.token = reply.headers["X-Subject-Token"]
        token = json.loads(reply.body)["token"]
        self.project_id, self.user_id = token["project"]["id"], token["user"]["id"]
        self.endpoints = {
            service["name"]: endpoint["url"]
            for service in token["catalog"]
            for endpoint in service["endpoints"]
            if endpoint["interface"] == "public"
        }
        for service, url in self.endpoints.items():
            headers = {"X-Auth-Token": self.token}
            if service in MICROVERSIONS:
                headers["OpenStack-API-Version"] = MICROVERSIONS[service]
            setattr(self, service, Service(url + VERSION_PATHS.get(service, ""), headers))
