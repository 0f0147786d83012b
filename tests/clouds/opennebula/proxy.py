"""The proxy for XML-RPC. A call's action is like `vm.attach`, or `vm.action poweroff`."""

import xmlrpc.client

from clouds import proxy
from clouds.opennebula.protocol import Refusal
from clouds.opennebula.server import refusal_reply


class Call(proxy.Call):
    """`parameters` are those after the credentials."""

    def __init__(self, *request):
        super().__init__(*request)
        (_credentials, *self.parameters), self.name = xmlrpc.client.loads(self.body)
        self.action = self.name.removeprefix("one.")
        self.is_read = ".info" in self.action or self.action == "system.version"
        if self.action == "vm.action":
            self.action += f" {self.parameters[0]}"


class OpenNebulaProxy(proxy.Proxy):
    call_type = Call

    def __init__(self, upstream):
        super().__init__()
        self.endpoint, self._upstream = f"{self.url}/RPC2", upstream

    def forward(self, call):
        return proxy.Reply.fetch(self._upstream, call)

    def calls_to(self, action):
        return [call.parameters for call in self.calls if call.action == action]

    def refuse(self, action, code, message="Refused by the test.", **selection):
        def refused(call, _proceed):
            return proxy.Reply(200, refusal_reply(call.name, Refusal(code, message)).encode())

        self.add(action, refused, **selection)
