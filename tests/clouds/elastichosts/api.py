"""The stand-in's HTTP side. A call's action is its command and kind, such as `create_drives`."""

import base64

from clouds import proxy
from clouds.elastichosts.zone import STANDARD
from clouds.stand_in import StandIn, require

CREDENTIALS = {"username": "the-user", "password": "the-secret-key"}
AUTHORIZATION = "Basic " + base64.b64encode(":".join(CREDENTIALS.values()).encode()).decode()
TEXT = {"Content-Type": "text/plain"}


def parse(text):
    return dict(line.partition(" ")[::2] for line in text.split("\n") if line)


def written(records):
    return "\n".join("".join(f"{k} {v}\n" for k, v in each.items()) for each in records).encode()


class Call(proxy.Call):
    def __init__(self, *request):
        super().__init__(*request)
        self.kind, *rest = self.path.removeprefix("/resources").split("/")[1:]
        self.id = None if rest[0] in ("info", "create") else rest.pop(0)
        command, *self.arguments = rest
        self.action, self.is_read = f"{command}_{self.kind}", command == "info"
        self.values = parse(self.body.decode())


class ElasticHosts(StandIn):
    call_type = Call

    def fault_reply(self, fault):
        headers = TEXT | {"X-Elastic-Error": fault.code}
        return proxy.Reply(fault.status, f"{fault.message}\n".encode(), headers)

    def carry_out(self, call):
        zone = self.account
        require(call.headers.get("Authorization") == AUTHORIZATION, 401, "auth", "Unauthorized")
        require(call.is_read or call.method == "POST", 405, "method", "POST is expected")
        subject = [zone.find(call.kind, call.id)] if call.id else []
        if call.is_read:
            records = STANDARD if call.arguments == ["standard"] else subject or zone.all(call.kind)
            return proxy.Reply(200, written(records), TEXT)
        record = getattr(zone, call.action)(*subject, call.values, *call.arguments)
        return proxy.Reply(200, written([record]), TEXT) if record else proxy.Reply(204, b"")
